/* One text for kernels that differ only in their names. */
#pragma once

#include "lang/tree.h"

/* Its tokens with names numbered in order of appearance; for a key, constants and kernels' too. */
char *canonical_form(const struct tree *tree, bool as_key);
