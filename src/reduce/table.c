#include "reduce/table.h"

#include "base/mem.h"

/* A key of 0 marks a free slot, so stored keys have their top bit set. */
static struct table64_slot *find(const struct table64 *t, uint64_t *key)
{
    *key |= UINT64_C(1) << 63;
    size_t at = *key & (t->capacity - 1);
    while (t->slots[at].key && t->slots[at].key != *key)
        at = (at + 1) & (t->capacity - 1);
    return &t->slots[at];
}

uint32_t table64_get(const struct table64 *t, uint64_t key)
{
    return t->capacity ? find(t, &key)->value : 0;
}

static void grow(struct table64 *t)
{
    struct table64 larger = { .capacity = MAX(t->capacity * 2, 256) };
    larger.slots = xcalloc(larger.capacity, sizeof *larger.slots);
    for (size_t i = 0; i < t->capacity; i++)
        if (t->slots[i].key)
            *find(&larger, &t->slots[i].key) = t->slots[i];
    larger.count = t->count;
    free(t->slots);
    *t = larger;
}

void table64_set(struct table64 *t, uint64_t key, uint32_t value)
{
    if (t->count >= t->capacity / 2)
        grow(t);
    struct table64_slot *slot = find(t, &key);
    t->count += slot->key == 0;
    *slot = (struct table64_slot){ key, value };
}

void table64_free(struct table64 *t)
{
    free(t->slots);
    *t = (struct table64){ 0 };
}
