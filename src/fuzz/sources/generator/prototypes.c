#include "fuzz/sources/generator/prototypes.h"

#include <string.h>

#define OF(scalar) (1U << SCALAR_##scalar)
#define SIGNEDS (OF(CHAR) | OF(SHORT) | OF(INT) | OF(LONG))
#define UNSIGNEDS (SIGNEDS << 1)
#define INTEGERS (SIGNEDS | UNSIGNEDS)
#define WORDS (OF(INT) | OF(UINT))
#define REALS (OF(HALF) | OF(FLOAT) | OF(DOUBLE))
#define NUMBERS (INTEGERS | REALS)

#define LANES(n) (1U << (n))
#define POWERS (LANES(2) | LANES(4) | LANES(8) | LANES(16))
#define VECTORS (POWERS | LANES(3))
#define ALL (LANES(1) | VECTORS)
#define POINTS (LANES(1) | LANES(2) | LANES(3) | LANES(4))

/* clang-format off */
#define ROW(n, s, t, w, ...) { .name = n, .slots = s, .scalars = t, .widths = w, __VA_ARGS__ }
#define SWEPT(n, s, t, w, ...) ROW(n, s, t, w, .use = USE_NONE, __VA_ARGS__)
#define EXACT(n, s, t, w, f, ...) ROW(n, s, t, w, .use = USE_EXACT, .features = f, __VA_ARGS__)
#define INTEGER(n, s, ...) EXACT(n, s, INTEGERS, ALL, FEATURE(BUILTINS), __VA_ARGS__)
#define REAL(n, s, u, ...) ROW(n, s, REALS, ALL, .use = u, __VA_ARGS__)
#define SMOOTH(n, s, ...) REAL(n, s, USE_SMOOTH, __VA_ARGS__)
#define STEPS(n, s, ...) REAL(n, s, USE_STEPS, __VA_ARGS__)
#define EITHER(n, s, w, ...) ROW(n, s, REALS, w, .use = USE_EXACT | USE_SMOOTH, __VA_ARGS__)
#define TEST(n, s) EXACT(n, s, REALS, ALL, FEATURE(BUILTINS), )
#define ROUGH(n, s, ...) \
    ROW("half_" n, s, OF(FLOAT), ALL, .use = USE_SMOOTH, __VA_ARGS__), \
    SWEPT("native_" n, s, OF(FLOAT), ALL, __VA_ARGS__)
#define DOT(n, s, t, w) EXACT(n, s, t, LANES(w), FEATURE(DOT_PRODUCTS), )
#define SHUFFLES(n) \
    EXACT("shuffle", "e" n "u", NUMBERS, POWERS, FEATURE(SWIZZLES), ), \
    EXACT("shuffle2", "e" n n "u", NUMBERS, POWERS, FEATURE(SWIZZLES), )
#define CONVERSIONS(mode, f) \
    EXACT("convert_$T" mode, "te", NUMBERS, ALL, f, .domain = DOMAIN_TARGET, .targets = NUMBERS), \
    EXACT("convert_$T_sat" mode, "te", NUMBERS, ALL, f, .targets = INTEGERS)
#define STORES(mode) \
    SWEPT("vstore_half$n" mode, "he", OF(FLOAT) | OF(DOUBLE), ALL, ), \
    SWEPT("vstorea_half$n" mode, "He", OF(FLOAT) | OF(DOUBLE), VECTORS, )
#define IN(lo, hi) .least = lo, .most = hi

