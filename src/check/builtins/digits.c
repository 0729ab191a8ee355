/* Functions that move or drop a number's digits, and so have no error of their own. */
#include "check/builtins/formula.h"
#include "check/builtins/list.h"

/* Past this every result is 0 or infinite, and a long double still holds it. */
#define SCALE_MAX 4096

static long double scale(long double x, long double k)
{
    return ldexpl(x, (int)MAX(MIN(k, SCALE_MAX), -SCALE_MAX));
}

static struct lane copy_sign(const struct step *s, const struct lane *lanes)
{
    const struct real x[] = { operand_read(s, &lanes[0]), operand_read(s, &lanes[1]) };
    struct real_result r = result_at(copysign(x[0].value, x[1].value), operands_cause(x, 2));
    if (x[0].class == REAL_ANY)
        return result_free(s, r.value, r.cause);
    const bool sign_known = x[1].class == REAL_NUMBER && (x[1].exact || !may_be_zero(&x[1]));
    if (!sign_known && !r.cause)
        r.cause = BECAUSE(s->op, "nan", "takes the sign of a NaN, which is open");
    r.exact = x[0].class == REAL_NAN || (sign_known && x[0].exact);
    result_admit(&r, copysign(most_size(x), x[1].value));
    result_admit(&r, copysign(sign_known ? least_size(x) : most_size(x),
                              sign_known ? x[1].value : -x[1].value));
    return result_write(s, &r);
}

/* The value of the format that is next to one, upwards or downwards. */
static double neighbour(uint32_t width, double x, bool up)
{
    if (x == 0)
        return up ? format_decode(width, 1) : -format_decode(width, 1);
    const bool outwards = up == (x > 0);
    if (isinf(x) && outwards)
        return x;
    return format_decode(width, format_encode(width, x) + (outwards ? 1 : UINT64_MAX));
}

static double next_towards(uint32_t width, double x, double y)
{
    return isunordered(x, y) ? NAN : x == y ? y : neighbour(width, x, y > x);
}

static struct lane next_after(const struct step *s, const struct lane *lanes)
{
    const uint32_t width = step_width(s);
    const struct real x[] = { operand_read(s, &lanes[0]), operand_read(s, &lanes[1]) };
    struct real_result r =
        result_at(next_towards(width, x[0].value, x[1].value), operands_cause(x, 2));
    if (x[0].class == REAL_ANY || x[1].class == REAL_ANY)
        return result_free(s, r.value, r.cause);
    r.exact = isnan(r.value) || (x[0].exact && x[1].exact);
    if (isnan(r.value))
        return result_write(s, &r);

    const double lo = format_round(width, x[0].lo, ROUND_NEAREST);
    const double hi = format_round(width, x[0].hi, ROUND_NEAREST);
    result_admit(&r, next_towards(width, lo, format_round(width, x[1].lo, ROUND_NEAREST)));
    result_admit(&r, next_towards(width, hi, format_round(width, x[1].hi, ROUND_NEAREST)));
    /* Where denormals are flushed, the neighbours of zero may be the least normal numbers. */
    if (least_size(x) < format_min(width)) {
        item_depends(s->item, DEPENDS_ON_DENORMALS);
        if (step_freedom(s) & FLOAT_FLUSHES && x[1].hi > 0)
            result_admit(&r, format_min(width));
        if (step_freedom(s) & FLOAT_FLUSHES && x[1].lo < 0)
            result_admit(&r, -format_min(width));
    }
    return result_write(s, &r);
}

static int32_t exponent_of(double x)
{
    return x == 0 ? INT32_MIN : isfinite(x) ? ilogb(x) : INT32_MAX;
}

/* FP_ILOGB0 is INT_MIN or the int after it, and FP_ILOGBNAN is INT_MAX or the int after it. */
static struct lane integer_exponent(const struct step *s, const struct lane *lanes)
{
    const struct real x = operand_read(s, lanes);
    const uint32_t bits = (uint32_t)exponent_of(x.value);
    if (x.class == REAL_ANY)
        return lane_free(bits, x.cause);
    struct interval within = { INT32_MAX, (int128)INT32_MAX + 1 };
    if (x.class == REAL_NUMBER)
        within = (struct interval){ exponent_of(least_size(&x)),
                                    MAX(exponent_of(most_size(&x)), INT32_MIN + 1) };
    if (within.lo == within.hi)
        return lane_exact(bits);
    return lane_within(bits, 32, within,
                       x.class == REAL_NUMBER && most_size(&x) > 0
                           ? x.cause
                           : BECAUSE(s->op, "unspecified", "has two answers for zero and NaN"));
}

static struct lane make_nan(const struct step *s, const struct lane *lanes)
{
    (void)lanes;
    return real_write(s->item, s->op, s->call->result.width, &(struct real_result){ .value = NAN });
}

const struct formula formula_floor = { LIBM1(floor) }, formula_trunc = { LIBM1(trunc) };

static const struct builtin rows[] = {
    FORMULA_ROW("floor", formula_lane, &formula_floor, PRECISION_FULL),
    FORMULA_ROW("trunc", formula_lane, &formula_trunc, PRECISION_FULL),
    FORMULA("ceil", LIBM1(ceil)),
    FORMULA("round", LIBM1(round)),
    FORMULA("rint", LIBM1(rint)),
    FORMULA("fabs", LIBM1(fabs)),
    FORMULA("logb", LIBM1(logb)),
    FORMULA("ldexp", .long2 = scale),
    { "copysign", copy_sign, .flags = BUILTIN_REALS },
    { "nextafter", next_after, .flags = BUILTIN_REALS },
    { "ilogb", integer_exponent, .flags = BUILTIN_REALS },
    { "nan", make_nan, .flags = BUILTIN_INTEGERS },
};

BUILTIN_FAMILY(builtins_digits, rows);
