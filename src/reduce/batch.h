/* Several candidates in one program, for drivers whose builds cost the same whatever the source. */
#pragma once

#include "reduce/candidate.h"

/* Whether two can share a program. */
bool batch_accepts(const struct candidate *first, const struct candidate *next);
/* One case with each candidate's source, under names of its own, and all their launches in order.
 */
struct kernel_case *batch_join(struct candidate *const *batch, size_t count);
