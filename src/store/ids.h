/* Ids of rows. Zero is empty; it grows by PUSH. */
#pragma once

#include "base/mem.h"
#include <stdint.h>

struct ids {
    int64_t *items;
    size_t count;
};

static inline void ids_free(struct ids *ids)
{
    free(ids->items);
}

static inline bool ids_have(const struct ids *ids, int64_t id)
{
    for (size_t i = 0; i < ids->count; i++)
        if (ids->items[i] == id)
            return true;
    return false;
}

#define AUTO_IDS AUTO(ids_free) struct ids
