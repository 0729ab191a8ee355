/*
 * OpenCL lets an implementation define how as_TYPE lays out lanes of another count, and which
 * work-items share a sub-group. The checker follows the custom of every known driver, and a driver
 * is held to that only if a plain kernel shows that it does too.
 */
#pragma once

#include "judge/witness.h"

/* Why the checker's results for that launch may not be the driver's; or NULL. The caller frees. */
char *customs_doubt(const struct runs *h, const struct witness *w, size_t launch);
