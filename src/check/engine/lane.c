#include "check/engine/lane.h"

#include "check/engine/format.h"

uint32_t lanes_cause(const struct lane *a, const struct lane *b)
{
    const bool second = lane_is_exact(a) || (lane_knowledge(b) > lane_knowledge(a) &&
                                             lane_knowledge(b) > INTEGER && lane_cause(b));
    return lane_cause(second ? b : a);
}

static uint64_t common_prefix(uint64_t a, uint64_t b)
{
    return a == b ? UINT64_MAX : ~(UINT64_MAX >> __builtin_clzll(a ^ b));
}

/* Floats of one sign are ordered as their bits are. */
static bool real_as_bits(const struct lane *l, uint32_t width, struct interval *ret)
{
    if (width < 16 || !(l->real.lo > 0 || l->real.hi < 0))
        return false;
    const uint64_t lo = format_encode(width, format_round(width, l->real.lo, ROUND_DOWN));
    const uint64_t hi = format_encode(width, format_round(width, l->real.hi, ROUND_UP));
    *ret = lo < hi ? (struct interval){ lo, hi } : (struct interval){ hi, lo };
    return true;
}

uint64_t lane_known(const struct lane *l, uint32_t width)
{
    const uint64_t all = width_mask(width);
    struct interval bits;
    switch (lane_knowledge(l)) {
    case EXACT:
    case PRODUCT:
        return all;
    case REAL:
        if (l->real.lo == 0 && l->real.hi == 0)
            return all >> 1;
        return real_as_bits(l, width, &bits)
                   ? common_prefix((uint64_t)bits.lo, (uint64_t)bits.hi) & all
                   : 0;
    case INTEGER:
        return l->integer.lo > l->integer.hi ? 0
                                             : common_prefix(l->integer.lo, l->integer.hi) & all;
    case ANY_NAN:
        return width < 16 ? 0 : format_infinity(width);
    case PARTLY:
    case UNSET:
        return l->known & all;
    case ADDRESS:
        return l->extra & all;
    default:
        return 0;
    }
}

struct interval lane_interval(const struct lane *l, uint32_t width, bool is_signed)
{
    const uint64_t all = width_mask(width), bias = is_signed ? all ^ all >> 1 : 0;
    struct interval bits;
    if (lane_knowledge(l) == INTEGER) {
        bits = (struct interval){ (l->integer.lo ^ bias) & all, (l->integer.hi ^ bias) & all };
    } else if (lane_knowledge(l) == REAL && real_as_bits(l, width, &bits)) {
        bits = (struct interval){ bits.lo ^ bias, bits.hi ^ bias };
    } else {
        const uint64_t known = lane_known(l, width), biased = l->bits ^ bias;
        bits = (struct interval){ biased & known, (biased | ~known) & all };
    }
    if (bits.lo > bits.hi)
        bits = (struct interval){ 0, all };
    return (struct interval){ bits.lo - bias, bits.hi - bias };
}

struct lane lane_within(uint64_t bits, uint32_t width, struct interval within, uint32_t cause)
{
    const uint64_t all = width_mask(width);
    if (within.lo == within.hi)
        return lane_exact(bits);
    if ((unsigned __int128)within.hi - (unsigned __int128)within.lo >= all)
        return lane_free(bits, cause);
    return (struct lane){ .bits = bits,
                          .tag = tag_make(INTEGER, cause),
                          .integer = { (uint64_t)within.lo & all, (uint64_t)within.hi & all } };
}

struct lane lane_partly(uint64_t bits, uint32_t width, uint64_t known, uint32_t cause)
{
    known &= width_mask(width);
    if (known == width_mask(width))
        return lane_exact(bits);
    return (
        struct lane){ .bits = bits, .tag = tag_make(known ? PARTLY : FREE, cause), .known = known };
}

struct lane lane_loosen(const struct lane *l, uint32_t cause)
{
    if (lane_is_unset(l))
        return *l;
    if (!lane_is_pointer(l))
        return lane_free(l->bits, cause);
    return (struct lane){ .bits = l->bits,
                          .tag = tag_make(VAGUE, cause) | TAG_ANYWHERE,
                          .extra = l->extra,
                          .integer = { (uint64_t)INT64_MIN, INT64_MAX } };
}
