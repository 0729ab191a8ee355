/* Rewrites of a draft's launch and arguments. Each gives NULL if it does not apply. */
#pragma once

#include "fuzz/rewrites/draft.h"

/* Another size of work-group. */
struct kernel_case *launch_regroup(struct draft *d);
/* Edge values in one argument. */
struct kernel_case *launch_refill(struct draft *d);
/*
 * A launch of one work-item becomes one like `shape`, which has one dimension; NULL is any. Each
 * work-item gets its own part of every buffer, with values of its own.
 */
struct kernel_case *launch_spread(struct draft *d, const struct launch *shape);
/* Converts an argument whose elements were of type `from`. */
void arg_retype(struct arg *a, struct value_type from, struct value_type to);
