/*
 * Many hangs are a compiler's time growing steeply, even exponentially. Shrunk against a short
 * deadline, such a case ends up merely slow, and shrinking against the full one would take hours.
 * But the slow case shows what the time grows with, and repeating that statement makes it hang
 * again.
 */
#pragma once

#include "reduce/oracle.h"

/*
 * A case of at most `max_tokens` that should outlast the full deadline. NULL if `slow` may hang as
 * it is, or no statement makes it much slower.
 */
struct candidate *regrow_hang(struct oracle *o, const struct candidate *slow, uint32_t max_tokens);
