/* The end of a turn of a loop: where steps are counted, and endless loops found. */
#pragma once

#include "check/engine/run.h"

/* Jumps back to its first target. The variant says that no path leads out from there. */
op_fn op_loop;
/* The count of turns at `to` goes up by one, or if the variant is set, back to none. */
op_fn op_turn;

/* A hash of how the work-item came to `op`: through which calls, and in which turns. */
uint64_t loops_hash_path(const struct item *item, const struct op *op, bool with_turns);
void recurrence_free(struct recurrence *r);
