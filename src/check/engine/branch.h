/*
 * The two ops that choose a path. Their condition is at `a`, y is their function, and c is how far
 * on their paths meet again; 0 if they never do. The targets of an `if` are for false and for true.
 */
#pragma once

#include "check/engine/run.h"

/* What x points to in a switch, whose variant is set. */
struct cases {
    size_t count;
    int32_t otherwise;
    struct choice {
        uint64_t value;
        int32_t target;
    } choices[];
};

static inline const struct op *branch_target(const struct op *op, uint64_t value)
{
    if (!op->variant)
        return op + op->x.targets[value];
    const struct cases *cases = op->x.data;
    for (size_t i = 0; i < cases->count; i++)
        if (cases->choices[i].value == value)
            return op + cases->choices[i].target;
    return op + cases->otherwise;
}
