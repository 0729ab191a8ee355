/* Gives each job of the search a warm worker before it takes a candidate. */
#pragma once

#include "base/background.h"
#include "reduce/oracle.h"

/* Starts while the original is run for the first time. */
void warmup_begin(struct oracle *o, struct background *task);
/* Once the failure is known. If it spends workers, the oracle gets clones or else spares. */
void warmup_fit(struct oracle *o, const struct candidate *original, struct background *task);
