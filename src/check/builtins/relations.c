/* The relational functions that test: comparisons, classes of floats, any and all. */
#include "check/builtins/list.h"
#include "check/engine/cause.h"
#include "check/engine/findings.h"
#include "check/engine/integer.h"
#include "check/engine/real.h"

/* True is 1, and in a vector -1. */
static struct lane answer(const struct step *s, struct lane truth)
{
    const struct operand *result = &s->call->result;
    if (LIKELY(!truth.tag))
        return lane_exact(result->lanes > 1 ? -truth.bits & width_mask(result->width) : truth.bits);
    return integer_resize(&truth, 1, result->width, result->lanes > 1);
}

static struct real argument(const struct step *s, const struct lane *x)
{
    return real_read(s->item, s->op, x, s->call->args[0].width);
}

/* A compiler may fold the very test that would have caught what the option rules out. */
static uint32_t test_cause(const struct step *s, const struct real *x)
{
    if (isfinite(x->value) || !(item_freedom(s->item, s->call->args[0].width) & FLOAT_FINITE))
        return x->cause;
    return BECAUSE(s->op, "finite-math",
                   "tests for NaN or infinity under -cl-finite-math-only, or on a device that "
                   "has neither");
}

static struct lane tested(const struct step *s, const struct real *x, bool truth, bool is_sure)
{
    return answer(s, is_sure && x->class != REAL_ANY ? lane_exact(truth)
                                                     : lane_free(truth, test_cause(s, x)));
}

/* The variant holds the relations. */
static struct lane compare(const struct step *s, const struct lane *x)
{
    return answer(
        s, real_compare(s->item, s->op, s->call->args[0].width, &x[0], &x[1], s->call->variant));
}

static struct lane is_nan(const struct step *s, const struct lane *l)
{
    const struct real x = argument(s, l);
    return tested(s, &x, isnan(x.value), true);
}

static bool is_surely_infinite_or_not(const struct real *x)
{
    return x->lo == x->hi || !(isinf(x->lo) || isinf(x->hi));
}

static struct lane is_infinite(const struct step *s, const struct lane *l)
{
    const struct real x = argument(s, l);
    return tested(s, &x, isinf(x.value), is_surely_infinite_or_not(&x));
}

static struct lane is_finite(const struct step *s, const struct lane *l)
{
    const struct real x = argument(s, l);
    return tested(s, &x, isfinite(x.value), is_surely_infinite_or_not(&x));
}

/* 0 below the normal numbers, 1 among them and 2 beyond; with the sign of `x`. */
static int32_t band(uint32_t width, double x)
{
    const int32_t size = (fabs(x) >= format_min(width)) + (fabs(x) > format_max(width));
    return x < 0 ? -size : size;
}

static struct lane is_normal(const struct step *s, const struct lane *l)
{
    const uint32_t width = s->call->args[0].width;
    const struct real x = argument(s, l);
    return tested(s, &x, abs(band(width, x.value)) == 1, band(width, x.lo) == band(width, x.hi));
}

static struct lane sign_bit(const struct step *s, const struct lane *l)
{
    const struct real x = argument(s, l);
    return tested(s, &x, l->bits >> (s->call->args[0].width - 1), x.exact || x.lo > 0 || x.hi < 0);
}

/* The variant is the operator that joins the top bits. */
static bool any_or_all(const struct step *s)
{
    const struct operand *type = &s->call->args[0];
    const bool all = s->call->variant == INTEGER_AND;
    const struct lane zero = lane_exact(0);
    struct lane truth = lane_exact(all);
    for (const struct lane *x = step_arg(s, 0); x < step_arg(s, 0) + type->lanes; x++) {
        const struct lane top = x->tag ? integer_compare(type->width, true, x, &zero, IS_LESS)
                                       : lane_exact(x->bits >> (type->width - 1));
        truth = integer_unsure(s->call->variant, 1, false, &truth, &top,
                               all ? truth.bits & top.bits : truth.bits | top.bits);
    }
    *step_result(s) = answer(s, truth);
    return true;
}

static bool assume(const struct step *s)
{
    if (!step_arg(s, 0)->bits)
        problem(s->item, s->op, KIND_BAD_ARGUMENT, "assumes something that is false");
    return true;
}

#define COMPARISON(name, relations)                 \
    {                                               \
        name, .lane = compare, .variant = relations \
    }

static const struct builtin rows[] = {
    COMPARISON("isequal", IS_EQUAL),
    COMPARISON("isnotequal", IS_LESS | IS_GREATER | IS_UNORDERED),
    COMPARISON("isgreater", IS_GREATER),
    COMPARISON("isgreaterequal", IS_GREATER | IS_EQUAL),
    COMPARISON("isless", IS_LESS),
    COMPARISON("islessequal", IS_LESS | IS_EQUAL),
    COMPARISON("islessgreater", IS_LESS | IS_GREATER),
    COMPARISON("isordered", IS_LESS | IS_GREATER | IS_EQUAL),
    COMPARISON("isunordered", IS_UNORDERED),
    { "isnan", .lane = is_nan },
    { "isinf", .lane = is_infinite },
    { "isfinite", .lane = is_finite },
    { "isnormal", .lane = is_normal },
    { "signbit", .lane = sign_bit },
    { "any", .whole = any_or_all, .variant = INTEGER_OR },
    { "all", .whole = any_or_all, .variant = INTEGER_AND },
    { "__builtin_assume", .whole = assume, .flags = BUILTIN_NEEDS_SET },
};

BUILTIN_FAMILY(builtins_relations, rows);
