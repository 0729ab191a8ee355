/* Each language's part of a reproducer: the code of the case, and how a program is made of it. */
#pragma once

#include "case/case.h"

struct repro_program {
    struct buf headers; /* before OpenCL's */
    struct buf data;    /* at file scope */
    struct buf create;  /* statements that set `program` from `context` and `device` */
};

int code_write_source(const struct kernel_case *c, struct repro_program *ret, struct error *error);
int code_write_module(const struct kernel_case *c, struct repro_program *ret, struct error *error);
/* The source without the blank lines that its header left, unless it counts them. */
const char *repro_source(const struct kernel_case *c);
