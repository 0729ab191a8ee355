/* What tree.h promises, as checks, and a tree as one line of text. */
#pragma once

#include "lang/tree.h"

/* The first promise that a tree without errors breaks, or NULL. The caller frees it. */
char *tree_broken_promise(const struct tree *tree);
/* "BINARY+(NAME'a' NAME'b')": leaves show their tokens, and a ! marks what is in a macro. */
char *tree_outline(const struct tree *tree, const struct node *n);
