/* A launch is too large for the checker, but a smaller one that fails alike settles it too. */
#pragma once

#include "judge/vote.h"

#define SMALLER_MAX 4

/* Whether the case may be cut down for this witness. */
bool smaller_is_wanted(const struct runs *h, const struct witness *w);
/* The cases to try, the likeliest first. Any may be NULL, and the caller frees the others. */
void smaller_list(const struct runs *h, const struct witness *w, bool has_failed,
                  struct kernel_case *ret[static SMALLER_MAX]);
