/* One guess at a launch. A plan is a few settings, from which the same launch always follows. */
#pragma once

#include "guess/override.h"
#include "guess/survey.h"

/* What buffers hold. */
enum filling {
    FILLING_SMALL,    /* integers from 1 to 15, which also serve as indices and divisors */
    FILLING_TINY,     /* 0 and 1, and reals below 1 */
    FILLING_DISTINCT, /* each number is its own index, so that a scatter has no collisions */
};

/* In a plan, 0 leaves each of these to the kernel. */
enum setting {
    SETTING_GROUP,   /* the side of a work-group */
    SETTING_GROUPS,  /* work-groups along each dimension */
    SETTING_ITEMS,   /* work-items, in one dimension */
    SETTING_ROOM,    /* a factor on the size of buffers */
    SETTING_COUNT,   /* integers passed by value */
    SETTING_FILLING, /* an enum filling */
    SETTING_APART,   /* strides and offsets are so large that what they part cannot overlap */
    SETTINGS,
};

struct plan {
    uint32_t settings[SETTINGS];
};

/*
 * Fills an empty launch; the overrides give only its geometry. -ENOTSUP if a case cannot hold one
 * of the kernel's arguments, and -E2BIG if the given size is too large for its buffers.
 */
int plan_launch(const struct plan *plan, const struct survey *survey, const struct overrides *given,
                struct launch *l, struct error *error);
