/* A whole kernel on another type: what is wrong for one is often wrong in other ways for the next.
 */
#pragma once

#include "fuzz/rewrites/draft.h"

/* Every use of one scalar type, in vectors and arguments too. */
struct kernel_case *retype_scalar(struct draft *d);
/* Every vector of one width. */
struct kernel_case *retype_width(struct draft *d);
