/*
 * What a module promises of its values, and what SPIR-V leaves undefined though OpenCL C does not.
 * An op that checks one lane of an operation follows it, with the same slots.
 */
#pragma once

#include "check/engine/run.h"

enum { PROMISES_NO_WRAP = 1 << 0, PROMISES_NO_CARRY = 1 << 1 };
enum { PROMISES_NOT_NAN = 1 << 0, PROMISES_NOT_INFINITE = 1 << 1 };

/* The number is an enum arithmetic, and the variant has the promises. */
op_fn op_check_wrap, op_check_shift;
/* The variant has the promises, and the number is set if the result is a truth. */
op_fn op_check_finite;
/* The variant is set for a sign. */
op_fn op_check_divisor;
/* `a` must be true, and x says what is wrong if it is not. */
op_fn op_check_promise;
/* Until the next, the work-item has the float_freedom in the number besides the device's. */
op_fn op_allow;
