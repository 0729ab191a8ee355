/*
 * The floating builtins on random spans of operands: whatever a function gives for values in those
 * spans, off by as much as OpenCL allows, is a result that the checker admits.
 */
#include <float.h>
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "base/random.h"
#include "check/bounds.h"
#include "check/check.h"
#include "check/prepare.h"

#define ITEMS 600
#define SAMPLES 4
#define OPERANDS 3
#define PI 3.141592653589793238462643383279502884L

/* A name, the call, its true result, its ulps for float and double, and those for half. */
#define SAME(F, f, ulps, half) F(f, #f "(x)", f##l(x), ulps, half)
#define SAME2(F, f, ulps, half) F(f, #f "(x, y)", f##l(x, y), ulps, half)
/* clang-format off */
#define FUNCTIONS(F) \
    SAME(F, acos, 4, 2) SAME(F, acosh, 4, 2) SAME(F, asin, 4, 2) SAME(F, asinh, 4, 2) \
    SAME(F, atan, 5, 2) SAME(F, atanh, 5, 2) SAME(F, cbrt, 2, 2) SAME(F, ceil, 0, 0) \
    SAME(F, cos, 4, 2) SAME(F, cosh, 4, 2) SAME(F, erf, 16, 4) SAME(F, erfc, 16, 4) \
    SAME(F, exp, 3, 2) SAME(F, exp2, 3, 2) SAME(F, exp10, 3, 2) SAME(F, expm1, 3, 2) \
    SAME(F, fabs, 0, 0) SAME(F, floor, 0, 0) SAME(F, log, 3, 2) SAME(F, log2, 3, 2) \
    SAME(F, log10, 3, 2) SAME(F, log1p, 2, 2) SAME(F, logb, 0, 0) SAME(F, rint, 0, 0) \
    SAME(F, round, 0, 0) SAME(F, sin, 4, 2) SAME(F, sinh, 4, 2) SAME(F, tan, 5, 2.5) \
    SAME(F, tanh, 5, 2) SAME(F, tgamma, 16, 4) SAME(F, trunc, 0, 0) \
    SAME2(F, atan2, 6, 2) SAME2(F, copysign, 0, 0) SAME2(F, fmax, 0, 0) SAME2(F, fmin, 0, 0) \
    SAME2(F, fmod, 0, 0) SAME2(F, hypot, 4, 2) SAME2(F, pow, 16, 4) SAME2(F, remainder, 0, 0) \
    F(acospi, "acospi(x)", acosl(x) / PI, 5, 2) \
    F(atan2pi, "atan2pi(x, y)", atan2l(x, y) / PI, 6, 2) \
    F(sinpi, "sinpi(x)", sine_of_turns(x), 4, 2) \
    F(cospi, "cospi(x)", cosine_of_turns(x), 4, 2) \
    F(tanpi, "tanpi(x)", sine_of_turns(x) / cosine_of_turns(x), 6, 2) \
    F(sqrt, "sqrt(x)", sqrt(x), 0, 1.5) \
    F(rsqrt, "rsqrt(x)", 1 / sqrtl(x), 2, 1) \
    F(pown, "pown(x, n)", powl(x, n), 16, 4) \
    F(powr, "powr(fabs(x), (T)1.5f)", powl(fabs(x), 1.5), 16, 4) \
    F(rootn, "rootn(x, -3)", 1 / cbrtl(x), 16, 4) \
    F(ldexp, "ldexp(x, 7 * n)", ldexpl(x, 7 * n), 0, 0) \
    F(ilogb, "(T)max(ilogb(fmin(fabs(x), (T)9)), -2000)", fmax(logb(fmin(fabs(x), 9)), -2000), 0, 0) \
    F(fdim, "fdim(x, y)", fdim(x, y), 0, 0) \
    F(fma, "fma(x, y, z)", digits == FLT_MANT_DIG ? fmaf(x, y, z) : fma(x, y, z), 0, 0) \
    F(maxmag, "maxmag(x, y)", fabs(x) > fabs(y) ? x : fabs(y) > fabs(x) ? y : fmax(x, y), 0, 0) \
    F(clamp, "clamp(x, -fabs(y), fabs(z))", fmin(fmax(x, -fabs(y)), fabs(z)), 0, 0) \
    F(step, "step(x, y)", y >= x, 0, 0) \
    F(degrees, "degrees(x)", x / PI * 180, 2, 2) \
    F(modf, "modf(x, &t)", modf(x, &(double){ 0 }), 0, 0) \
    F(frexp, "frexp(x, &e)", frexp(x, &(int){ 0 }), 0, 0) \
    F(exponent, "(frexp(x, &e), (T)e)", isfinite(x) && x != 0 ? ilogb(x) + 1 : 0, 0, 0) \
    F(sincos, "(sincos(x, &t), t)", cosl(x), 4, 2) \
    F(dot, "dot(p, p.yzx)", (long double)x * y + (long double)y * z + (long double)z * x, 0, 0) \
    F(cross, "cross(p, p.yzx).x", (long double)y * x - (long double)z * z, 0, 0) \
    F(length, "length(p)", hypotl(hypotl(x, y), z), 4.25, 1.75) \
    F(distance, "distance(p.xy, p.yz)", hypotl((long double)x - y, (long double)y - z), 6.5, 4) \
    F(normalize, "normalize(p).x", unit_x(x, y, z), 5, 4)

