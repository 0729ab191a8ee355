/* A map from well-mixed 64-bit keys to numbers. Zero is empty, and a missing key gives 0. */
#pragma once

#include <stddef.h>
#include <stdint.h>

struct table64 {
    struct table64_slot {
        uint64_t key;
        uint32_t value;
    } * slots;
    size_t count, capacity;
};

/* A key for a small number. */
static inline uint64_t table64_key(uint64_t number)
{
    return (number + 1) * UINT64_C(0x9e3779b97f4a7c15) >> 1;
}

uint32_t table64_get(const struct table64 *t, uint64_t key);
void table64_set(struct table64 *t, uint64_t key, uint32_t value);
void table64_free(struct table64 *t);
