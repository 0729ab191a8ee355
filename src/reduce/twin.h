/* The passing twin: the smallest edit found that makes the driver right. */
#pragma once

#include "reduce/oracle.h"

/* {"source", "diff", "workaround", "edit"}, or null. Tries edits that keep the meaning first. */
json_t *twin_find(struct oracle *o, const struct candidate *failing, uint64_t until);
