/* Has the judge look at the best case, and backs up if it does not stand. */
#pragma once

#include "reduce/reducer.h"

/* Confirms the best case now and then, and objects if it is doubtful. The context is a watcher. */
void checkpoint_watch(struct background *self, void *context);

/*
 * While no search runs. Returns 1 if the best case stands, 0 if the search has backed up and can go
 * on. The final one also finds the twin, and for a `minimal` case its cause.
 */
int checkpoint_reach(struct reducer *s, bool final, bool minimal, struct error *error);
