/* Sends the calling thread's stack to the pool. It allocates nothing, as the heap may be ruined. */
#pragma once

#include <stdbool.h>

/* Does now what would be unsafe in a signal handler. */
void trace_prepare(void);
/* The frames from the one that `caller` is in. */
void trace_send_from(const void *caller);
/* From a signal handler that will return to `trampoline`: the frames that it interrupted. */
void trace_send_interrupted(const void *trampoline, bool overflow);
/* For the handler of faults: does not return if it was the walk over a broken stack that failed. */
void trace_rescue(void);
