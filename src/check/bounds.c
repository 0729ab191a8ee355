#include "check/bounds.h"

#include <math.h>
#include <string.h>

#include "check/prepare.h"

/* A tolerance that is wider than this says nothing. */
#define TOLERANCE_ULP_MAX (UINT64_C(1) << 20)

/* One output, ready for looking at many components. */
struct view {
    const struct place *place;
    const struct checked_launch *launch;
    const struct bounded_output *bounds;
    const uint8_t *ours;
    enum scalar scalar;
    size_t size;
};

bool bounds_exist(const struct check *v, const struct place *p)
{
    return place_actual(p, v->execution);
}

size_t place_components(const struct place *p)
{
    return p->arg ? data_components(&p->arg->out) : 1;
}

static struct view view_of(const struct check *v, const struct place *p)
{
    struct view view = { p, &v->launches[p->launch], NULL, place_actual(p, v->execution), 0, 1 };
    for (size_t i = 0; p->arg && i < view.launch->n_outputs; i++)
        if (view.launch->outputs[i].index == p->arg->index && view.launch->outputs[i].why)
            view.bounds = &view.launch->outputs[i];
    if (p->arg) {
        view.scalar = p->arg->out.type.scalar;
        view.size = scalar_size(view.scalar);
    }
    return view;
}

static size_t offset_of(const struct view *w, size_t component)
{
    return w->place->arg ? data_offset(&w->place->arg->out, component) : 0;
}

static uint32_t why_at(const struct view *w, size_t at)
{
    return !w->place->arg ? w->launch->printed_why
           : w->bounds    ? w->bounds->why[at / w->size]
                          : BOUND_EXACT;
}

static enum bound bound_of(uint32_t why)
{
    return why & ((1u << WHY_BOUND_BITS) - 1);
}

static const struct problem *cause_of(const struct view *w, uint32_t why)
{
    static const struct problem unknown = { SEVERITY_NOTE, 0, "unspecified", 0,
                                            "computes a value that OpenCL leaves open" };
    const size_t number = why >> WHY_BOUND_BITS;
    return bound_of(why) == BOUND_EXACT                  ? NULL
           : number > 0 && number <= w->launch->n_causes ? &w->launch->causes[number - 1]
                                                         : &unknown;
}

static enum scalar float_of_size(size_t size)
{
    return size == 2 ? SCALAR_HALF : size == 4 ? SCALAR_FLOAT : SCALAR_DOUBLE;
}

static bool is_within(const struct view *w, enum bound bound, size_t at, const uint8_t *got)
{
    const uint8_t *lo = w->bounds->lo + at, *hi = w->bounds->hi + at;
    if (bound == BOUND_INTEGER || w->size == 1) {
        const uint64_t first = scalar_bits(w->scalar, lo), all = UINT64_MAX >> (64 - 8 * w->size);
        return ((scalar_bits(w->scalar, got + at) - first) & all) <=
               ((scalar_bits(w->scalar, hi) - first) & all);
    }
    const enum scalar s = float_of_size(w->size);
    const double x = scalar_real(s, got + at), least = scalar_real(s, lo);
    return isnan(least) ? isnan(x) : x >= least && x <= scalar_real(s, hi);
}

/* A tolerance that is written beside a comparison widens what is allowed. */
static bool is_as_ours(const struct view *w, size_t component, const uint8_t *got)
{
    if (!w->place->arg)
        return place_equal(w->place, w->ours, got);
    if (place_kind(w->place) != OUTPUT_EXPECTED)
        return component_equal(w->place->arg, component, w->ours, got);
    struct arg exactly = *w->place->arg;
    exactly.tolerance = (struct tolerance){ 0 };
    return component_equal(&exactly, component, w->ours, got);
}

static enum allowance allow(const struct view *w, size_t component, const uint8_t *got)
{
    const size_t at = offset_of(w, component);
    const enum bound bound = bound_of(why_at(w, at));
    if ((bound == BOUND_INTEGER || bound == BOUND_REAL) && w->bounds &&
        is_within(w, bound, at, got))
        return ALLOWED;
    return is_as_ours(w, component, got) ? ALLOWED : bound == BOUND_FREE ? NOT_JUDGED : FORBIDDEN;
}

