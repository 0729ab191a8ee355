/* The geometric functions. A long double holds the square of any double. */
#include "check/builtins/list.h"
#include "check/builtins/reals.h"
#include "check/engine/findings.h"

#define AXES_MAX 4
#define FAST_ULPS 8192

enum pace { CAREFUL, FAST };

struct vector {
    struct real at[AXES_MAX];
    uint32_t count;
    const struct lane *unset; /* one of its lanes that is */
    uint32_t cause;
    enum real_class class; /* the worst of its lanes' */
    double size;           /* the most of any */
};

/* An unset lane is read as zero. */
static struct vector read_vector(const struct step *s, const struct lane *lanes, uint32_t count)
{
    struct vector v = { .count = MIN(count, AXES_MAX) };
    for (uint32_t i = 0; i < v.count; i++) {
        if (lane_is_unset(&lanes[i]))
            v.unset = &lanes[i];
        else
            v.at[i] = operand_read(s, &lanes[i]);
        v.class = MAX(v.class, v.at[i].class);
        v.size = most_size(&v.at[i]) > v.size ? most_size(&v.at[i]) : v.size;
    }
    v.cause = operands_cause(v.at, v.count);
    return v;
}

static struct vector read_argument(const struct step *s, size_t i)
{
    return read_vector(s, step_arg(s, i), s->call->args[i].lanes);
}

static struct lane unset_from(const struct lane *l)
{
    return (struct lane){ .tag = tag_make(UNSET, lane_cause(l)) };
}

static struct lane too_extreme(const struct step *s, const struct vector *v, long double value)
{
    return result_free(s, value,
                       v->class == REAL_ANY
                           ? v->cause
                           : BECAUSE(s->op, "accuracy",
                                     "is given a NaN, or numbers whose products may overflow or "
                                     "vanish"));
}

static void add_product(struct real_result *sum, const struct real *x, const struct real *y,
                        int sign)
{
    struct real_result product = result_at(sign * (long double)x->value * y->value, 0);
    for (uint32_t i = 0; !(x->exact && y->exact) && i < 4; i++)
        result_admit(&product,
                     sign * (long double)(i & 1 ? x->hi : x->lo) * (i & 2 ? y->hi : y->lo));
    sum->value += product.value;
    sum->lo += product.lo;
    sum->hi += product.hi;
}

/* The tables give the epsilon of float for double too. */
static struct lane write_products(const struct step *s, const struct vector *p,
                                  const struct vector *q, struct real_result *r, uint32_t terms)
{
    const uint32_t width = step_width(s);
    const long double size = MAX(p->size, q->size), epsilon = width == 16 ? 0x1p-10 : FLT_EPSILON;
    if (step_freedom(s) & FLOAT_EMBEDDED)
        return result_unbounded(s, r->value);
    if (p->class != REAL_NUMBER || q->class != REAL_NUMBER ||
        !((long double)p->size * q->size * terms * (1 + 8 * epsilon) <= format_max(width)))
        return too_extreme(s, q->class == REAL_ANY ? q : p, r->value);
    const uint32_t operations = 2 * terms - 1;
    const long double lost =
        step_freedom(s) & FLOAT_FLUSHES ? format_min(width) : format_decode(width, 1);
    r->absolute = size == 0 ? 0 : (size * size * epsilon + lost) * operations;
    r->cause = p->cause ? p->cause : q->cause;
    return result_write(s, r);
}

static bool dot(const struct step *s)
{
    const struct vector p = read_argument(s, 0), q = read_argument(s, 1);
    struct real_result r = { 0 };
    for (uint32_t i = 0; i < p.count; i++)
        add_product(&r, &p.at[i], &q.at[i], 1);
    *step_result(s) = p.unset || q.unset ? unset_from(p.unset ? p.unset : q.unset)
                                         : write_products(s, &p, &q, &r, p.count);
    return true;
}

