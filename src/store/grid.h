/* Outcomes by case and by build. docs/dashboard.md lists the fields of each answer. */
#pragma once

#include "store/filter.h"
#include "store/store.h"

struct grid {
    const char *set;  /* "swept", "generated" or "reduced"; NULL is the first */
    const char *text; /* each word must occur in the case's name; may be NULL */
    /* Its drivers are the columns. Its outcomes and verdicts keep the cases with such a cell. */
    struct filter filter;
};

/* {"builds", "cases", "more"}: the newest outcomes on the build that each driver has, or last had.
 */
int grid_load(struct store *store, const struct grid *grid, json_t **ret, struct error *error);
/* One case with its text and its newest outcomes. -ENOENT if there is none. */
int grid_case(struct store *store, int64_t id, json_t **ret, struct error *error);