enum allowance bounds_allow(const struct check *v, const struct place *p, size_t component,
                            const uint8_t *got)
{
    const struct view w = view_of(v, p);
    return allow(&w, component, got);
}

const struct problem *bounds_cause(const struct check *v, const struct place *p, size_t component)
{
    const struct view w = view_of(v, p);
    return cause_of(&w, why_at(&w, offset_of(&w, component)));
}

static double distance(enum scalar s, const uint8_t *a, const uint8_t *b)
{
    const double x = scalar_real(s, a), y = scalar_real(s, b);
    if (scalar_is_float(s))
        return isnan(x) != isnan(y) ? INFINITY : isnan(x) ? 0 : (double)ulp_distance(s, a, b);
    const uint64_t all = UINT64_MAX >> (64 - 8 * scalar_size(s));
    const uint64_t up = (scalar_bits(s, a) - scalar_bits(s, b)) & all;
    return (double)MIN(up, (0 - up) & all);
}

struct miss bounds_measure(const struct check *v, const struct place *p, size_t component,
                           const uint8_t *got)
{
    const struct view w = view_of(v, p);
    const size_t at = offset_of(&w, component);
    const enum bound bound = bound_of(why_at(&w, at));
    const struct miss exact = { distance(w.scalar, w.ours + at, got + at), 0 };
    if (!w.bounds || bound == BOUND_EXACT || bound == BOUND_FREE)
        return (struct miss){ exact.error, bound == BOUND_FREE ? INFINITY : 0 };
    const enum scalar s =
        bound == BOUND_REAL && w.size > 1 ? float_of_size(w.size) : scalar_unsigned(w.scalar);
    const double below = distance(s, w.ours + at, w.bounds->lo + at),
                 above = distance(s, w.ours + at, w.bounds->hi + at);
    const double x = scalar_real(w.scalar, got + at), ours = scalar_real(w.scalar, w.ours + at);
    return (struct miss){ exact.error, x < ours ? below : x > ours ? above : MAX(below, above) };
}

struct tally bounds_tally(const struct check *v, const struct place *p, const uint8_t *got)
{
    const struct view w = view_of(v, p);
    struct tally t = { .total = place_components(p) };
    if (p->arg && !w.bounds && memcmp(w.ours, got, data_size(&p->arg->out)) == 0) {
        t.determined = t.total;
        return t;
    }
    uint32_t best = 0;
    for (size_t i = 0; i < t.total; i++) {
        const size_t at = offset_of(&w, i);
        const uint32_t why = why_at(&w, at);
        const bool differs =
            p->arg ? memcmp(w.ours + at, got + at, w.size) != 0 : !is_as_ours(&w, 0, got);
        const enum allowance a = differs ? allow(&w, i, got) : ALLOWED;
        t.determined += bound_of(why) != BOUND_FREE;
        t.not_judged += a == NOT_JUDGED;
        if (a == FORBIDDEN && t.forbidden++ == 0)
            t.first_forbidden = i;
        const uint32_t worth =
            why && a != FORBIDDEN ? 1 + (bound_of(why) == BOUND_FREE) + 2 * differs : 0;
        if (worth > best) {
            best = worth;
            t.cause = cause_of(&w, why);
            t.differs = differs;
        }
    }
    return t;
}

bool bounds_admit(const struct check *v, const struct kernel_case *c, const struct execution *e)
{
    bool admits = e->outcome == OUTCOME_PASS && v->execution;
    for (size_t i = 0; i < e->n_launches; i++)
        admits &= !e->launches[i].guard_hit;
    size_t count;
    AUTO_FREE struct place *places = places_list(c, &count);
    for (size_t i = 0; admits && i < count; i++) {
        const uint8_t *got = place_actual(&places[i], e);
        admits =
            got && bounds_exist(v, &places[i]) && bounds_tally(v, &places[i], got).forbidden == 0;
    }
    return admits;
}

