/* Our side of a worker that runs its jobs in a clone of itself: see wire.h. */
#pragma once

#include "driver/worker.h"

/* Warms up a worker that has been greeted. -ENOTSUP if it cannot have clones. */
int cloning_begin(struct worker *w, const struct driver *d);
/* Has the clone replaced, whatever state it is in. Does not wait. */
bool cloning_renew(struct worker *w);
/* Before a job. -ECANCELED may be followed by another try; after other failures it is useless. */
int cloning_await(struct worker *w);
