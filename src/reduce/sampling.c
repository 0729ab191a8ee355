#include "reduce/sampling.h"

#include "base/background.h"
#include "base/log.h"
#include "check/bounds.h"
#include "check/narrow.h"
#include "check/prepare.h"
#include "reduce/base.h"
#include "reduce/groups.h"

/* For each job: what the checker does while a driver builds a kernel, and while two start too. */
#define SAMPLED_FROM_STEPS 5e7
#define COMPARED_FROM_STEPS 4e8

struct sampling {
    struct oracle *oracle;
    const struct kernel_case *whole;
    sampling_aim_fn *aim;
    double steps; /* that the whole would take */
    struct background running;
    struct execution *execution; /* of the whole; NULL if it may not run, or could not */
};

static void sampling_clear(struct sampling *s)
{
    background_cancel(&s->running);
    execution_free(s->execution);
}

/* NULL unless it is valid. */
static struct candidate *check_group(const struct sampling *s, uint64_t item)
{
    struct oracle *o = s->oracle;
    AUTO_CANDIDATE *k = groups_take(o, s->whole, 0, item, NARROW_SPAN);
    if (!k)
        return NULL;
    case_fill_unwritten(k->c);
    const struct check_options options = { .steps = check_usual_steps(k->c),
                                           .target = &o->target,
                                           .writers = true };
    const bool is_valid = check_whole(&o->helpers->checker, k->c, &options, &k->check, NULL) == 0 &&
                          k->check->answer == CHECK_VALID;
    return is_valid && !k->check->waits && !(k->check->depends & DEPENDS_ON_SUB_GROUPS) ? MOVE(k)
                                                                                        : NULL;
}

static struct job unchecked_job(const struct kernel_case *c)
{
    return (struct job){
        .c = c, .env = ENV_OF_SUSPECT, .deadline_ms = deadline_of_case(c), .glances = true
    };
}

static void run_whole(struct background *self, void *context)
{
    struct sampling *s = context;
    (void)self;
    (void)oracle_run(s->oracle, unchecked_job(s->whole), &s->execution, NULL);
}

static const struct execution *whole_run(struct sampling *s)
{
    background_finish(&s->running);
    return s->execution;
}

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
    const struct execution *e = whole_run(s);
    return !e || e->outcome != OUTCOME_PASS || e->launches[0].guard_hit || is_wrong_there(group, e);
}

/* Tries the group, or a smaller form of it. */
static struct candidate *try_form(struct sampling *s, const struct candidate *group,
                                  const struct kernel_case *form)
{
    AUTO_CANDIDATE *k = s->aim(s->oracle, form);
    const struct failure *f = &s->oracle->failure;
    log_debug("a work-group alone %s", k ? "fails" : "shows nothing");
    if (!k || !whole_run(s))
        return MOVE(k);
    /* Two samples of one hang need not be alike. */
    if (f->outcome == OUTCOME_HANG)
        return s->execution->outcome == OUTCOME_HANG ? MOVE(k) : NULL;
    AUTO_FAILURE seen = failure_of(s->execution, NULL);
    return may_fail_in(s, group) && failure_likeness(f, &seen) == LIKENESS_SAME ? MOVE(k) : NULL;
}

/* A library's unused code is dear to build, and the run of the whole has that already. */
static struct candidate *try_first(struct sampling *s, struct candidate *group)
{
    atomic_uint next_id = candidate_number(group);
    AUTO_CANDIDATE *swept = base_sweep(&(struct base){ 0 }, group, &next_id);
    struct candidate *found = try_form(s, group, swept ? swept->c : group->c);
    return !found && swept && may_fail_in(s, group) ? try_form(s, group, group->c) : found;
}

static struct candidate *try_if_suspect(struct sampling *s, uint64_t item)
{
    AUTO_CANDIDATE *group = check_group(s, item);
    return group && may_fail_in(s, group) ? try_form(s, group, group->c) : NULL;
}

static uint64_t middle_item(const struct launch *l)
{
    uint64_t item = 0;
    for (size_t d = 3; d-- > 0;)
        item = item * MAX(l->global[d], 1) + l->global[d] / 2;
    return item;
}

/* The next work-groups show how far apart any two write. */
static uint64_t find_writer(const struct sampling *s, const struct candidate *first,
                            const struct gap *gap)
{
    const struct launch *l = s->whole->launches;
    struct tiling tiling = { .whole = l,
                             .group = first->c->launches->global,
                             .writers = narrow_writers(first->check, gap->place) };
    for (uint64_t d = 0, row = 1; d < 3; row *= l->global[d++]) {
        AUTO_CANDIDATE *next =
            tiling.group[d] < l->global[d] ? check_group(s, tiling.group[d] * row) : NULL;
        tiling.next[d] =
            next ? narrow_first_written(narrow_writers(next->check, gap->place), gap->place) : 0;
    }
    return narrow_find_tile(&tiling, gap->place, gap->component);
}

/* Where the whole is furthest from its expectation, or else from another driver's results. */
static struct candidate *try_most_doubtful(struct sampling *s, const struct candidate *first)
{
    struct oracle *o = s->oracle;
    if (!whole_run(s) || s->execution->outcome != OUTCOME_PASS)
        return NULL;
    size_t count;
    AUTO_FREE struct place *places = places_list(s->whole, &count);
    struct gap gap = { 0 };
    for (const struct place *p = places; p && p < places + count; p++)
        narrow_widen(&gap, p, place_actual(p, s->execution), place_expected(p));
    const struct driver *other = gap.place || s->steps < COMPARED_FROM_STEPS * o->options->jobs
                                     ? NULL
                                     : oracle_pick_reference(o, s->whole, (uint64_t)s->steps);
    const struct job job = unchecked_job(s->whole);
    AUTO_EXECUTION *e = NULL;
    if (other && !other->hardware && pool_run(o->helpers->pool, other, &job, &e, NULL) == 0)
        for (const struct place *p = places; p && p < places + count; p++)
            narrow_widen(&gap, p, place_actual(p, s->execution), place_actual(p, e));
    return gap.place ? try_if_suspect(s, find_writer(s, first, &gap)) : NULL;
}

struct candidate *sampling_find(struct oracle *o, const struct kernel_case *whole,
                                sampling_aim_fn *aim)
{
    const struct reduce_options *options = o->options;
    const struct launch *l = whole->launches;
    if (whole->n_launches != 1 || !launch_is_large(l) || o->tries > 1 || options->hangs)
        return NULL;
    AUTO(sampling_clear) struct sampling s = { .oracle = o, .whole = whole, .aim = aim };
    AUTO_CANDIDATE *first = check_group(&s, 0);
    if (first)
        s.steps = (double)first->check->steps * (double)launch_items(l) /
                  (double)launch_items(first->c->launches);
    if (s.steps < SAMPLED_FROM_STEPS * options->jobs)
        return NULL;
    /* Hardware gets no unchecked launch, unless the judge has run it there. */
    if (!options->driver->hardware || options->runs > 0)
        background_start(&s.running, run_whole, &s);

    struct candidate *found = try_first(&s, first);
    const uint64_t items[] = { launch_items(l) - 1, middle_item(l) };
    for (size_t i = 0; !found && i < ARRAY_SIZE(items); i++)
        found = try_if_suspect(&s, items[i]);
    return found ? found : try_most_doubtful(&s, first);
}