const struct problem *bounds_find_free(const struct check *v, const struct place *p,
                                       const char *kinds, const uint8_t *other)
{
    const struct view w = view_of(v, p);
    for (size_t i = 0; w.ours && (w.bounds || !p->arg) && i < place_components(p); i++) {
        const uint32_t why = why_at(&w, offset_of(&w, i));
        const bool is_open = bound_of(why) == BOUND_FREE || bound_of(why) == BOUND_INTEGER;
        if (is_open && str_has_word(kinds, cause_of(&w, why)->kind) &&
            (!other || (p->arg ? !component_equal(p->arg, i, w.ours, other)
                               : !place_equal(p, w.ours, other))))
            return cause_of(&w, why);
    }
    return NULL;
}

char *bounds_describe_range(const struct check *v, const struct place *p, size_t component)
{
    const struct view w = view_of(v, p);
    const size_t at = offset_of(&w, component);
    const enum bound bound = bound_of(why_at(&w, at));
    if (!w.bounds || bound == BOUND_EXACT || bound == BOUND_FREE)
        return NULL;
    const enum scalar s = bound == BOUND_REAL && w.size > 1 ? float_of_size(w.size) : w.scalar;
    struct buf out = { 0 };
    if (s != w.scalar)
        buf_addf(&out, "the bits of a %s from ", scalar_name(s));
    scalar_write(s, w.bounds->lo + at, &out);
    buf_adds(&out, " to ");
    scalar_write(s, w.bounds->hi + at, &out);
    return buf_take(&out);
}

char *bounds_describe_cause(const struct problem *cause, const struct kernel_case *c)
{
    AUTO_FREE char *line = cause->line ? line_describe(cause->line, c) : xstrdup("the kernel");
    return xasprintf("drivers may differ here: %s %s", line, cause->message);
}

/* False if no tolerance will do. */
static bool cover(const struct view *w, size_t component, struct tolerance *t)
{
    const size_t at = offset_of(w, component);
    const enum bound bound = bound_of(why_at(w, at));
    if (bound == BOUND_EXACT)
        return true;
    if (bound == BOUND_FREE || (bound == BOUND_REAL) != scalar_is_float(w->scalar))
        return false;
    const uint8_t *ours = w->ours + at, *lo = w->bounds->lo + at, *hi = w->bounds->hi + at;
    if (bound == BOUND_INTEGER) {
        const uint64_t all = UINT64_MAX >> (64 - 8 * w->size), bits = scalar_bits(w->scalar, ours);
        const uint64_t far = MAX((bits - scalar_bits(w->scalar, lo)) & all,
                                 (scalar_bits(w->scalar, hi) - bits) & all);
        t->absolute = MAX(t->absolute, (double)far);
        return far <= TOLERANCE_ULP_MAX;
    }
    if (isnan(scalar_real(w->scalar, lo)))
        return true;
    const double x = scalar_real(w->scalar, ours), least = scalar_real(w->scalar, lo),
                 most = scalar_real(w->scalar, hi);
    const uint64_t ulps = MAX(ulp_distance(w->scalar, ours, lo), ulp_distance(w->scalar, ours, hi));
    if (ulps <= TOLERANCE_ULP_MAX)
        t->ulp = MAX(t->ulp, ulps);
    else
        t->absolute = MAX(t->absolute, MAX(x - least, most - x));
    return isfinite(least) && isfinite(most);
}

void bounds_expect(const struct check *v, const struct place *p, const uint8_t *got,
                   struct kernel_case *c)
{
    const struct view w = view_of(v, p);
    struct launch *l = &c->launches[p->launch];
    if (!p->arg) {
        if (w.ours && !w.launch->printed_why)
            launch_expect(l, NULL, w.ours);
        return;
    }
    struct arg covering = *p->arg;
    for (size_t i = 0; w.bounds && i < place_components(p); i++)
        if (!cover(&w, i, &covering.tolerance))
            return;
    covering.tolerance.written |= covering.tolerance.ulp > 0 || covering.tolerance.absolute > 0;
    if (!w.ours || (got && bounds_tally(v, p, got).forbidden > 0 &&
                    place_equal(&(struct place){ p->c, p->launch, &covering }, w.ours, got)))
        return;
    struct arg *arg = launch_arg(l, p->arg->index);
    launch_expect(l, arg, w.ours);
    arg->tolerance = covering.tolerance;
}
