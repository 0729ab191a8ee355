/*
 * Rounding never changes the order of two numbers, so a correctly rounded operation on the ends of
 * its operands' spans gives the ends of its own. A double holds a sum or product of floats closely
 * enough that rounding it again gives the same float.
 */
#include "check/engine/real.h"

#include "base/mem.h"
#include "check/engine/cause.h"

/* Factors beyond these may overflow or vanish when they are regrouped. */
#define REGROUP_HUGE 0x1p60
#define REGROUP_TINY 0x1p-60
/* On a bound, for the error of our own "true" result. */
#define REFERENCE_SLACK (1 + 0x1p-9)

static uint32_t finite_cause(const struct op *op)
{
    return BECAUSE(op, "finite-math",
                   "meets a NaN or an infinity, which -cl-finite-math-only, -cl-fast-relaxed-math "
                   "or the device rules out");
}

uint32_t real_rounded_cause(const struct op *op)
{
    return op->site->builtin
               ? BECAUSE(op, KIND_ROUNDING, "need not be correctly rounded")
               : BECAUSE(op, KIND_ROUNDING, "gives a result that the device may round either way");
}

uint32_t real_divided_cause(const struct op *op)
{
    return BECAUSE(op, KIND_ROUNDING, "divides, which need not be correctly rounded");
}

uint32_t real_fused_cause(const struct op *op)
{
    return BECAUSE(op, KIND_ROUNDING, "adds to a product, which may be rounded first or not");
}

/* Returns whether the span has grown. */
static bool flush(struct item *item, uint32_t width, long double *lo, long double *hi)
{
    const bool above = *lo > 0 && *lo < format_min(width),
               below = *hi < 0 && *hi > -format_min(width);
    if (!above && !below)
        return false;
    item_depends(item, DEPENDS_ON_DENORMALS);
    if (!(item_freedom(item, width) & FLOAT_FLUSHES))
        return false;
    *(above ? lo : hi) = 0;
    return true;
}

static uint32_t flush_cause(const struct op *op)
{
    return BECAUSE(op, "denormal", "meets a denormal number, which may be taken for zero");
}

/* What the lane itself says. */
static struct real real_of(const struct lane *l, uint32_t width)
{
    const double value = format_decode(width, l->bits);
    struct real r = {
        value, value, value, isnan(value) ? REAL_NAN : REAL_NUMBER, lane_is_exact(l), lane_cause(l)
    };
    if (r.exact || lane_knowledge(l) == ANY_NAN)
        return r;
    if (lane_knowledge(l) == REAL) {
        r.lo = l->real.lo;
        r.hi = l->real.hi;
        return r;
    }
    const uint64_t size = width_mask(width) >> 1;
    const struct interval bits = lane_interval(l, width, false);
    const double x = format_decode(width, (uint64_t)bits.lo);
    const double y = format_decode(width, (uint64_t)bits.hi);
    if ((lane_known(l, width) & size) == size && !isnan(value))
        return (struct real){ value, -fabs(value), fabs(value), REAL_NUMBER, false, r.cause };
    if (!isnan(x) && !isnan(y) && !signbit(x) == !signbit(y))
        return (struct real){ value, MIN(x, y), MAX(x, y), REAL_NUMBER, false, r.cause };
    return (struct real){ value, -INFINITY, INFINITY, REAL_ANY, false, r.cause };
}

struct real real_read(struct item *item, const struct op *op, const struct lane *l, uint32_t width)
{
    struct real r = real_of(l, width);
    const uint32_t freedom = item_freedom(item, width);
    if (freedom & FLOAT_FINITE && r.class != REAL_ANY && !(isfinite(r.lo) && isfinite(r.hi)))
        return (struct real){ r.value, -INFINITY, INFINITY, REAL_ANY, false, finite_cause(op) };
    if (r.class != REAL_NUMBER)
        return r;
    long double lo = r.lo, hi = r.hi;
    if (flush(item, width, &lo, &hi))
        return (struct real){ r.value,     (double)lo, (double)hi,
                              REAL_NUMBER, false,      r.cause ? r.cause : flush_cause(op) };
    if (r.exact && r.value == 0 && freedom & FLOAT_NO_SIGN) {
        r.exact = false;
        r.cause = BECAUSE(op, "signed-zero", "meets a zero, whose sign the options leave open");
    }
    return r;
}

