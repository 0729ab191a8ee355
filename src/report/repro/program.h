/* The reproducer, as far as it is written. */
#pragma once

#include "base/buf.h"
#include "case/case.h"

struct program {
    struct buf functions;
    uint32_t helpers; /* those of enum helper that the functions call */
    bool guards;      /* the bug is a write outside a buffer */
    bool fatal_error; /* the bug is a FATAL ERROR, which Oclgrind prints and does not return */
};
