#include "judge/smaller.h"

#include <math.h>

#include "check/narrow.h"
#include "check/prepare.h"
#include "judge/judge.h"

/* Where the driver chooses the work-groups. */
#define SPAN_ITEMS 64

bool smaller_is_wanted(const struct runs *h, const struct witness *w)
{
    return w->check->answer == CHECK_TOO_LARGE && !h->options->confirming &&
           !h->options->keeps_launches;
}

/* Where two runs differ most. Rounding parts floats by little, and integers not at all. */
struct gap {
    const struct place *place;
    size_t component;
    double size;
};

static double gap_at(const struct arg *arg, size_t component, const uint8_t *a, const uint8_t *b)
{
    if (component_equal(arg, component, a, b))
        return 0;
    const enum scalar scalar = arg->out.type.scalar;
    const size_t at = data_offset(&arg->out, component);
    const double x = scalar_is_float(scalar) ? scalar_real(scalar, a + at) : NAN;
    const double y = scalar_is_float(scalar) ? scalar_real(scalar, b + at) : NAN;
    return isfinite(x - y) ? fabs(x - y) : INFINITY;
}

static void widen(struct gap *widest, const struct place *p, const uint8_t *a, const uint8_t *b)
{
    for (size_t i = 0; a && b && i < p->arg->out.count * p->arg->out.type.width; i++) {
        const double size = gap_at(p->arg, i, a, b);
        if (size > widest->size)
            *widest = (struct gap){ p, i, size };
    }
}

/* NULL if no other run differs. */
static struct kernel_case *most_doubtful_group(const struct runs *h, const struct witness *w)
{
    struct gap widest = { 0 };
    for (const struct place *p = h->places; p && p < h->places + h->n_places; p++) {
        const uint8_t *got = p->arg ? place_actual(p, w->execution) : NULL;
        widen(&widest, p, got, place_expected(p));
        widen(&widest, p, got, place_actual(p, w->unoptimised));
        FOR_WITNESSES (o, h)
            widen(&widest, p, got, o == w ? NULL : place_actual(p, o->execution));
    }
    return widest.place
               ? narrow_to_group(h->c, widest.place->launch,
                                 narrow_find_writer(w->check, widest.place, widest.component),
                                 SPAN_ITEMS)
               : NULL;
}

/* One work-group, and then one of at most a few items. False if the launches are that small. */
static bool shrink_launches(struct kernel_case *c, uint64_t most_items)
{
    bool changed = false;
    for (struct launch *l = c->launches; l && l < c->launches + c->n_launches; l++) {
        for (size_t d = 0; d < 3; d++) {
            const uint64_t size = MIN(l->has_local ? l->local[d] : l->global[d], most_items);
            changed |= size != l->global[d];
            l->global[d] = size;
            l->local[d] = l->has_local ? size : l->local[d];
        }
    }
    return changed;
}

static bool settles(struct runs *h, const struct witness *w, const struct kernel_case *smaller,
                    struct result *r)
{
    AUTO_STRINGS name = { 0 };
    strings_add(&name, w->driver->name);
    struct judge_options options = *h->options;
    options.under_test = &name;
    options.provenance = CASE_DERIVED;
    options.check = NULL;
    options.n_first_runs = 0;
    options.keeps_launches = true;
    AUTO_JUDGEMENT *j = NULL;
    if (judge_case(h->helpers, smaller, &options, &j, NULL) < 0)
        return false;
    struct result *found = &j->results[0];
    if (found->verdict != VERDICT_DRIVER_BUG ||
        found->outcome != (r->outcome == OUTCOME_PASS ? OUTCOME_WRONG : r->outcome))
        return false;
    /* The counts and places that the user reads are those of the launch that they gave. */
    char *detail =
        xasprintf("%s; checked on a smaller launch", r->detail ? r->detail : found->detail);
    free(found->detail);
    result_clear(r);
    *r = *found;
    *found = (struct result){ 0 };
    r->detail = detail;
    r->settled = r->settled ? r->settled : case_copy(smaller);
    return true;
}

bool smaller_settles(struct runs *h, const struct witness *w, struct result *r)
{
    static const uint64_t most_items[] = { 256, 8, 1 };
    AUTO_CASE *group = most_doubtful_group(h, w);
    if (group)
        case_forget_expectations(group);
    if (group && settles(h, w, group, r))
        return true;
    AUTO_CASE *smaller = case_copy(h->c);
    case_forget_expectations(smaller);
    for (size_t i = 0; (group || r->outcome != OUTCOME_PASS) && i < ARRAY_SIZE(most_items); i++)
        if (shrink_launches(smaller, most_items[i]) && settles(h, w, smaller, r))
            return true;
    return false;
}
