/* Most kernels spend their time here, on normal numbers under the usual options. */
#include "check/engine/real_ops.h"

#include "base/mem.h"
#include "check/engine/real.h"

/* Enough to cover an error in the last place of a double. */
#define SLACK 0x1p-52
#define UNUSUAL (FLOAT_TRUNCATES | FLOAT_UNSAFE | FLOAT_NO_SIGN)

static bool passes_unset(const struct op *op, struct item *item)
{
    const struct lane *a = slot(item, op->a), *b = slot(item, op->b);
    if (!lane_is_unset(a) && !lane_is_unset(b))
        return false;
    *slot(item, op->to) =
        (struct lane){ .tag = tag_make(UNSET, lane_cause(lane_is_unset(a) ? a : b)) };
    return true;
}

/* Far enough from both ends of the format for no option to matter. A lone zero is too. */
HOT bool is_ordinary(uint32_t width, double x)
{
    return (fabs(x) >= format_min(width) && fabs(x) <= format_max(width)) || x == 0;
}

HOT bool ordinary_span(const struct lane *l, uint32_t width, bool fused, double value,
                       struct span *ret)
{
    const enum knowledge k = lane_knowledge(l);
    if (k == EXACT || (k == PRODUCT && !fused)) {
        *ret = (struct span){ value, value };
        return is_ordinary(width, value);
    }
    *ret = l->real;
    return k <= REAL && is_ordinary(width, ret->lo) && is_ordinary(width, ret->hi);
}

HOT void set_span(struct lane *to, uint64_t bits, uint32_t tag, double lo, double hi)
{
    to->bits = bits;
    to->tag = tag;
    to->extra = 0;
    to->real = (struct span){ lo, hi };
}

HOT bool add_quickly(const struct op *op, struct item *item, uint32_t width, bool subtracts)
{
    const struct lane *a = slot(item, op->a), *b = slot(item, op->b);
    const double x = format_decode(width, a->bits), y = format_decode(width, b->bits);
    struct span s, t;
    if (item_freedom(item, width) & UNUSUAL || !ordinary_span(a, width, true, x, &s) ||
        !ordinary_span(b, width, true, y, &t))
        return false;
    const uint64_t bits = format_encode(width, subtracts ? x - y : x + y);
    double lo = subtracts ? s.lo - t.hi : s.lo + t.lo, hi = subtracts ? s.hi - t.lo : s.hi + t.hi;
    if (!is_ordinary(width, lo) || !is_ordinary(width, hi))
        return false;
    if (!(a->tag | b->tag)) {
        set_span(slot(item, op->to), bits, EXACT, lo, hi);
        return true;
    }
    /* With an unrounded product in it, the sum of floats may have been rounded already. */
    if (width == 32) {
        lo = (float)(lo - fabs(lo) * SLACK);
        hi = (float)(hi + fabs(hi) * SLACK);
    }
    uint32_t tag = lane_knowledge(a) == REAL ? a->tag : lane_knowledge(b) == REAL ? b->tag : 0;
    if (lo == hi && lo != 0)
        tag = EXACT;
    else if (!tag)
        tag = tag_make(REAL, real_fused_cause(op));
    set_span(slot(item, op->to), bits, tag, lo, hi);
    return true;
}

COLD const struct op *add_slowly(const struct op *op, struct item *item, bool subtracts)
{
    if (passes_unset(op, item))
        return op + 1;
    const struct lane *b = slot(item, op->b);
    const struct lane y = subtracts ? real_negate(item, op, op->width, b) : *b;
    *slot(item, op->to) = real_add(item, op, op->width, slot(item, op->a), &y);
    return op + 1;
}

static const struct op *add_floats(const struct op *op, struct item *item)
{
    return add_quickly(op, item, 32, false) ? op + 1 : add_slowly(op, item, false);
}

static const struct op *subtract_floats(const struct op *op, struct item *item)
{
    return add_quickly(op, item, 32, true) ? op + 1 : add_slowly(op, item, true);
}

static const struct op *add_others(const struct op *op, struct item *item)
{
    return op->width == 64 && add_quickly(op, item, 64, false) ? op + 1
                                                               : add_slowly(op, item, false);
}

static const struct op *subtract_others(const struct op *op, struct item *item)
{
    return op->width == 64 && add_quickly(op, item, 64, true) ? op + 1 : add_slowly(op, item, true);
}

