/* The floating-point operators, as ops. */
#pragma once

#include "check/engine/run.h"

/* to = a OP b. The variant of a product says that it may fuse; of a comparison, its relations. */
op_fn *real_op_add(uint32_t width);
op_fn *real_op_subtract(uint32_t width);
op_fn *real_op_multiply(uint32_t width);
op_fn op_real_divide, op_real_negate, op_real_compare;
