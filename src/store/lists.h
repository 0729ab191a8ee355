/* Bugs and outcomes in brief. A list may be long, so its rows are handed over one by one. */
#pragma once

#include "store/filter.h"
#include "store/store.h"

/* Each returns how many rows there were. */
typedef int list_fn(struct store *store, const struct filter *filter, json_row_fn *take,
                    void *context, struct error *error);

/*
 * {"id", "driver", "outcome", "status", "title", "hits", "phase", "version", "first_seen",
 *  "last_seen", "fixed_in", "duplicate_of", "needs_approval", "retested", "note", "pending"}, by
 * id. Those that turned out to be duplicates before they were opened appear only if the filter
 * names that status, or their id.
 */
list_fn bugs_each;
/*
 * {"id", "at", "case", "driver", "version", "outcome", "phase", "verdict", "detail", "runs",
 *  "failures", "duration_ms", "bug", "host"}, newest first.
 */
list_fn outcomes_each;