COLD const struct op *multiply_slowly(const struct op *op, struct item *item)
{
    if (!passes_unset(op, item))
        *slot(item, op->to) =
            real_multiply(item, op, op->width, slot(item, op->a), slot(item, op->b), op->variant);
    return op + 1;
}

static const struct op *multiply_floats(const struct op *op, struct item *item)
{
    const struct lane *a = slot(item, op->a), *b = slot(item, op->b);
    const double x = format_decode(32, a->bits), y = format_decode(32, b->bits), product = x * y;
    struct span s, t;
    const uint32_t freedom = item_freedom(item, 32);
    if (freedom & UNUSUAL || !op->variant || !ordinary_span(a, 32, false, x, &s) ||
        !ordinary_span(b, 32, false, y, &t))
        return multiply_slowly(op, item);
    double lo = product, hi = product;
    uint32_t tag = (float)product == product ? EXACT : PRODUCT;
    if (lane_knowledge(a) == REAL || lane_knowledge(b) == REAL) {
        const double p = s.lo * t.lo, q = s.lo * t.hi, u = s.hi * t.lo, v = s.hi * t.hi;
        lo = MIN(MIN(p, q), MIN(u, v));
        hi = MAX(MAX(p, q), MAX(u, v));
        lo = a == b ? MAX(lo, 0) : lo;
        tag = lane_knowledge(a) == REAL ? a->tag : b->tag;
    }
    if (!is_ordinary(32, lo) || !is_ordinary(32, hi))
        return multiply_slowly(op, item);
    const double least = freedom & FLOAT_ROUGH_MAD ? format_round(32, lo, ROUND_DOWN) : (float)lo;
    const double most = freedom & FLOAT_ROUGH_MAD ? format_round(32, hi, ROUND_UP) : (float)hi;
    set_span(slot(item, op->to), format_encode(32, product), tag, MIN(lo, least), MAX(hi, most));
    return op + 1;
}

op_fn *real_op_add(uint32_t width)
{
    return width == 32 ? add_floats : add_others;
}

op_fn *real_op_subtract(uint32_t width)
{
    return width == 32 ? subtract_floats : subtract_others;
}

op_fn *real_op_multiply(uint32_t width)
{
    return width == 32 ? multiply_floats : multiply_slowly;
}

static bool divide_quickly(const struct op *op, struct item *item)
{
    const struct lane *a = slot(item, op->a), *b = slot(item, op->b);
    const double x = format_decode(32, a->bits), y = format_decode(32, b->bits);
    struct span s, t;
    if (item_freedom(item, 32) & (UNUSUAL | FLOAT_EMBEDDED | FLOAT_EXACT_DIVIDE) ||
        !ordinary_span(a, 32, false, x, &s) || !ordinary_span(b, 32, false, y, &t) ||
        !(t.lo * t.hi > 0))
        return false;
    const double p = s.lo / t.lo, q = s.lo / t.hi, u = s.hi / t.lo, v = s.hi / t.hi;
    struct span r = { MIN(MIN(p, q), MIN(u, v)), MAX(MAX(p, q), MAX(u, v)) };
    if (!real_widen_float(&r, DIVISION_ULPS))
        return false;
    const uint32_t cause = lanes_cause(a, b);
    set_span(slot(item, op->to), format_encode(32, x / y),
             tag_make(REAL, cause ? cause : real_divided_cause(op)), r.lo, r.hi);
    return true;
}

const struct op *op_real_divide(const struct op *op, struct item *item)
{
    if (!(op->width == 32 && divide_quickly(op, item)) && !passes_unset(op, item))
        *slot(item, op->to) =
            real_divide(item, op, op->width, slot(item, op->a), slot(item, op->b));
    return op + 1;
}

const struct op *op_real_negate(const struct op *op, struct item *item)
{
    if (!passes_unset(op, item))
        *slot(item, op->to) = real_negate(item, op, op->width, slot(item, op->a));
    return op + 1;
}

const struct op *op_real_compare(const struct op *op, struct item *item)
{
    const struct lane *a = slot(item, op->a), *b = slot(item, op->b);
    const double x = format_decode(op->width, a->bits), y = format_decode(op->width, b->bits);
    if (!(a->tag | b->tag) && is_ordinary(op->width, x) && is_ordinary(op->width, y))
        *slot(item, op->to) = lane_exact((relation_of(x, y) & op->variant) != 0);
    else if (!passes_unset(op, item))
        *slot(item, op->to) = real_compare(item, op, op->width, a, b, op->variant);
    return op + 1;
}
