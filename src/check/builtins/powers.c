/* Powers, roots and the rough quotients. */
#include "check/builtins/list.h"
#include "check/builtins/relaxed.h"

static long double power_of_positive(long double x, long double y)
{
    if (!(x >= 0) || isnan(y) || (y == 0 && (x == 0 || isinf(x))) || (x == 1 && isinf(y)))
        return NAN;
    return powl(fabsl(x), y);
}

/* 1 / n is rounded, by which a large logarithm would be multiplied. One of Newton's steps mends it.
 */
static long double root(long double x, long double n)
{
    const bool odd = fmodl(n, 2) != 0;
    if (n == 0 || (x < 0 && !odd))
        return NAN;
    long double size = powl(fabsl(x), 1 / n);
    if (isnormal(size))
        size += size * (fabsl(x) / powl(size, n) - 1) / n;
    return odd ? copysignl(size, x) : size;
}

static long double inverse_root(long double x)
{
    return 1 / sqrtl(x);
}

/* Rounded twice, the root of a double might land on the wrong side. */
static long double rounded_root(long double x)
{
    return sqrt((double)x);
}

static long double reciprocal(long double x)
{
    return 1 / x;
}

static long double quotient(long double x, long double y)
{
    return x / y;
}

/* Between the ends of an exponent lie others that are odd, even or neither. */
static void power_turns(const struct real *x, long double first, long double last,
                        struct real_result *r)
{
    (void)first, (void)last;
    if (x[1].lo != x[1].hi && (x[0].lo < 0 || (x[0].lo == 0 && x[1].lo < 0)))
        result_admit(r, NAN);
    if (!is_finite(&x[1]) && x[0].lo <= 1 && x[0].hi >= -1)
        result_admit(r, NAN);
}

static bool pow_is_fixed(double x, double y)
{
    return fixed_at_both(x, y) || fixed_at_both(y, x) || x == 1;
}

static bool powr_is_fixed(double x, double y)
{
    return x == 0 || y == 0 || x == 1;
}

static bool at_either_zero(double x, double y)
{
    return x == 0 || y == 0;
}

static bool hypot_is_fixed(double x, double y)
{
    return fixed_at_both(x, y) || fixed_at_both(y, x);
}

static const struct formula formula_sqrt = { LIBM1(sqrt), .error = { 3, 4, 1.5F, 1.5F },
                                             fixed_at_both };
static const struct formula formula_rounded_sqrt = { .long1 = rounded_root };
static const struct formula formula_rsqrt = { .long1 = inverse_root, .error = { 2, 4, 1, 1 } };
static const struct formula formula_powr = {
    .long2 = power_of_positive, .error = { 16, 16, 4, 5 }, powr_is_fixed, power_turns, relaxed_pow
};
static const struct formula formula_recip = { .long1 = reciprocal, .is_fixed = fixed_at_both };
static const struct formula formula_divide = { .long2 = quotient,
                                               .is_fixed = hypot_is_fixed,
                                               .relaxed = relaxed_divide };

static struct lane square_root(const struct step *s, const struct lane *x)
{
    const uint32_t width = step_width(s), freedom = step_freedom(s);
    const bool rounded =
        width == 32 ? freedom & FLOAT_EXACT_DIVIDE : width == 64 && !(freedom & FLOAT_EMBEDDED);
    if (!rounded || freedom & FLOAT_UNSAFE)
        return formula_lane(s, x);
    const struct real operand = operand_read(s, x);
    return formula_apply(s, &formula_rounded_sqrt, &operand);
}

static struct lane rough_power(const struct step *s, const struct lane *x)
{
    const struct real operands[] = { operand_read(s, &x[0]), operand_read(s, &x[1]) };
    if (operands[0].hi < 0)
        step_refuse(s, operands, "has a negative base");
    return formula_lane(s, x);
}

static const struct builtin rows[] = {
    FORMULA_ROW("sqrt", square_root, &formula_sqrt, PRECISION_FULL),
    ROUGH_FORMULAS("sqrt", formula_lane, &formula_sqrt),
    ALL_FORMULAS("rsqrt", &formula_rsqrt),
    FORMULA("cbrt", LIBM1(cbrt), .error = { 2, 4, 2, 2 }, fixed_at_both, .relaxed = relaxed_cbrt),
    FORMULA("hypot", LIBM2(hypot), .error = { 4, 4, 2, 3 }, hypot_is_fixed),
    FORMULA("pow", LIBM2(pow), .error = { 16, 16, 4, 5 }, pow_is_fixed, power_turns, relaxed_pow),
    FORMULA("pown", LIBM2(pow), .error = { 16, 16, 4, 5 }, at_either_zero, power_turns,
            relaxed_pow),
    FORMULA("rootn", .long2 = root, .error = { 16, 16, 4, 5 }, fixed_at_zero, power_turns,
            relaxed_pow),
    FORMULA_ROW("powr", formula_lane, &formula_powr, PRECISION_FULL),
    ROUGH_FORMULAS("powr", rough_power, &formula_powr),
    ROUGH_FORMULAS("recip", formula_lane, &formula_recip),
    ROUGH_FORMULAS("divide", formula_lane, &formula_divide),
};

BUILTIN_FAMILY(builtins_powers, rows);
