/* Questions about the expressions of a tree, for the judge and the reducer's passes. */
#pragma once

#include "lang/tree.h"

/* Without its parentheses. */
const struct node *node_bare(const struct node *n);
/* The nearest node above it that is no parenthesis. `*ret_operand`, if asked for, is its child. */
const struct node *node_user(const struct node *n, const struct node **ret_operand);
bool node_contains(const struct node *outer, const struct node *inner);
bool node_same_tokens(const struct tree *tree, const struct node *a, const struct node *b);
uint32_t node_size(const struct node *n);

/* What an assignment, ++ or -- stores to, bare; NULL for any other node. */
const struct node *node_store_target(const struct node *n);
/* The variable or parameter that an lvalue is part of; NULL if it is reached through a pointer. */
const struct node *lvalue_variable(const struct node *lvalue);
/* Whether it is stored to or has its address taken, as a whole or in part. */
bool node_is_written(const struct node *n);
/* Whether evaluating it may store, synchronise or print. Any call of a helper counts. */
bool node_has_effect(const struct node *n);
bool builtin_has_effect(const char *name);

/* <, >, <= or >= */
bool node_is_ordering(const struct node *n);

enum precedence {
    PRECEDENCE_COMMA,
    PRECEDENCE_ASSIGN,
    PRECEDENCE_CONDITIONAL,
    PRECEDENCE_BINARY, /* ||, with the nine tighter levels after it */
    PRECEDENCE_PREFIX = PRECEDENCE_BINARY + 10,
    PRECEDENCE_POSTFIX,
};

uint32_t node_precedence(const struct node *n);
/* The lowest precedence that may stand in the node's position without parentheses. */
uint32_t node_slot_precedence(const struct node *n);