#define FLOAT_FUNCTIONS(F) \
    F(mad, "mad(x, y, z)", n % 2 ? fmaf(x, y, z) : (float)(x * y) + (float)z, 0, 0) \
    F(nextafter, "nextafter(x, y)", nextafterf(x, y), 0, 0) \
    F(fract, "fract(x, &t)", x == 0 || isinf(x) ? copysign(0, x) : fmin(x - floor(x), 0x1.fffffep-1), 0, 0) \
    F(mix, "mix(x, y, (T)0.25f)", (float)x + ((float)y - (float)x) / 4, 0, 0) \
    F(smoothstep, "smoothstep((T)0, (T)1, x)", x < 0 ? 0 : x > 1 ? 1 : x * x * (3 - 2 * x), 8, 0) \
    F(half_divide, "half_divide(x, y)", x / y, 8192, 0) \
    F(half_log, "half_log(x)", log(x), 8192, 0) \
    F(fast_length, "fast_length(p.xy)", sqrtf((float)(x * x) + (float)(y * y)), 8190, 0)

/* As unsafe math lets them be derived. */
#define DERIVED_FUNCTIONS(F) \
    F(derived_acosh, "acosh(x)", logf(x + sqrtf((float)(x * x) - 1)), 3, 0) \
    F(derived_asinh, "asinh(x)", logf((float)x + sqrtf((float)(x * x) + 1)), 3, 0) \
    F(derived_atanh, "atanh(x)", logf((float)(1 + x) / (float)(1 - x)) / 2, 3, 0) \
    F(derived_expm1, "expm1(x)", expf(x) - 1, 3, 0) \
    F(derived_log1p, "log1p(x)", logf(x + 1), 3, 0) \
    F(derived_pow, "pow(fabs(x), y)", exp2f((float)y * (log2f(fabs(x)) + 0x1p-22F)), 3, 0) \
    F(derived_sinh, "sinh(x)", (expf(x) - expf(-x)) / 2, 3, 0) \
    F(derived_tan, "tan(x)", (sin(x) + 0x1p-11) / (cos(x) - 0x1p-11), 3, 0) \
    F(derived_tanh, "tanh(x)", (expf(x) - expf(-x)) / (expf(x) + expf(-x)), 3, 0)
/* clang-format on */

