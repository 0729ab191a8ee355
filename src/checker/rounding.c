/*
 * Each operation has a latitude: how far a correct driver's result may lie from Oclgrind's, by the
 * tables of the OpenCL C specification for the full profile.
 */
#include "checker/rounding.h"

#include <float.h>
#include <math.h>

#include "base/str.h"
#include "checker/arguments.h"
#include "checker/findings.h"

enum { WOBBLE_UP = 1, WOBBLE_DOWN, WOBBLE_FLUSH };

/* What the specification leaves unbounded gets this much, both relative and absolute. */
#define LOOSE 0x1p-10
#define RELAXED_ULPS 2

enum rule {
    RULE_EXACT,
    RULE_SUM,         /* exact, but for relaxed math */
    RULE_PRODUCT,     /* may be fused with a later sum, and so not rounded */
    RULE_MULTIPLY_ADD,
    RULE_SINGLE_ULPS, /* exact for double */
    RULE_ULPS,        /* of the result */
    RULE_TERMS,       /* ulps of the largest operand, or of the result */
    RULE_PRODUCTS,    /* ulps of the largest product of two lanes */
    RULE_UNIT,        /* ulps of 1 */
    RULE_LOOSE,
    RULE_IMAGE,
};

struct inexact {
    const char *names;
    enum rule rule;
    double ulps;
};

static const struct inexact exact = { "", RULE_EXACT, 0 }, sum = { "", RULE_SUM, 0 },
                            product = { "", RULE_PRODUCT, 1 },
                            quotient = { "", RULE_SINGLE_ULPS, 2.5 },
                            multiply_add = { "", RULE_MULTIPLY_ADD, 1 },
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
    { "mad", RULE_MULTIPLY_ADD, 2 },
    { "mix", RULE_TERMS, 4 },
    { "cross dot", RULE_PRODUCTS, 8 },
    { "smoothstep", RULE_UNIT, 84 },
    { "lgamma lgamma_r", RULE_LOOSE, 0 },
    { "read_imagef", RULE_IMAGE, 2 },
};

static const struct inexact *for_builtin(const struct site *site)
{
    if (str_starts(site->builtin, "llvm.fmuladd"))
        return &multiply_add;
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

void rounding_follow(struct run *run, struct site *site, struct lanes result)
{
    (void)run, (void)site, (void)result;
}
