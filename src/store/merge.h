/* Brings what another state directory knows into this one. */
#pragma once

#include "store/snapshot.h"
#include "store/store.h"

/* What was news. All is 0 for a source that has been merged before, and has not grown. */
struct merge_counts {
    int64_t hosts, cases, outcomes;
    int64_t new_bugs;
    int64_t updated_bugs; /* were known here, and have gained hits, a reduction or a decision */
    int64_t messages;     /* queued for trackers */
};

/*
 * Takes many short transactions, each of which leaves a sound database. After a failure, `counts`
 * says what was done, and merging again does the rest.
 */
int merge_snapshot(struct store *store, const struct snapshot *source, struct merge_counts *counts,
                   struct error *error);
