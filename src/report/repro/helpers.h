/* The functions that a repro.c may need. It gets only those that it calls. */
#pragma once

#include <stdint.h>

#include "base/buf.h"

enum helper {
    HELPER_BUFFER = 1 << 0,
    HELPER_PART = 1 << 1,
    HELPER_GUARD = 1 << 2,
    HELPER_IMAGE = 1 << 3,
    HELPER_HALF = 1 << 4,
    HELPER_ULP = 1 << 5,
    HELPER_DIFFERS = 1 << 6,
    HELPER_CAPTURE = 1 << 7,
    HELPER_SORT_LINES = 1 << 8,
    HELPER_SORT_BYTES = 1 << 9,
    HELPER_ALARM = 1 << 10,
    HELPER_EXIT = 1 << 11,
};

/* Adds what every program needs, and then the `wanted` helpers. */
void helpers_write(struct buf *out, uint32_t wanted);
