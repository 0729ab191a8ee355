/* The numbers in a value. A scalar answers for every lane, as it does beside a vector in OpenCL. */
#pragma once

#include <string.h>

#include "check/plugin/shim.h"

static inline uint8_t *lane_bytes(struct lanes v, uint32_t i)
{
    return v.count == 1 ? v.data : v.data + (size_t)i * v.size;
}

static inline uint64_t lane_unsigned(struct lanes v, uint32_t i)
{
    const void *bytes = lane_bytes(v, i);
    switch (v.size) {
    case 1:
        return *(const uint8_t *)bytes;
    case 2:
        return *(const uint16_t *)bytes;
    case 4:
        return *(const uint32_t *)bytes;
    default:
        return *(const uint64_t *)bytes;
    }
}

static inline int64_t lane_signed(struct lanes v, uint32_t i)
{
    const uint32_t unused = 64 - 8 * v.size;
    return (int64_t)(lane_unsigned(v, i) << unused) >> unused;
}

/* Of a float or a double: Oclgrind does no arithmetic on half. */
static inline double lane_real(struct lanes v, uint32_t i)
{
    const void *bytes = lane_bytes(v, i);
    return v.size == sizeof(double) ? *(const double *)bytes : *(const float *)bytes;
}

static inline void lane_set_real(struct lanes v, uint32_t i, double x)
{
    void *bytes = lane_bytes(v, i);
    if (v.size == sizeof(double))
        *(double *)bytes = x;
    else
        *(float *)bytes = (float)x;
}

/* Of a pointer or a size_t. */
static inline void lane_set_word(struct lanes v, uint64_t word)
{
    memcpy(v.data, &word, sizeof word);
}
