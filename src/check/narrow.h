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

/* How the work-groups of a launch share out a buffer, from checks of a few alone. */
struct tiling {
    const struct launch *whole;
    const uint64_t *group;   /* its three sides */
    const uint32_t *writers; /* of the first group; may be NULL */
    size_t next[3];          /* what the next group in each dimension writes first, or 0 */
};

/* The first component that has a writer, or 0. `writers` may be NULL. */
size_t narrow_first_written(const uint32_t *writers, const struct place *p);
/* A work-item of the group that writes the component, if all do as the first; else a guess. */
uint64_t narrow_find_tile(const struct tiling *t, const struct place *p, size_t component);

/* Where two runs differ most. Rounding parts floats by little, and integers not at all. */
struct gap {
    const struct place *place; /* NULL: nowhere */
    size_t component;
    double size;
};

/* Holds two contents of a buffer against each other. Either may be NULL. */
void narrow_widen(struct gap *widest, const struct place *p, const uint8_t *a, const uint8_t *b);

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
