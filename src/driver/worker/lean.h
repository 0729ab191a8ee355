/*
 * PoCL and Clover have clang parse the 17,000 lines of opencl-c.h for every build, which is most of
 * what a small kernel costs. A lean build is given that file without the builtins that it never
 * names. A declaration that nothing uses makes no code, so the program is the same.
 */
#pragma once

#include <stdbool.h>

/* Both texts must last until lean_end. */
void lean_begin(const char *source, const char *options);
/* Whether a compiler has been given less than the whole file. */
bool lean_end(void);
