/*
 * What a reduced kernel is made of. All that is left in one is needed for its failure, so this
 * names a bug that leaves no message and no stack.
 */
#pragma once

#include "syntax/tree.h"

/* Its tokens with names numbered in order of appearance; for a key, constants and kernels' too. */
char *constructs_canonical(const struct tree *tree, bool as_key);

struct constructs {
    /* Builtins, aggregates, conversions and barriers in their setting: "add_sat on ushort". */
    struct strings marked;
    struct strings plain; /* operators and control flow, which any kernel has */
};

/* Both lists come sorted. */
void constructs_find(const struct tree *tree, struct constructs *ret);
void constructs_clear(struct constructs *c);
/* For a title: "a, b and c". NULL if there is nothing to name. The caller frees it. */
char *constructs_phrase(const struct constructs *c);
/* The same for reduced kernels of one cause; NULL if they are too common to tell. Caller frees. */
char *constructs_key(const struct constructs *c);
