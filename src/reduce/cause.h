/*
 * Finds the constructs of a reduced case that its failure is about. A builtin or an operator often
 * survives a reduction only because it keeps the optimiser from seeing through a value. If a helper
 * that does nothing serves as well in its place, it is not the cause.
 */
#pragma once

#include "culprit/constructs.h"
#include "reduce/oracle.h"

/* Replaces *ret, which then borrows from the candidate. */
void cause_find(struct oracle *o, const struct candidate *k, struct constructs *ret);