struct lane real_any(const struct op *op, uint32_t width, double value, uint32_t cause)
{
    return lane_free(format_encode(width, value),
                     cause ? cause : BECAUSE(op, "nan", "may give a NaN or a number"));
}

/* The ends need not be values of the format. */
static struct lane within(uint64_t bits, double lo, double hi, uint32_t cause)
{
    if (lo == hi && lo != 0)
        return lane_exact(bits);
    return (struct lane){ .bits = bits, .tag = tag_make(REAL, cause), .real = { lo, hi } };
}

/* The values of the format that are no further than the error from a true result. */
static void add_error(uint32_t width, const struct real_result *r, long double *lo, long double *hi)
{
    /* An ulp is twice as large past a power of two, which may lie just inside the span. */
    const long double at_lo = *lo > 0 ? MIN(*hi, 2 * *lo) : *lo,
                      at_hi = *hi < 0 ? MAX(*lo, 2 * *hi) : *hi;
    const long double below =
        MAX(r->ulps * format_ulp(width, at_lo), r->absolute) * REFERENCE_SLACK;
    const long double above =
        MAX(r->ulps * format_ulp(width, at_hi), r->absolute) * REFERENCE_SLACK;
    const long double max = format_max(width);
    const double near_lo = format_round_slowly(width, *lo, ROUND_NEAREST);
    const double near_hi = format_round_slowly(width, *hi, ROUND_NEAREST);
    *lo -= below;
    *hi += above;
    const bool overflows_down = *lo<-max, overflows_up = *hi> max;
    const long double least = *lo > max && isfinite(*lo) ? max : *lo;
    const long double most = *hi < -max && isfinite(*hi) ? -max : *hi;
    *lo = overflows_down ? -INFINITY : MIN(near_lo, format_round_slowly(width, least, ROUND_UP));
    *hi = overflows_up ? INFINITY : MAX(near_hi, format_round_slowly(width, most, ROUND_DOWN));
}

bool real_widen_float(struct span *s, double ulps)
{
    const double least = MIN(fabs(s->lo), fabs(s->hi)), most = MAX(fabs(s->lo), fabs(s->hi));
    if (!(s->lo <= s->hi && least > 0x1p-100 && most < 0x1p100 && most < 1.5 * least &&
          (s->lo > 0) == (s->hi > 0)) ||
        ulps > 0x1p20)
        return false;
    const double power = format_decode(64, format_encode(64, most) & format_infinity(64));
    const double error = ulps * power * 0x1p-23 * REFERENCE_SLACK;
    const double lo = format_round(32, s->lo - error, ROUND_UP),
                 hi = format_round(32, s->hi + error, ROUND_DOWN);
    *s = (struct span){ MIN(lo, (float)s->lo), MAX(hi, (float)s->hi) };
    return true;
}

struct lane real_write(struct item *item, const struct op *op, uint32_t width,
                       const struct real_result *r)
{
    const uint32_t freedom = item_freedom(item, width);
    if (freedom & FLOAT_UNBOUNDED)
        return real_any(op, width, format_round_slowly(width, r->value, r->rounding),
                        BECAUSE(op, "unsafe-math",
                                "has no bound on its error under unsafe math before OpenCL 2.0"));
    struct span quick = { (double)r->lo, (double)r->hi };
    const double ours = (double)r->value;
    if (width == 32 && r->ulps >= 1 && r->absolute == 0 && ours >= quick.lo && ours <= quick.hi &&
        real_widen_float(&quick, r->ulps))
        return within(format_encode(32, ours), quick.lo, quick.hi,
                      r->cause ? r->cause : real_rounded_cause(op));
    const double value = format_round_slowly(width, r->value, r->rounding);
    const uint64_t bits = format_encode(width, value);
    if (isnan(value) && freedom & FLOAT_FINITE)
        return lane_free(bits, finite_cause(op));
    if (isnan(value))
        return (struct lane){ .bits = bits,
                              .tag = tag_make(ANY_NAN, BECAUSE(op, "nan",
                                                               "gives a NaN, whose sign "
                                                               "and payload are open")) };
    if (!(r->lo <= r->hi))
        return real_any(op, width, value, r->cause);

    long double lo = r->lo, hi = r->hi;
    uint32_t cause = r->cause;
    bool flushed = flush(item, width, &lo, &hi);
    if (r->ulps > 0 || r->absolute > 0) {
        add_error(width, r, &lo, &hi);
        flushed |= flush(item, width, &lo, &hi);
    } else {
        const bool open = freedom & FLOAT_TRUNCATES && r->rounding == ROUND_NEAREST;
        lo = format_round_slowly(width, lo, open ? ROUND_DOWN : r->rounding);
        hi = format_round_slowly(width, hi, open ? ROUND_UP : r->rounding);
    }
    if (freedom & FLOAT_FINITE && !(isfinite(lo) && isfinite(hi)))
        return lane_free(bits, finite_cause(op));
    if (lo == hi && (lo != 0 || (r->exact && !flushed && !(freedom & FLOAT_NO_SIGN))))
        return lane_exact(bits);
    if (!cause)
        cause = flushed    ? flush_cause(op)
                : lo == hi ? BECAUSE(op, "signed-zero", "gives a zero whose sign is open")
                           : real_rounded_cause(op);
    return within(bits, MIN((double)lo, value), MAX((double)hi, value), cause);
}

