/* The bugs, grouped by their culprits. docs/dashboard.md lists the fields. */
#pragma once

#include "store/filter.h"
#include "store/store.h"

/* The largest groups come first, and those with no stage last. Duplicates are left out. */
int culprits_list(struct store *store, const struct filter *filter, json_t **ret,
                  struct error *error);
