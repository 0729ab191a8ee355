#include "check/latitude.h"

#include <float.h>
#include <math.h>

/*
 * A few runs do not find the worst case, so with no written tolerance both the moves and their
 * effect are widened. A written one is the author's own bound, and only the specification beats it.
 */
#define UNWRITTEN_MARGIN 4
#define TOLERANCE_ULP_MAX (UINT64_C(1) << 20)

static bool has_written_tolerance(const struct kernel_case *c)
{
    size_t count;
    AUTO_FREE struct place *places = places_list(c, &count);
    for (size_t i = 0; i < count; i++)
        if (!places[i].arg || !places[i].arg->tolerance.written)
            return false;
    return true;
}

int latitude_measure(struct checker *checker, const struct check *v, struct latitude *ret,
                     struct error *error)
{
    AUTO_LATITUDE l = { .base = v->execution };
    if (findings_find(&v->findings, "depends", "rounding")) {
        const uint32_t scale = has_written_tolerance(v->checked) ? 1 : UNWRITTEN_MARGIN;
        for (uint32_t i = 0; i < WOBBLES; i++) {
            AUTO_FREE char *wobble = xasprintf("wobble %u %u", i + 1, scale);
            const int r = check_rerun(checker, v, wobble, &l.wobbled[i], error);
            if (r == -ECANCELED)
                return r;
            l.unknown |= r < 0 || l.wobbled[i]->outcome != OUTCOME_PASS;
        }
    }
    *ret = l;
    l = (struct latitude){ 0 };
    return 0;
}

void latitude_free(struct latitude *l)
{
    for (size_t i = 0; i < WOBBLES; i++)
        execution_free(l->wobbled[i]);
    *l = (struct latitude){ 0 };
}

/* How far the component moved. An integer that moved at all may be anything: think of a hash. */
static double reach(const struct latitude *l, const struct place *p, size_t component)
{
    const uint8_t *base = place_actual(p, l->base);
    const enum scalar s = p->arg->out.type.scalar;
    const size_t at = data_offset(&p->arg->out, component);
    double farthest = 0;
    for (size_t i = 0; base && i < WOBBLES; i++) {
        const uint8_t *moved = place_actual(p, l->wobbled[i]);
        if (!moved || memcmp(base + at, moved + at, scalar_size(s)) == 0)
            continue;
        if (!scalar_is_float(s))
            return INFINITY;
        const double x = scalar_real(s, base + at), y = scalar_real(s, moved + at);
        if (!isnan(x) || !isnan(y))
            farthest = MAX(farthest, isfinite(x - y) ? fabs(x - y) : INFINITY);
    }
    return farthest * (p->arg->tolerance.written ? 1 : UNWRITTEN_MARGIN);
}

/* A device without denormals may put zero or the smallest normal number in the place of one. */
static bool is_rounded_denormal(const struct arg *arg, size_t component, const uint8_t *want,
                                const uint8_t *got)
{
    const size_t at = data_offset(&arg->out, component);
    if (arg->out.type.scalar != SCALAR_FLOAT)
        return false;
    const double x = fabs(scalar_real(SCALAR_FLOAT, want + at));
    const double y = fabs(scalar_real(SCALAR_FLOAT, got + at));
    return x <= FLT_MIN && y <= FLT_MIN && ((x > 0 && x < FLT_MIN) || (y > 0 && y < FLT_MIN));
}

bool latitude_allows_component(const struct latitude *l, const struct place *p, size_t component,
                               const uint8_t *want, const uint8_t *got)
{
    if (l->unknown || component_equal(p->arg, component, want, got) ||
        (l->wobbled[0] && is_rounded_denormal(p->arg, component, want, got)))
        return true;
    const double allowed = reach(l, p, component);
    if (allowed == 0 || isinf(allowed))
        return allowed > 0;
    const enum scalar s = p->arg->out.type.scalar;
    const size_t at = data_offset(&p->arg->out, component);
    return fabs(scalar_real(s, want + at) - scalar_real(s, got + at)) <= allowed;
}

static bool printed_moves(const struct latitude *l, const struct place *p)
{
    const uint8_t *base = place_actual(p, l->base);
    for (size_t i = 0; base && i < WOBBLES; i++) {
        const uint8_t *moved = place_actual(p, l->wobbled[i]);
        if (moved && !place_equal(p, base, moved))
            return true;
    }
    return false;
}

bool latitude_allows(const struct latitude *l, const struct place *p, const uint8_t *want,
                     const uint8_t *got)
{
    if (!p->arg)
        return l->unknown || place_equal(p, want, got) || printed_moves(l, p);
    const size_t count = data_components(&p->arg->out);
    for (size_t i = 0; i < count; i++)
        if (!latitude_allows_component(l, p, i, want, got))
            return false;
    return true;
}

bool latitude_hides(const struct latitude *l, const struct place *p, const uint8_t *want,
                    const uint8_t *got)
{
    if (!p->arg)
        return !place_equal(p, want, got) && latitude_allows(l, p, want, got);
    const size_t count = data_components(&p->arg->out);
    for (size_t i = 0; i < count; i++)
        if (!component_equal(p->arg, i, want, got) && (l->unknown || isinf(reach(l, p, i))))
            return true;
    return false;
}

uint64_t latitude_ulp(const struct latitude *l, const struct place *p)
{
    const uint8_t *base = place_actual(p, l->base);
    if (!p->arg || !base || !scalar_is_float(p->arg->out.type.scalar))
        return 0;
    const size_t count = data_components(&p->arg->out);
    uint64_t widest = 0;
    for (size_t i = 0; i < WOBBLES; i++) {
        const uint8_t *moved = place_actual(p, l->wobbled[i]);
        for (size_t k = 0; moved && k < count; k++) {
            const size_t at = data_offset(&p->arg->out, k);
            widest = MAX(widest, ulp_distance(p->arg->out.type.scalar, base + at, moved + at));
        }
    }
    return MIN(widest, TOLERANCE_ULP_MAX);
}
