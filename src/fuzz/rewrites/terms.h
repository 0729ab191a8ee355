/* Places in a kernel, and expressions to put there. The caller frees each text. */
#pragma once

#include "fuzz/rewrites/draft.h"

/* A number that is only read, and that no address or loop's length is likely to depend on. */
bool term_is_value(const struct node *n);
/* One that stands in a block, and can be copied or wrapped: no declaration, and no label in it. */
bool term_is_statement(const struct node *n);
bool term_synchronises(const struct node *n);
bool types_match(struct value_type a, struct value_type b);

/* The builtins that take so many operands of one type, and work lane by lane; or NULL. */
const char *term_builtins(struct value_type type, size_t operands);
/* Whether it is a call of a builtin, or an operator, whose operands all have its own type. */
bool term_is_uniform(const struct node *n);

char *term_type(struct value_type type);
/* These three can stand anywhere, without more parentheses. */
char *term_converted(const char *text, struct value_type from, struct value_type to);
char *term_literal(const struct draft *d, struct value_type type);
/* From a variable that is in scope at the node, a work-item's id or a literal. */
char *term_any(const struct draft *d, const struct node *at, struct value_type type);
/* One scalar, most often from the edges of its type. */
void term_edge_value(struct random *dice, enum scalar s, uint8_t *bytes);
