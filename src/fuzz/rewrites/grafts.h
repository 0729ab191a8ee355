/* Rewrites that put a part of one case into another. Each gives NULL if they do not fit. */
#pragma once

#include "fuzz/rewrites/draft.h"

/* One of the donor's expressions, on the host's variables. */
struct kernel_case *graft_expression(struct draft *host, const struct draft *donor);
/* A call of the donor's whole kernel, with its own arguments. Either draft may change on the way.
 */
struct kernel_case *graft_kernel(struct draft *host, struct draft *donor);
