/* `long long`, which clang makes 128 bits wide: two lanes, the low one first. */
#pragma once

#include "check/engine/run.h"

enum wide_operation {
    /* Those of enum arithmetic come first. */
    WIDE_COMPARE = 16, /* x holds the relations */
    WIDE_EXTEND,       /* from the op's width */
    WIDE_TO_REAL,      /* of the op's width, as the next is from it */
    WIDE_FROM_REAL,
};

/* The number is the operation, and the variant says that it has a sign. */
op_fn op_wide;
