/*
 * Each operation has a latitude: how far a correct driver's result may lie from Oclgrind's, by the
 * tables of the OpenCL C specification for the full profile.
 */
#include "check/plugin/rounding.h"

#include <float.h>
#include <math.h>

#include "base/str.h"
#include "check/plugin/arguments.h"
#include "check/plugin/findings.h"
#include "check/plugin/memory.h"

enum { WOBBLE_UP = 1, WOBBLE_DOWN, WOBBLE_FLUSH };

/* What the specification leaves unbounded gets this much, both relative and absolute. */
#define LOOSE 0x1p-10
#define RELAXED_ULPS 2
#define FILTER_STEP 0x1p-8

enum rule {
    RULE_EXACT,
    RULE_SUM,         /* exact, but for relaxed math */
    RULE_PRODUCT,     /* may be fused with a later sum, and so not rounded */
    RULE_SINGLE_ULPS, /* exact for double */
    RULE_ULPS,        /* of the result */
    RULE_TERMS,       /* ulps of the largest operand, or of the result */
    RULE_PRODUCTS,    /* ulps of the largest product of two lanes */
    RULE_UNIT,        /* ulps of 1 */
    RULE_LOOSE,
    RULE_IMAGE,
    RULE_CHOICE,   /* exact, but either of two zeros may be chosen */
    RULE_EXPONENT, /* exact, but that of zero and of NaN is the implementation's to choose */
};

struct inexact {
    const char *names;
    enum rule rule;
    double ulps;
};

static const struct inexact exact = { "", RULE_EXACT, 0 }, sum = { "", RULE_SUM, 0 },
                            product = { "", RULE_PRODUCT, 1 },
                            quotient = { "", RULE_SINGLE_ULPS, 2.5 },
                            half = { "", RULE_ULPS, 8192 }, native = { "", RULE_LOOSE, 0 };

static const struct inexact builtins[] = {
    { "sqrt", RULE_SINGLE_ULPS, 3 },
    { "cbrt log1p rsqrt degrees radians", RULE_ULPS, 2 },
    { "exp exp2 exp10 expm1 log log2 log10", RULE_ULPS, 3 },
    { "acos acosh asin asinh cos cosh cospi hypot sin sincos sinh sinpi", RULE_ULPS, 4 },
    { "acospi asinpi atan atanh atanpi tan tanh", RULE_ULPS, 5 },
    { "atan2 atan2pi tanpi normalize length", RULE_ULPS, 6 },
    { "erf erfc pow pown powr rootn tgamma distance", RULE_ULPS, 16 },
    { "fast_distance fast_length fast_normalize", RULE_ULPS, 8200 },
    { "mad", RULE_PRODUCT, 2 },
    { "mix", RULE_TERMS, 4 },
    { "cross dot", RULE_PRODUCTS, 8 },
    { "smoothstep", RULE_UNIT, 84 },
    { "lgamma lgamma_r", RULE_LOOSE, 0 },
    { "read_imagef", RULE_IMAGE, 2 },
    { "fmin fmax min max minmag maxmag clamp", RULE_CHOICE, 0 },
    { "ilogb", RULE_EXPONENT, 0 },
};

static const struct inexact *for_builtin(const struct site *site)
{
    if (str_starts(site->builtin, "llvm.fmuladd"))
        return &product;
    if (str_starts(site->builtin, "half_"))
        return &half;
    if (str_starts(site->builtin, "native_"))
        return &native;
    for (size_t i = 0; i < ARRAY_SIZE(builtins); i++)
        if (str_has_word(builtins[i].names, site->builtin))
            return &builtins[i];
    return site->op == OP_LANEWISE ? &exact : NULL;
}

const struct inexact *rounding_for(const struct site *site)
{
    if (!is_real(site->result.value) && !(site->n_operands && is_real(site->operands[0].value)))
        return NULL;
    if (site->builtin)
        return for_builtin(site);
    switch (site->opcode) {
    case LLVMFAdd:
    case LLVMFSub:
        return &sum;
    case LLVMFMul:
        return &product;
    case LLVMFDiv:
        return &quotient;
    case LLVMFCmp:
    case LLVMFPExt:
    case LLVMFPTrunc:
    case LLVMFRem:
        return &exact;
    default:
        return NULL;
    }
}

