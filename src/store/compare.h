/* Driver builds, and what differs between two. docs/dashboard.md lists the fields of each answer.
 */
#pragma once

#include "store/filter.h"
#include "store/store.h"

/* {"builds"}: every build of every driver. */
int compare_choices(struct store *store, json_t **ret, struct error *error);
/*
 * {"builds", "counts", "cases", "bugs"}: what differs from one build to another, of the cases that
 * ran on both. Of `page`, only the limit and the offset count. -ENOENT for an unknown build.
 */
int compare_builds(struct store *store, int64_t from, int64_t to, const struct filter *page,
                   json_t **ret, struct error *error);
