/* What a trial's calls are given. */
#pragma once

#include "fuzz/sources/builtins/trials.h"

struct operands {
    uint32_t items, calls;
    /* By slot, for those that are read: an element for each call of each item, in that order. */
    struct data values[MAX_SLOTS];
    uint32_t *literals; /* for each call, a bit for each slot that is the same in all items */
};

static inline bool slot_is_written(const struct prototype *p, size_t slot)
{
    return slot == 0 || p->slots[slot] == 'p' || p->slots[slot] == 'q';
}

/* The same for the same trial and seed. */
void operands_make(const struct trial *t, uint64_t seed, struct operands *ret);
/* A copy with one item and one call: that of the element. */
struct operands operands_select(const struct operands *o, size_t element);
void operands_clear(struct operands *o);
#define AUTO_OPERANDS AUTO(operands_clear) struct operands

static inline uint8_t *operands_at(const struct operands *o, size_t slot, size_t component)
{
    return o->values[slot].bytes + data_offset(&o->values[slot], component);
}
