/* The keys and the title of a bug, from its reduced case. */
#pragma once

#include "judge/constructs.h"
#include "reduce/explain.h"

/* The key that only this very kernel has, whatever its names and constants. NULL without a tree. */
char *identity_kernel_key(const struct oracle *o, const struct candidate *k);
/*
 * Sets the reduction's keys and title. `result` is the confirmation's, or NULL. `explanation` is
 * NULL unless the reduction ran to its end: before that, the constructs are not all essential.
 */
void identity_assign(const struct oracle *o, const struct candidate *k, const struct result *result,
                     const struct explanation *explanation, struct reduction *reduction);
