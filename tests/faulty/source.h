/*
 * As much understanding of OpenCL C as the rules need. Compact text has no comments, and blanks
 * only where two tokens would run together, so that a rule sees through any layout. The caller
 * frees each result.
 */
#pragma once

#include <regex.h>

#include "base/str.h"

/* A directive is one token. */
void source_tokens(const char *source, struct strings *tokens);
char *source_join(const struct strings *tokens);
char *source_compact(const char *source);
/* The index of the bracket that pairs with the one at `at`, or `at` if there is none. */
size_t source_partner(const struct strings *tokens, size_t at);
/* The index after the declaration, definition or directive that starts at `at`. */
size_t source_item_end(const struct strings *tokens, size_t at);
/* Compact, without the functions that the kernel cannot reach: a program may hold many kernels. */
char *source_of_kernel(const char *source, const char *kernel);
/* Compact, with each match replaced. \1 in the replacement is the first group, and so on. */
char *source_rewrite(const char *source, const regex_t *pattern, const char *replacement);
