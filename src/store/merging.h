/*
 * What the steps of a merge share. The snapshot is attached as `source`, under the views of
 * merge.sql. No statement changes a row that has nothing to learn, so SQLite's count of changes
 * tells whether there was news.
 */
#pragma once

#include "store/sql.h"

struct merging {
    struct store *store;
    struct merge_counts *counts;
    uint64_t rested_ms;
};

/* Call it before each transaction. It lets other writers in, and gives -ECANCELED on a stop. */
int merging_yield(struct merging *m, struct error *error);

/*
 * In a transaction, takes the source's cases whose ids are selected by `ids`, whose parameters ?1
 * and ?2 are `first` and `last`. Returns how many were new.
 */
int64_t merge_cases_among(struct store *store, const char *ids, int64_t first, int64_t last);

/* In a transaction, takes one bug with all that it owns, but joins nothing. Returns its id here. */
int64_t merge_rows(struct store *store, int64_t theirs);

/* The steps, in order. */
int merge_cases(struct merging *m, struct error *error);
int merge_bugs(struct merging *m, struct error *error);
int merge_outcomes(struct merging *m, struct error *error);
/* Frees the bugs that wait for the approval of a case that has proved to be public. */
int merge_release_bugs(struct merging *m, struct error *error);
