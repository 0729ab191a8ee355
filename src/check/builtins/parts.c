/* Functions that split a number in two, most of which store one part through a pointer. */
#include "check/builtins/formula.h"
#include "check/builtins/list.h"
#include "check/engine/memory.h"

#define QUOTIENT_MASK 0x7f
/* Below this, a long double tells one whole quotient from the next. */
#define QUOTIENT_MAX 0x1p60L

struct pair {
    struct lane returned, stored;
};

struct splitter {
    struct pair (*split)(const struct step *s, const struct real *x);
    bool stores_int;
};

static struct pair sine_and_cosine(const struct step *s, const struct real *x)
{
    return (struct pair){ formula_apply(s, &formula_sin, x), formula_apply(s, &formula_cos, x) };
}

static double past_floor(uint32_t width, double x)
{
    const double below_one = format_decode(width, format_encode(width, 1) - 1);
    return x == 0 || isinf(x) ? copysign(0, x) : isnan(x) ? x : MIN(x - floor(x), below_one);
}

static struct pair fraction(const struct step *s, const struct real *x)
{
    const uint32_t width = step_width(s);
    const struct lane whole = formula_apply(s, &formula_floor, x);
    struct real_result r = result_at(past_floor(width, x->value), x->cause);
    if (x->class == REAL_ANY)
        return (struct pair){ result_free(s, r.value, r.cause), whole };
    r.exact = is_certain(x);
    if (!r.exact) {
        const bool wraps = floor(x->lo) != floor(x->hi);
        result_admit(&r, wraps ? 0 : past_floor(width, x->lo));
        result_admit(&r, past_floor(width, wraps ? -DBL_MIN : x->hi));
    }
    return (struct pair){ result_write(s, &r), whole };
}

static double past_trunc(double x)
{
    return copysign(isinf(x) ? 0 : x - trunc(x), x);
}

static struct pair signed_fraction(const struct step *s, const struct real *x)
{
    const struct lane whole = formula_apply(s, &formula_trunc, x);
    struct real_result r = result_at(past_trunc(x->value), x->cause);
    if (x->class == REAL_ANY)
        return (struct pair){ result_free(s, r.value, r.cause), whole };
    r.exact = is_certain(x);
    if (!r.exact) {
        const bool wraps = trunc(x->lo) != trunc(x->hi);
        result_admit(&r, wraps ? -(x->lo < 0) : past_trunc(x->lo));
        result_admit(&r, wraps ? x->hi > 0 : past_trunc(x->hi));
    }
    return (struct pair){ result_write(s, &r), whole };
}

static int32_t exponent_of(double x)
{
    return x == 0 || !isfinite(x) ? 0 : ilogb(x) + 1;
}

static struct pair mantissa(const struct step *s, const struct real *x)
{
    const int32_t exponent = exponent_of(x->value);
    struct real_result r = result_at(ldexp(x->value, -exponent), x->cause);
    r.exact = is_certain(x);
    if (r.exact)
        return (struct pair){ result_write(s, &r), lane_exact((uint32_t)exponent) };
    if (!is_finite(x))
        return (struct pair){ result_free(s, r.value, r.cause),
                              lane_free((uint32_t)exponent, r.cause) };

    struct interval within = { exponent_of(least_size(x)), exponent_of(most_size(x)) };
    if (may_be_zero(x) && most_size(x) > 0)
        within =
            (struct interval){ exponent_of(format_decode(step_width(s), 1)), MAX(within.hi, 0) };
    if (within.lo == within.hi) {
        result_admit(&r, ldexp(x->lo, -exponent));
        result_admit(&r, ldexp(x->hi, -exponent));
    } else {
        result_admit(&r, x->lo < 0 ? -1 : x->lo > 0 ? 0.5 : 0);
        result_admit(&r, x->hi > 0 ? 1 : x->hi < 0 ? -0.5 : 0);
    }
    return (struct pair){ result_write(s, &r),
                          lane_within((uint32_t)exponent, 32, within, r.cause) };
}

static int32_t gamma_sign(double x)
{
    return x > 0 ? 1 : x == floor(x) ? 0 : fmod(floor(x), 2) == 0 ? 1 : -1;
}

static struct pair log_gamma(const struct step *s, const struct real *x)
{
    const struct lane size = formula_apply(s, &formula_lgamma, x);
    const uint32_t sign = (uint32_t)gamma_sign(x->value);
    if (x->class != REAL_NUMBER || x->lo == -INFINITY)
        return (struct pair){ size,
                              lane_free(sign, x->cause ? x->cause
                                                       : BECAUSE(s->op, "unspecified",
                                                                 "has no sign to give here")) };
    if (x->exact || x->lo > 0 || (floor(x->lo) == floor(x->hi) && gamma_sign(x->lo) != 0))
        return (struct pair){ size, lane_exact(sign) };
    return (struct pair){ size, lane_within(sign, 32, (struct interval){ -1, 1 }, x->cause) };
}

static double left_over(bool nearest, double x, double y)
{
    const double rest = nearest ? remainder(x, y) : fmod(x, y);
    return rest == 0 ? copysign(0, x) : rest;
}

