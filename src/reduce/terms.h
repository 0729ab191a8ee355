/* What the oracle's trials cost, and so how many to make at once and how many workers to keep. */
#pragma once

#include "reduce/aim.h"

/* Of an execution that held so many candidates. */
void terms_note_cost(struct oracle *o, const struct execution *e, size_t count);
/* For the oracle's predicate. */
struct terms terms_of_oracle(void *context);
/* How many workers to start on a GPU once a failure has spent one; 0 elsewhere. */
uint32_t terms_spare_contexts(const struct oracle *o);
/* How many unused workers to keep started. */
uint32_t terms_spares_wanted(const struct oracle *o);