static bool cross(const struct step *s)
{
    const struct lane *a = step_arg(s, 0), *b = step_arg(s, 1);
    const struct vector p = read_vector(s, a, 3), q = read_vector(s, b, 3);
    for (uint32_t i = 0; i < 3; i++) {
        const uint32_t j = (i + 1) % 3, k = (i + 2) % 3;
        struct real_result r = { 0 };
        add_product(&r, &p.at[j], &q.at[k], 1);
        add_product(&r, &p.at[k], &q.at[j], -1);
        step_result(s)[i] = write_products(s, &p, &q, &r, 2);
        const struct lane *const used[] = { &a[j], &a[k], &b[j], &b[k] };
        for (size_t n = 0; n < ARRAY_SIZE(used); n++)
            if (lane_is_unset(used[n]))
                step_result(s)[i] = unset_from(used[n]);
    }
    if (s->call->result.lanes > 3)
        step_result(s)[3] = result_write(s, &(struct real_result){ .exact = true });
    return true;
}

/* Squares that are worked out in the type itself, as the fast functions' are, may vanish. */
static void lose_small_lanes(const struct step *s, struct vector *v)
{
    const double small = sqrt(format_min(step_width(s)));
    for (struct real *x = v->at; x < v->at + v->count; x++) {
        if (most_size(x) == 0 || least_size(x) >= small)
            continue;
        *x = (struct real){ x->value, MIN(x->lo, 0), MAX(x->hi, 0), x->class, false, x->cause };
    }
}

/* Of all lanes but one, which need not exist. */
static struct real_result sum_squares(const struct vector *v, uint32_t but)
{
    struct real_result r = { .cause = v->cause };
    for (uint32_t i = 0; i < v->count; i++) {
        const long double x = v->at[i].value, lo = least_size(&v->at[i]), hi = most_size(&v->at[i]);
        if (i == but)
            continue;
        r.value += x * x;
        r.lo += lo * lo;
        r.hi += hi * hi;
    }
    return r;
}

static bool may_overflow(const struct step *s, long double sum)
{
    return sum * (1 + 8 * format_ulp(step_width(s), 1)) > format_max(step_width(s));
}

/* Unsafe math may drop the care that is taken over very large and very small lanes. */
static bool is_careless(const struct step *s)
{
    return s->call->variant == FAST || step_freedom(s) & FLOAT_UNSAFE;
}

static struct lane write_length(const struct step *s, struct vector *v, double ulps)
{
    const uint32_t width = step_width(s);
    if (v->unset)
        return unset_from(v->unset);
    if (is_careless(s))
        lose_small_lanes(s, v);
    const struct real_result sum = sum_squares(v, AXES_MAX);
    struct real_result r = { sqrtl(sum.value), sqrtl(sum.lo), sqrtl(sum.hi), ulps,
                             .cause = v->cause };
    if (step_freedom(s) & FLOAT_EMBEDDED)
        return result_unbounded(s, r.value);
    if (v->class == REAL_ANY || (v->class == REAL_NAN && isinf(v->size)))
        return too_extreme(s, v, r.value);
    r.exact = v->class == REAL_NAN;
    if (is_careless(s) && sum.hi > 0)
        r.hi = may_overflow(s, sum.hi)
                   ? INFINITY
                   : sqrtl(sum.hi + v->count * (long double)format_decode(width, 1));
    return result_write(s, &r);
}

static bool length(const struct step *s)
{
    struct vector p = read_argument(s, 0);
    const double n = p.count;
    *step_result(s) = write_length(s, &p,
                                   s->call->variant == FAST ? FAST_ULPS + 2 * n
                                   : step_width(s) == 16    ? 0.25 + n / 2
                                   : step_width(s) == 32    ? 2.75 + n / 2
                                                            : 5.5 + n);
    return true;
}

/* The differences are rounded here and need not be on a device, which is worth one more ulp. */
static bool distance(const struct step *s)
{
    const uint32_t width = step_width(s), n = MIN(s->call->args[0].lanes, AXES_MAX);
    struct lane apart[AXES_MAX];
    for (uint32_t i = 0; i < n; i++) {
        const struct lane *a = step_arg(s, 0) + i, *b = step_arg(s, 1) + i;
        if (lane_is_unset(a) || lane_is_unset(b)) {
            *step_result(s) = unset_from(lane_is_unset(a) ? a : b);
            return true;
        }
        const struct lane minus = real_negate(s->item, s->op, width, b);
        apart[i] = real_add(s->item, s->op, width, a, &minus);
    }
    struct vector v = read_vector(s, apart, n);
    const double base = s->call->variant == FAST ? FAST_ULPS
                        : width == 16            ? 0
                        : width == 32            ? 2.5
                                                 : 5.5;
    struct lane *to = step_result(s);
    *to = write_length(s, &v, base + 2 * n + 1);
    if (isinf(v.size))
        *to = too_extreme(s, &v, format_decode(width, to->bits));
    return true;
}

