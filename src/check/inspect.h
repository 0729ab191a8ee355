/* The faults and the portability of a source, as far as they show without running it. */
#pragma once

#include "check/answer.h"

#define KIND_NOT_PORTABLE "not-portable"

/* Adds the problems of v->tree, which has no errors and no macros. */
void inspect_tree(const struct kernel_case *c, struct check *v);
/* One of those, for a function of any tree. */
void inspect_recursion(const struct node *function, struct check *v);
bool builtin_needs_12(const char *name);
