/* Which parts of a launch the values in a kernel come from. */
#pragma once

#include "guess/override.h"

enum origin {
    FROM_IDS = 1 << 0,      /* which work-item it is */
    FROM_SIZES = 1 << 1,    /* how many there are */
    FROM_VALUES = 1 << 2,   /* an argument passed by value that was guessed */
    FROM_CONTENTS = 1 << 3, /* what a guessed buffer or image holds */
};

/* For each node of the tree, sets of origins. */
struct flow {
    const struct tree *tree;
    uint8_t *values;  /* of an expression; all that a variable or a function is given */
    uint8_t *targets; /* of what a pointer points to */
    uint8_t *control; /* of the conditions under which it runs */
    uint8_t *stores;  /* of a variable: of whether, and where, it is assigned to */
};

#define FLOW(f, array, n) ((f)->array[(n) - (f)->tree->nodes])

/* Borrows the tree. */
void flow_trace(const struct tree *tree, const struct node *kernel, const struct overrides *given,
                struct flow *ret);
void flow_free(struct flow *f);

bool flow_is_on_line(const struct flow *f, const struct node *n, uint32_t line);
/* Of all that a line computes. */
uint32_t flow_of_values(const struct flow *f, uint32_t line);
/* Of the addresses that a line uses in the object of that name; or in any, if it names none. */
uint32_t flow_of_addresses(const struct flow *f, uint32_t line, const char *object);
