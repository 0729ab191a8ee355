/* Reduces the new bugs, one at a time on all the cores, and opens them. */
#pragma once

#include "daemon/rig.h"

/*
 * The cheapest comes first. `deadline_ms` is by clock_ms, or 0 for none: what is not done by then
 * stays new, and resumes from its best case. Returns how many bugs it worked on.
 */
int shrink_pending(struct rig *rig, uint64_t deadline_ms, struct error *error);
/*
 * One bug, on `jobs` cores. Returns 1; or 0 if it needs no work, or more time than there is.
 * Several threads may each reduce a bug of their own.
 */
int shrink_bug(struct rig *rig, int64_t bug, uint32_t jobs, uint64_t deadline_ms,
               struct error *error);

/* Whether a variant was met while reducing a bug of this driver. */
bool shrink_met_variant_on(const struct kernel_case *variant, const char *driver);
