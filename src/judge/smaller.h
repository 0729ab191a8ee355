/* A launch is too large for the checker, but a smaller one that fails alike settles it too. */
#pragma once

#include "judge/vote.h"

/* Whether the case may be cut down for this witness. */
bool smaller_is_wanted(const struct runs *h, const struct witness *w);
/* If one is the driver's fault, its result takes the place of *r, which may be a pass. */
bool smaller_settles(struct runs *h, const struct witness *w, struct result *r);