/* The distance between neighbouring numbers of a lane's type, at x. */
static double ulp(struct lanes like, double x)
{
    const bool single = like.size == sizeof(float);
    const int exponent = ilogb(fmax(fabs(x), single ? FLT_MIN : DBL_MIN));
    return ldexp(single ? FLT_EPSILON : DBL_EPSILON, exponent);
}

static double operand_real(const struct site *site, uint32_t index, uint32_t lane)
{
    return lane_real(operand_value(site, index), lane);
}

static bool is_product_exact(struct lanes like, double a, double b)
{
    return like.size == sizeof(float) ? (float)(a * b) == a * b : fma(a, b, -(a * b)) == 0;
}

static double largest_lane(const struct site *site, uint32_t index)
{
    const struct lanes value = operand_value(site, index);
    double largest = 0;
    for (uint32_t i = 0; i < value.count; i++)
        largest = fmax(largest, fabs(lane_real(value, i)));
    return largest;
}

static double sum_latitude(const struct site *site, struct lanes result, uint32_t lane)
{
    const double a = operand_real(site, 0, lane), r = lane_real(result, lane);
    const double b = operand_real(site, 1, lane) * (site->opcode == LLVMFSub ? -1 : 1);
    return r - a == b && r - b == a ? 0 : RELAXED_ULPS * ulp(result, fmax(fabs(a), fabs(b)));
}

static double product_latitude(const struct site *site, struct lanes result, uint32_t lane,
                               bool relaxed)
{
    const double a = operand_real(site, 0, lane), b = operand_real(site, 1, lane);
    const double r = lane_real(result, lane);
    const bool rounds =
        relaxed && site->n_operands == 3 && r - a * b != operand_real(site, 2, lane);
    if (is_product_exact(result, a, b) && !rounds && !str_eq(site->builtin, "mad"))
        return 0;
    return (relaxed ? RELAXED_ULPS : site->inexact->ulps) * ulp(result, fmax(fabs(a * b), fabs(r)));
}

/* Hardware weighs the pixels in fixed point. */
static double image_latitude(const struct site *site, struct lanes result, double r)
{
    if (arguments_sampler(site) & SAMPLER_LINEAR)
        return FILTER_STEP * (fabs(r) + 1);
    return shim_image(site->operands[0].value).normalised ? site->inexact->ulps * ulp(result, r)
                                                          : 0;
}

/* 0 if the lane is exactly rounded. */
static double latitude(const struct run *run, const struct site *site, struct lanes result,
                       uint32_t lane)
{
    const bool relaxed = run->request.relaxed;
    const double r = lane_real(result, lane), ulps = site->inexact->ulps;
    const enum rule rule = site->inexact->rule;
    const double loose = LOOSE * (fabs(r) + 1);
    const double least = relaxed && site->builtin ? loose : 0;
    switch (rule) {
    case RULE_SUM:
        return relaxed ? sum_latitude(site, result, lane) : 0;
    case RULE_PRODUCT:
        return product_latitude(site, result, lane, relaxed);
    case RULE_SINGLE_ULPS:
        return result.size == sizeof(float) || relaxed ? fmax(least, ulps * ulp(result, r)) : 0;
    case RULE_ULPS:
        return fmax(least, ulps * ulp(result, r));
    case RULE_TERMS:
        return fmax(least, ulps * ulp(result, fmax(fabs(operand_real(site, 0, lane)),
                                                   fabs(operand_real(site, 1, lane)))));
    case RULE_PRODUCTS:
        return fmax(least, ulps * ulp(result, largest_lane(site, 0) * largest_lane(site, 1)));
    case RULE_UNIT:
        return fmax(least, ulps * ulp(result, 1));
    case RULE_LOOSE:
        return loose;
    case RULE_IMAGE:
        return image_latitude(site, result, r);
    default:
        return 0;
    }
}

/* Denormal doubles are not optional. */
static bool holds_denormal(struct lanes value, bool flush)
{
    bool found = false;
    for (uint32_t i = 0; value.size == sizeof(float) && i < value.count; i++) {
        const float x = (float)lane_real(value, i);
        if (fpclassify(x) != FP_SUBNORMAL)
            continue;
        found = true;
        if (flush)
            lane_set_real(value, i, copysign(0, x));
    }
    return found;
}

