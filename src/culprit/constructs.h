/*
 * What a kernel is made of. All that is left in a reduced one is needed for its failure, but most
 * of it only carries values to and from the one construct that the driver gets wrong. So constructs
 * are ranked by how seldom they are mere carriers, and the best name a bug that leaves no message
 * and no stack.
 */
#pragma once

#include "lang/tree.h"

enum rank {
    RANK_PLAIN,  /* operators and branches, which any kernel has */
    RANK_COMMON, /* loops, calls and the dearer operators: telling only in combination */
    RANK_LAYOUT, /* unions, initialisers, as_TYPE, atomics and the like */
    RANK_BUILTIN,
    RANK_VECTOR, /* comparing or dividing them, for which few machines have an instruction */
    RANK_TABLE,  /* and narrow arguments of real calls */
    RANK_COPY,
    RANK_BARRIER, /* one among loops or branches, around which CPU drivers rebuild the kernel */
};

struct construct {
    enum rank rank;
    char *name;   /* "add_sat": a bug seldom keeps to one type */
    char *phrase; /* "add_sat on ushort" */
    const struct node *node;
    const struct node *feeds; /* of a sign extension: the builtin that takes its result; or NULL */
};

/* One for each occurrence, by falling rank and then by name. It borrows the tree's nodes. */
struct constructs {
    struct construct *items;
    size_t count;
};

void constructs_find(const struct tree *tree, struct constructs *ret);
void constructs_clear(struct constructs *c);
#define AUTO_CONSTRUCTS AUTO(constructs_clear) struct constructs

void constructs_remove(struct constructs *c, size_t at);
/* Keeps only that one, which an experiment has shown to tell. */
void constructs_keep_one(struct constructs *c, size_t at);
/* Keeps those of the highest rank. */
void constructs_keep_telling(struct constructs *c);

/* These add each text once. */
void constructs_names(const struct constructs *c, struct strings *out);
void constructs_phrases(const struct constructs *c, struct strings *out);
/* For a title, "a, b and c", and for a key. NULL if there are none. The caller frees them. */
char *constructs_phrase(const struct constructs *c);
char *constructs_key(const struct constructs *c);
