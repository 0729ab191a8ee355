/* fma and mad. */
#include "check/builtins/list.h"
#include "check/builtins/reals.h"

/* Enough to cover an error in the last place of a double. */
#define SLACK 0x1p-52
#define UNUSUAL (FLOAT_TRUNCATES | FLOAT_UNSAFE | FLOAT_NO_SIGN | FLOAT_EMBEDDED)

static bool is_ordinary(double x)
{
    return (fabs(x) >= FLT_MIN && fabs(x) <= FLT_MAX) || x == 0;
}

static bool ordinary_span(const struct lane *l, bool as_addend, struct span *ret)
{
    const enum knowledge k = lane_knowledge(l);
    const double value = format_decode(32, l->bits);
    *ret = k == REAL || (k == PRODUCT && as_addend) ? l->real : (struct span){ value, value };
    return k <= REAL && is_ordinary(ret->lo) && is_ordinary(ret->hi);
}

/* Inner loops spend their time here, on normal floats under the usual options. */
static bool add_quickly(const struct step *s, const struct lane *x, bool may_round,
                        struct lane *ret)
{
    struct span a, b, c;
    if (step_width(s) != 32 || step_freedom(s) & (UNUSUAL | (may_round ? FLOAT_ROUGH_MAD : 0)) ||
        !ordinary_span(&x[0], false, &a) || !ordinary_span(&x[1], false, &b) ||
        !ordinary_span(&x[2], may_round, &c))
        return false;
    const double p = a.lo * b.lo, q = a.lo * b.hi, u = a.hi * b.lo, v = a.hi * b.hi;
    double lo = MIN(MIN(p, q), MIN(u, v)), hi = MAX(MAX(p, q), MAX(u, v));
    if (!is_ordinary(lo) || !is_ordinary(hi))
        return false;
    const float fused =
        fmaf((float)format_decode(32, x[0].bits), (float)format_decode(32, x[1].bits),
             (float)format_decode(32, x[2].bits));
    uint32_t cause = lane_cause(&x[2]);
    cause = cause ? cause : lanes_cause(&x[0], &x[1]);
    const bool certain = !cause && c.lo == c.hi;
    if (certain) {
        const float split = may_round ? (float)p + (float)c.lo : fused;
        lo = MIN(fused, split);
        hi = MAX(fused, split);
        if (fused == 0 && p + c.lo != 0)
            return false;
    } else {
        lo = may_round ? MIN(lo, (float)lo) : lo;
        hi = may_round ? MAX(hi, (float)hi) : hi;
        lo = (float)(lo + c.lo - (fabs(lo) + fabs(c.lo)) * SLACK);
        hi = (float)(hi + c.hi + (fabs(hi) + fabs(c.hi)) * SLACK);
    }
    if (!is_ordinary(lo) || !is_ordinary(hi))
        return false;
    *ret = (struct lane){ .bits = format_encode(32, fused), .real = { lo, hi } };
    if (lo != hi || (lo == 0 && !certain))
        ret->tag = tag_make(REAL, cause ? cause : real_fused_cause(s->op));
    return true;
}

static struct lane fused_or_not(const struct step *s, const struct lane *x)
{
    const struct lane product = real_multiply(s->item, s->op, step_width(s), &x[0], &x[1], true);
    return real_add(s->item, s->op, step_width(s), &product, &x[2]);
}

/* A double holds the product of two floats. */
static long double true_fma(uint32_t width, double a, double b, double c)
{
    if (width < 64)
        return real_true_sum(width, a * b, c);
    const double near = fma(a, b, c);
    const long double rest = fmal(a, b, c) - near;
    return fabs(near) > DBL_MIN || rest == 0 ? near : near + rest / 4;
}

static struct lane fused(const struct step *s, const struct lane *lanes)
{
    struct lane quick;
    if (add_quickly(s, lanes, false, &quick))
        return quick;
    if (step_freedom(s) & FLOAT_UNSAFE)
        return fused_or_not(s, lanes);
    const uint32_t width = step_width(s);
    const struct real x[] = { operand_read(s, &lanes[0]), operand_read(s, &lanes[1]),
                              operand_read(s, &lanes[2]) };
    struct real_result r =
        result_at(true_fma(width, x[0].value, x[1].value, x[2].value), operands_cause(x, 3));
    r.exact = (x[0].exact && x[1].exact && x[2].exact) || x[0].class == REAL_NAN ||
              x[1].class == REAL_NAN || x[2].class == REAL_NAN;
    if (r.exact)
        return result_write(s, &r);
    if (x[0].class == REAL_ANY || x[1].class == REAL_ANY || x[2].class == REAL_ANY ||
        (may_be_zero(&x[0]) && !is_finite(&x[1])) || (may_be_zero(&x[1]) && !is_finite(&x[0])))
        return result_free(s, r.value, r.cause);
    for (uint32_t i = 0; i < 8; i++)
        result_admit(&r, true_fma(width, i & 1 ? x[0].hi : x[0].lo, i & 2 ? x[1].hi : x[1].lo,
                                  i & 4 ? x[2].hi : x[2].lo));
    return result_write(s, &r);
}

static struct lane multiply_add(const struct step *s, const struct lane *x)
{
    struct lane l;
    if (add_quickly(s, x, true, &l))
        return l;
    l = fused_or_not(s, x);
    if (step_width(s) == 32 && !(step_freedom(s) & FLOAT_EMBEDDED))
        return l;
    return result_unbounded(s, format_decode(step_width(s), l.bits));
}

static const struct builtin rows[] = {
    { "fma", fused, .flags = BUILTIN_REALS },
    { "mad", multiply_add, .flags = BUILTIN_REALS },
};

BUILTIN_FAMILY(builtins_products, rows);
