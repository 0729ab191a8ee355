/*
 * The one search behind every pass. Jobs each take the most promising set of edits, make a
 * candidate of it, sweep up what it orphans, and ask the predicate. The smallest success is the new
 * case, and the edits of the others are merged into the next candidates. It knows nothing of
 * drivers.
 */
#pragma once

#include "reduce/candidate.h"
#include "reduce/stats.h"

struct search;

/* Called with new best cases, one call at a time. Returning false ends the search. */
typedef bool (*search_adopt_fn)(void *context, const struct candidate *best);

/* Takes `start`, which the predicate has found to fail. */
struct search *search_new(const struct predicate *predicate, struct candidate *start,
                          struct stats *stats, search_adopt_fn adopt, void *context);
void search_free(struct search *s);
DEFINE_CLEANUP(struct search, search_free)

/*
 * Searches until a stop request, and can then be called again. Returns 1 if nothing is left to
 * try, 0 if something is, or the predicate's error.
 */
int search_run(struct search *s, uint32_t jobs);
/* Frees the search, and hands over its best case. */
struct candidate *search_end(struct search *s);
/* Valid until the next search_run. */
const struct candidate *search_best(const struct search *s);