static uint32_t cause_of(const struct real *x, const struct real *y)
{
    return x->cause && y->class != REAL_ANY ? x->cause : y->cause ? y->cause : x->cause;
}

/* For operands that are not both numbers. */
static struct lane not_numbers(struct item *item, const struct op *op, uint32_t width,
                               const struct real *x, const struct real *y, double value)
{
    if (x->class == REAL_NAN || y->class == REAL_NAN)
        return real_write(item, op, width, &(struct real_result){ .value = NAN });
    return real_any(op, width, value, cause_of(x, y));
}

/*
 * Under unsafe math the terms of a sum may be added in any order. Then n terms whose sizes add up
 * to M err by less than n * M units of rounding, so a sum carries both: M as the top of a float,
 * rounded up, and n below it. Zero stands for a single term.
 */
#define TERMS_BITS 12
#define TERMS_MAX ((1u << TERMS_BITS) - 1)

struct sum {
    double mass;
    uint32_t terms;
};

static struct sum sum_of(const struct lane *l, const struct real *x)
{
    const double size = MAX(fabs(x->lo), fabs(x->hi));
    if (lane_knowledge(l) != REAL || !l->extra)
        return (struct sum){ size, 1 };
    return (struct sum){ format_decode(32, l->extra & ~TERMS_MAX), l->extra & TERMS_MAX };
}

static struct lane with_sum(const struct op *op, struct lane l, struct sum sum)
{
    if (lane_knowledge(&l) != REAL || sum.terms == 1)
        return l;
    if (sum.terms > TERMS_MAX || sum.mass > FLT_MAX / 2)
        return lane_free(l.bits, BECAUSE(op, "unsafe-math",
                                         "makes a sum too large to bound in "
                                         "every order that unsafe math allows"));
    l.extra = (((uint32_t)format_encode(32, sum.mass) + TERMS_MAX + 1) & ~TERMS_MAX) | sum.terms;
    return l;
}

static uint32_t regrouped_cause(const struct op *op)
{
    return BECAUSE(op, "unsafe-math", "does arithmetic that unsafe math may regroup");
}

static double unit(uint32_t width)
{
    return 1.0 / (double)(UINT64_C(1) << format_digits(width));
}

/* A product as an addition may see it. */
static struct real addend(struct item *item, const struct op *op, const struct lane *l,
                          uint32_t width)
{
    struct real r = real_read(item, op, l, width);
    if (lane_knowledge(l) == PRODUCT && r.class == REAL_NUMBER)
        return (struct real){ r.value,
                              MIN(r.lo, l->real.lo),
                              MAX(r.hi, l->real.hi),
                              REAL_NUMBER,
                              false,
                              r.cause ? r.cause : real_fused_cause(op) };
    return r;
}

long double real_true_sum(uint32_t width, double x, double y)
{
    const double sum = x + y;
    if (!isfinite(sum))
        return width == 64 && isfinite(x) && isfinite(y) ? (long double)x + y : sum;
    const double part = sum - x, error = (x - (sum - part)) + (y - part);
    return error == 0 ? sum : sum + copysignl(fabsl((long double)sum) * 0x1p-62L, error);
}

