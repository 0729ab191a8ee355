#include "fuzz/vetting.h"

#include "check/bounds.h"
#include "reduce/candidate.h"

bool vetting_is_clean(const struct check *v)
{
    return v->answer == CHECK_VALID && candidate_count_blemishes(v) == 0;
}

bool vetting_determines(const struct check *v, const struct place *p)
{
    const uint8_t *own = bounds_exist(v, p) ? place_actual(p, v->execution) : NULL;
    return own && bounds_tally(v, p, own).determined == place_components(p);
}

bool vetting_is_telling(const struct check *v, const struct kernel_case *c)
{
    size_t count;
    AUTO_FREE struct place *places = places_list(c, &count);
    bool telling = vetting_is_clean(v);
    for (size_t i = 0; telling && i < count; i++)
        telling = vetting_determines(v, &places[i]);
    return telling;
}

bool vetting_lets_run(const struct check *v, const struct driver *d)
{
    return v->answer == CHECK_VALID && !(d->hardware && (v->waits || v->macros.count > 0));
}

bool vetting_admits(struct helpers *helpers, const struct driver *d, const struct kernel_case *c,
                    struct check *v, const struct execution *e)
{
    if (bounds_admit(v, c, e))
        return true;
    const struct target target = target_of_driver(d, e);
    const struct check_options options = { .steps = STEPS_USUAL, .target = &target };
    return e->outcome == OUTCOME_PASS && v->depends & DEPENDS_ON_SUB_GROUPS &&
           check_launches(&helpers->checker, c, &options, v, NULL) == 0 && bounds_admit(v, c, e);
}

bool vetting_agrees(const struct check *v, const struct kernel_case *c, const struct check *other_v,
                    const struct kernel_case *other)
{
    size_t count, other_count;
    AUTO_FREE struct place *places = places_list(c, &count);
    AUTO_FREE struct place *others = places_list(other, &other_count);
    bool agrees = count == other_count;
    for (size_t i = 0; agrees && i < count; i++) {
        const struct place *p = &places[i], *q = &others[i];
        const uint8_t *ours = place_actual(p, v->execution);
        const uint8_t *its = place_actual(q, other_v->execution);
        agrees = ours && its && !p->arg == !q->arg && (!p->arg || p->arg->size == q->arg->size) &&
                 place_equal(p, ours, its);
    }
    return agrees;
}
