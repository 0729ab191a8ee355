/* The lines of one argument. */
#pragma once

#include "case/case.h"

/*
 * Returns false if piglit's runner would not pass the argument as the case means it. More than
 * `random_max` bytes of `random` contents are written as their seed.
 */
bool write_arg(const struct arg *a, size_t random_max, struct buf *out);
