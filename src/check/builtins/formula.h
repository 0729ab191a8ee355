/*
 * A function of one or two numbers that libm can work out, and what OpenCL asks of it. As long as
 * no argument changes its sign, it must rise or fall with each, or else say where it turns.
 */
#pragma once

#include "check/builtins/reals.h"

#define PI_LONG 3.141592653589793238462643383279502884L

/* Those of a formula's row. */
enum precision { PRECISION_FULL, PRECISION_HALF, PRECISION_NATIVE };

/* An absolute error under unsafe math, for true results up to `size`; infinite if it has none. */
typedef double relaxed_fn(const struct real *x, double size);

struct formula {
    /* It has one of the long ones. A plain one is quicker, and is enough for half and float. */
    long double (*long1)(long double x);
    double (*plain1)(double x);
    long double (*long2)(long double x, long double y);
    double (*plain2)(double x, double y);
    /* In ulps; 0 if it is correctly rounded, and infinite if there is no bound. */
    struct {
        float full, embedded, half, half_embedded;
    } error;
    /* Whether C99's annex F, or OpenCL's additions to it, prescribe the result. May be NULL. */
    bool (*is_fixed)(double x, double y);
    /* Admits what lies between the results at the ends of the spans. May be NULL. */
    void (*turns)(const struct real *x, long double first, long double last, struct real_result *r);
    relaxed_fn *relaxed; /* NULL if unsafe math changes nothing */
};

struct lane formula_apply(const struct step *s, const struct formula *f, const struct real *x);
/* The row's data is the formula, and its variant the precision. A second argument may be an int. */
lane_fn formula_lane;

/* For is_fixed. */
bool fixed_at_zero(double x, double y);
bool fixed_at_infinity(double x, double y);
bool fixed_at_both(double x, double y);

#define FORMULA_ROW(name, function, formula, precision)                                       \
    {                                                                                         \
        name, .lane = function, .flags = BUILTIN_REALS, .variant = precision, .data = formula \
    }
#define FORMULA(name, ...) \
    FORMULA_ROW(name, formula_lane, &((const struct formula){ __VA_ARGS__ }), PRECISION_FULL)
/* With half_ and native_ before the name. */
#define ROUGH_FORMULAS(name, function, formula)                   \
    FORMULA_ROW("half_" name, function, formula, PRECISION_HALF), \
        FORMULA_ROW("native_" name, function, formula, PRECISION_NATIVE)
#define ALL_FORMULAS(name, formula)                           \
    FORMULA_ROW(name, formula_lane, formula, PRECISION_FULL), \
        ROUGH_FORMULAS(name, formula_lane, formula)
#define LIBM1(name) .long1 = name##l, .plain1 = name
#define LIBM2(name) .long2 = name##l, .plain2 = name

/* Those that other files build on. */
extern const struct formula formula_sin, formula_cos, formula_lgamma, formula_floor, formula_trunc;