static long double sine_of_turns(double x)
{
    const double whole = rint(x);
    return x == whole && isfinite(x) ? copysign(0, x)
                                     : sinl(PI * (x - whole)) * (fmod(whole, 2) == 0 ? 1 : -1);
}

static long double cosine_of_turns(double x)
{
    const double whole = rint(x), rest = 0.5 - fabs(x - whole);
    return rest == 0 ? 0 : sinl(PI * (0.5L - fabs(x - whole))) * (fmod(whole, 2) == 0 ? 1 : -1);
}

static long double unit_x(double x, double y, double z)
{
    if (isinf(x) || isinf(y) || isinf(z))
        return copysign(!!isinf(x), x) / sqrtl(!!isinf(x) + !!isinf(y) + !!isinf(z));
    return x == 0 ? x : x / hypotl(hypotl(x, y), z);
}

#define DEFINE(name, call, truth, ulps, half)                                       \
    static long double true_##name(double x, double y, double z, int n, int digits) \
    {                                                                               \
        (void)y, (void)z, (void)n, (void)digits;                                    \
        return truth;                                                               \
    }
FUNCTIONS(DEFINE)
FLOAT_FUNCTIONS(DEFINE)
DERIVED_FUNCTIONS(DEFINE)

struct function {
    const char *call;
    long double (*truth)(double x, double y, double z, int n, int digits);
    double ulps, half_ulps;
};

#define ROW(name, call, truth, ulps, half) { call, true_##name, ulps, half },
static const struct function of_all[] = { FUNCTIONS(ROW) }, of_floats[] = { FLOAT_FUNCTIONS(ROW) },
                             derived[] = { DERIVED_FUNCTIONS(ROW) };

struct format {
    enum scalar scalar;
    int digits, least_exponent, most_exponent;
};

static const struct format halves = { SCALAR_HALF, 11, -14, 15 },
                           floats = { SCALAR_FLOAT, 24, -126, 127 },
                           doubles = { SCALAR_DOUBLE, 53, -1022, 1023 };

struct trial {
    const struct format *format;
    const struct function *functions;
    size_t count;
    const char *options;
    bool keeps_denormals;
};

static struct checker checker;

static int open_checker(void **state)
{
    (void)state;
    checker_init(&checker, parser_new(), NULL, 0);
    return checker.missing != NULL;
}

static int close_checker(void **state)
{
    (void)state;
    checker_clear(&checker);
    parser_free(checker.parser);
    return 0;
}

static double rounded(const struct format *f, long double x)
{
    uint8_t bytes[8];
    scalar_set_real(f->scalar, (double)x, bytes);
    return scalar_real(f->scalar, bytes);
}

static double fraction(struct random *r)
{
    return (double)(random_next(r) >> 11) * 0x1p-53;
}

/* Often at or near a place where some function turns, steps or has a pole. */
static double random_value(struct random *r, const struct format *f)
{
    const double sign = random_below(r, 3) ? 1 : -1;
    const int least = f->least_exponent - f->digits;
    switch (random_below(r, 12)) {
    case 0:
        return sign * (random_below(r, 3) ? 0 : INFINITY);
    case 1:
        return sign *
               ldexp(1 + fraction(r), least + (int)random_below(r, f->most_exponent - least));
    case 2:
        return sign * ldexp(fraction(r), f->least_exponent + 1);
    case 3:
    case 4:
        return sign * random_below(r, 8) / 2;
    case 5:
        return sign * random_below(r, 8) * M_PI_2;
    default:
        return sign * ldexp(fraction(r), (int)random_below(r, 6) - 1);
    }
}

static void random_span(struct random *r, const struct format *f, double ret[static 2])
{
    const double middle = random_value(r, f);
    const uint32_t kind = random_below(r, 8);
    const double width = ldexp(middle == 0 ? 1 : middle, -(int)random_below(r, f->digits));
    ret[0] = ret[1] = rounded(f, middle);
    if (kind == 0) {
        ret[1] = rounded(f, random_value(r, f));
    } else if (kind < 5 && isfinite(middle)) {
        ret[0] = rounded(f, middle - width * fraction(r));
        ret[1] = rounded(f, middle + width * fraction(r));
    }
}