static bool takes_denormal(const struct site *site, bool flush)
{
    bool found = false;
    for (uint32_t i = 0; i < site->n_operands; i++)
        if (is_real(site->operands[i].value))
            found |= holds_denormal(operand_value(site, i), flush);
    return found;
}

void rounding_prepare(const struct run *run, const struct site *site)
{
    if (run->request.wobble_seed == WOBBLE_FLUSH)
        takes_denormal(site, true);
}

static void change_nan(struct lanes value, uint32_t lane)
{
    uint8_t *bytes = lane_bytes(value, lane);
    bytes[0] ^= 1;
    bytes[value.size - 1] ^= 0x80;
}

static double direction(struct run *run)
{
    const uint32_t seed = run->request.wobble_seed;
    if (seed == WOBBLE_UP || seed == WOBBLE_DOWN)
        return seed == WOBBLE_UP ? 1 : -1;
    return hash_add(seed, run->wobbles++) & 1 ? 1 : -1;
}

/* Returns whether the result could be another. */
static bool wobble(struct run *run, const struct site *site, struct lanes result)
{
    const uint32_t seed = run->request.wobble_seed;
    bool varies = holds_denormal(result, seed == WOBBLE_FLUSH);
    for (uint32_t i = 0; i < result.count; i++) {
        const double r = lane_real(result, i);
        if (isnan(r) && seed == WOBBLE_FLUSH)
            change_nan(result, i);
        const double room = isfinite(r) ? latitude(run, site, result, i) : 0;
        if (room > 0 && seed != 0 && seed != WOBBLE_FLUSH)
            lane_set_real(result, i,
                          r + direction(run) * run->request.wobble_scale *
                                  fmax(room, ulp(result, r)));
        varies |= room > 0 || isnan(r);
    }
    return varies;
}

static void wobble_cosine(struct run *run, const struct site *sincos, struct lanes result)
{
    const struct operand *pointer = sincos->target;
    const uint64_t address = lane_unsigned(shim_value(pointer->value), 0);
    result.data =
        memory_object(run, pointer->space, address)->data + address_offset(pointer->space, address);
    wobble(run, sincos, result);
}

static bool takes_other_zero(const struct site *site, uint32_t lane, double zero)
{
    for (uint32_t i = 0; i < site->n_operands; i++) {
        const double x = operand_real(site, i, lane);
        if (x == 0 && !signbit(x) != !signbit(zero))
            return true;
    }
    return false;
}

static bool wobble_zeros(const struct site *site, struct lanes result, bool change)
{
    bool varies = false;
    for (uint32_t i = 0; i < result.count; i++) {
        const double r = lane_real(result, i);
        if (r != 0 || !takes_other_zero(site, i, r))
            continue;
        varies = true;
        if (change)
            lane_set_real(result, i, -r);
    }
    return varies;
}

/* FP_ILOGB0 is INT_MIN or -INT_MAX, and FP_ILOGBNAN is INT_MIN or INT_MAX. */
static bool wobble_exponents(const struct site *site, struct lanes result, bool change)
{
    bool varies = false;
    for (uint32_t i = 0; i < result.count; i++) {
        const double x = operand_real(site, 0, i);
        if (x != 0 && !isnan(x))
            continue;
        varies = true;
        const int32_t other = lane_signed(result, i) != INT32_MIN ? INT32_MIN
                              : x == 0                            ? -INT32_MAX
                                                                  : INT32_MAX;
        if (change)
            memcpy(lane_bytes(result, i), &other, sizeof other);
    }
    return varies;
}

void rounding_follow(struct run *run, struct site *site, struct lanes result)
{
    if (run->rounds && !run->request.wobble_seed)
        return;
    bool varies = takes_denormal(site, false);
    if (is_real(site->result.value))
        varies |= wobble(run, site, result);
    if (site->inexact->rule == RULE_CHOICE)
        varies |= wobble_zeros(site, result, run->request.wobble_seed == WOBBLE_FLUSH);
    if (site->inexact->rule == RULE_EXPONENT)
        varies |= wobble_exponents(site, result, run->request.wobble_seed == WOBBLE_FLUSH);
    if (str_eq(site->builtin, "sincos"))
        wobble_cosine(run, site, result);
    if (varies && !run->rounds) {
        run->rounds = true;
        find(run, DEPENDS_ROUNDING, site, "OpenCL lets the result of this operation vary");
    }
}
