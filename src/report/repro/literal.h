/* Text and values as C source that no compiler warns about. */
#pragma once

#include "lang/value.h"

/* Adjacent string literals, a line of the text each. Those after the first get `indent`. */
void literal_string(struct buf *out, const char *text, const char *indent);
/* One line that can stand inside a block comment. `text` may be NULL. */
void literal_comment(struct buf *out, const char *text);
/*
 * "static const cl_uint NAME[] = { ... };" as a statement. With `shorten`, data that repeats is
 * written once. Returns how many scalars it wrote; a 3-vector has four.
 */
size_t literal_array(struct buf *out, const char *name, const struct data *d, bool shorten);
