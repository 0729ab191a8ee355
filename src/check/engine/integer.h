/* The integer operators. */
#pragma once

#include "check/engine/run.h"

enum arithmetic {
    INTEGER_ADD,
    INTEGER_SUBTRACT,
    INTEGER_MULTIPLY,
    INTEGER_DIVIDE,
    INTEGER_REMAINDER,
    INTEGER_AND,
    INTEGER_OR,
    INTEGER_XOR,
    INTEGER_SHIFT_LEFT,
    INTEGER_SHIFT_RIGHT,
};

/*
 * What is known of a result whose bits are given, when the operands are not both exact. A sum,
 * difference or product with a sign must not overflow.
 */
struct lane integer_unsure(enum arithmetic arithmetic, uint32_t width, bool is_signed,
                           const struct lane *a, const struct lane *b, uint64_t bits);
/* One bit. `relations` are those of real.h. */
struct lane integer_compare(uint32_t width, bool is_signed, const struct lane *a,
                            const struct lane *b, uint32_t relations);
/* Cut, or extended. */
struct lane integer_resize(const struct lane *a, uint32_t from, uint32_t to, bool is_signed);

/* to = a OP b, with a sign if the variant is set. x is the mask of the width. */
op_fn *integer_op(enum arithmetic arithmetic, bool is_signed);
/* The number holds the relations; for the next, the width of `a`. */
op_fn op_integer_compare, op_integer_resize;

/* "int" */
const char *integer_name(uint32_t width);
