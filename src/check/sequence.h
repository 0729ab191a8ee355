/*
 * Order-of-evaluation faults beyond clang's -Wunsequenced, which follows plain variables only. A
 * call that may store to what the rest of its expression uses is a suspect, for the engine to
 * watch.
 */
#pragma once

#include "check/answer.h"

void sequence_inspect(struct check *v);
/* The source with as_TYPE spelled out, for a check that `needs_places`. The caller frees it. */
char *sequence_give_places(const struct tree *tree);
