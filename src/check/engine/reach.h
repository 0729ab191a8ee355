/* From a pointer to a place in a storage, if it may be used. */
#pragma once

#include "check/engine/pointers.h"

struct reached {
    const struct object *object;
    uint64_t at;    /* in its storage */
    uint32_t vague; /* a cause: another execution may use another place */
};

bool reach_slowly(struct item *item, const struct op *op, const struct lane *pointer, uint64_t size,
                  uint32_t alignment, bool writes, struct reached *ret);

/* False after a problem. */
HOT bool reach(struct item *item, const struct op *op, const struct lane *pointer, uint64_t size,
               uint32_t alignment, bool writes, struct reached *ret)
{
    if (LIKELY((pointer->tag & (TAG_KNOWLEDGE | TAG_OUTSIDE)) == POINTER)) {
        const struct object *o = pointer_object(item, pointer);
        const uint64_t offset = pointer->bits;
        if (LIKELY(offset < o->size && size <= o->size - offset &&
                   !((offset | o->alignment) & (alignment - 1)) && !(writes && o->is_constant) &&
                   (!o->lives || o->lives[item->copy] == pointer->extra >> OBJECT_BITS))) {
            *ret = (struct reached){ o, o->start + o->stride * item->copy + offset, 0 };
            return true;
        }
    }
    return reach_slowly(item, op, pointer, size, alignment, writes, ret);
}
