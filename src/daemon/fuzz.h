/*
 * Generates kernels, runs them, judges the failures and reduces the new bugs, as docs/fuzzing.md
 * describes. Each job takes whichever of these is due, so none waits for another.
 */
#pragma once

#include "daemon/rig.h"

struct fuzz_plan {
    /* These seeds, each on every driver; if not, random ones, steered away from known bugs. */
    bool has_seeds;
    uint64_t first_seed, last_seed;
    /* By clock_ms; 0 is never. Bugs that are not reduced by the end stay new. */
    uint64_t last_draw_ms, end_ms;
};

struct fuzzer;

struct fuzzer *fuzzer_new(void);
void fuzzer_free(struct fuzzer *f);
DEFINE_CLEANUP(struct fuzzer, fuzzer_free)
#define AUTO_FUZZER AUTO(fuzzer_freep) struct fuzzer

/*
 * May be called again, also with another rig, and remembers what it has learnt. Ends early as
 * rig_may_go_on says. -ENOPKG if there is no driver under test, or no checker.
 */
int fuzzer_run(struct fuzzer *f, struct rig *rig, const struct fuzz_plan *plan,
               struct error *error);

/* So far: {"kernels", "invalid", "seconds", "drivers": [{"name", "kernels", "failures"}]} */
json_t *fuzzer_summary(struct fuzzer *f);
/* The bugs that were hit so far. Some may have become duplicates since. */
const struct ids *fuzzer_bugs(const struct fuzzer *f);
