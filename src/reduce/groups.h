/* Cuts a large launch down to the work-group that it fails in. */
#pragma once

#include "reduce/oracle.h"

/* Whether the search should start from one work-group of it. */
bool launch_is_large(const struct launch *l);
/* What narrow_to_group gives, in its plain form. */
struct candidate *groups_take(struct oracle *o, const struct kernel_case *c, size_t launch,
                              uint64_t item, uint64_t span);
/* Puts one work-group in the place of a checked candidate that fails, if that fails alike. */
void groups_narrow(struct oracle *o, struct candidate **k);
