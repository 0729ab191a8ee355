/* When the reduction of a hang goes over to repeating a statement, and back: see regrow.h. */
#pragma once

#include "reduce/reducer.h"

/* Stops the search once it has stalled. The context is a watcher. */
void hang_watch(struct background *self, void *context);
/* After a search that is done or has stalled: whether there is a new one, of a slower case. */
bool hang_start_regrowing(struct reducer *s, bool done);
/* Makes the best case one that should outlast the full deadline, if it has been regrowing. */
void hang_finish_regrowing(struct reducer *s);
/* Whether there is a larger best case now, after that one fell short. */
bool hang_regrow_further(struct reducer *s);
