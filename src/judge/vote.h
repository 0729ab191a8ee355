/* What the right results are, by the written expectation and the drivers' agreement. */
#pragma once

#include "judge/runs.h"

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
    size_t launch;
    const struct place *place; /* NULL for a guard or a build */
    const uint8_t *want, *got;
    size_t first, differing; /* components */
    /* Votes: one for the written expectation, and one for each compiler stack. */
    uint32_t against, backing;
    bool allowed; /* no further off than OpenCL allows */
};

/* The outcome of an execution. For a wrong one, the mismatch with the most weight against it. */
enum outcome vote_on(const struct runs *h, const struct execution *e, struct mismatch *ret);
bool mismatch_is_outvoted(const struct mismatch *m);
/* Whether the witness's result counts as a vote against `m`. With no mismatch: whether it passed.
 */
bool witness_opposes(const struct runs *h, const struct witness *w, const struct mismatch *m);
bool mismatch_at(const struct runs *h, const struct mismatch *m, size_t component);

/* Whether a compared output has been seen on two compiler stacks; true if the case has none. */
bool votes_are_enough(const struct runs *h);
/* Another whose contents differ from a passing witness's in a place that could not be judged. */
const struct witness *votes_find_dissent(const struct runs *h, const struct witness *w,
                                         struct mismatch *ret);
/* The case with the agreed results as its expectations; NULL if it has no compared output. */
struct kernel_case *votes_settle(const struct runs *h);
