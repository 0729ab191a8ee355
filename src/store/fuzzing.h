/* Generated cases, and what fuzzing needs to know of the bugs. */
#pragma once

#include "store/cases.h"

/* Returns 1; or 0 if the case is not stored. */
int fuzzing_find(struct store *store, const struct kernel_case *c, struct case_record *ret,
                 struct error *error);
/* Stores a generated case as its seed and switches, without its text. */
int fuzzing_record(struct store *store, const struct kernel_case *c, uint64_t seed,
                   const char *switches, struct case_record *ret, struct error *error);
/*
 * Forgets the generated cases that `kept` newer cases have followed, and their outcomes, which the
 * tallies still count. One that hit a bug keeps its seed, and a reproducer its text too.
 */
int fuzzing_prune(struct store *store, uint32_t kept, struct error *error);

/* The oldest variant after case `after` that has no outcome; 0 if there is none. */
int fuzzing_next_variant(struct store *store, int64_t after, int64_t *ret, struct error *error);

/* The driver's bugs that wait for their first reduction, hangs aside. */
int fuzzing_count_unreduced(struct store *store, const char *driver, int64_t *ret,
                            struct error *error);
/* Whether any bug of the driver has this key. If the question fails, it has not. */
bool fuzzing_knows_key(struct store *store, const char *driver, const char *key);
/*
 * [{"id", "cause", "named"}]: the fully reduced reproducers of the driver's bugs that are not
 * fixed, one for each cause in their summaries. A named one has a signature.
 */
int fuzzing_reproducers(struct store *store, const char *driver, json_t **ret, struct error *error);
