/* Finding a bug, and what surrounds it. docs/dashboard.md lists the fields of each answer. */
#pragma once

#include "store/filter.h"
#include "store/store.h"

struct search {
    const char *text; /* words of the bug's title and driver, or of a case that hit it; or NULL */
    const char *sort; /* a field of the list, after a '-' for descending; NULL: newest first */
    const char *stage, *pass; /* of the culprit, or "unknown"; NULL: any */
    struct filter filter;
};

/*
 * {"bugs": a page of the rows of bugs_each, "total", "drivers": [{"driver"}], "statuses":
 * [{"status", "count"}], "all"}. The last two ignore the filter's own statuses. -EINVAL for an
 * unknown sort.
 */
int search_bugs(struct store *store, const struct search *search, json_t **ret,
                struct error *error);
/* What a bug's report leaves out. */
int search_context(struct store *store, int64_t bug, json_t **ret, struct error *error);

/*
 * Adds " AND ..." that each word of `text`, which may be NULL, occurs in the column `name`, or in
 * the name of the file of the case in the column `id`. Call it in the query's transaction.
 */
void search_cases(struct store *store, struct buf *query, const char *id, const char *text);
