/* Families of node and of type. */
#pragma once

#include "lang/tree.h"

static inline bool node_is_loop(const struct node *n)
{
    return n->kind == NODE_FOR || n->kind == NODE_WHILE || n->kind == NODE_DO;
}

/* A scalar or a vector. */
static inline bool type_is_integer(const struct type *t)
{
    return t->kind == TYPE_NUMBER && !scalar_is_float(t->number.scalar);
}

static inline bool type_is_vector(const struct type *t)
{
    return t->kind == TYPE_NUMBER && t->number.width > 1;
}
