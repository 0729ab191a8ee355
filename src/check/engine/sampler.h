/* A sampler is a lane that holds OpenCL C's CLK_ flags. */
#pragma once

#include <CL/cl.h>

#include "case/case.h"

enum {
    SAMPLER_NORMALIZED = 1,
    SAMPLER_ADDRESSING = 0x0e, /* none, or: */
    SAMPLER_CLAMP_TO_EDGE = 2,
    SAMPLER_CLAMP = 4,
    SAMPLER_REPEAT = 6,
    SAMPLER_MIRRORED_REPEAT = 8,
    SAMPLER_NEAREST = 0x10,
    SAMPLER_LINEAR = 0x20,
};

static inline uint32_t sampler_bits(const struct sampler *s)
{
    return s->normalized | 2 * (s->addressing - CL_ADDRESS_NONE) |
           (s->filter == CL_FILTER_LINEAR ? SAMPLER_LINEAR : SAMPLER_NEAREST);
}
