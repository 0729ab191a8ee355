/* Source that has lost its line breaks, so that what should end with a line takes the rest. */
#pragma once

#include "lang/lexer.h"

/* What swallows code, as in "a // comment", and its line. NULL if nothing does. */
const char *paste_find_swallower(const struct tokens *t, uint32_t *ret_line);
