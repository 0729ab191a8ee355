/* Every access to memory: whether it may happen, and the shadows that it moves. */
#pragma once

#include "check/plugin/race.h"

/* NULL for private memory while no work-item runs. */
struct objects *memory_objects(struct run *run, enum space space);
/* The running work-item's view. NULL if nothing is there. */
struct object *memory_object(struct run *run, enum space space, uint64_t address);
/* `pointer` may be NULL. If the access may not happen, says why, and the span has no object. */
struct span memory_reach(struct run *run, struct site *site, const struct operand *pointer,
                         enum space space, uint64_t address, size_t size, const char *verb);

void memory_load(struct run *run, struct site *site, enum space space, uint64_t address,
                 size_t size);
void memory_store(struct run *run, struct site *site, enum space space, uint64_t address,
                  size_t size, uint8_t *data);
void memory_atomic(struct run *run, struct site *site, struct lanes result);
