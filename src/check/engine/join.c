#include "check/engine/join.h"

#include "base/mem.h"
#include "check/engine/real.h"

bool lanes_alike(const struct lane *a, const struct lane *b)
{
    const enum knowledge k = lane_knowledge(a);
    if (k != lane_knowledge(b))
        return false;
    switch (k) {
    case EXACT:
        return a->bits == b->bits;
    case PRODUCT:
        return a->bits == b->bits && a->real.lo == b->real.lo && a->real.hi == b->real.hi;
    case REAL:
        return a->real.lo == b->real.lo && a->real.hi == b->real.hi && a->extra == b->extra;
    case INTEGER:
        return a->integer.lo == b->integer.lo && a->integer.hi == b->integer.hi;
    case PARTLY:
        return a->known == b->known && !((a->bits ^ b->bits) & a->known);
    case ADDRESS:
        return a->bits == b->bits && a->known == b->known;
    case POINTER:
    case STRAY:
        return a->bits == b->bits && !((a->extra ^ b->extra) & OBJECT_MASK);
    case VAGUE:
        return a->tag & b->tag & TAG_ANYWHERE ||
               (!((a->tag ^ b->tag) & TAG_ANYWHERE) && !((a->extra ^ b->extra) & OBJECT_MASK) &&
                a->integer.lo == b->integer.lo && a->integer.hi == b->integer.hi);
    default:
        return true;
    }
}

static struct interval offsets_of(const struct lane *l)
{
    if (lane_knowledge(l) == VAGUE)
        return (struct interval){ (int64_t)l->integer.lo, (int64_t)l->integer.hi };
    return (struct interval){ (int64_t)l->bits, (int64_t)l->bits };
}

static struct interval hull(struct interval x, struct interval y)
{
    return (struct interval){ MIN(x.lo, y.lo), MAX(x.hi, y.hi) };
}

static bool is_anywhere(const struct lane *l)
{
    return lane_knowledge(l) == VAGUE && l->tag & TAG_ANYWHERE;
}

static struct lane join_pointers(const struct lane *a, const struct lane *b, uint32_t cause)
{
    if (!lane_is_pointer(a) || !lane_is_pointer(b) || is_anywhere(a) || is_anywhere(b) ||
        (a->extra ^ b->extra) & OBJECT_MASK)
        return lane_loosen(a, cause);
    const struct interval both = hull(offsets_of(a), offsets_of(b));
    return (struct lane){ .bits = a->bits,
                          .tag = tag_make(VAGUE, cause),
                          .extra = a->extra,
                          .integer = { (uint64_t)both.lo, (uint64_t)both.hi } };
}

struct lane lane_join(const struct lane *a, const struct lane *b, struct slot_type type,
                      uint32_t cause)
{
    if (type.width == 0 || lane_is_unset(a) || lanes_alike(a, b))
        return *a;
    if (lane_is_pointer(a) || lane_is_pointer(b))
        return join_pointers(a, b, cause);
    if (type.is_real)
        return real_join(a, b, type.width, cause);
    const uint32_t w = type.width;
    const struct interval plain = hull(lane_interval(a, w, false), lane_interval(b, w, false));
    const struct interval with_sign = hull(lane_interval(a, w, true), lane_interval(b, w, true));
    return lane_within(
        a->bits, w, plain.hi - plain.lo <= with_sign.hi - with_sign.lo ? plain : with_sign, cause);
}

struct lane lane_choose(const struct lane *condition, const struct lane *yes, const struct lane *no,
                        struct slot_type type)
{
    const struct lane *chosen = condition->bits ? yes : no, *other = condition->bits ? no : yes;
    if (lane_is_exact(condition))
        return *chosen;
    if (lane_is_unset(condition))
        return (struct lane){ .bits = chosen->bits, .tag = tag_make(UNSET, lane_cause(condition)) };
    return lane_join(chosen, other, type, lane_cause(condition));
}
