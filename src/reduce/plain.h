/* The form in which a reduction starts, unless the failure needs the one that it was given in. */
#pragma once

#include "judge/helpers.h"

/* Macros expanded as the driver would, and a statement to a line. */
struct kernel_case *plain_source(struct helpers *helpers, const struct driver *d,
                                 const struct kernel_case *c);
/* An instruction to a line, and none that is for a debugger or a linker. */
struct kernel_case *plain_module(struct helpers *helpers, const struct driver *d,
                                 const struct kernel_case *c);
