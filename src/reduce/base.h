/* A best case with all that can be done to it, and the making of candidates from it. */
#pragma once

#include "reduce/belief.h"

struct base {
    uint32_t holders; /* it lives while any attempt starts from it */
    struct candidate *candidate;
    struct tokens tokens;
    struct analysis analysis;
    struct edits edits;
    struct table64 ids;     /* those of its tokens */
    struct table64 offered; /* by the edits' keys */
    struct table64 pinned;  /* by pin_key: the tokens that each sweeping pass would remove */
};

/* Takes the candidate. */
struct base *base_new(struct candidate *k, size_t serial, bool finishing);
void base_release(struct base *base);
/* Lists its edits again, now with those that had to wait for the end. */
void base_finish(struct base *base);

/* These may run on any number of threads. */
struct candidate *base_derive(const struct base *base, const struct choice *choice,
                              atomic_uint *next_id);
/* The candidate without what its edits left dead or spare; NULL if there is nothing. */
struct candidate *base_sweep(const struct base *base, const struct candidate *k,
                             atomic_uint *next_id);
