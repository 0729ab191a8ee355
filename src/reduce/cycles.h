/*
 * Gathers the holders of a flow that feed each other into cycles, and weighs each with all that
 * reaches the output only through it. Nothing flows back out of a buffer here, or a kernel that
 * works in place would be one cycle.
 */
#pragma once

#include "reduce/flow.h"

struct cycles {
    uint32_t *of;     /* by holder; a cycle's number is above those of all that it needs */
    uint32_t *tokens; /* by cycle: of the statements that hang on it; 0 for a buffer */
    uint32_t count;
};

/* `reached` is by holder, from flow_reach. */
void cycles_find(const struct flow *f, const bool *reached, struct cycles *ret);
void cycles_clear(struct cycles *c);
