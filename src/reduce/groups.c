#include "reduce/groups.h"

#include "base/log.h"
#include "check/bounds.h"
#include "check/narrow.h"
#include "check/prepare.h"

/* The search shrinks a smaller launch well enough by itself. */
#define LARGE_ITEMS 1024
/* For each job: what the checker does while a driver builds a kernel or two. */
#define SAMPLED_FROM_STEPS 50000000.0

bool launch_is_large(const struct launch *l)
{
    return launch_items(l) >= LARGE_ITEMS;
}

static struct candidate *group_of(struct oracle *o, const struct kernel_case *c, size_t launch,
                                  uint64_t item, uint64_t span)
{
    AUTO_CASE *group = narrow_to_group(c, launch, item, span);
    return group ? candidate_new(group->language->make_plain(o->helpers, o->options->driver, group))
                 : NULL;
}

/* Takes the place of *k if the launch, cut down to that work-item's group, fails alike. */
static bool narrows(struct oracle *o, struct candidate **k, uint64_t item, uint64_t span)
{
    AUTO_CANDIDATE *narrow = group_of(o, (*k)->c, (*k)->spot.launch, item, span);
    if (!narrow || oracle_try(o, narrow) != TRIAL_SAME)
        return false;
    candidate_free(*k);
    *k = MOVE(narrow);
    oracle_fit_steps(o, *k);
    return true;
}

/* Where no element says which work-item fails, the launch is halved until one group is left. */
static uint64_t find_failing_item(struct oracle *o, const struct candidate *k)
{
    const struct launch *whole = &k->c->launches[k->spot.launch];
    uint64_t item = 0, stride = launch_items(whole);
    AUTO_CASE *part = case_copy(k->c);
    struct launch *l = &part->launches[k->spot.launch];
    for (size_t d = 3; d-- > 0;) {
        const uint64_t unit = l->has_local ? MAX(l->local[d], 1) : 1;
        uint64_t passes = 0, fails = (whole->global[d] - 1) / unit + 1;
        while (fails - passes > 1) {
            const uint64_t groups = (passes + fails) / 2;
            l->global[d] = groups * unit;
            AUTO_CANDIDATE *half = candidate_new(case_copy(part));
            *(oracle_try(o, half) == TRIAL_SAME ? &fails : &passes) = groups;
        }
        l->global[d] = MIN(fails * unit, whole->global[d]);
        stride /= whole->global[d];
        item += (fails - 1) * unit * stride;
    }
    return item;
}

void groups_narrow(struct oracle *o, struct candidate **k)
{
    const struct spot spot = (*k)->spot;
    if (spot.in_build || spot.launch >= (*k)->c->n_launches ||
        !launch_is_large(&(*k)->c->launches[spot.launch]))
        return;
    const bool has_local = (*k)->c->launches[spot.launch].has_local;
    if (narrows(o, k, spot.item, 1) || (!has_local && narrows(o, k, spot.item, NARROW_SPAN)))
        return;
    if (!spot.in_argument && o->failure.outcome != OUTCOME_HANG)
        narrows(o, k, find_failing_item(o, *k), NARROW_SPAN);
}

static uint64_t middle_item(const struct launch *l)
{
    uint64_t item = 0;
    for (size_t d = 3; d-- > 0;)
        item = item * MAX(l->global[d], 1) + l->global[d] / 2;
    return item;
}

/* NULL unless it is valid. */
static struct candidate *checked_group(const struct sampling *s, uint64_t item)
{
    struct oracle *o = s->oracle;
    AUTO_CANDIDATE *k = group_of(o, s->whole, 0, item, NARROW_SPAN);
    if (!k)
        return NULL;
    case_fill_unwritten(k->c);
    const struct check_options options = { .steps = check_usual_steps(k->c),
                                           .target = &o->target,
                                           .writers = true };
    return check_whole(&o->helpers->checker, k->c, &options, &k->check, NULL) == 0 &&
                   k->check->answer == CHECK_VALID && !k->check->waits &&
                   !(k->check->depends & DEPENDS_ON_SUB_GROUPS)
               ? MOVE(k)
               : NULL;
}

static void run_whole(struct background *self, void *context)
{
    struct sampling *s = context;
    (void)self;
    const struct job job = {
        .c = s->whole, .env = ENV_OF_SUSPECT, .deadline_ms = s->deadline_ms, .glances = true
    };
    if (oracle_run(s->oracle, job, &s->execution, NULL) == 0)
        log_debug("the whole launch takes %u ms: %s", s->execution->total_ms,
                  outcome_name(s->execution->outcome));
}

/* Returns whether sampling pays, by what the first group cost. */
static bool begin(struct sampling *s, const struct candidate *first)
{
    const struct reduce_options *options = s->oracle->options;
    const double steps = (double)first->check->steps * (double)launch_items(s->whole->launches) /
                         (double)launch_items(first->c->launches);
    log_debug("the whole launch should take the checker %.3g steps", steps);
    if (steps < SAMPLED_FROM_STEPS * options->jobs)
        return false;
    /* Hardware gets no unchecked launch, unless the judge has run it there. */
    if (!options->driver->hardware || options->runs > 0)
        background_start(&s->running, run_whole, s);
    return true;
}

/* Whether the whole run has a forbidden value where that group writes. */
static bool is_wrong_there(const struct candidate *group, const struct execution *e)
{
    size_t count;
    AUTO_FREE struct place *places = places_list(group->c, &count);
    for (const struct place *p = places; p && p < places + count; p++) {
        const uint8_t *got = p->arg ? place_actual(p, e) : NULL;
        const uint32_t *writers = got ? narrow_writers(group->check, p) : NULL;
        for (size_t i = 0; writers && i < place_components(p); i++)
            if (writers[i] != NO_WRITER && bounds_allow(group->check, p, i, got) == FORBIDDEN)
                return true;
    }
    return false;
}

static bool may_fail_in(struct sampling *s, const struct candidate *group)
{
    background_finish(&s->running);
    const struct execution *e = s->execution;
    return !e || e->outcome != OUTCOME_PASS || e->launches[0].guard_hit || is_wrong_there(group, e);
}

struct kernel_case *sampling_next(struct sampling *s)
{
    const struct oracle *o = s->oracle;
    const struct launch *l = s->whole->launches;
    if (s->whole->n_launches != 1 || !launch_is_large(l) || o->tries > 1 || o->options->hangs)
        return NULL;
    const uint64_t items[] = { 0, launch_items(l) - 1, middle_item(l) };
    while (s->tried < ARRAY_SIZE(items)) {
        const bool is_first = s->tried == 0;
        AUTO_CANDIDATE *group = checked_group(s, items[s->tried++]);
        if (!group || (is_first && !begin(s, group)))
            return NULL;
        if (is_first || may_fail_in(s, group))
            return MOVE(group->c);
    }
    return NULL;
}

bool sampling_agrees(struct sampling *s, const struct candidate *group)
{
    const struct failure *f = &s->oracle->failure;
    if (f->outcome == OUTCOME_HANG)
        return true;
    if (!may_fail_in(s, group))
        return false;
    if (!s->execution)
        return true;
    AUTO_FAILURE seen = failure_of(s->execution, NULL);
    return failure_likeness(f, &seen) == LIKENESS_SAME;
}

void sampling_clear(struct sampling *s)
{
    background_cancel(&s->running);
    execution_free(s->execution);
}
