/* Shrinks a failing case to a few lines that are valid and still fail in the same way. */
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
    uint32_t budget_ms;      /* for the search; 0: none. Confirming the result comes on top */
    bool hardware_hangs;     /* may reduce a run-phase hang on a hardware device */
    uint32_t runs, failures; /* the failure's rate, if it was measured */
    bool explain; /* also ask every other driver, and try the options and switches that may hide it
                   */
    void *context;
    void (*on_progress)(void *context, const struct reduce_progress *progress);
    /* Each smaller case, with its expectations. Reducing one of these resumes the work. */
    void (*on_best)(void *context, const struct kernel_case *best);
    /* A valid candidate that fails in another way; once for each way. It is not yet judged.
     * One that is `akin` is likely to come from the same fault. */
    void (*on_other_failure)(void *context, const struct kernel_case *c, const char *what,
                             bool akin);
    /* Whether a bug of this driver has the key already. If so, the reducer skips the extras. */
    bool (*is_known)(void *context, const char *key);
};

struct reduction {
    struct kernel_case *reduced; /* with expectations; at worst, the original */
    bool complete;               /* false if the budget or a stop request cut it short */
    char *title;
    struct strings keys; /* signatures, without the driver's name; a shared one is the same bug */
    json_t *evidence;    /* as in struct result, for the reduced case; NULL after a stop request */
    /*
     * {"tokens_before", "tokens", "queries", "builds", "seconds", "complete",
     *  "curve": [[seconds, tokens]], "references": [name], "notes": [text], "constructs": [text],
     *  "cause": [the names of those that the failure needs, without types],
     *  "hidden_by": [option or NAME=VALUE], "not_hidden_by": [the same],
     *  "twin": null or {"source", "diff", "workaround": bool, "edit": text}}
     */
    json_t *summary;
};

void reduction_free(struct reduction *r);
DEFINE_CLEANUP(struct reduction, reduction_free)
#define AUTO_REDUCTION AUTO(reduction_freep) struct reduction

/*
 * -EDOM: there is nothing to reduce, and the message says why: the case passes, is invalid, has no
 * reference, or hangs on hardware. A stop request after the search began still gives the best so
 * far.
 */
int reduce_case(struct helpers *helpers, const struct kernel_case *c,
                const struct reduce_options *options, struct reduction **ret, struct error *error);