struct lane real_add(struct item *item, const struct op *op, uint32_t width, const struct lane *a,
                     const struct lane *b)
{
    const struct real x = addend(item, op, a, width), y = addend(item, op, b, width);
    if (x.class != REAL_NUMBER || y.class != REAL_NUMBER)
        return not_numbers(item, op, width, &x, &y, x.value + y.value);
    struct real_result r = { .value = real_true_sum(width, x.value, y.value),
                             .lo = real_true_sum(width, x.lo, y.lo),
                             .hi = real_true_sum(width, x.hi, y.hi),
                             .exact = x.exact && y.exact,
                             .cause = cause_of(&x, &y) };
    if (!r.exact && (isnan(x.lo + y.hi) || isnan(x.hi + y.lo)))
        return real_any(op, width, (double)r.value, r.cause);
    const struct sum s = sum_of(a, &x), t = sum_of(b, &y);
    if (!(item_freedom(item, width) & FLOAT_UNSAFE))
        return real_write(item, op, width, &r);
    if (s.mass == 0 || t.mass == 0)
        return with_sum(op, real_write(item, op, width, &r), s.mass == 0 ? t : s);
    const double error = 2 * unit(width) * (s.terms * t.mass + t.terms * s.mass);
    r.lo -= error;
    r.hi += error;
    r.cause = r.cause ? r.cause : regrouped_cause(op);
    return with_sum(op, real_write(item, op, width, &r),
                    (struct sum){ s.mass + t.mass, s.terms + t.terms });
}

struct lane real_negate(struct item *item, const struct op *op, uint32_t width,
                        const struct lane *a)
{
    const struct real x = real_read(item, op, a, width);
    if (x.class != REAL_NUMBER)
        return not_numbers(item, op, width, &x, &x, -x.value);
    struct lane l = { .bits = format_encode(width, -x.value), .real = { -x.hi, -x.lo } };
    if (!x.exact) {
        l.tag = tag_make(REAL, x.cause);
        l.extra = lane_knowledge(a) == REAL ? a->extra : 0;
    } else if (lane_knowledge(a) == PRODUCT) {
        l.tag = PRODUCT;
        l.real = (struct span){ -a->real.hi, -a->real.lo };
    }
    return l;
}

/* Of an inexact result's two neighbours, the odd one rounds to any shorter format as it does. */
static long double to_odd(long double rounded, long double error)
{
    int exponent;
    const bool is_odd = fmodl(ldexpl(frexpl(rounded, &exponent), LDBL_MANT_DIG), 2) != 0;
    return error == 0 || is_odd ? rounded : nextafterl(rounded, copysignl(INFINITY, error));
}

/* As real_true_sum. Only doubles have products that a long double does not hold. */
static long double true_product(uint32_t width, double x, double y)
{
    const long double closer = (long double)x * y;
    if (width != 64 || !isnormal(closer))
        return closer;
    const double product = x * y;
    /* Out there, the error is no double. */
    if (isinf(product) || fabs(product) < 2 * DBL_MIN / DBL_EPSILON)
        return to_odd(closer, fmal(x, y, -closer));
    const double error = fma(x, y, -product);
    return error == 0 ? product
                      : product + copysignl(fabsl((long double)product) * 0x1p-62L, error);
}

static void take_corners(struct real_result *r, const long double corners[static 4])
{
    r->lo = r->hi = corners[0];
    for (size_t i = 0; i < 4; i++) {
        if (isnan(corners[i])) {
            r->lo = r->hi = NAN;
            return;
        }
        r->lo = MIN(r->lo, corners[i]);
        r->hi = MAX(r->hi, corners[i]);
    }
}

static bool holds_zero(const struct real *x)
{
    return x->lo <= 0 && x->hi >= 0;
}

static double size_of(const struct real *x)
{
    return MAX(fabs(x->lo), fabs(x->hi));
}

/* Under unsafe math a product may be regrouped with others, and spread over a sum. */
static struct lane regroup_product(struct item *item, const struct op *op, uint32_t width,
                                   struct real_result *r, const struct real *x,
                                   const struct real *y)
{
    const double huge = width == 32 ? REGROUP_HUGE : sqrt(format_max(width));
    const double tiny = width == 32 ? REGROUP_TINY : sqrt(format_min(width));
    r->cause = r->cause ? r->cause : regrouped_cause(op);
    if (size_of(x) > huge || size_of(y) > huge)
        return real_any(op, width, (double)r->value, regrouped_cause(op));
    if (size_of(x) < tiny || size_of(y) < tiny) {
        r->lo = MIN(r->lo, 0);
        r->hi = MAX(r->hi, 0);
    }
    if (r->lo != 0 || r->hi != 0)
        r->ulps += 2;
    return real_write(item, op, width, r);
}

