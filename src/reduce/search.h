/*
 * The one search behind every pass. Threads each take the most promising set of edits, make a
 * candidate of it, sweep up what it orphans, and ask the predicate. A success replaces the case;
 * one that came too late is merged into the next candidates. It knows nothing of drivers.
 */
#pragma once

#include "reduce/candidate.h"

struct search;

/* Called with each new best case, one call at a time. Returning false ends the search. */
typedef bool (*search_adopt_fn)(void *context, const struct candidate *best);

/* Takes `start`, which the predicate has found to fail. */
struct search *search_new(const struct predicate *predicate, struct candidate *start,
                          search_adopt_fn adopt, void *context);
void search_free(struct search *s);
DEFINE_CLEANUP(struct search, search_free)

/*
 * Searches until clock_ms() reaches `until`, and can then be called again. Returns 1 if nothing is
 * left to try, 0 if something is, or the predicate's error.
 */
int search_run(struct search *s, uint32_t jobs, uint64_t until);
/* Frees the search, and hands over its best case. */
struct candidate *search_end(struct search *s);
/* Valid until the next search_run. */
const struct candidate *search_best(const struct search *s);