/* The ends first. */
static double sample(struct random *r, const struct format *f, const double span[static 2],
                     uint32_t nth)
{
    const double between = span[0] + (span[1] - span[0]) * fraction(r);
    if (nth == 0 || span[0] == span[1] || !isfinite(between))
        return span[random_below(r, 2)];
    const double simple = rint(between * 2) / 2;
    const bool inside = simple >= fmin(span[0], span[1]) && simple <= fmax(span[0], span[1]);
    return rounded(f, nth == 1 && inside ? simple : between);
}

/* What is chosen by a free condition is known to lie between the two choices. */
static struct kernel_case *make_case(const struct trial *t)
{
    const char *type = scalar_name(t->format->scalar);
    AUTO_BUF text = { 0 };
    buf_addf(&text,
             "/*!\n[config]\nkernel_name: k\ndimensions: 1\nglobal_size: %d 0 0\n[test]\n"
             "arg_out: 0 buffer %s[%zu] repeat 0\narg_in: 1 buffer %s[%d] repeat 0\n!*/\n"
             "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\ntypedef %s T;\ntypedef %s3 T3;\n"
             "kernel void k(global T *out, global const T *in) {\n"
             "int i = get_global_id(0), n = i %% 9 - 4, e, open = native_sin(1.0f) > 0;\n"
             "in += 6 * i;\n"
             "T x = open ? in[0] : in[1], y = open ? in[2] : in[3], z = open ? in[4] : in[5], t;\n"
             "T3 p = (T3)(x, y, z);\n",
             ITEMS, type, t->count * ITEMS, type, 2 * OPERANDS * ITEMS, type, type);
    for (size_t i = 0; i < t->count; i++)
        buf_addf(&text, "out[%zu + i] = %s;\n", i * ITEMS, t->functions[i].call);
    buf_adds(&text, "}\n");
    struct kernel_case *c;
    struct error error;
    if (case_parse(buf_text(&text), "test", &c, &error) < 0)
        fail_msg("%s", error.message);
    case_add_options(c, t->options);
    case_forget_expectations(c);
    return c;
}

/* The furthest value of the format, upwards or downwards, that is within the error. */
static double off_by(const struct format *f, long double truth, double ulps)
{
    /* At a power of two, an ulp is the step below it. */
    const int exponent = ilogbl(truth * (1 - 0x1p-60L));
    const long double ulp = ldexpl(1, MAX(exponent, f->least_exponent) - f->digits + 1);
    const long double far = truth + ulps * ulp;
    const double near = rounded(f, far);
    const double inside =
        fabsl(near - truth) <= fabs(ulps) * ulp ? near : rounded(f, far - copysignl(ulp, ulps));
    return isfinite(inside) ? inside : rounded(f, truth);
}

struct results {
    const struct trial *trial;
    const struct check *check;
    const struct place *out;
    uint8_t *got;
};

static enum allowance allowance_of(const struct results *r, size_t index, double value)
{
    const enum scalar scalar = r->trial->format->scalar;
    scalar_set_real(scalar, value, r->got + index * scalar_size(scalar));
    return bounds_allow(r->check, r->out, index, r->got);
}

