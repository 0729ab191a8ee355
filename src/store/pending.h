/* New bugs, which wait for their reduction. */
#pragma once

#include "reduce/reduce.h"
#include "store/store.h"

struct pending {
    int64_t bug, reproducer, original;
    char *driver, *title;
    bool hang, run_phase_hang;
    bool slow; /* a hang, or a crash that takes seconds */
    uint32_t runs, failures, duration_ms;
    uint32_t attempts; /* reductions in a row that ended in an error */
    char *partial;     /* the best case of a reduction that did not end; or NULL */
    uint32_t tokens;   /* of the original, if there is a partial case */
};

void pending_free(struct pending *p);
DEFINE_CLEANUP(struct pending, pending_free)
#define AUTO_PENDING AUTO(pending_freep) struct pending

/* The bugs of these drivers that can be reduced now: the cheapest first, and hangs last. */
int pending_bugs(struct store *store, const struct strings *drivers, struct ids *out,
                 struct error *error);
/* Returns 1; or 0 if the bug is no longer new. */
int pending_load(struct store *store, int64_t bug, struct pending **ret, struct error *error);
/* Whether a bug of the driver, past its own reduction, has this key. */
bool pending_key_is_known(struct store *store, const char *driver, const char *key);

/* Saves where a reduction can resume. NULL: from the original. */
int pending_save(struct store *store, const struct pending *p, const char *partial, uint32_t tokens,
                 struct error *error);
int pending_count_attempt(struct store *store, const struct pending *p, const char *why,
                          struct error *error);
/* Leaves the bug new, and out of pending_bugs until it fails again. */
int pending_stall(struct store *store, const struct pending *p, const char *why,
                  struct error *error);

/* Opens the bug, unless a key makes it a duplicate. *ret_bug is the one that now stands for it. */
int pending_finish(struct store *store, const struct pending *p, int64_t build,
                   const struct reduction *reduction, int64_t *ret_bug, struct error *error);
/* Opens the bug with its original case, and notes why. */
int pending_open_unreduced(struct store *store, const struct pending *p, int64_t build,
                           const char *why, struct error *error);
