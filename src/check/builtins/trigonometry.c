/* The circular functions and their inverses. */
#include "check/builtins/list.h"
#include "check/builtins/relaxed.h"

#define HALF_ANGLE_MAX 65536

/* Taking whole turns off is exact, where multiplying by pi first would not be. */
static long double sin_pi(long double x)
{
    const long double within = remainderl(x, 2), size = fabsl(within);
    if (size == 0 || size == 1)
        return copysignl(0, x);
    return copysignl(sinl(PI_LONG * MIN(size, 1 - size)), within);
}

static long double cos_pi(long double x)
{
    return sinl(PI_LONG * (0.5L - fabsl(remainderl(x, 2))));
}

static long double tan_pi(long double x)
{
    return sin_pi(x) / cos_pi(x);
}

static long double asin_pi(long double x)
{
    return asinl(x) / PI_LONG;
}

static long double acos_pi(long double x)
{
    return acosl(x) / PI_LONG;
}

static long double atan_pi(long double x)
{
    return atanl(x) / PI_LONG;
}

static long double atan2_pi(long double y, long double x)
{
    const long double turns = atan2l(y, x) / PI_LONG;
    return isinf(x) && isinf(y) ? rintl(turns * 4) / 4 : turns;
}

/* Within an angle of a crest, a wave is within half that angle's square of it. */
static void admit_crests(double angle, struct real_result *r)
{
    const double near = 1 - angle * angle / 2 - 0x1p-50;
    const bool top = r->lo >= near, bottom = r->hi <= -near;
    r->hi = top ? 1 : r->hi;
    r->lo = bottom ? -1 : r->lo;
}

static void wave_turns(const struct real *x, long double first, long double last,
                       struct real_result *r)
{
    (void)first, (void)last;
    admit_crests(x->hi - x->lo, r);
}

static void wave_pi_turns(const struct real *x, long double first, long double last,
                          struct real_result *r)
{
    (void)first, (void)last;
    admit_crests(M_PI * (x->hi - x->lo), r);
}

/* Over less than a period, a tangent ends lower than it began only if it has passed a pole. */
static void admit_pole(double periods, long double first, long double last, struct real_result *r)
{
    if (periods > 0.75 || first > last) {
        r->lo = -INFINITY;
        r->hi = INFINITY;
    }
}

static void tan_turns(const struct real *x, long double first, long double last,
                      struct real_result *r)
{
    admit_pole((x->hi - x->lo) / M_PI, first, last, r);
}

static void tan_pi_turns(const struct real *x, long double first, long double last,
                         struct real_result *r)
{
    admit_pole(x->hi - x->lo, first, last, r);
}

static bool at_one(double x, double y)
{
    (void)y;
    return x == 1;
}

static bool at_integers(double x, double y)
{
    (void)y;
    return x == rint(x);
}

static bool cos_pi_is_fixed(double x, double y)
{
    (void)y;
    return x == 0 || fabs(x - trunc(x)) == 0.5;
}

static bool tan_pi_is_fixed(double x, double y)
{
    return at_integers(x, y) || cos_pi_is_fixed(x, y);
}

/* The other results that are prescribed are parts of pi, which no format holds. */
static bool atan2_is_fixed(double y, double x)
{
    return !signbit(x) && (y == 0 || (isinf(x) && isfinite(y)));
}

static bool atan2_pi_is_fixed(double y, double x)
{
    return fixed_at_both(x, y) || fixed_at_both(y, x);
}

const struct formula formula_sin = { LIBM1(sin), .error = { 4, 4, 2, 2 }, fixed_at_zero, wave_turns,
                                     relaxed_sin };
const struct formula formula_cos = { LIBM1(cos), .error = { 4, 4, 2, 2 }, fixed_at_zero, wave_turns,
                                     relaxed_sin };
static const struct formula formula_tan = { LIBM1(tan), .error = { 5, 5, 2.5F, 3 }, fixed_at_zero,
                                            tan_turns, relaxed_tan };

static struct lane of_small_angle(const struct step *s, const struct lane *x)
{
    const struct lane result = formula_lane(s, x);
    if (s->call->variant != PRECISION_HALF)
        return result;
    const struct real angle = operand_read(s, x);
    if (angle.class != REAL_NUMBER || most_size(&angle) <= HALF_ANGLE_MAX)
        return result;
    if (least_size(&angle) > HALF_ANGLE_MAX)
        step_refuse(s, &angle, "has an angle beyond 65536");
    return result_undefined(s, format_decode(32, result.bits));
}

static const struct builtin rows[] = {
    FORMULA_ROW("sin", formula_lane, &formula_sin, PRECISION_FULL),
    FORMULA_ROW("cos", formula_lane, &formula_cos, PRECISION_FULL),
    FORMULA_ROW("tan", formula_lane, &formula_tan, PRECISION_FULL),
    ROUGH_FORMULAS("sin", of_small_angle, &formula_sin),
    ROUGH_FORMULAS("cos", of_small_angle, &formula_cos),
    ROUGH_FORMULAS("tan", of_small_angle, &formula_tan),
    FORMULA("sinpi", .long1 = sin_pi, .error = { 4, 4, 2, 2 }, at_integers, wave_pi_turns,
            relaxed_sinpi),
    FORMULA("cospi", .long1 = cos_pi, .error = { 4, 4, 2, 2 }, cos_pi_is_fixed, wave_pi_turns,
            relaxed_sinpi),
    FORMULA("tanpi", .long1 = tan_pi, .error = { 6, 6, 2, 3 }, tan_pi_is_fixed, tan_pi_turns,
            relaxed_tanpi),
    FORMULA("asin", LIBM1(asin), .error = { 4, 4, 2, 3 }, fixed_at_zero, .relaxed = relaxed_4096),
    FORMULA("acos", LIBM1(acos), .error = { 4, 4, 2, 3 }, at_one, .relaxed = relaxed_4096),
    FORMULA("atan", LIBM1(atan), .error = { 5, 5, 2, 3 }, fixed_at_zero, .relaxed = relaxed_4096),
    FORMULA("atan2", LIBM2(atan2), .error = { 6, 6, 2, 3 }, atan2_is_fixed,
            .relaxed = relaxed_atan2),
    FORMULA("asinpi", .long1 = asin_pi, .error = { 5, 5, 2, 3 }, fixed_at_zero,
            .relaxed = relaxed_8192),
    FORMULA("acospi", .long1 = acos_pi, .error = { 5, 5, 2, 3 }, at_one, .relaxed = relaxed_8192),
    FORMULA("atanpi", .long1 = atan_pi, .error = { 5, 5, 2, 3 }, fixed_at_both,
            .relaxed = relaxed_8192),
    FORMULA("atan2pi", .long2 = atan2_pi, .error = { 6, 6, 2, 3 }, atan2_pi_is_fixed,
            .relaxed = relaxed_atan2),
};

BUILTIN_FAMILY(builtins_trigonometry, rows);