static long double share(long double x, long double others)
{
    return x == 0 ? x : x / sqrtl(x * x + others);
}

static struct lane unit_lane(const struct step *s, const struct vector *v,
                             const struct real_result *sum, uint32_t i)
{
    const uint32_t width = step_width(s);
    const struct real *x = &v->at[i];
    const struct real_result others = sum_squares(v, i);
    struct real_result r = result_at(share(x->value, others.value), v->cause);
    if (v->class == REAL_NAN && s->call->variant == CAREFUL)
        return result_write(s, &(struct real_result){ .value = NAN, .exact = true });
    if (v->class == REAL_NUMBER && v->size == 0) {
        r.exact = x->exact;
        return result_write(s, &r);
    }
    if (step_freedom(s) & FLOAT_EMBEDDED)
        return result_unbounded(s, r.value);
    if (v->class != REAL_NUMBER || isinf(v->size) || (is_careless(s) && may_overflow(s, sum->hi)))
        return too_extreme(s, v, r.value);
    if (is_careless(s) && sum->lo < 2 * (long double)format_min(width)) {
        /* fast_normalize may give its argument back. */
        if (s->call->variant != FAST)
            return too_extreme(s, v, r.value);
        result_admit(&r, -(x->lo < 0));
        result_admit(&r, x->hi > 0);
    }
    for (uint32_t k = 0; !(x->exact && others.lo == others.hi) && k < 4; k++)
        result_admit(&r, share(k & 1 ? x->hi : x->lo, k & 2 ? others.hi : others.lo));
    r.ulps = v->count + (s->call->variant == FAST ? FAST_ULPS
                         : width == 16            ? 1
                         : width == 32            ? 2
                                                  : 4.5);
    return result_write(s, &r);
}

/* Where some lanes are surely infinite and no other may be, they alone give the direction. */
static void keep_infinities(struct vector *v)
{
    for (const struct real *x = v->at; x < v->at + v->count; x++)
        if (!is_finite(x) && !x->exact)
            return;
    for (struct real *x = v->at; x < v->at + v->count; x++)
        x->value = x->lo = x->hi = copysign(isinf(x->value) ? 1 : 0, x->value);
    v->size = 1;
}

static bool normalize(const struct step *s)
{
    struct vector v = read_argument(s, 0);
    if (is_careless(s))
        lose_small_lanes(s, &v);
    else if (v.class == REAL_NUMBER && isinf(v.size))
        keep_infinities(&v);
    const struct real_result sum = sum_squares(&v, AXES_MAX);
    if (s->call->variant == FAST && !v.unset && sum.lo > FLT_MAX)
        problem(s->item, s->op, KIND_BAD_ARGUMENT,
                "fast_normalize is given a vector whose squares add up to %Lg, above FLT_MAX",
                sum.value);
    for (uint32_t i = 0; i < v.count; i++)
        step_result(s)[i] = v.unset ? unset_from(v.unset) : unit_lane(s, &v, &sum, i);
    return true;
}

static const struct builtin rows[] = {
    { "dot", .whole = dot, .flags = BUILTIN_REALS },
    { "cross", .whole = cross, .flags = BUILTIN_REALS },
    { "length", .whole = length, .flags = BUILTIN_REALS },
    { "distance", .whole = distance, .flags = BUILTIN_REALS },
    { "normalize", .whole = normalize, .flags = BUILTIN_REALS },
    { "fast_length", .whole = length, .flags = BUILTIN_REALS, .variant = FAST },
    { "fast_distance", .whole = distance, .flags = BUILTIN_REALS, .variant = FAST },
    { "fast_normalize", .whole = normalize, .flags = BUILTIN_REALS, .variant = FAST },
};

BUILTIN_FAMILY(builtins_geometry, rows);
