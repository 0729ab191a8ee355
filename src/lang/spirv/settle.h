/*
 * Makes a module of assembly that was edited in place, so that an edit need know only of the
 * instruction that it changes. An edit may:
 *
 * - write a type, a constant or a variable anywhere, even one that the module has;
 * - write `%a = OpSame %b`, to have %b used wherever %a is;
 * - leave blocks that nothing reaches, and notes of ids that are gone.
 */
#pragma once

#include <stdint.h>

/*
 * An instruction to a line, with no comments but the header's. `marks`, which may be NULL, has a
 * number for each token, and those move with them. The caller frees the result.
 */
char *spirv_settle(const char *text, uint32_t *marks);
