#include "check/engine/convert.h"

#include "check/engine/findings.h"
#include "check/engine/integer.h"
#include "check/engine/real.h"

static struct lane still_unset(const struct lane *l)
{
    return (struct lane){ .tag = tag_make(UNSET, lane_cause(l)) };
}

struct lane convert_real(struct item *item, const struct op *op, const struct conversion *c,
                         const struct lane *l)
{
    if (lane_is_unset(l))
        return still_unset(l);
    const struct real x = real_read(item, op, l, c->from);
    if (x.class == REAL_ANY)
        return real_any(op, c->to, format_round(c->to, x.value, c->rounding), x.cause);
    const struct real_result r = { .value = x.value,
                                   .lo = x.lo,
                                   .hi = x.hi,
                                   .rounding = c->rounding,
                                   .exact = x.exact,
                                   .cause = x.cause };
    struct lane result = real_write(item, op, c->to, &r);
    /* Unsafe math may skip a narrowing that is widened again, so either neighbour may be seen. */
    if (c->to > c->from && item_freedom(item, c->to) & FLOAT_UNSAFE && x.class == REAL_NUMBER &&
        !x.exact) {
        const struct real_result wider = { .value = x.value,
                                           .lo = x.lo - format_ulp(c->from, x.lo),
                                           .hi = x.hi + format_ulp(c->from, x.hi),
                                           .cause = x.cause };
        result = real_write(item, op, c->to, &wider);
    }
    return result;
}

struct lane convert_to_real(struct item *item, const struct op *op, const struct conversion *c,
                            const struct lane *l)
{
    if (lane_is_unset(l))
        return still_unset(l);
    const long double value = c->is_signed ? (long double)sign_extend(l->bits, c->from) : l->bits;
    if (!l->tag && c->to > 16 && fabsl(value) < 0x1p24L)
        return lane_exact(format_encode(c->to, (double)value));
    const struct interval x = lane_interval(l, c->from, c->is_signed);
    const struct real_result r = { .value = value,
                                   .lo = (long double)x.lo,
                                   .hi = (long double)x.hi,
                                   .rounding = c->rounding,
                                   .exact = lane_is_exact(l),
                                   .cause = lane_cause(l) };
    return real_write(item, op, c->to, &r);
}

static double whole(double x, enum rounding rounding)
{
    return rounding == ROUND_ZERO   ? trunc(x)
           : rounding == ROUND_UP   ? ceil(x)
           : rounding == ROUND_DOWN ? floor(x)
                                    : rint(x);
}

static int128 saturate(double x, struct interval limits)
{
    return isnan(x)                 ? 0
           : x <= (double)limits.lo ? limits.lo
           : x >= (double)limits.hi ? limits.hi
           : x < 0                  ? (int128)(int64_t)x
                                    : (int128)(uint64_t)x;
}

struct lane convert_to_integer(struct item *item, const struct op *op, const struct conversion *c,
                               const struct lane *l)
{
    if (lane_is_unset(l))
        return still_unset(l);
    const struct real x = real_read(item, op, l, c->from);
    const uint64_t all = width_mask(c->to), max = c->is_signed ? all >> 1 : all;
    const struct interval limits = { c->is_signed ? -(int128)max - 1 : 0, max };
    const double end = (double)((max >> 1) + 1) * 2, least = c->is_signed ? -end : 0;
    const double value = whole(x.value, c->rounding);
    const double lo = whole(x.lo, c->rounding), hi = whole(x.hi, c->rounding);
    const uint64_t bits = (uint64_t)saturate(value, limits) & all;
    if (!c->saturates && !(value >= least && value < end)) {
        problem(item, op, "float-to-int", "%.10g does not fit %s%s%s", x.value,
                c->is_signed ? "" : "u", integer_name(c->to), lane_label(c->lane, c->lanes).text);
        return lane_free(bits, x.cause);
    }
    if (x.class == REAL_ANY || (!c->saturates && (lo < least || hi >= end)))
        return lane_free(bits, x.cause);
    return lane_within(bits, c->to, (struct interval){ saturate(lo, limits), saturate(hi, limits) },
                       x.cause);
}

static struct conversion cast_of(const struct op *op, enum rounding rounding)
{
    return (struct conversion){ op->number, op->width, op->variant, false,
                                rounding,   op->lane,  op->lanes };
}

const struct op *op_convert_real(const struct op *op, struct item *item)
{
    const struct conversion c = cast_of(op, ROUND_NEAREST);
    *slot(item, op->to) = convert_real(item, op, &c, slot(item, op->a));
    return op + 1;
}

const struct op *op_convert_to_real(const struct op *op, struct item *item)
{
    const struct conversion c = cast_of(op, ROUND_NEAREST);
    *slot(item, op->to) = convert_to_real(item, op, &c, slot(item, op->a));
    return op + 1;
}

const struct op *op_convert_to_integer(const struct op *op, struct item *item)
{
    const struct conversion c = cast_of(op, ROUND_ZERO);
    *slot(item, op->to) = convert_to_integer(item, op, &c, slot(item, op->a));
    return op + 1;
}
