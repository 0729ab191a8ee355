/* The lines of one argument. */
#pragma once

#include "case/case.h"

/* Returns false if piglit's runner would not pass the argument as the case means it. */
bool write_arg(const struct arg *a, struct buf *out);
