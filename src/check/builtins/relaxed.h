/*
 * The errors that OpenCL allows under -cl-unsafe-math-optimizations. Where a function may be
 * derived from others, the bound also covers what their errors come to in that derivation.
 */
#pragma once

#include "check/builtins/formula.h"

relaxed_fn relaxed_4096, relaxed_8192, relaxed_acosh, relaxed_asinh, relaxed_atanh, relaxed_atan2,
    relaxed_sin, relaxed_sinpi, relaxed_tan, relaxed_tanpi, relaxed_exp, relaxed_from_exp,
    relaxed_log, relaxed_log1p, relaxed_pow, relaxed_cbrt, relaxed_divide;
