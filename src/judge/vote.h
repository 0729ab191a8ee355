/* Whether results are wrong, by the checker's bounds or the written expectation, and who says so.
 */
#pragma once

#include "judge/witness.h"

enum mismatch_kind {
    MISMATCH_NONE,
    MISMATCH_VALUE,
    MISMATCH_UNWRITTEN,
    MISMATCH_PRINTF,
    MISMATCH_GUARD,
    MISMATCH_MATCHED,  /* it gives the very values that the case says are wrong */
    MISMATCH_ACCEPTED, /* it builds source that the case says must be refused */
};

struct mismatch {
    enum mismatch_kind kind;
    const struct witness *accused;
    size_t launch;
    const struct place *place; /* NULL for a guard or a build */
    const uint8_t *want, *got;
    size_t first, differing; /* components */
    bool is_bounded;         /* the checker has results to hold it against */
    bool is_forbidden;       /* by those; then only such components count */
    size_t determined;
    /* Opinions: the written expectation is one, and each compiler stack one. */
    uint32_t against, backing;
    bool by_expectation, by_itself; /* among those against: that, and the driver unoptimised */
};

/* The outcome of one of the witness's executions. For a wrong one, the best founded mismatch. */
enum outcome vote_on(const struct runs *h, const struct witness *w, const struct execution *e,
                     struct mismatch *ret);
/* Whether enough is against it for the driver to be blamed. */
bool mismatch_is_outvoted(const struct mismatch *m);
bool mismatch_at(const struct mismatch *m, size_t component);
/* Whether another driver's execution counts against `m`. With no mismatch: whether it passed. */
bool witness_opposes(const struct runs *h, const struct witness *w, const struct mismatch *m);

/* Without the checker's results: whether each compared output has been seen on two stacks. */
bool votes_are_enough(const struct runs *h);
/* Another whose contents differ from a passing witness's, where the checker has no results. */
const struct witness *votes_find_dissent(const struct runs *h, const struct witness *w);
/* The case with the right results as its expectations; NULL if it has no compared output. */
struct kernel_case *votes_settle(const struct runs *h, const struct witness *w);
