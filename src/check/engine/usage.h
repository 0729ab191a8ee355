/* Who has used which bytes of the arguments, for the reducer. The cells of race.c remember that. */
#pragma once

#include "check/engine/run.h"

/* Adds them, as wire.h has them. Returns how many. */
uint32_t usage_write_footprints(const struct run *run, struct buf *out);
/* Of the byte at that place in the object's storage. */
uint32_t usage_writer(const struct run *run, const struct object *o, uint64_t at);
