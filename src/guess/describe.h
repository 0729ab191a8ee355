/* Says what a guess assumed, in the words of the flags that would change it. */
#pragma once

#include "guess/override.h"

/* "global 64, local 16, n=64, a=float[256] from 0.1 to 4"; NULL if all of it was given. */
char *describe_launch(const struct launch *l, const struct node *kernel,
                      const struct overrides *given);
/* The flags that bear on a problem of that kind. */
const char *describe_flags(const char *kind);
