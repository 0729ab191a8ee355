/* Reduces the new bugs, one at a time on all the cores, and opens them. */
#pragma once

#include "daemon/rig.h"

/*
 * The cheapest comes first. `deadline_ms` is by clock_ms, or 0 for none: what is not done by then
 * stays new, and resumes from its best case. Returns how many bugs it worked on.
 */
int shrink_pending(struct rig *rig, uint64_t deadline_ms, struct error *error);
