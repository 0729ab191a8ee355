/* Which accesses a compiler may assume to touch different memory, because of their types. */
#pragma once

#include "check/engine/run.h"

/* A read at `op` sees what the same work-item stored as `written`, with no barrier between. */
void types_check(struct item *item, const struct op *op, const struct object *o, uint32_t written);