const struct prototype prototypes[] = {
    INTEGER("abs", "ue", ),
    INTEGER("abs_diff", "uee", ),
    INTEGER("clz", "ee", ),
    INTEGER("hadd", "eee", ),
    INTEGER("rhadd", "eee", ),
    INTEGER("mul_hi", "eee", ),
    INTEGER("mad_hi", "eeee", ),
    INTEGER("min", "eee", ),
    INTEGER("max", "eee", ),
    INTEGER("clamp", "eeee", .domain = DOMAIN_BOUNDS),
    INTEGER("bitselect", "eeee", ),
    INTEGER("select", "eees", ),
    INTEGER("select", "eeeu", ),
    EXACT("min", "eeE", INTEGERS, VECTORS, FEATURE(BUILTINS), ),
    EXACT("max", "eeE", INTEGERS, VECTORS, FEATURE(BUILTINS), ),
    EXACT("clamp", "eeEE", INTEGERS, VECTORS, FEATURE(BUILTINS), .domain = DOMAIN_BOUNDS),
    EXACT("mul24", "eee", WORDS, ALL, FEATURE(BUILTINS), .domain = DOMAIN_24_BITS),
    EXACT("mad24", "eeee", WORDS, ALL, FEATURE(BUILTINS), .domain = DOMAIN_24_BITS),
    EXACT("upsample", "weu", INTEGERS & ~(OF(LONG) | OF(ULONG)), ALL, FEATURE(BUILTINS), ),
    EXACT("any", "Ie", SIGNEDS, ALL, FEATURE(BUILTINS), ),
    EXACT("all", "Ie", SIGNEDS, ALL, FEATURE(BUILTINS), ),
    EXACT("add_sat", "eee", INTEGERS, ALL, FEATURE(SATURATION), ),
    EXACT("sub_sat", "eee", INTEGERS, ALL, FEATURE(SATURATION), ),
    EXACT("mad_sat", "eeee", INTEGERS, ALL, FEATURE(SATURATION), ),
    EXACT("rotate", "eee", INTEGERS, ALL, FEATURE(SHIFTS), ),
    EXACT("popcount", "ee", INTEGERS, ALL, FEATURE(POPCOUNT), ),
    SWEPT("/", "eee", INTEGERS, ALL, .domain = DOMAIN_DIVISOR),
    SWEPT("%", "eee", INTEGERS, ALL, .domain = DOMAIN_DIVISOR),
    SWEPT(">>", "eee", INTEGERS, ALL, ),
    SWEPT("<<", "eee", UNSIGNEDS, VECTORS, ),

    SWEPT("+", "eee", REALS, ALL, ),
    SWEPT("-", "eee", REALS, ALL, ),
    SWEPT("*", "eee", REALS, ALL, ),
    SWEPT("/", "eee", REALS, ALL, ),
    REAL("ceil", "ee", USE_EXACT | USE_STEPS, ),
    REAL("floor", "ee", USE_EXACT | USE_STEPS, ),
    REAL("rint", "ee", USE_EXACT | USE_STEPS, ),
    REAL("round", "ee", USE_EXACT | USE_STEPS, ),
    REAL("trunc", "ee", USE_EXACT | USE_STEPS, ),
    REAL("sign", "ee", USE_EXACT | USE_STEPS, ),
    REAL("step", "eee", USE_EXACT | USE_STEPS, ),
    REAL("maxmag", "eee", USE_EXACT | USE_STEPS, ),
    REAL("minmag", "eee", USE_EXACT | USE_STEPS, ),
    REAL("select", "eees", USE_EXACT | USE_SMOOTH, ),
    EXACT("step", "eEe", REALS, VECTORS, 0, ),
    EITHER("fabs", "ee", ALL, ),
    EITHER("fmin", "eee", ALL, ),
    EITHER("fmax", "eee", ALL, ),
    EITHER("fmin", "eeE", VECTORS, ),
    EITHER("fmax", "eeE", VECTORS, ),
    EITHER("min", "eee", ALL, .domain = DOMAIN_FINITE),
    EITHER("max", "eee", ALL, .domain = DOMAIN_FINITE),
    EXACT("clamp", "eeee", REALS, ALL, 0, .domain = DOMAIN_BOUNDS),
    EXACT("clamp", "eeEE", REALS, VECTORS, 0, .domain = DOMAIN_BOUNDS),
    SWEPT("bitselect", "eeee", REALS, ALL, .domain = DOMAIN_FINITE),
    SWEPT("nan", "eu", REALS, ALL, ),
    SWEPT("smoothstep", "eeee", REALS, ALL, .domain = DOMAIN_EDGES),
    SWEPT("smoothstep", "eEEe", REALS, VECTORS, .domain = DOMAIN_EDGES),
    SMOOTH("mix", "eeee", .domain = DOMAIN_WEIGHT, IN(0, 1)),
    SWEPT("mix", "eeeE", REALS, VECTORS, .domain = DOMAIN_WEIGHT),
    SMOOTH("degrees", "ee", IN(-0.125F, 0.125F)),
    SMOOTH("radians", "ee", ),
    SMOOTH("fdim", "eee", ),
    SMOOTH("fma", "eeee", ),
    ROW("mad", "eeee", OF(FLOAT), ALL, .use = USE_SMOOTH),
    SWEPT("mad", "eeee", OF(HALF) | OF(DOUBLE), ALL, ),
    SMOOTH("ldexp", "eei", ),
    ROW("ldexp", "eeI", REALS, VECTORS, .use = USE_SMOOTH),
    STEPS("copysign", "eee", ),
    STEPS("nextafter", "eee", IN(0.5F, 8)),
    STEPS("logb", "ee", IN(0.125F, 8)),
    STEPS("ilogb", "ie", IN(0.125F, 8)),
    STEPS("fmod", "eee", IN(0.125F, 8)),
    STEPS("remainder", "eee", IN(0.125F, 8)),
    STEPS("remquo", "eeeq", IN(0.125F, 8)),
    STEPS("fract", "eep", ),
    STEPS("modf", "eep", ),
    STEPS("frexp", "eeq", IN(0.125F, 8)),

    SMOOTH("sin", "ee", ),
    SMOOTH("cos", "ee", ),
    SMOOTH("sincos", "eep", ),
    SMOOTH("tan", "ee", IN(-1.25F, 1.25F)),
    SMOOTH("sinpi", "ee", ),
    SMOOTH("cospi", "ee", ),
    SMOOTH("tanpi", "ee", IN(-0.375F, 0.375F)),
    SMOOTH("asin", "ee", IN(-0.875F, 0.875F)),
    SMOOTH("acos", "ee", IN(-0.875F, 0.875F)),
    SMOOTH("atan", "ee", ),
    SMOOTH("atan2", "eee", IN(0.125F, 8)),
    SMOOTH("asinpi", "ee", IN(-0.875F, 0.875F)),
    SMOOTH("acospi", "ee", IN(-0.875F, 0.875F)),
    SMOOTH("atanpi", "ee", ),
    SMOOTH("atan2pi", "eee", IN(0.125F, 8)),
    SMOOTH("sinh", "ee", IN(-3, 3)),
    SMOOTH("cosh", "ee", IN(-3, 3)),
    SMOOTH("tanh", "ee", ),
    SMOOTH("asinh", "ee", ),
    SMOOTH("acosh", "ee", IN(1.125F, 8)),
    SMOOTH("atanh", "ee", IN(-0.875F, 0.875F)),
    SMOOTH("exp", "ee", IN(-3, 3)),
    SMOOTH("exp2", "ee", IN(-4, 4)),
    SMOOTH("exp10", "ee", IN(-1, 1)),
    SMOOTH("expm1", "ee", IN(-3, 3)),
    SMOOTH("log", "ee", IN(0.125F, 8)),
    SMOOTH("log2", "ee", IN(0.125F, 8)),
    SMOOTH("log10", "ee", IN(0.125F, 8)),
    SMOOTH("log1p", "ee", IN(-0.875F, 8)),
    SMOOTH("sqrt", "ee", IN(0.125F, 8)),
    SMOOTH("rsqrt", "ee", IN(0.125F, 8)),
    SMOOTH("cbrt", "ee", IN(0.125F, 8)),
    SMOOTH("hypot", "eee", ),
    SMOOTH("pow", "eee", IN(0.25F, 2.5F)),
    SMOOTH("powr", "eee", IN(0.25F, 2.5F)),
    SMOOTH("pown", "eei", IN(-2, 2)),
    SMOOTH("rootn", "eei", IN(0.125F, 8)),
    SMOOTH("erf", "ee", ),
    SMOOTH("erfc", "ee", ),
    SMOOTH("tgamma", "ee", IN(0.25F, 4)),
    SWEPT("lgamma", "ee", REALS, ALL, IN(0.25F, 8)),
    SWEPT("lgamma_r", "eeq", REALS, ALL, ),
    ROUGH("sin", "ee", .domain = DOMAIN_SHORT),
    ROUGH("cos", "ee", .domain = DOMAIN_SHORT),
    ROUGH("tan", "ee", .domain = DOMAIN_SHORT, IN(-1.25F, 1.25F)),
    ROUGH("exp", "ee", IN(-3, 3)),
    ROUGH("exp2", "ee", IN(-4, 4)),
    ROUGH("exp10", "ee", IN(-1, 1)),
    ROUGH("log", "ee", IN(0.125F, 8)),
    ROUGH("log2", "ee", IN(0.125F, 8)),
    ROUGH("log10", "ee", IN(0.125F, 8)),
    ROUGH("sqrt", "ee", IN(0.125F, 8)),
    ROUGH("rsqrt", "ee", IN(0.125F, 8)),
    ROUGH("recip", "ee", IN(0.125F, 8)),
    ROUGH("divide", "eee", IN(0.25F, 4)),
    ROUGH("powr", "eee", .domain = DOMAIN_POSITIVE, IN(0.25F, 2.5F)),

    ROW("dot", "Eee", REALS, POINTS, .use = USE_SMOOTH),
    ROW("cross", "eee", REALS, LANES(3) | LANES(4), .use = USE_SMOOTH),
    ROW("length", "Ee", REALS, POINTS, .use = USE_SMOOTH),
    ROW("distance", "Eee", REALS, POINTS, .use = USE_SMOOTH),
    ROW("normalize", "ee", REALS, POINTS, .use = USE_SMOOTH, IN(0.125F, 8)),
    ROW("fast_length", "Ee", OF(FLOAT), POINTS, .use = USE_SMOOTH),
    ROW("fast_distance", "Eee", OF(FLOAT), POINTS, .use = USE_SMOOTH),
    ROW("fast_normalize", "ee", OF(FLOAT), POINTS, .use = USE_SMOOTH, .domain = DOMAIN_SHORT,
        IN(0.125F, 8)),

    TEST("isequal", "cee"),
    TEST("isnotequal", "cee"),
    TEST("isgreater", "cee"),
    TEST("isgreaterequal", "cee"),
    TEST("isless", "cee"),
    TEST("islessequal", "cee"),
    TEST("islessgreater", "cee"),
    SWEPT("isordered", "cee", REALS, ALL, ),
    SWEPT("isunordered", "cee", REALS, ALL, ),
    SWEPT("isnan", "ce", REALS, ALL, ),
    SWEPT("isinf", "ce", REALS, ALL, ),
    SWEPT("isfinite", "ce", REALS, ALL, ),
    TEST("isnormal", "ce"),
    SWEPT("signbit", "ce", REALS, ALL, ),

    SHUFFLES("2"),
    SHUFFLES("4"),
    SHUFFLES("8"),
    SHUFFLES("6"),
    SWEPT("vload$n", "em", NUMBERS, VECTORS, ),
    SWEPT("vstore$n", "me", NUMBERS, VECTORS, ),
    SWEPT("vload_half$n", "eh", OF(FLOAT), ALL, ),
    SWEPT("vloada_half$n", "eH", OF(FLOAT), VECTORS, ),
    STORES(""),
    STORES("_rte"),
    STORES("_rtz"),
    STORES("_rtp"),
    STORES("_rtn"),
    CONVERSIONS("", FEATURE(CONVERSIONS)),
    CONVERSIONS("_rte", FEATURE(ROUNDING)),
    CONVERSIONS("_rtz", FEATURE(ROUNDING)),
    CONVERSIONS("_rtp", FEATURE(ROUNDING)),
    CONVERSIONS("_rtn", FEATURE(ROUNDING)),

    EXACT("ctz", "ee", INTEGERS, ALL, FEATURE(BUILTINS) | FEATURE(OPENCL_C_3), ),
    EXACT("bit_reverse", "ee", INTEGERS, ALL, FEATURE(BIT_FIELDS), ),
    EXACT("bitfield_insert", "eeeXX", INTEGERS, ALL, FEATURE(BIT_FIELDS), .domain = DOMAIN_FIELD),
    EXACT("bitfield_extract_signed", "seXX", INTEGERS, ALL, FEATURE(BIT_FIELDS),
          .domain = DOMAIN_FIELD),
    EXACT("bitfield_extract_unsigned", "ueXX", INTEGERS, ALL, FEATURE(BIT_FIELDS),
          .domain = DOMAIN_FIELD),
    DOT("dot", "Xee", OF(UCHAR), 4),
    DOT("dot", "Iee", OF(CHAR), 4),
    DOT("dot", "Ius", OF(CHAR), 4),
    DOT("dot", "Isu", OF(CHAR), 4),
    DOT("dot_acc_sat", "XeeX", OF(UCHAR), 4),
    DOT("dot_acc_sat", "IeeI", OF(CHAR), 4),
    DOT("dot_acc_sat", "IusI", OF(CHAR), 4),
    DOT("dot_acc_sat", "IsuI", OF(CHAR), 4),
    DOT("dot_4x8packed_uu_uint", "Xee", OF(UINT), 1),
    DOT("dot_4x8packed_ss_int", "Iee", OF(UINT), 1),
    DOT("dot_4x8packed_us_int", "Iee", OF(UINT), 1),
    DOT("dot_4x8packed_su_int", "Iee", OF(UINT), 1),
    DOT("dot_acc_sat_4x8packed_uu_uint", "XeeX", OF(UINT), 1),
    DOT("dot_acc_sat_4x8packed_ss_int", "IeeI", OF(UINT), 1),
    DOT("dot_acc_sat_4x8packed_us_int", "IeeI", OF(UINT), 1),
    DOT("dot_acc_sat_4x8packed_su_int", "IeeI", OF(UINT), 1),
};
/* clang-format on */

