/* Functions that choose the greater or the lesser of floating values. */
#include "check/builtins/list.h"
#include "check/builtins/reals.h"

enum side { LESSER, GREATER };

static double pick(enum side side, double x, double y)
{
    return isnan(x) || (side == GREATER ? x < y : y < x) ? y : x;
}

/* As fmax or fmin. Neither need tell one zero from the other. */
static struct real extreme(const struct step *s, enum side side, const struct real *x,
                           const struct real *y)
{
    struct real r = { pick(side, x->value, y->value), pick(side, x->lo, y->lo),
                      pick(side, x->hi, y->hi),       REAL_NUMBER,
                      x->exact && y->exact,           x->cause ? x->cause : y->cause };
    if (x->class == REAL_ANY || y->class == REAL_ANY) {
        r.class = REAL_ANY;
        r.cause = x->class == REAL_ANY ? x->cause : y->cause;
        return r;
    }
    if (x->class == REAL_NAN || (side == GREATER ? y->lo > x->hi : y->hi < x->lo))
        return *y;
    if (y->class == REAL_NAN || (side == GREATER ? x->lo > y->hi : x->hi < y->lo))
        return *x;
    if (r.exact && !signbit(x->value) != !signbit(y->value)) {
        r.exact = false;
        r.cause = BECAUSE(s->op, "signed-zero", "may give either of two zeros");
    }
    return r;
}

static struct lane give(const struct step *s, const struct real *x)
{
    if (x->class == REAL_ANY)
        return result_free(s, x->value, x->cause);
    if (step_width(s) == 32 && is_finite(x) && (x->exact || least_size(x) >= FLT_MIN))
        return plain_lane(x->value, x->lo, x->hi, x->cause);
    return result_write(s, &(struct real_result){ .value = x->value,
                                                  .lo = x->lo,
                                                  .hi = x->hi,
                                                  .exact = is_certain(x),
                                                  .cause = x->cause });
}

static struct lane of_any(const struct step *s, const struct lane *lanes)
{
    const struct real x = operand_read(s, &lanes[0]), y = operand_read(s, &lanes[1]);
    const struct real r = extreme(s, s->call->variant, &x, &y);
    return give(s, &r);
}

static bool is_infinite(const struct real *x)
{
    return x->class == REAL_NUMBER && isinf(least_size(x));
}

/* Versions of the specification differ on whether one infinity has a result. */
static struct lane of_finite(const struct step *s, const struct lane *lanes)
{
    const struct real x[] = { operand_read(s, &lanes[0]), operand_read(s, &lanes[1]) };
    const struct real r = extreme(s, s->call->variant, &x[0], &x[1]);
    if (x[0].class == REAL_NAN || x[1].class == REAL_NAN)
        step_refuse(s, x, "is given a NaN; fmin and fmax take one");
    else if (is_infinite(&x[0]) && is_infinite(&x[1]))
        step_refuse(s, x, "is given two infinities; fmin and fmax take them");
    if (r.class == REAL_ANY || (is_finite(&x[0]) && is_finite(&x[1])))
        return give(s, &r);
    return result_free(s, r.value,
                       BECAUSE(s->op, "unspecified",
                               "has no defined result for an infinity, as fmin and fmax have"));
}

static struct lane of_size(const struct step *s, const struct lane *lanes)
{
    const struct real x = operand_read(s, &lanes[0]), y = operand_read(s, &lanes[1]);
    const bool greater = s->call->variant == GREATER;
    struct real r = extreme(s, s->call->variant, &x, &y);
    if (isless(fabs(x.value), fabs(y.value)) || isless(fabs(y.value), fabs(x.value)))
        r.value = (fabs(x.value) > fabs(y.value)) == greater ? x.value : y.value;
    if (x.class != REAL_NUMBER || y.class != REAL_NUMBER)
        return give(s, &r);
    if (least_size(&x) > most_size(&y))
        return give(s, greater ? &x : &y);
    if (least_size(&y) > most_size(&x))
        return give(s, greater ? &y : &x);
    if (!x.exact || !y.exact)
        r = (struct real){ r.value,     MIN(x.lo, y.lo), MAX(x.hi, y.hi),
                           REAL_NUMBER, false,           x.cause ? x.cause : y.cause };
    return give(s, &r);
}

static struct lane clamp(const struct step *s, const struct lane *lanes)
{
    struct real x[] = { operand_read(s, &lanes[0]), operand_read(s, &lanes[1]),
                        operand_read(s, &lanes[2]) };
    /* Whatever it is, it ends between the limits, unless the compiler may assume it a number. */
    if (x[0].class == REAL_ANY && x[1].class == REAL_NUMBER && x[2].class == REAL_NUMBER &&
        !(step_freedom(s) & (FLOAT_FINITE | FLOAT_UNSAFE)))
        x[0].class = REAL_NUMBER;
    const struct real raised = extreme(s, GREATER, &x[0], &x[1]);
    const struct real r = extreme(s, LESSER, &raised, &x[2]);
    if (x[1].lo > x[2].hi)
        step_refuse(s, x, "has a minimum above its maximum");
    return x[1].hi > x[2].lo && r.class != REAL_ANY ? result_undefined(s, r.value) : give(s, &r);
}

static struct lane positive_difference(const struct step *s, const struct lane *lanes)
{
    const uint32_t width = step_width(s);
    const struct real x[] = { operand_read(s, &lanes[0]), operand_read(s, &lanes[1]) };
    const bool no_number = x[0].class == REAL_NAN || x[1].class == REAL_NAN;
    struct real_result r =
        result_at(x[0].value <= x[1].value ? 0 : real_true_sum(width, x[0].value, -x[1].value),
                  operands_cause(x, 2));
    if (!no_number && (x[0].class == REAL_ANY || x[1].class == REAL_ANY))
        return result_free(s, r.value, r.cause);
    r.exact = no_number || x[0].hi <= x[1].lo;
    result_admit(&r, x[0].lo <= x[1].hi ? 0 : real_true_sum(width, x[0].lo, -x[1].hi));
    result_admit(&r, x[0].hi <= x[1].lo ? 0 : real_true_sum(width, x[0].hi, -x[1].lo));
    return result_write(s, &r);
}

static const struct builtin rows[] = {
    { "fmin", of_any, .flags = BUILTIN_REALS, .variant = LESSER },
    { "fmax", of_any, .flags = BUILTIN_REALS, .variant = GREATER },
    { "min", of_finite, .flags = BUILTIN_REALS, .variant = LESSER },
    { "max", of_finite, .flags = BUILTIN_REALS, .variant = GREATER },
    { "minmag", of_size, .flags = BUILTIN_REALS, .variant = LESSER },
    { "maxmag", of_size, .flags = BUILTIN_REALS, .variant = GREATER },
    { "clamp", clamp, .flags = BUILTIN_REALS },
    { "fdim", positive_difference, .flags = BUILTIN_REALS },
};

BUILTIN_FAMILY(builtins_extremes, rows);
