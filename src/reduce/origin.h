/* Where a reduction starts: the case made ready, its failure seen again, and a reference chosen. */
#pragma once

#include "reduce/oracle.h"

/* Aims the oracle, and gives the first candidate. -EDOM says why there is nothing to reduce. */
int origin_establish(struct oracle *o, const struct kernel_case *c, struct candidate **ret,
                     struct error *error);
/* Runs an admitted candidate until its rate is known, and sets the oracle's tries by it. */
void origin_measure_rate(struct oracle *o, struct candidate *k, uint32_t budget_ms);
/* Gives an original that was taken for a hang in haste its full deadline. */
bool origin_ends_in_time(struct oracle *o, const struct kernel_case *original);
