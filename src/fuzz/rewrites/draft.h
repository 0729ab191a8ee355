/*
 * A case on its way to becoming a mutant or a variant. A rewrite may be wrong: what clang refuses
 * is undone here, and what is left goes to the checker.
 */
#pragma once

#include "base/random.h"
#include "fuzz/sources/source.h"
#include "reduce/candidate.h"
#include "reduce/pass.h"

struct draft {
    const struct source_request *request;
    struct random *dice;
    struct candidate *k; /* with a tree, and with one launch at most */
    struct analysis s;   /* of k */
    struct edits edits;
    struct strings changes; /* the names of the rewrites made */

    struct kernel_case *parent; /* as it was before them */
    int64_t parent_id;          /* in the corpus; 0 if it was generated */
    char *label;                /* for the parent, in a note */
    bool private;
};

void draft_clear(struct draft *d);
#define AUTO_DRAFT AUTO(draft_clear) struct draft

struct rewrite {
    const char *name;
    uint32_t weight;
    struct kernel_case *(*make)(struct draft *d); /* NULL if it finds no place */
    const struct pass *pass;                      /* or one of the reducer's edits is made */
};

/* Takes `k`, if clang accepts its source. The trace of its check is used, if it has one. */
bool draft_adopt(struct draft *d, struct candidate *k);
/* Takes `c`, which may be NULL. Returns whether the draft has become that case. */
bool draft_become(struct draft *d, struct kernel_case *c, const char *change);
/* Makes up to `count` rewrites from the list, which a NULL name ends. */
void draft_rewrite(struct draft *d, const struct rewrite *list, uint32_t count);
/* Hands the case over as a `kind`, such as "mutant"; or nothing, if no rewrite was made. */
void draft_finish(struct draft *d, const char *kind, struct source_case *ret);

/* For the rewrites. */

static inline uint32_t draft_roll(const struct draft *d, uint32_t sides)
{
    return random_below(d->dice, sides);
}

/* One of those that are separated by blanks. The caller frees it. */
char *draft_pick_word(const struct draft *d, const char *words);
/* A node in a function, and in no macro. NULL if none fits. */
const struct node *draft_pick(const struct draft *d, bool (*fits)(const struct node *n));
/* That of the launch; NULL if there is none. */
const struct node *draft_kernel(const struct draft *d);

struct edit *draft_edit(struct draft *d);
/* Puts text before a token. */
void draft_insert(const struct draft *d, struct edit *e, uint32_t token, const char *text);
struct kernel_case *draft_apply(const struct draft *d, const struct edit *e);
/* With other text in the place of a node. */
struct kernel_case *draft_replace(struct draft *d, const struct node *n, const char *format, ...)
    PRINTF(3, 4);
/* With one of the edits in d->edits; NULL if there is none. */
struct kernel_case *draft_apply_any(const struct draft *d);
