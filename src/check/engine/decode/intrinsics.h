/* The intrinsics that clang makes of __builtin_ functions, and that a builtin can stand for. */
#pragma once

#include <stdbool.h>

struct intrinsic {
    const char *name, *builtin;
    bool is_unsigned;
};

/* By a function's whole name, such as "llvm.ctpop.i32". NULL if it is none of them. */
const struct intrinsic *intrinsic_find(const char *function);
