/*
 * What flows into what, in the part of a kernel that has run. A holder is a variable, a function,
 * or a buffer, for which its parameter stands. A statement sets some holders, and needs those that
 * it names and those that decide whether it runs. Pointers share a holder with what they may point
 * to. The order of statements plays no part.
 */
#pragma once

#include "reduce/analysis.h"

struct flow_statement {
    const struct node *node; /* a statement, a return, or a variable with its initialiser */
    uint32_t sets;           /* the holder */
};

/* Holders are numbered by their nodes. The file's node stands for all that is plain to see. */
struct flow {
    const struct analysis *analysis;
    uint32_t *same; /* a forest, whose roots are the holders */
    struct flow_statement *statements;
    size_t n_statements;
    struct flow_needs {
        uint32_t *items;
        size_t count;
    } * needs; /* by holder */
};

enum { FLOW_SEEN = 0 };

void flow_find(const struct analysis *s, struct flow *ret);
void flow_clear(struct flow *f);
uint32_t flow_holder(const struct flow *f, const struct node *declared);
/* Makes it flow into what is seen. */
void flow_expose(struct flow *f, const struct node *declared);
/* Marks, by holder, all that flows into those that are marked, but not through `cut`. */
void flow_reach(const struct flow *f, const bool *cut, bool *reached);
