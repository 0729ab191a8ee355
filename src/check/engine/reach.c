#include "check/engine/reach.h"

#include <inttypes.h>

#include "check/engine/cause.h"
#include "check/engine/findings.h"

#define FAR (INT64_C(1) << 31)

static bool has_object(struct item *item, const struct op *op, const struct lane *pointer,
                       const char *does)
{
    if (lane_is_pointer(pointer))
        return true;
    if (lane_is_unset(pointer)) {
        problem_unset(item_run(item), item, op, pointer, "is used in an address");
        if (!item_explores(item))
            item_run(item)->stop = true;
        return false;
    }
    if (pointer->tag && item_explores(item))
        return unsupported(item, op, "an address that is not known");
    if ((int64_t)pointer->bits < FAR && (int64_t)pointer->bits > -FAR)
        return fatal(item, op, "null-pointer", "%s through a null pointer", does);
    return fatal(item, op, KIND_OUT_OF_BOUNDS, "%s at an address where there is no object", does);
}

static bool is_inside(struct item *item, const struct op *op, const struct lane *pointer,
                      uint64_t size, const char *does)
{
    const struct object *o = pointer_object(item, pointer);
    const int64_t offset = (int64_t)pointer->bits;
    const char *name = o->unset->text;
    if (lane_knowledge(pointer) == STRAY && pointer->integer.hi)
        return fatal(item, op, KIND_OUT_OF_BOUNDS, "%s %s with index %" PRId64 " of %" PRIu64, does,
                     name, (int64_t)pointer->integer.lo, pointer->integer.hi);
    if (lane_knowledge(pointer) == STRAY)
        return fatal(item, op, KIND_OUT_OF_BOUNDS,
                     "%s %s outside the array that line %" PRIu32 " indexes", does, name,
                     cause_get(lane_cause(pointer))->site->line);
    if (offset >= FAR || offset <= -FAR)
        return fatal(item, op, KIND_OUT_OF_BOUNDS, "%s far outside %s", does, name);
    if (pointer->bits > o->size || size > o->size - pointer->bits)
        return fatal(item, op, KIND_OUT_OF_BOUNDS,
                     "%s %" PRIu64 " bytes at offset %" PRId64 " of %s, which has %" PRIu64, does,
                     size, offset, name, o->size);
    if (lane_knowledge(pointer) == POINTER && pointer->tag & TAG_OUTSIDE)
        return fatal(item, op, "pointer-outside",
                     "%s through a pointer that has been outside %s; it may point only inside, or "
                     "just past the end",
                     does, name);
    return true;
}

static bool is_usable(struct item *item, const struct op *op, const struct lane *pointer,
                      uint32_t alignment, bool writes)
{
    const struct object *o = pointer_object(item, pointer);
    const char *does = writes ? "writes" : "reads", *name = o->unset->text;
    if (pointer->bits & (alignment - 1))
        return fatal(item, op, "misaligned",
                     "%s at offset %" PRIu64 " of %s, which is no multiple of %" PRIu32, does,
                     pointer->bits, name, alignment);
    if (o->alignment < alignment)
        return fatal(item, op, "misaligned",
                     "%s %s as if it were aligned to %" PRIu32
                     " bytes, and it is aligned to %" PRIu32 " only",
                     does, name, alignment, o->alignment);
    if (writes && o->is_constant && (!o->sealed || o->sealed[item->copy]) &&
        !(o->sealed && item_explores(item)))
        return fatal(item, op, "invalid-access", "writes %s, which is constant", name);
    if (o->access == (writes ? BUFFER_READ_ONLY : BUFFER_WRITE_ONLY))
        return fatal(item, op, "invalid-access", "%s %s, which is a %s-only buffer", does, name,
                     writes ? "read" : "write");
    return true;
}

static bool may_leave(const struct object *o, const struct lane *pointer, uint64_t size)
{
    return pointer->tag & TAG_ANYWHERE || (int64_t)pointer->integer.lo < 0 || size > o->size ||
           pointer->integer.hi > o->size - size;
}

bool reach_slowly(struct item *item, const struct op *op, const struct lane *pointer, uint64_t size,
                  uint32_t alignment, bool writes, struct reached *ret)
{
    const char *does = writes ? "writes" : "reads";
    if (!has_object(item, op, pointer, does))
        return false;
    const struct object *o = pointer_object(item, pointer);
    const uint64_t start = o->start + o->stride * item->copy;
    const uint32_t vague = lane_knowledge(pointer) == VAGUE ? lane_cause(pointer) : 0;
    if (vague && may_leave(o, pointer, size))
        run_find_cause(item_run(item), FINDING_MAY_STRAY, vague,
                       "an address is not known to stay in bounds");
    /* On a path that is explored, the bits of a vague pointer mean nothing. */
    if (vague && item_explores(item) && size <= o->size) {
        *ret = (struct reached){ o, start, vague };
        return true;
    }
    if (o->lives && o->lives[item->copy] != pointer->extra >> OBJECT_BITS && !item_explores(item))
        return fatal(item, op, "dead-pointer", "%s %s after the end of its block", does,
                     o->unset->text);
    if (!is_inside(item, op, pointer, size, does) ||
        !is_usable(item, op, pointer, alignment, writes))
        return false;
    *ret = (struct reached){ o, start + pointer->bits, vague };
    return true;
}
