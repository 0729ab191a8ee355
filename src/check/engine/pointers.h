/* Arithmetic on pointers, and the addresses that they seem to have. */
#pragma once

#include "check/engine/run.h"

HOT struct object *pointer_object(const struct item *item, const struct lane *pointer)
{
    return &item->objects[pointer->extra & OBJECT_MASK];
}

static inline struct lane pointer_to(uint32_t object)
{
    return (struct lane){ .tag = POINTER, .extra = object };
}

/* pointer + index * scale. The index has a sign. */
struct lane pointer_add(const struct lane *pointer, const struct lane *index, uint32_t width,
                        int64_t scale);
struct lane pointer_move(const struct lane *pointer, int64_t bytes);

/* To and from the form that shadow.h takes. Any other lane stays as it is. */
struct lane pointer_for_memory(const struct run *run, const struct object *objects,
                               const struct lane *l);
struct lane pointer_from_number(struct item *item, const struct lane *l);
/* For the bytes of a pointer that are read as a number. */
struct lane pointer_bytes_as_number(const struct op *op, const struct lane *l);

enum {
    INDEX_FIRST = 1 << 0, /* it moves the pointer itself, and not within what that points to */
    INDEX_KEPT = 1 << 1,  /* the result is not only accessed on the spot */
};

/* to = a + x, and to = a + b * x. If y is not 0, b indexes an inner array of that length. */
op_fn op_offset;
op_fn *pointers_op_index(const struct op *op);
/* The number holds the relations. */
op_fn op_pointer_compare;
op_fn op_pointer_to_number, op_number_to_pointer;
/* From the generic address space to that of the number. */
op_fn op_narrow_space;
