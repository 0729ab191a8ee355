/* Rewrites that change what a kernel computes. */
#pragma once

#include "fuzz/rewrites/draft.h"

extern const struct rewrite mutations[];
