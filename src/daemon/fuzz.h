/*
 * Generates kernels, runs them, judges the failures and reduces the new bugs, as docs/fuzzing.md
 * describes. Each job takes whichever of these is due, so none waits for another.
 */
#pragma once

#include "daemon/fuzzer.h"

/*
 * May be called again, also with another rig, and remembers what it has learnt. Ends early as
 * rig_may_go_on says. -ENOPKG if there is no driver under test, or no checker.
 */
int fuzzer_run(struct fuzzer *f, struct rig *rig, const struct fuzz_plan *plan,
               struct error *error);