/* Returns whether a result that is wrong by a tenth would be caught. */
static bool try_sample(const struct results *r, const struct function *f, size_t index,
                       const double x[static OPERANDS])
{
    const struct format *format = r->trial->format;
    const int n = (int)(index % ITEMS % 9) - 4;
    const long double truth = f->truth(x[0], x[1], x[2], n, format->digits);
    const bool prescribed =
        !isnormal(truth) || !isnormal(x[0]) || !isnormal(x[1]) || fabs(x[0]) == 1 || n == 0;
    const double ulps = prescribed ? 0 : format == &halves ? f->half_ulps : f->ulps;
    for (int side = -1; side <= 1; side++) {
        const double value =
            side && ulps > 0 ? off_by(format, truth, side * ulps) : rounded(format, truth);
        if (allowance_of(r, index, value) == FORBIDDEN)
            fail_msg("%s of %a, %a, %a, %d may be %a, not only %s", f->call, x[0], x[1], x[2], n,
                     value, bounds_describe_range(r->check, r->out, index));
    }
    return allowance_of(r, index, (double)truth * 1.1 + 0.1) == FORBIDDEN;
}

static void admits_every_allowed_result(void **state)
{
    const struct trial *t = *state;
    const enum scalar scalar = t->format->scalar;
    AUTO_CASE *c = make_case(t);
    struct random random = { 1 };
    static double spans[ITEMS * OPERANDS][2];
    for (size_t i = 0; i < ARRAY_SIZE(spans); i++) {
        random_span(&random, t->format, spans[i]);
        for (size_t k = 0; k < 2; k++)
            scalar_set_real(scalar, spans[i][k],
                            c->launches->args[1].in.bytes + (2 * i + k) * scalar_size(scalar));
    }

    const struct target target = { .keeps_denormals = t->keeps_denormals };
    AUTO_CHECK *v = NULL;
    assert_int_equal(check_source(&checker, c, &target, &v, NULL), 0);
    const struct check_options options = { .steps = STEPS_USUAL, .target = &target };
    assert_int_equal(check_launches(&checker, c, &options, v, NULL), 0);
    if (v->answer != CHECK_VALID)
        fail_msg("%s", v->n_problems ? v->problems->message : v->why);

    size_t n_places;
    AUTO_FREE struct place *places = places_list(c, &n_places);
    AUTO_FREE uint8_t *got = xcalloc(t->count * ITEMS, scalar_size(scalar));
    const struct results r = { t, v, places, got };
    for (size_t f = 0; f < t->count; f++) {
        size_t caught = 0;
        for (size_t i = 0; i < ITEMS * SAMPLES; i++) {
            double x[OPERANDS];
            for (size_t k = 0; k < OPERANDS; k++) {
                x[k] = sample(&random, t->format, spans[i / SAMPLES * OPERANDS + k], i % SAMPLES);
                if (!t->keeps_denormals && fabs(x[k]) < ldexp(1, t->format->least_exponent) &&
                    x[k] != 0 && random_below(&random, 2))
                    x[k] = random_below(&random, 2) ? 0.0 : -0.0;
            }
            caught += try_sample(&r, &t->functions[f], f * ITEMS + i / SAMPLES, x);
        }
        if (caught < ITEMS * SAMPLES / 5)
            fail_msg("%s: only %zu wrong results are caught", t->functions[f].call, caught);
    }
}

#define TRIAL(name, format, functions, options, keeps_denormals)                \
    {                                                                           \
        name, admits_every_allowed_result, NULL, NULL, &(struct trial)          \
        {                                                                       \
            &format, functions, ARRAY_SIZE(functions), options, keeps_denormals \
        }                                                                       \
    }

int main(void)
{
    const struct CMUnitTest tests[] = {
        TRIAL("half", halves, of_all, "", false),
        TRIAL("float", floats, of_all, "", true),
        TRIAL("float, flushed", floats, of_all, "", false),
        TRIAL("float, relaxed", floats, of_all, "-cl-unsafe-math-optimizations", false),
        TRIAL("double", doubles, of_all, "", true),
        TRIAL("double, flushed", doubles, of_all, "-cl-denorms-are-zero", false),
        TRIAL("only float", floats, of_floats, "", true),
        TRIAL("only float, flushed", floats, of_floats, "", false),
        TRIAL("derived", floats, derived, "-cl-fast-relaxed-math", false),
    };
    return cmocka_run_group_tests(tests, open_checker, close_checker);
}
