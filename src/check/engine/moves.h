/* Ops that move lanes between slots and compute nothing. */
#pragma once

#include "check/engine/run.h"

/* to = a, for one lane or all of the op's. */
op_fn op_move, op_move_lanes;
/* to = c ? a : b. The variant says that they are floats; the number, that `c` is a scalar. */
op_fn op_select;
/* The same bytes in other lanes. The number is the width of those of `a`. */
op_fn op_regroup;
/* to = a[b], and to[b] = a. The number is the width of b; the variant as above. */
op_fn op_extract, op_insert;

/* For a variable that lives in slots; x is its struct reason. It is declared, and so blank. */
op_fn op_blank;
/* It is read, and may not have been set. */
op_fn op_read;
/* A constant is used that clang could not fold. */
op_fn op_poison;
/* x is the construct's name. */
op_fn op_unsupported;

/* Blank lanes become unset. All blank, a variable that is read by name is a problem at once. */
void lanes_read(struct item *item, const struct op *op, struct lane *lanes, uint32_t count,
                const struct reason *variable, bool by_name);
