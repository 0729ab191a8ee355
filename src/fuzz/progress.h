/* What fuzzing has come to: counted for each driver and source, here and in the store. */
#pragma once

#include "fuzz/fuzzer.h"

/* Adds to the counts, and charges the time to the source's share. */
int progress_count(struct fuzzer *f, struct store *store, const char *driver, size_t source,
                   const struct yield *more, struct error *error);
/* For any bug. One that came of fuzzing counts for its source, and may be a new cause. */
int progress_count_reduction(struct fuzzer *f, struct store *store, const char *driver, int64_t bug,
                             int64_t original, uint64_t ms, struct error *error);

/* Of this run, as docs/fuzzing.md describes it, without the bugs. */
json_t *progress_summary(struct fuzzer *f);
/* The same in one line. The caller frees it. */
char *progress_line(const json_t *summary);
