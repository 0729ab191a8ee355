/*
 * Floating-point lanes. An operation reads its operands as spans, works out the span of its true
 * results, and has that widened here by its own error and by all that the device and the build
 * options allow.
 */
#pragma once

#include <math.h>

#include "check/engine/format.h"
#include "check/engine/run.h"

#define KIND_ROUNDING "rounding"
#define DIVISION_ULPS 2.5 /* of floats, in the full profile */

enum real_class {
    REAL_NUMBER, /* within the span, whose ends may be infinite */
    REAL_NAN,
    REAL_ANY, /* perhaps a NaN; the span is that of all numbers */
};

struct real {
    double value; /* in our execution */
    double lo, hi;
    enum real_class class;
    bool exact; /* the span is `value` alone, with its sign if it is a zero */
    uint32_t cause;
};

/* As an operation sees it: a denormal may be zero, and under -cl-finite-math-only a NaN anything.
 */
struct real real_read(struct item *item, const struct op *op, const struct lane *l, uint32_t width);

/* What an operation has worked out. */
struct real_result {
    long double value;  /* in our execution; a NaN here means a NaN in all */
    long double lo, hi; /* the true results, before any rounding */
    /* A bound on the error, whichever is larger. With neither, it is correctly rounded. */
    double ulps;
    long double absolute;
    enum rounding rounding;
    bool exact;     /* all operands were, so a zero has the sign of `value` */
    uint32_t cause; /* of the operands; if 0, the op's own is taken */
};

struct lane real_write(struct item *item, const struct op *op, uint32_t width,
                       const struct real_result *result);
/* Nothing is known. If `cause` is 0, it is that a NaN may arise. */
struct lane real_any(const struct op *op, uint32_t width, double value, uint32_t cause);

/* The sum in long double, moved off a value that rounding it there has made it meet. */
long double real_true_sum(uint32_t width, double x, double y);

/* The operators, for builtins that are defined by them. Operands must not be unset. */
struct lane real_add(struct item *item, const struct op *op, uint32_t width, const struct lane *a,
                     const struct lane *b);
struct lane real_negate(struct item *item, const struct op *op, uint32_t width,
                        const struct lane *a);
/* If it `may_fuse`, an addition that takes the result may see it unrounded. */
struct lane real_multiply(struct item *item, const struct op *op, uint32_t width,
                          const struct lane *a, const struct lane *b, bool may_fuse);
struct lane real_divide(struct item *item, const struct op *op, uint32_t width,
                        const struct lane *a, const struct lane *b);

/* A comparison is true for a set of these. */
enum relation { IS_EQUAL = 1, IS_GREATER = 2, IS_LESS = 4, IS_UNORDERED = 8 };

static inline uint32_t relation_of(double x, double y)
{
    return x == y ? IS_EQUAL : x > y ? IS_GREATER : x < y ? IS_LESS : IS_UNORDERED;
}

/* One bit. */
struct lane real_compare(struct item *item, const struct op *op, uint32_t width,
                         const struct lane *a, const struct lane *b, uint32_t relations);

/* Holds both, and has the bits of `a`. */
struct lane real_join(const struct lane *a, const struct lane *b, uint32_t width, uint32_t cause);

/* For the ops' short cuts. The first adds an error to a narrow span of ordinary floats; or fails.
 */
bool real_widen_float(struct span *s, double ulps);
uint32_t real_divided_cause(const struct op *op);
uint32_t real_rounded_cause(const struct op *op);
uint32_t real_fused_cause(const struct op *op);
