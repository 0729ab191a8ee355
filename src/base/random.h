/* SplitMix64: the same numbers on every machine, and unrelated ones from neighbouring seeds. */
#pragma once

#include <stdint.h>

struct random {
    uint64_t state;
};

#define RANDOM_STEP UINT64_C(0x9e3779b97f4a7c15)

/* Each bit of `z` affects every bit of the result. */
static inline uint64_t random_mix(uint64_t z)
{
    z = (z ^ z >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    z = (z ^ z >> 27) * UINT64_C(0x94d049bb133111eb);
    return z ^ z >> 31;
}

static inline uint64_t random_next(struct random *r)
{
    return random_mix(r->state += RANDOM_STEP);
}

static inline uint32_t random_below(struct random *r, uint32_t count)
{
    return (uint32_t)((random_next(r) >> 32) * count >> 32);
}
