/*
 * Two parts of one work-item's work that must not touch the same memory, if either writes: the
 * accesses through a restrict parameter and all others, or two operands whose order is open.
 */
#pragma once

#include "check/engine/run.h"

void watch_access(struct item *item, const struct op *op, const struct lane *pointer,
                  const struct object *o, uint64_t at, uint64_t size, bool writes);
/* The same for the arguments of a kernel that overlap, among all work-items. False on a conflict.
 */
bool watch_view(struct item *item, const struct op *op, const struct object *o, uint64_t at,
                uint64_t size, bool writes);
void watches_free(struct watches *w);

/* The parameter at `a` is restrict until the next op ends as many as its number says. */
op_fn op_restrict, op_unrestrict;
/*
 * The number is that of a suspect, and y its line. Its expression begins; a part of one side, the
 * variant, begins; that part ends.
 */
op_fn op_suspect_open, op_suspect_enter, op_suspect_leave;
