/* What a reduction is asked to do, and whom it tells. */
#pragma once

#include "judge/judge.h"

struct reduce_progress {
    const char *stage;
    uint32_t tokens_before, tokens;
    uint32_t queries; /* candidates tried */
    uint32_t builds;  /* on the driver */
    uint32_t elapsed_ms;
};

/* The callbacks may be NULL. They are called one at a time, from any thread. */
struct reduce_options {
    const struct driver *driver;
    enum provenance provenance;
    uint32_t jobs;           /* 0: one for each core */
    uint32_t budget_ms;      /* 0: none. The first run and the confirmation are not cut short */
    bool hardware_hangs;     /* may reduce a run-phase hang on a hardware device */
    uint32_t runs, failures; /* the failure's rate, if it was measured */
    bool hangs;              /* the judge has found that, with the full deadline */
    bool checker_will_do;    /* start from a wrong result that has no second opinion */
    bool explain; /* also ask every other driver, and try the options and switches that may hide it
                   */
    void *context;
    void (*on_progress)(void *context, const struct reduce_progress *progress);
    /*
     * Each smaller case, or fewer if they hold much data, with its expectations. Reducing one of
     * these resumes the work.
     */
    void (*on_best)(void *context, const struct kernel_case *best);
    /* A valid candidate that fails in another way; once for each way. It is not yet judged.
     * One that is `akin` is likely to come from the same fault. */
    void (*on_other_failure)(void *context, const struct kernel_case *c, const char *what,
                             bool akin);
    /* Whether a bug of this driver has the key already. If so, the reducer skips the extras. */
    bool (*is_known)(void *context, const char *key);
};
