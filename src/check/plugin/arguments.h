/* Arguments for which OpenCL C leaves a builtin's result undefined or to the implementation. */
#pragma once

#include "check/plugin/run.h"

check_fn arguments_check_clamp;
check_fn arguments_check_24_bits;
check_fn arguments_check_smoothstep;
check_fn arguments_check_mix;
check_fn arguments_check_min_max;
check_fn arguments_check_half_angle;
check_fn arguments_check_powr;
check_fn arguments_check_fast_normalize;
check_fn arguments_check_stride;
check_fn arguments_check_image_read;
check_fn arguments_check_image_write;

/* The bits of a sampler_t. */
enum {
    SAMPLER_NORMALIZED = 0x01,
    SAMPLER_ADDRESSING = 0x0e,
    SAMPLER_REPEAT = 0x06,
    SAMPLER_MIRRORED_REPEAT = 0x08,
    SAMPLER_LINEAR = 0x20,
};

/* The sampler of a read_image call; 0 if it has none. */
uint32_t arguments_sampler(const struct site *site);
