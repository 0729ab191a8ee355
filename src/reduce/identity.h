/* The keys and the title of a bug, from its reduced case. */
#pragma once

#include "judge/constructs.h"
#include "reduce/oracle.h"

/* The key that only this very kernel has, whatever its names and constants. NULL without a tree. */
char *identity_kernel_key(const struct oracle *o, const struct candidate *k);
/* The key of failures with this cause. NULL if it is empty, or a signature says more. */
char *identity_cause_key(const struct oracle *o, const struct constructs *cause);
/*
 * Sets the reduction's keys and title. `result` is the confirmation's, or NULL. `cause` is empty
 * unless the reduction ran to its end: before that, the constructs are not all needed.
 */
void identity_assign(const struct oracle *o, const struct candidate *k, const struct result *result,
                     const struct constructs *cause, struct reduction *reduction);
