/* One thread's part of a pass: it runs work-groups, a work-item at a time. */
#pragma once

#include "check/engine/run.h"

/* What one needs, in bytes. */
uint64_t group_bytes(const struct run *run);
struct group *group_new(struct run *run);
void group_free(struct group *g);
/* To its end, unless the pass stops. */
void group_run(struct group *g, uint64_t index);
