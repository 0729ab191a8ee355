/*
 * Many hangs are a compiler's time growing steeply, even exponentially. Shrunk against a short
 * deadline, such a case ends up merely slow, and so near that deadline that nothing more can go.
 * Shrinking against the full one would take hours. But the slow case shows what the time grows
 * with. With that statement repeated in every candidate the rest can go, and at the end it is
 * repeated often enough to hang.
 */
#pragma once

#include "reduce/oracle.h"
#include "reduce/suspects.h"

/* The statement to repeat. Zero but for the first two fields: none has been found. */
struct regrowth {
    struct oracle *oracle;
    uint32_t max_tokens;        /* of a case with the copies in it */
    uint32_t first_id, last_id; /* of its tokens; edits may take away either */
    uint32_t size;              /* in tokens, when it was found */
    uint32_t copies;
};

/*
 * Looks for a statement that makes `slow` much slower than its `slow_ms`, other than the one that
 * is repeated now, and returns the candidate for a new search to start from. NULL if there is none.
 */
struct candidate *regrow_find(struct regrowth *g, const struct candidate *slow, uint32_t slow_ms,
                              enum suspicion least);
/* The same for the statement that is repeated now, if more copies of it fit than at first. */
struct candidate *regrow_top_up(struct regrowth *g, const struct candidate *k);
/* The oracle's predicate, asked about each candidate's grown form. */
struct predicate regrow_predicate(struct regrowth *g);

/* How many copies should outlast the full deadline, from timing a few. */
uint32_t regrow_estimate(const struct regrowth *g, const struct candidate *k);
/*
 * `k` with that many copies, made by macros if that is shorter, and admitted by the oracle. NULL if
 * it is not, or is too large.
 */
struct candidate *regrow_expand(const struct regrowth *g, const struct candidate *k,
                                uint32_t copies);
