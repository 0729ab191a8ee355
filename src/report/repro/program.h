/* The reproducer, as far as it is written. */
#pragma once

#include "base/buf.h"
#include "case/case.h"

struct program {
    struct buf functions;
    uint32_t helpers;      /* those of enum helper that the functions call */
    bool guards;           /* the bug is a write outside a buffer */
    const char *complaint; /* the bug is one that the driver prints and does not return; or NULL */
};
