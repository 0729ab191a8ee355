/* What each source of kernels has given on each driver. */
#pragma once

#include "base/json.h"
#include "store/store.h"

struct yield {
    uint64_t kernels;   /* that ran */
    uint64_t discarded; /* that did not: invalid, seen before, or turned down by the steering */
    uint64_t failures;  /* that the judge found to be the driver's */
    uint64_t repeats;   /* failures that looked like a known bug, and were not judged */
    uint64_t causes;    /* new ones */
    uint64_t ms;        /* of one job, reductions included */
};

/* `summary` is that of the run so far, or NULL. */
int yields_add(struct store *store, const char *driver, const char *source,
               const struct yield *more, const json_t *summary, struct error *error);
/* {"latest": null or a summary with its "at", "last_cause_at", "sources": [the totals]} */
int yields_load(struct store *store, json_t **ret, struct error *error);
