/* The stack of a crash or a hang, and what comes with it: the call, and whether it overflowed. */
#pragma once

#include "base/child.h"
#include "driver/outcome.h"

/* Reads a STACK frame into an execution that has none. -EBADMSG if it is malformed. */
int backtrace_read(struct frame *f, struct execution *e);
void backtrace_forget(struct execution *e);
/*
 * Samples a hung worker's busy thread once or a few times, and keeps the frames that the samples
 * share: the innermost of them holds the loop. Leaves no frames if the worker does not answer.
 */
void backtrace_sample(struct child *worker, bool once, struct execution *e);
/* The index of the frame that names a hang. `again` is another run of it, or NULL. */
size_t backtrace_loop(const struct execution *e, const struct execution *again);
