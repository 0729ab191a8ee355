/*
 * Lanes in memory. Beside its bytes, a storage has a tag for each granule, and two more arrays of
 * bytes for what a lane holds beyond its tag: the ends of a range, in the lane's own format, or in
 * `lo` the bits that are known or the object of a pointer. A pointer's bytes are its address.
 * Places count from the start of the storage. Nothing is checked here.
 */
#pragma once

#include <string.h>

#include "check/engine/run.h"

HOT uint64_t bytes_get(const uint8_t *at, uint32_t size)
{
    uint64_t bits = 0;
    if (size == 4)
        memcpy(&bits, at, 4);
    else if (size == 8)
        memcpy(&bits, at, 8);
    else if (size == 2)
        memcpy(&bits, at, 2);
    else
        bits = *at;
    return bits;
}

HOT void bytes_put(uint8_t *at, uint32_t size, uint64_t bits)
{
    if (size == 4)
        memcpy(at, &bits, 4);
    else if (size == 8)
        memcpy(at, &bits, 8);
    else if (size == 2)
        memcpy(at, &bits, 2);
    else
        *at = (uint8_t)bits;
}

void shadow_get_slowly(const struct object *o, uint64_t at, uint32_t size, struct lane *ret);
void shadow_put_slowly(const struct object *o, uint64_t at, uint32_t size, const struct lane *l);

/* A pointer comes back with its address as its bits, and its `extra` in `known`. */
HOT void shadow_get(const struct object *o, uint64_t at, uint32_t size, struct lane *ret)
{
    const uint64_t first = at >> o->shift, last = (at + size - 1) >> o->shift;
    ret->bits = bytes_get(o->data + at, size);
    ret->tag = o->tags[first] | o->tags[last];
    if (ret->tag || last - first > 1)
        shadow_get_slowly(o, at, size, ret);
}

/* It takes a pointer in the same form. The place must be whole granules. */
HOT void shadow_put(const struct object *o, uint64_t at, uint32_t size, const struct lane *l)
{
    bytes_put(o->data + at, size, l->bits);
    if (l->tag || size >> o->shift > 1)
        shadow_put_slowly(o, at, size, l);
    else if (o->tags[at >> o->shift])
        o->tags[at >> o->shift] = EXACT;
}

void shadow_fill(const struct object *o, uint64_t at, uint64_t size, uint32_t tag);
/* Nothing is known of these bytes any more. Returns whether that is news. */
bool shadow_loosen(const struct object *o, uint64_t at, uint64_t size, uint32_t cause);
/* The size of the value that starts here, or of a granule if none does; at most `limit`. */
uint32_t shadow_extent(const struct object *o, uint64_t at, uint64_t limit);

/* Zeros, all exact. It has no room for races unless it `is_shared`. */
struct storage *storage_new(uint64_t size, uint32_t shift, bool is_shared, bool has_sums);
void storage_free(struct storage *s);
