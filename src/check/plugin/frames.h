/* Functions and their variables: calls, returns, declarations, and the way to a barrier. */
#pragma once

#include "check/plugin/run.h"

/* The running work-item starts in the kernel. */
void frames_begin(struct run *run);
void frames_clear(struct item *item);

void frames_allocate(struct run *run, const struct site *site, struct lanes result);
void frames_declare(struct run *run, const struct site *site);
void frames_call(struct run *run, struct site *site);
void frames_return(struct run *run, struct site *site);
void frames_barrier(struct run *run, struct site *site);
