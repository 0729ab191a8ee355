/* What a kernel's typed parameters mean for the arguments of a launch. */
#pragma once

#include "case/source.h"

/* One number within an element: a lane, or a field of a struct. */
struct member {
    uint64_t offset;
    enum scalar scalar;
    const char *name; /* of the field, or of the parameter */
};

/* What a parameter passes by value, or points to. */
struct element {
    size_t size;
    struct value_type type; /* the nearest that a case can spell; its size divides `size` */
    struct member *members;
    size_t n_members;
};

/* Borrows names from the tree. -E2BIG for a struct beyond all real use. */
int element_of_parameter(const struct node *parameter, struct element *ret);
void element_of_type(struct value_type type, struct element *ret);
void element_free(struct element *e);
#define AUTO_ELEMENT AUTO(element_free) struct element

/* NULL if there is no such parameter. */
const struct node *kernel_parameter(const struct node *kernel, uint32_t index);
/* Whether the kernel may change the memory behind it. */
bool parameter_is_writable(const struct node *parameter);
/* Gives the argument `count` zeroed elements. */
void arg_allot(struct arg *a, const struct element *e, size_t count);
