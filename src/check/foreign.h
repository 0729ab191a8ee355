/* Errors of clang's that say nothing against the source: another compiler may well take it. */
#pragma once

#include "lang/tree.h"

/* What the first such error is about, and its line. The caller frees it; NULL if there is none. */
char *foreign_construct(const struct tree *tree, uint32_t *ret_line);
