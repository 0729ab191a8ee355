/*
 * A launch that exceeds a limit is skipped, not tried: drivers fail on it in every way, and
 * rightly. Each function returns the reason, which the caller frees, or NULL.
 */
#pragma once

#include "driver/worker/state.h"

char *limits_of_device(const struct program *p, const struct launch_state *l);
/* Once the kernel object exists, and before its arguments are set. */
char *limits_of_kernel(struct program *p, const struct launch_state *l);
/* One of those, which a launch may choose to try. */
char *limits_of_group(const struct program *p, const struct launch_state *l);
/* After CL_OUT_OF_RESOURCES: some devices hold all constant buffers in the room for one. */
char *limits_behind_refusal(struct program *p, const struct launch_state *l);
