/* Rewrites that should leave a kernel's results as they were. The checker says if they have. */
#pragma once

#include "fuzz/rewrites/draft.h"

extern const struct rewrite equivalents[];

/* These make good mutations too. */
struct kernel_case *equivalent_argument(struct draft *d);
struct kernel_case *equivalent_outlined(struct draft *d);
struct kernel_case *equivalent_vectorised(struct draft *d);
