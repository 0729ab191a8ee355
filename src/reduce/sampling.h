/*
 * Most faults show in most work-groups, or at an edge. So where a check of the whole case would
 * take long, a few of them are checked alone, and held against an unchecked run of the whole.
 */
#pragma once

#include "reduce/oracle.h"

/* Aims the oracle at a case, and gives its candidate; NULL if the driver is not at fault there. */
typedef struct candidate *sampling_aim_fn(struct oracle *o, const struct kernel_case *c);

/* A work-group that fails as the whole does, with the oracle aimed at it; or NULL. */
struct candidate *sampling_find(struct oracle *o, const struct kernel_case *whole,
                                sampling_aim_fn *aim);
