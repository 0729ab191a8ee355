/* What a pass may look at: the case as it stands, its tree, and what one reference run showed. */
#pragma once

#include "check/answer.h"
#include "lang/expression.h"
#include "lang/kinds.h"

/* Where the failure showed. */
struct spot {
    bool in_build;
    size_t launch;
    bool in_argument; /* a wrong value; otherwise printed text, or no output at all */
    uint32_t argument;
    uint64_t item; /* the work-item that wrote it, as a flat index */
    /* It uses local memory, which in a fresh worker holds zeros, and only zeros come out wrong. */
    bool may_be_stale;
};

struct analysis {
    const struct kernel_case *c;
    const struct tokens *tokens;
    const struct tree *tree;     /* NULL if clang refuses the source, or there is none */
    const struct module *module; /* in its place, if that is valid */
    const uint32_t *ids;         /* for each token, a number that it keeps through edits */
    struct spot spot;
    size_t serial; /* how many cases were adopted before it */

    uint64_t steps;                      /* that the checker took */
    const struct checked_launch *launch; /* the first, as the checker saw it; may be NULL */
    bool finishing; /* nothing else is left to try, so edits may now hinder others */
    /* By token: dead or redundant before the edits that made this case, so not theirs to sweep. */
    const bool *pinned;
    /* Private. */
    const struct node **first_use, **next_use;
    bool *ran; /* by token; NULL without a trace */
    const struct traced_place **values;
};

/* Fills in the private part. `traced` may be NULL, and must outlive the analysis. */
void analysis_index(struct analysis *s, const struct check *traced);
void analysis_clear(struct analysis *s);

/* The names, calls, members and gotos that refer to a declaration, in source order. */
#define FOR_USES(use, analysis, declared)                                                      \
    for (const struct node *use = (analysis)->first_use[(declared) - (analysis)->tree->nodes]; \
         use; use = (analysis)->next_use[use - (analysis)->tree->nodes])

size_t analysis_count_uses(const struct analysis *s, const struct node *declared);
/* Whether a trace shows that no part of it was executed. */
bool analysis_never_ran(const struct analysis *s, const struct node *n);
/* The same for one token, and what the failing work-item first computed there; or NULL. */
bool analysis_passed_over(const struct analysis *s, uint32_t token);
const struct traced_place *analysis_traced(const struct analysis *s, uint32_t token);
/* The first value that the failing work-item computed for an expression. */
bool analysis_value(const struct analysis *s, const struct node *n, uint8_t ret_bytes[static 128]);
/* Its last, if that is another. */
bool analysis_last_value(const struct analysis *s, const struct node *n,
                         uint8_t ret_bytes[static 128]);
/* What the first launch used of a buffer; NULL if the checker has not said. */
const struct engine_footprint *analysis_footprint(const struct analysis *s, uint32_t argument);
/* Whether a launch runs the function. Without launches, whether it is a kernel. */
bool analysis_is_entry(const struct analysis *s, const struct node *function);
bool analysis_is_pinned(const struct analysis *s, uint32_t token);
/* A name that the source does not use yet: `stem`, or it with a number. The caller frees it. */
char *analysis_fresh_name(const struct analysis *s, const char *stem);

/* Whether it is a number whose value is all that its user wants. */
bool node_is_number_value(const struct node *n);
/* Whether it is the `i` of `a[i]`. */
bool node_is_index(const struct node *n);
/* The whole of `v`, `v[i].f` or `*v` that the name starts. */
const struct node *node_access(const struct node *use);
/* The statement or declarator that it is part of. */
const struct node *node_holder(const struct node *expression);
/* The loop or switch that a break or continue leaves. */
const struct node *jump_target(const struct node *jump);
/* Whether it holds a label, or a case of a switch around it. */
bool node_is_jumped_into(const struct node *statement);
/* The statement that holds it and stands in a block, or NULL. */
const struct node *node_statement(const struct node *n);
/* Its position among its parent's children. */
uint32_t node_position(const struct node *n);
