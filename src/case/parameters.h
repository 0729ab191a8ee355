/* A kernel's parameters, for the formats that leave the kinds of arguments to its signature. */
#pragma once

#include "case/case.h"

struct parameter {
    enum arg_kind kind;
    bool typed;             /* false for a struct, or a type that the text alone does not show */
    struct value_type type; /* of the value, or of what the pointer points to */
};

struct parameters {
    struct parameter *items;
    size_t count;
};

/* -ENOENT if the source does not spell out such a kernel. The caller frees ret->items. */
int parameters_find(const char *source, const char *kernel, struct parameters *ret);
void parameters_free(struct parameters *p);
#define AUTO_PARAMETERS AUTO(parameters_free) struct parameters