struct lane real_multiply(struct item *item, const struct op *op, uint32_t width,
                          const struct lane *a, const struct lane *b, bool may_fuse)
{
    const struct real x = real_read(item, op, a, width), y = real_read(item, op, b, width);
    if (x.class != REAL_NUMBER || y.class != REAL_NUMBER)
        return not_numbers(item, op, width, &x, &y, x.value * y.value);
    struct real_result r = { .value = true_product(width, x.value, y.value),
                             .exact = x.exact && y.exact,
                             .cause = cause_of(&x, &y) };
    if (!r.exact &&
        ((holds_zero(&x) && isinf(size_of(&y))) || (holds_zero(&y) && isinf(size_of(&x)))))
        return real_any(op, width, (double)r.value, r.cause);
    r.lo = r.hi = r.value;
    if (!r.exact)
        take_corners(&r, (const long double[]){
                             true_product(width, x.lo, y.lo), true_product(width, x.lo, y.hi),
                             true_product(width, x.hi, y.lo), true_product(width, x.hi, y.hi) });
    if (a == b)
        r.lo = MAX(r.lo, 0);
    const uint32_t freedom = item_freedom(item, width);
    if (freedom & FLOAT_UNSAFE) {
        const struct sum s = sum_of(a, &x), t = sum_of(b, &y);
        /* Spread over a sum, each of the products may be flushed. */
        const double flushed =
            s.terms * t.terms > 1 ? (double)s.terms * t.terms * format_min(width) : 0;
        r.lo -= flushed;
        r.hi += flushed;
        return with_sum(op, regroup_product(item, op, width, &r, &x, &y),
                        (struct sum){ s.mass * t.mass, s.terms + t.terms - 1 });
    }

    struct lane l = real_write(item, op, width, &r);
    const bool rough = freedom & FLOAT_ROUGH_MAD;
    if (!(may_fuse || rough) || lane_knowledge(&l) > REAL)
        return l;
    const uint32_t held = rough ? width : 64;
    const struct span rounded =
        l.tag ? l.real
              : (struct span){ format_decode(width, l.bits), format_decode(width, l.bits) };
    l.real = (struct span){ MIN(rounded.lo, format_round_slowly(held, r.lo, ROUND_DOWN)),
                            MAX(rounded.hi, format_round_slowly(held, r.hi, ROUND_UP)) };
    if (!l.tag && l.real.lo != l.real.hi)
        l.tag = PRODUCT;
    return l;
}

static double division_ulps(uint32_t width, uint32_t freedom)
{
    if (width == 32 && (!(freedom & FLOAT_EXACT_DIVIDE) || freedom & FLOAT_UNSAFE))
        return freedom & FLOAT_EMBEDDED ? 3 : DIVISION_ULPS;
    return width == 16 ? 1 : freedom & FLOAT_EMBEDDED ? 3 : 0;
}

/* Rounded twice, a quotient of doubles might land on the wrong side. */
static long double true_quotient(uint32_t width, double x, double y)
{
    const long double closer = (long double)x / y, quotient = x / y;
    if (width != 64 || !isnormal(closer))
        return closer;
    if (!isnormal(x / y))
        return to_odd(closer, fmal(-closer, y, x) / y);
    if (closer == quotient)
        return quotient;
    return quotient + copysignl(fabsl(quotient) * 0x1p-62L, closer - quotient);
}

