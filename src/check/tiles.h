/* Finds the writer of an element in a launch that is too large to check. */
#pragma once

#include "check/check.h"
#include "check/compare.h"

/*
 * A work-item of the group that writes that component of a buffer, from checks of the first
 * work-group and its neighbours; a guess if the others do not tile the buffer as those do. `target`
 * may be NULL.
 */
uint64_t tiles_find_writer(struct checker *checker, const struct target *target,
                           const struct place *p, size_t component);
