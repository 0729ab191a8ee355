/* Asks a driver how its compiler defines the macros that a source tests. */
#pragma once

#include "judge/helpers.h"

/* Adds NAME=VALUE for each of `names` that it defines. False if it would not say. */
bool device_macros(struct helpers *helpers, const struct driver *d, const struct kernel_case *c,
                   const struct strings *names, struct strings *defined);
