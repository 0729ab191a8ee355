/* When the reduction of a hang goes over to repeating a statement, and back: see regrow.h. */
#pragma once

#include "reduce/reducer.h"

/* How long the search of a hang runs before it is asked whether it has stalled. */
#define HANG_ROUND_MS 4000

/* Whether a new search has been made, with a statement repeated. The round began at `tokens`. */
bool hang_start_regrowing(struct reducer *s, bool done, uint32_t tokens);
/* Makes the best case one that should outlast the full deadline, if it has been regrowing. */
void hang_finish_regrowing(struct reducer *s);
/* Whether there is a larger best case now, after that one fell short. */
bool hang_regrow_further(struct reducer *s);