static long double whole_quotient(bool nearest, double x, double y)
{
    return rintl(((long double)x - left_over(nearest, x, y)) / y);
}

/* Sets `ret_steady` if the whole quotient is the same for all values of the operands. */
static struct lane rest_of(const struct step *s, const struct real *x, bool nearest,
                           bool *ret_steady)
{
    const struct real *y = &x[1];
    struct real_result r = result_at(left_over(nearest, x->value, y->value), operands_cause(x, 2));
    *ret_steady = r.exact = (x->exact && y->exact) || x->class == REAL_NAN || y->class == REAL_NAN;
    if (r.exact)
        return result_write(s, &r);
    if (!is_finite(x) || y->class == REAL_ANY || may_be_zero(y))
        return result_free(s, r.value, r.cause);

    const long double quotient = whole_quotient(nearest, x->value, y->value);
    *ret_steady = fabsl(quotient) < QUOTIENT_MAX;
    for (uint32_t i = 0; i < 4; i++) {
        const double a = i & 1 ? x->hi : x->lo, b = i & 2 ? y->hi : y->lo;
        result_admit(&r, left_over(nearest, a, b));
        *ret_steady &= whole_quotient(nearest, a, b) == quotient;
    }
    if (!*ret_steady) {
        const double most = MIN(most_size(x), most_size(y) / (nearest ? 2 : 1));
        result_admit(&r, nearest || x->lo < 0 ? -most : 0);
        result_admit(&r, nearest || x->hi > 0 ? most : 0);
    }
    return result_write(s, &r);
}

static struct lane rest(const struct step *s, const struct lane *x)
{
    bool steady;
    return rest_of(s, (const struct real[]){ operand_read(s, &x[0]), operand_read(s, &x[1]) },
                   s->call->variant, &steady);
}

/* Seven bits of the quotient are promised, and a device may give more. */
static struct pair rest_and_quotient(const struct step *s, const struct real *x)
{
    bool steady;
    const struct lane l = rest_of(s, x, true, &steady);
    const double a = x[0].value, b = x[1].value;
    const bool defined = isfinite(a) && !isnan(b) && b != 0;
    const double low = (double)fmodl(a, (QUOTIENT_MASK + 1.0L) * b);
    const uint32_t bits =
        defined ? (uint32_t)((int32_t)whole_quotient(true, low, b) % (QUOTIENT_MASK + 1)) : 0;
    if (!steady)
        return (struct pair){ l, lane_free(bits, operands_cause(x, 2)) };
    if (!defined || fabsl(whole_quotient(true, a, b)) <= QUOTIENT_MASK)
        return (struct pair){ l, lane_exact(bits) };
    return (struct pair){ l, lane_partly(bits, 32, QUOTIENT_MASK,
                                         BECAUSE(s->op, "unspecified",
                                                 "need give only seven bits of the quotient")) };
}

static struct pair split_lane(const struct step *s, const struct splitter *splitter)
{
    struct real x[2];
    for (size_t i = 0; i + 1 < s->call->n_args && i < ARRAY_SIZE(x); i++) {
        const struct lane *l = step_arg(s, i) + s->lane;
        if (lane_is_unset(l)) {
            const struct lane unset = { .tag = tag_make(UNSET, lane_cause(l)) };
            return (struct pair){ unset, unset };
        }
        x[i] = operand_read(s, l);
    }
    return splitter->split(s, x);
}

static bool split(const struct step *whole)
{
    const struct splitter *splitter = whole->call->builtin->data;
    struct lane stored[LANES_MAX];
    struct step s = *whole;
    for (s.lane = 0; s.lane < s.call->result.lanes; s.lane++) {
        const struct pair pair = split_lane(&s, splitter);
        step_result(&s)[s.lane] = pair.returned;
        stored[s.lane] = pair.stored;
    }
    if (s.lane == 3)
        stored[s.lane++] = lane_free(
            0, BECAUSE(s.op, "unspecified", "may store anything in the fourth lane of a 3-vector"));
    const uint32_t width = splitter->stores_int ? 32 : step_width(&s);
    const struct transfer t = { .width = (uint8_t)width,
                                .lanes = (uint8_t)s.lane,
                                .alignment = s.lane * width / 8 };
    return memory_store(s.item, s.op, step_arg(&s, s.call->n_args - 1), t, stored);
}

#define SPLITTER(name, ...)                                                            \
    {                                                                                  \
        name, .whole = split, .flags = BUILTIN_REALS, .data = &(const struct splitter) \
        {                                                                              \
            __VA_ARGS__                                                                \
        }                                                                              \
    }

static const struct builtin rows[] = {
    SPLITTER("sincos", sine_and_cosine, false),
    SPLITTER("fract", fraction, false),
    SPLITTER("modf", signed_fraction, false),
    SPLITTER("frexp", mantissa, true),
    SPLITTER("lgamma_r", log_gamma, true),
    SPLITTER("remquo", rest_and_quotient, true),
    { "fmod", rest, .flags = BUILTIN_REALS, .variant = false },
    { "remainder", rest, .flags = BUILTIN_REALS, .variant = true },
};

BUILTIN_FAMILY(builtins_parts, rows);
