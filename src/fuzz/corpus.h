/*
 * The stored cases that one driver's mutants are made of: the shipped, added and reduced ones. One
 * whose offspring waste time is picked less often. Any number of threads may share a corpus.
 */
#pragma once

#include "base/random.h"
#include "store/store.h"

struct corpus;

struct corpus *corpus_new(void);
void corpus_free(struct corpus *corpus);

/* `files` are the stored cases of the kernel folders. It looks up the others. */
int corpus_refresh(struct corpus *corpus, struct store *store, const struct ids *files,
                   struct error *error);
/* These two return 0 if there is none. */
int64_t corpus_pick(struct corpus *corpus, struct random *dice);
/* The next by id that was not reduced. */
int64_t corpus_written_after(struct corpus *corpus, int64_t after);

/* An id of 0 is ignored. */
void corpus_charge(struct corpus *corpus, int64_t id, uint64_t wasted_ms);
void corpus_drop(struct corpus *corpus, int64_t id);
