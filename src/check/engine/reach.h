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

/* False unless all is as it should be, and the same in every execution. */
HOT bool reach_quickly(const struct item *item, const struct lane *pointer, uint64_t size,
                       uint32_t alignment, bool writes, struct reached *ret)
{
    if (UNLIKELY((pointer->tag & (TAG_KNOWLEDGE | TAG_OUTSIDE)) != POINTER))
        return false;
    const struct object *o = pointer_object(item, pointer);
    const uint64_t offset = pointer->bits;
    *ret = (struct reached){ o, o->start + o->stride * item->copy + offset, 0 };
    return LIKELY(offset < o->size && size <= o->size - offset &&
                  !((offset | o->alignment) & (alignment - 1)) && !(writes && o->is_constant) &&
                  !o->access &&
                  (!o->lives || o->lives[item->copy] == pointer->extra >> OBJECT_BITS));
}

/* False after a problem. */
HOT bool reach(struct item *item, const struct op *op, const struct lane *pointer, uint64_t size,
               uint32_t alignment, bool writes, struct reached *ret)
{
    return reach_quickly(item, pointer, size, alignment, writes, ret) ||
           reach_slowly(item, op, pointer, size, alignment, writes, ret);
}
