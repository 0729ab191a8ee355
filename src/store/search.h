/* Finding a bug, and what surrounds it. docs/dashboard.md lists the fields of each answer. */
#pragma once

#include "store/filter.h"
#include "store/store.h"

struct search {
    const char *text; /* each word must occur in the bug's title, driver or case name; or NULL */
    const char *sort; /* a field of the list, after a '-' for descending; NULL: newest first */
    struct filter filter;
};

/*
 * {"bugs": a page of the rows of bugs_each, "total", "drivers": [{"driver"}], "statuses":
 * [{"status", "count"}]}. The counts ignore the filter's own statuses. -EINVAL for an unknown sort.
 */
int search_bugs(struct store *store, const struct search *search, json_t **ret,
                struct error *error);
/* What a bug's report leaves out: {"builds", "cases", "duplicates", "events", "hosts", "messages"}.
 */
int search_context(struct store *store, int64_t bug, json_t **ret, struct error *error);

/*
 * Adds " AND ..." that each word of `text`, which may be NULL, occurs in the expression, in upper
 * or lower case. Call it in the query's transaction.
 */
void search_words(struct store *store, struct buf *query, const char *expression, const char *text);
