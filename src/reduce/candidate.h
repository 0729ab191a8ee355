/* A case that the search tries, and the predicate that says what became of it. */
#pragma once

#include "check/check.h"
#include "reduce/analysis.h"

enum trial {
    TRIAL_UNKNOWN,  /* it was not run after all */
    TRIAL_SAME,     /* valid, and fails in the same way */
    TRIAL_RIGHT,    /* valid, and the driver gets it right */
    TRIAL_OTHER,    /* valid, and fails in another way */
    TRIAL_REJECTED, /* invalid, or a reference cannot vouch for it; the driver never saw it */
};

struct candidate {
    struct kernel_case *c;
    uint32_t *ids; /* for each token; NULL outside the search */
    struct spot spot;
    /* The predicate fills in the rest. */
    struct check *check;
    struct tree *own_tree;   /* if the validity's is of other text, with macros expanded */
    uint8_t *got;            /* what the driver gave for the argument of the spot; may be NULL */
    struct candidate *grown; /* what is run in its place: see regrow.h. May be NULL */
    enum trial trial;
    bool rode; /* its trial was behind another candidate in one program */
};

/* Takes the case. */
struct candidate *candidate_new(struct kernel_case *c);
void candidate_free(struct candidate *k);
DEFINE_CLEANUP(struct candidate, candidate_free)
#define AUTO_CANDIDATE AUTO(candidate_freep) struct candidate

/* Gives its tokens the ids from 0 on, and returns the next. */
uint32_t candidate_number(struct candidate *k);
/* Of its source as it stands; NULL if clang refuses that. */
const struct tree *candidate_tree(const struct candidate *k);
/* Fills in and indexes an analysis that borrows from the candidate and from `tokens`. */
void candidate_analysis(const struct candidate *k, const struct tokens *tokens,
                        struct analysis *ret);

/* Doubts and warnings. None need be undefined, but nobody trusts a report that has them. */
size_t candidate_count_blemishes(const struct check *v);

/* How a predicate is best used just now. */
struct terms {
    uint32_t jobs;   /* that are worth running */
    uint32_t batch;  /* candidates that are worth testing together */
    double dearness; /* as in struct economy */
    bool deepens;    /* a candidate is edited again before its trial, to need fewer successes */
    bool cancels;    /* a test that is no longer wanted is cheaper to stop than to finish */
};

/* The gates, cheapest first. Any number of threads call them at once. */
struct predicate {
    void *context;
    /* Parses it. These two return false to reject it. */
    bool (*read)(void *context, struct candidate *k);
    bool (*admit)(void *context, struct candidate *k);
    /* Sets each one's trial, and its spot if it fails. An error ends the search. */
    int (*test)(void *context, struct candidate *const *batch, size_t count);
    struct terms (*terms)(void *context);
    /* Where queries are dear: the part of the source that an edit must promise to remove. */
    double least_share;
};
