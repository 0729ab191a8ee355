#include "check/builtins/formula.h"

#define HALF_ULPS 8192
#define POINTS_MAX 4

bool fixed_at_zero(double x, double y)
{
    (void)y;
    return x == 0;
}

bool fixed_at_infinity(double x, double y)
{
    (void)y;
    return isinf(x);
}

bool fixed_at_both(double x, double y)
{
    (void)y;
    return x == 0 || isinf(x);
}

static long double evaluate(const struct formula *f, uint32_t width, double x, double y)
{
    if (!f->long2)
        return f->plain1 && width < 64 ? f->plain1(x) : f->long1(x);
    return f->plain2 && width < 64 ? f->plain2(x, y) : f->long2(x, y);
}

/* The ends of a span, and between them its zeros. */
static size_t points_of(const struct real *x, double ret[static POINTS_MAX])
{
    size_t count = 0;
    ret[count++] = x->lo;
    if (x->exact)
        return count;
    if (may_be_zero(x)) {
        ret[count++] = -0.0;
        ret[count++] = 0.0;
    }
    ret[count++] = x->hi;
    return count;
}

static void admit_spans(const struct formula *f, uint32_t width, const struct real *x,
                        struct real_result *r)
{
    double first[POINTS_MAX], second[POINTS_MAX] = { 0 };
    const size_t m = points_of(&x[0], first), n = f->long2 ? points_of(&x[1], second) : 1;
    long double at_first = 0, at = 0;
    r->exact = !isnan(r->value);
    for (size_t i = 0; i < m; i++) {
        for (size_t k = 0; k < n; k++) {
            at = evaluate(f, width, first[i], second[k]);
            at_first = i + k == 0 ? at : at_first;
            result_admit(r, at);
            r->exact &= !signbit(at) == !signbit(r->value);
        }
    }
    if (f->turns && r->lo <= r->hi)
        f->turns(x, at_first, at, r);
}

static double error_of(const struct step *s, const struct formula *f)
{
    const bool embedded = step_freedom(s) & FLOAT_EMBEDDED;
    if (s->call->variant == PRECISION_HALF)
        return HALF_ULPS;
    if (step_width(s) == 16)
        return embedded ? f->error.half_embedded : f->error.half;
    return embedded ? f->error.embedded : f->error.full;
}

struct lane formula_apply(const struct step *s, const struct formula *f, const struct real *x)
{
    const uint32_t width = step_width(s);
    const size_t count = f->long2 ? 2 : 1;
    const struct real *y = &x[count - 1];
    struct real_result r =
        result_at(evaluate(f, width, x->value, y->value), operands_cause(x, count));
    if (s->call->variant == PRECISION_NATIVE)
        return result_free(
            s, r.value,
            BECAUSE(s->op, "native", "has whatever accuracy and range the implementation chooses"));

    const bool certain = is_certain(x) && is_certain(y);
    if (certain)
        r.exact = true;
    else if (x->class == REAL_NUMBER && y->class == REAL_NUMBER)
        admit_spans(f, width, x, &r);
    else
        return result_free(s, r.value, r.cause);

    const bool unsafe = step_freedom(s) & FLOAT_UNSAFE;
    if (isnan(r.lo) || (certain && !unsafe && f->is_fixed && f->is_fixed(x->value, y->value)))
        return result_write(s, &r);
    r.ulps = error_of(s, f);
    if (isinf(r.ulps))
        return result_unbounded(s, r.value);
    if (!unsafe || !f->relaxed)
        return result_write(s, &r);

    /* The table is for float. Double is held to no more, and half to nothing. */
    r.absolute = width == 16 ? INFINITY : f->relaxed(x, (double)MAX(fabsl(r.lo), fabsl(r.hi)));
    if (!isfinite(r.absolute))
        return result_free(s, r.value,
                           BECAUSE(s->op, "unsafe-math",
                                   "has no bound on its error for these arguments under unsafe "
                                   "math"));
    if (x->lo == x->hi && y->lo == y->hi)
        r.cause = BECAUSE(s->op, "unsafe-math", "is less accurate under unsafe math");
    return result_write(s, &r);
}

static struct real integer_read(const struct lane *l)
{
    const struct interval within = lane_interval(l, 32, true);
    return (struct real){ (int32_t)l->bits, (int32_t)within.lo, (int32_t)within.hi,
                          REAL_NUMBER,      lane_is_exact(l),   lane_cause(l) };
}

/* Most calls are of one normal float under the usual options, and need no long doubles. */
static bool apply_quickly(const struct step *s, const struct formula *f, const struct lane *l,
                          struct lane *ret)
{
    struct span x;
    if (!f->plain1 || step_width(s) != 32 || s->call->variant != PRECISION_FULL ||
        step_freedom(s) & (FLOAT_UNSAFE | FLOAT_EMBEDDED | FLOAT_NO_SIGN) || !plain_span(l, &x) ||
        (x.lo == x.hi ? f->is_fixed && f->is_fixed(x.lo, x.lo) : f->turns != NULL))
        return false;
    const double value = f->plain1(format_decode(32, l->bits));
    const double first = x.lo == x.hi ? value : f->plain1(x.lo);
    const double last = x.lo == x.hi ? value : f->plain1(x.hi);
    struct span r = { MIN(first, last), MAX(first, last) };
    if (isunordered(first, last) || (f->error.full > 0 && !real_widen_float(&r, f->error.full)))
        return false;
    *ret = plain_lane(value, r.lo, r.hi,
                      lane_cause(l) || r.lo == r.hi ? lane_cause(l) : real_rounded_cause(s->op));
    return true;
}

struct lane formula_lane(const struct step *s, const struct lane *x)
{
    struct lane quick;
    if (apply_quickly(s, s->call->builtin->data, x, &quick))
        return quick;
    /* half_ functions may flush on any device. */
    const uint32_t freedom = s->item->freedom[1];
    if (s->call->variant == PRECISION_HALF)
        s->item->freedom[1] |= FLOAT_FLUSHES;
    struct real operands[2];
    operands[0] = operand_read(s, &x[0]);
    if (s->call->n_args > 1)
        operands[1] = s->call->args[1].is_real ? operand_read(s, &x[1]) : integer_read(&x[1]);
    const struct lane result = formula_apply(s, s->call->builtin->data, operands);
    s->item->freedom[1] = freedom;
    return result;
}