const size_t n_prototypes = ARRAY_SIZE(prototypes);

bool prototype_only_moves(const struct prototype *p)
{
    return p->scalars == NUMBERS && !p->targets;
}

bool overload_exists(const struct overload *o)
{
    const struct prototype *p = o->prototype;
    return p->scalars >> o->type.scalar & 1 && p->widths >> o->type.width & 1 &&
           (!p->targets || p->targets >> o->target & 1);
}

/* The integers come in pairs, signed first, and in order of size. */
static enum scalar scalar_of_slot(const struct overload *o, char letter)
{
    const enum scalar own = o->type.scalar, signed_twin = scalar_unsigned(own) - 1;
    switch (letter) {
    case 'u':
        return scalar_unsigned(own);
    case 's':
        return signed_twin;
    case 'w':
        return own + 2;
    case 'c':
        return o->type.width == 1 ? SCALAR_INT : signed_twin;
    case 'i':
    case 'q':
    case 'I':
        return SCALAR_INT;
    case 'X':
        return SCALAR_UINT;
    case 't':
        return o->target;
    case 'h':
    case 'H':
        return SCALAR_HALF;
    default:
        return own;
    }
}

struct value_type overload_slot(const struct overload *o, size_t slot)
{
    const char letter = o->prototype->slots[slot];
    const uint32_t width = strchr("EIX", letter)   ? 1
                           : strchr("248", letter) ? (uint32_t)(letter - '0')
                           : letter == '6'         ? 16
                                                   : o->type.width;
    return (struct value_type){ scalar_of_slot(o, letter), width };
}

char *overload_name(const struct overload *o)
{
    struct buf name = { 0 };
    for (const char *c = o->prototype->name; *c; c++) {
        if (*c != '$')
            buf_addc(&name, *c);
        else if (*++c == 'T')
            value_type_write(overload_slot(o, 0), &name);
        else if (o->type.width > 1)
            buf_addf(&name, "%u", o->type.width);
    }
    return buf_take(&name);
}

uint64_t overload_features(const struct overload *o)
{
    const struct prototype *p = o->prototype;
    const uint32_t scalars = 1U << o->type.scalar | (p->targets ? 1U << o->target : 0);
    return p->features | (scalars & OF(HALF) ? FEATURE(HALVES) : 0) |
           (scalars & OF(DOUBLE) ? FEATURE(DOUBLES) : 0);
}
