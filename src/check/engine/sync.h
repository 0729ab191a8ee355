/* What release and acquire order. All of this does nothing unless the run is `ordered`. */
#pragma once

#include "check/engine/run.h"

struct ordering {
    bool acquires, releases;
    bool is_narrow; /* its scope is the work-group, or less */
};

/* A store that does not read ends the releases that an update would carry on. */
void sync_atomic(struct item *item, const void *place, struct ordering ordering, bool reads,
                 bool writes);
void sync_fence(struct item *item, struct ordering ordering);
void sync_barrier(struct item *const *items, size_t count);
/* Whether the access of the cell happens before what the work-item does now. */
bool sync_orders(struct item *item, const struct object *o, uint64_t cell);
void sync_free(struct sync *s);
