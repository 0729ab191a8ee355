/* Where a candidate's results are wrong. */
#pragma once

#include "reduce/candidate.h"

/* Whether any is outside what OpenCL allows. If so, sets the candidate's spot. */
bool wrong_find_value(struct candidate *k, const struct execution *e);
/* The same for a write outside a buffer. */
bool wrong_find_stray_write(struct candidate *k, const struct execution *e);
