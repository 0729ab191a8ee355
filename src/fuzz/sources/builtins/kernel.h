/* Trials as a case. They share one kernel, since some drivers compile each kernel by itself. */
#pragma once

#include "fuzz/sources/builtins/operands.h"

/* A trial in a case. */
struct part {
    const struct trial *trial;
    struct operands operands;
    bool shows_bits;             /* reals are compared as integers, so that the two zeros differ */
    uint32_t outputs[MAX_SLOTS]; /* the argument of each slot that is written */
};

/* The parts are of one pack. Sets their `outputs`. */
struct kernel_case *parts_case(struct part *parts, size_t count);
/* "2.0, 0.5": the operands of one element's call, in one lane. The caller frees it. */
char *part_describe(const struct part *part, size_t element, uint32_t lane);
