/* Generated cases, and what fuzzing needs to know of the bugs. */
#pragma once

#include "store/cases.h"

/* Returns 1; or 0 if the case is not stored. */
int fuzzing_find(struct store *store, const struct kernel_case *c, struct case_record *ret,
                 struct error *error);
/* Stores a generated case as its seed and switches, without its text. */
int fuzzing_record(struct store *store, const struct kernel_case *c, uint64_t seed,
                   const char *switches, struct case_record *ret, struct error *error);
/* The same for one that nothing can make again. */
int fuzzing_record_made(struct store *store, const struct kernel_case *c, bool private,
                        struct case_record *ret, struct error *error);
/* Of a case that has hit no bug, and is generated, or was made from an added one. */
int fuzzing_forget_text(struct store *store, int64_t id, struct error *error);
/* Says where a failing case came from. `equivalence` may be NULL. */
int fuzzing_set_source(struct store *store, int64_t id, const char *source, const char *equivalence,
                       struct error *error);
/* NULL if it came from none. The caller frees it. */
int fuzzing_source_of(struct store *store, int64_t id, char **ret, struct error *error);
/*
 * Forgets the generated cases that `kept` newer cases have followed, and their outcomes, which the
 * tallies still count. One that hit a bug keeps its seed, and a reproducer its text too.
 */
int fuzzing_prune(struct store *store, uint32_t kept, struct error *error);

/* [{"id", "reduced"}], by id: these files' cases, the added ones, and the newest reduced ones. */
int fuzzing_corpus(struct store *store, const struct ids *files, json_t **ret, struct error *error);
/* Returns 1 if what is made from the case must wait for approval. */
int fuzzing_is_private(struct store *store, int64_t id, struct error *error);
/* Returns 1 if the stored case, or `c`, is known to fail on the driver. `id` may be 0. */
int fuzzing_has_failed(struct store *store, const char *driver, int64_t id,
                       const struct kernel_case *c, struct error *error);

/* The oldest variant after case `after` that has no outcome; 0 if there is none. */
int fuzzing_next_variant(struct store *store, int64_t after, int64_t *ret, struct error *error);

/* The driver's bugs that wait for their first reduction, hangs and slow crashes aside. */
int fuzzing_count_unreduced(struct store *store, const char *driver, int64_t *ret,
                            struct error *error);
/* Of the driver's bug with this key; 0 if there is none, it is fixed, or the question fails. */
int64_t fuzzing_count_hits(struct store *store, const char *driver, const char *key);
/*
 * [{"id", "cause", "telling", "hidden_by", "avoided_by", "settings", "named", "reduced"}]: the
 * fully reduced reproducers of the driver's bugs that are not fixed. One stands for all that are
 * alike in these, and `reduced` counts them. A named one has a signature.
 */
int fuzzing_reproducers(struct store *store, const char *driver, json_t **ret, struct error *error);
/*
 * Returns 1 if the bug is open, and has a signature or else shares its construct and its stage with
 * no other of its driver.
 */
int fuzzing_is_new_cause(struct store *store, int64_t bug, struct error *error);
