/* Writes one launch as a C function: its arguments, the call, and the checks of its results. */
#pragma once

#include "base/buf.h"
#include "case/case.h"

struct program {
    struct buf functions;
    uint32_t helpers; /* those of enum helper that the functions call */
    bool guards;      /* the bug is a write outside a buffer */
    bool fatal_error; /* the bug is a FATAL ERROR, which Oclgrind prints and does not return */
};

void launch_write(struct program *p, const struct launch *l, size_t number);
