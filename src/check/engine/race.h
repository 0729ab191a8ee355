/*
 * Data races: two work-items use one granule, one of them writing and one of them not atomically,
 * and nothing orders them. Each function records an access, and returns false if the pass ends. The
 * caller holds the lock of the place.
 */
#pragma once

#include "check/engine/run.h"

bool race_read(struct item *item, const struct op *op, const struct object *o, uint64_t at,
               uint64_t size);
/* Writes of the `same` value that is there do not race. *ret_shared says if one met another. */
bool race_write(struct item *item, const struct op *op, const struct object *o, uint64_t at,
                uint64_t size, bool same, bool *ret_shared);
bool race_atomic(struct item *item, const struct op *op, const struct object *o, uint64_t at,
                 uint64_t size, bool writes, bool is_narrow);