struct lane real_divide(struct item *item, const struct op *op, uint32_t width,
                        const struct lane *a, const struct lane *b)
{
    const struct real x = real_read(item, op, a, width), y = real_read(item, op, b, width);
    if (x.class != REAL_NUMBER || y.class != REAL_NUMBER)
        return not_numbers(item, op, width, &x, &y, x.value / y.value);
    const uint32_t freedom = item_freedom(item, width);
    struct real_result r = { .value = true_quotient(width, x.value, y.value),
                             .exact = x.exact && y.exact,
                             .cause = cause_of(&x, &y) };
    if (!y.exact && holds_zero(&y))
        return real_any(op, width, (double)r.value, r.cause);
    if (!r.exact &&
        ((holds_zero(&x) && holds_zero(&y)) || (isinf(size_of(&x)) && isinf(size_of(&y)))))
        return real_any(op, width, (double)r.value, r.cause);
    take_corners(&r, (const long double[]){
                         true_quotient(width, x.lo, y.lo), true_quotient(width, x.lo, y.hi),
                         true_quotient(width, x.hi, y.lo), true_quotient(width, x.hi, y.hi) });
    /* IEEE 754 fixes what a zero or an infinity gives. */
    if (size_of(&x) != 0 &&
        (!r.exact || (size_of(&y) != 0 && !isinf(y.lo + y.hi) && !isinf(r.lo + r.hi))))
        r.ulps = division_ulps(width, freedom);
    if (r.ulps > 0 && !r.cause)
        r.cause = real_divided_cause(op);
    if (!(freedom & FLOAT_UNSAFE))
        return real_write(item, op, width, &r);
    /* Unsafe math bounds a quotient of floats only for operands of moderate size. */
    if (width == 32 &&
        ((size_of(&x) != 0 && size_of(&x) < REGROUP_TINY) || size_of(&y) > REGROUP_HUGE))
        return real_any(op, width, (double)r.value, regrouped_cause(op));
    const struct real inverse = { .lo = 1 / y.hi, .hi = 1 / y.lo };
    const struct sum s = sum_of(a, &x);
    return with_sum(op, regroup_product(item, op, width, &r, &x, &inverse),
                    (struct sum){ s.mass * size_of(&inverse), s.terms });
}

/* That may befall one operand and not the other. */
static bool may_be_flushed(const struct item *item, uint32_t width, const struct real *x)
{
    return item_freedom(item, width) & FLOAT_FLUSHES && x->lo < format_min(width) &&
           x->hi > -format_min(width);
}

struct lane real_compare(struct item *item, const struct op *op, uint32_t width,
                         const struct lane *a, const struct lane *b, uint32_t relations)
{
    const struct real x = real_read(item, op, a, width), y = real_read(item, op, b, width);
    const bool truth = relation_of(x.value, y.value) & relations;
    uint32_t possible = x.class == REAL_ANY || y.class == REAL_ANY ? IS_UNORDERED : 0;
    if (x.class == REAL_NAN || y.class == REAL_NAN)
        possible = IS_UNORDERED;
    else if (a == b && !may_be_flushed(item, width, &x))
        possible |= IS_EQUAL;
    else
        possible |= (x.lo < y.hi ? IS_LESS : 0) | (x.hi > y.lo ? IS_GREATER : 0) |
                    (x.lo <= y.hi && y.lo <= x.hi ? IS_EQUAL : 0);
    if (!(possible & relations) || !(possible & ~relations))
        return lane_exact(truth);
    if (x.class == REAL_ANY || y.class == REAL_ANY)
        return lane_free(truth, cause_of(&x, &y));
    return lane_free(truth, BECAUSE(op, KIND_ROUNDING,
                                    "compares numbers so close that rounding or "
                                    "flushing decides"));
}

struct lane real_join(const struct lane *a, const struct lane *b, uint32_t width, uint32_t cause)
{
    struct real x = real_of(a, width), y = real_of(b, width);
    if (x.class == REAL_NAN && y.class == REAL_NAN)
        return (struct lane){ .bits = a->bits, .tag = tag_make(ANY_NAN, cause) };
    if (x.class != REAL_NUMBER || y.class != REAL_NUMBER)
        return lane_free(a->bits, cause);
    const struct span s = lane_knowledge(a) == PRODUCT ? a->real : (struct span){ x.lo, x.hi };
    const struct span t = lane_knowledge(b) == PRODUCT ? b->real : (struct span){ y.lo, y.hi };
    struct lane l = within(a->bits, MIN(s.lo, t.lo), MAX(s.hi, t.hi), cause);
    const uint32_t m = lane_knowledge(a) == REAL ? a->extra : 0;
    const uint32_t n = lane_knowledge(b) == REAL ? b->extra : 0;
    l.extra = (MAX(m, n) & ~TERMS_MAX) | MAX(m & TERMS_MAX, n & TERMS_MAX);
    return l;
}
