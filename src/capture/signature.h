/* What a kernel's source says about its launches. It is far smaller than the tree. */
#pragma once

#include "case/case.h"
#include "lang/tree.h"

struct signature_parameter {
    char *name;
    enum arg_kind kind;
    struct value_type type; /* of the value, or of what it points to */
    bool writable;
    bool has_pointers, has_longs; /* anywhere in that type; void may have longs */
    bool beyond_cases;            /* a pipe or a queue */
};

/* Zero is a kernel of which nothing is known. */
struct signature {
    char *kernel;
    struct signature_parameter *parameters;
    uint32_t n_parameters;
    uint32_t clc_version_min;
    bool prints, needs_images;
};

/* `tree` may be NULL, or lack the kernel. */
void signature_read(const struct tree *tree, const char *kernel, struct signature *ret);
void signature_clear(struct signature *s);
