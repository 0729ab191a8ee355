/* Exponentials and logarithms, and the hyperbolic, error and gamma functions. */
#include "check/builtins/list.h"
#include "check/builtins/relaxed.h"

/* lgammal writes a global, and work-groups run on several threads. */
static long double log_gamma(long double x)
{
    int sign;
    return lgammal_r(x, &sign);
}

/* Between two poles the size of gamma is convex, so it falls all the way if it falls afterwards. */
static void gamma_turns(const struct real *x, long double first, long double last,
                        struct real_result *r)
{
    const long double step = (long double)x->hi - x->lo, before = x->lo - step,
                      after = x->hi + step;
    const long double pole = x->lo > 0 ? 0 : floorl(x->lo), next = x->lo > 0 ? INFINITY : pole + 1;
    const long double clearly = 1 - 0x1p-48L;
    if (x->lo <= pole || x->hi >= next)
        result_admit(r, NAN);
    else if (!(after < next && fabsl(tgammal(after)) < fabsl(last) * clearly) &&
             !(before > pole && fabsl(tgammal(before)) < fabsl(first) * clearly))
        result_admit(r, x->lo > 0 ? 0.8856L : 0);
}

static bool log_is_fixed(double x, double y)
{
    return fixed_at_both(x, y) || x == 1;
}

static bool log1p_is_fixed(double x, double y)
{
    return fixed_at_both(x, y) || x == -1;
}

static bool lgamma_is_fixed(double x, double y)
{
    return fixed_at_infinity(x, y) || (x <= 2 && x == rint(x));
}

static const struct formula formula_exp = { LIBM1(exp), .error = { 3, 4, 2, 3 }, fixed_at_both,
                                            .relaxed = relaxed_exp };
static const struct formula formula_exp2 = { LIBM1(exp2), .error = { 3, 4, 2, 3 }, fixed_at_both,
                                             .relaxed = relaxed_exp };
static const struct formula formula_exp10 = { LIBM1(exp10), .error = { 3, 4, 2, 3 },
                                              fixed_at_infinity, .relaxed = relaxed_8192 };
static const struct formula formula_log = { LIBM1(log), .error = { 3, 4, 2, 3 }, log_is_fixed,
                                            .relaxed = relaxed_log };
static const struct formula formula_log2 = { LIBM1(log2), .error = { 3, 4, 2, 3 }, log_is_fixed,
                                             .relaxed = relaxed_log };
static const struct formula formula_log10 = { LIBM1(log10), .error = { 3, 4, 2, 3 }, log_is_fixed,
                                              .relaxed = relaxed_log };
const struct formula formula_lgamma = { log_gamma,
                                        .error = { INFINITY, INFINITY, INFINITY, INFINITY },
                                        lgamma_is_fixed };

static const struct builtin rows[] = {
    ALL_FORMULAS("exp", &formula_exp),
    ALL_FORMULAS("exp2", &formula_exp2),
    ALL_FORMULAS("exp10", &formula_exp10),
    ALL_FORMULAS("log", &formula_log),
    ALL_FORMULAS("log2", &formula_log2),
    ALL_FORMULAS("log10", &formula_log10),
    FORMULA("expm1", LIBM1(expm1), .error = { 3, 4, 2, 3 }, fixed_at_both,
            .relaxed = relaxed_from_exp),
    FORMULA("log1p", LIBM1(log1p), .error = { 2, 4, 2, 3 }, log1p_is_fixed,
            .relaxed = relaxed_log1p),
    FORMULA("sinh", LIBM1(sinh), .error = { 4, 4, 2, 3 }, fixed_at_both,
            .relaxed = relaxed_from_exp),
    FORMULA("cosh", LIBM1(cosh), .error = { 4, 4, 2, 3 }, fixed_at_both,
            .relaxed = relaxed_from_exp),
    FORMULA("tanh", LIBM1(tanh), .error = { 5, 5, 2, 3 }, fixed_at_both,
            .relaxed = relaxed_from_exp),
    FORMULA("asinh", LIBM1(asinh), .error = { 4, 4, 2, 3 }, fixed_at_both,
            .relaxed = relaxed_asinh),
    FORMULA("acosh", LIBM1(acosh), .error = { 4, 4, 2, 3 }, log_is_fixed, .relaxed = relaxed_acosh),
    FORMULA("atanh", LIBM1(atanh), .error = { 5, 5, 2, 3 }, fixed_at_zero,
            .relaxed = relaxed_atanh),
    FORMULA("erf", LIBM1(erf), .error = { 16, 16, 4, 4 }, fixed_at_both),
    FORMULA("erfc", LIBM1(erfc), .error = { 16, 16, 4, 4 }, fixed_at_infinity),
    FORMULA("tgamma", LIBM1(tgamma), .error = { 16, 16, 4, 4 }, fixed_at_both, gamma_turns),
    FORMULA_ROW("lgamma", formula_lane, &formula_lgamma, PRECISION_FULL),
};

BUILTIN_FAMILY(builtins_exponentials, rows);
