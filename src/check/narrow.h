/* Cuts a large launch down to the work-group that a failure is in. */
#pragma once

#include "check/answer.h"
#include "check/compare.h"

/* A `span` that leaves a driver enough work-items to vectorise. */
#define NARROW_SPAN 64

/* By component of a buffer, as in wire.h; NULL if the check has not noted them. */
const uint32_t *narrow_writers(const struct check *v, const struct place *p);

/*
 * The flat index of the work-item that wrote a component of a buffer. A traced check knows it;
 * otherwise it is guessed from the component's position.
 */
uint64_t narrow_find_writer(const struct check *v, const struct place *p, size_t component);

/*
 * A case of that launch alone, with only the work-group of that work-item. Macros before the source
 * give it the ids and sizes that it had. Where the driver chooses the work-groups, `span`
 * work-items of a row are kept. NULL if that leaves out no work-item.
 */
struct kernel_case *narrow_to_group(const struct kernel_case *c, size_t launch, uint64_t item,
                                    uint64_t span);

/* Where a work-group was in its launch, and how much else that had. */
struct group_shift {
    const struct launch *whole;
    uint64_t start[3], group[3], other_groups[3], other_items[3];
};

/* Each language's part in that. The caller frees the result. */
char *narrow_shift_source(const char *source, const struct group_shift *shift);
char *narrow_shift_module(const char *source, const struct group_shift *shift);
