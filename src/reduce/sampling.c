#include "reduce/sampling.h"

#include "base/background.h"
#include "base/log.h"
#include "check/bounds.h"
#include "check/narrow.h"
#include "check/prepare.h"
#include "check/tiles.h"
#include "reduce/base.h"
#include "reduce/groups.h"

/* For each job: what the checker does while a driver builds a kernel, and while two start too. */
#define SAMPLED_FROM_STEPS 5e7
#define COMPARED_FROM_STEPS 4e8

/* One work-group of a large launch, or all of a small one. */
struct sample {
    size_t launch;
    struct candidate *alone; /* NULL unless it is valid */
};

struct sampling {
    struct oracle *oracle;
    const struct kernel_case *whole;
    sampling_aim_fn *aim;
    struct sample *firsts; /* by launch, for those that are divided */
    double steps;          /* that those would take */
    struct background running;
    struct execution *execution; /* of the whole; NULL if it may not run, or could not */
};

static void sample_clear(struct sample *sample)
{
    candidate_free(sample->alone);
}

#define AUTO_SAMPLE AUTO(sample_clear) struct sample

static void sampling_clear(struct sampling *s)
{
    background_cancel(&s->running);
    execution_free(s->execution);
    for (size_t i = 0; i < s->whole->n_launches; i++)
        sample_clear(&s->firsts[i]);
    free(s->firsts);
}

static bool is_divided(const struct launch *l)
{
    return launch_is_large(l) && (!l->has_local || launch_group_items(l) < launch_items(l));
}

static struct candidate *launch_alone(const struct kernel_case *whole, size_t launch)
{
    struct kernel_case view = *whole;
    view.launches += launch;
    view.n_launches = 1;
    struct kernel_case *c = case_copy(&view);
    case_forget_expectations(c);
    return candidate_new(c);
}

static struct sample take_sample(const struct sampling *s, size_t launch, uint64_t item)
{
    struct oracle *o = s->oracle;
    AUTO_CANDIDATE *k = is_divided(&s->whole->launches[launch])
                            ? groups_take(o, s->whole, launch, item, NARROW_SPAN)
                            : launch_alone(s->whole, launch);
    if (!k)
        return (struct sample){ launch, NULL };
    case_fill_unwritten(k->c);
    const struct check_options options = { .steps = check_usual_steps(k->c),
                                           .target = &o->target,
                                           .writers = true };
    const bool is_valid = check_whole(&o->helpers->checker, k->c, &options, &k->check, NULL) == 0 &&
                          k->check->answer == CHECK_VALID && !k->check->waits &&
                          !(k->check->depends & DEPENDS_ON_SUB_GROUPS);
    return (struct sample){ launch, is_valid ? MOVE(k) : NULL };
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

static bool is_wrong_there(const struct sample *sample, const struct execution *whole)
{
    const struct candidate *k = sample->alone;
    struct execution own = *whole;
    own.launches += sample->launch;
    own.n_launches = 1;
    size_t count;
    AUTO_FREE struct place *places = places_list(k->c, &count);
    for (const struct place *p = places; p && p < places + count; p++) {
        const uint8_t *got = p->arg ? place_actual(p, &own) : NULL;
        const uint32_t *writers = got ? narrow_writers(k->check, p) : NULL;
        for (size_t i = 0; writers && i < place_components(p); i++)
            if (writers[i] != NO_WRITER && bounds_allow(k->check, p, i, got) == FORBIDDEN)
                return true;
    }
    return false;
}

/* Any other failure than a wrong result ends the run. */
static bool may_fail_at(struct sampling *s, size_t launch)
{
    const struct execution *e = whole_run(s);
    return !e || e->outcome == OUTCOME_PASS || e->n_launches == launch;
}

static bool may_fail_in(struct sampling *s, const struct sample *sample)
{
    const struct execution *e = whole_run(s);
    return may_fail_at(s, sample->launch) &&
           (!e || e->outcome != OUTCOME_PASS || e->launches[sample->launch].guard_hit ||
            is_wrong_there(sample, e));
}

/* Tries the sample, or a smaller form of it. */
static struct candidate *try_form(struct sampling *s, const struct sample *sample,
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
    return may_fail_in(s, sample) && failure_likeness(f, &seen) == LIKENESS_SAME ? MOVE(k) : NULL;
}

/* A library's unused code is dear to build, and the run of the whole has that already. */
static struct candidate *try_sample(struct sampling *s, const struct sample *sample)
{
    struct candidate *k = sample->alone;
    atomic_uint next_id = candidate_number(k);
    AUTO_CANDIDATE *swept = base_sweep(&(struct base){ 0 }, k, &next_id);
    struct candidate *found = try_form(s, sample, swept ? swept->c : k->c);
    return !found && swept && may_fail_in(s, sample) ? try_form(s, sample, k->c) : found;
}

static struct candidate *try_if_suspect(struct sampling *s, size_t launch, uint64_t item)
{
    if (!may_fail_at(s, launch))
        return NULL;
    AUTO_SAMPLE sample = take_sample(s, launch, item);
    return sample.alone && may_fail_in(s, &sample) ? try_sample(s, &sample) : NULL;
}

static uint64_t middle_item(const struct launch *l)
{
    uint64_t item = 0;
    for (size_t d = 3; d-- > 0;)
        item = item * MAX(l->global[d], 1) + l->global[d] / 2;
    return item;
}

/* Where the whole is furthest from its expectation, or else from another driver's results. */
static struct candidate *try_most_doubtful(struct sampling *s)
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
    if (!gap.place)
        return NULL;
    return try_if_suspect(
        s, gap.place->launch,
        tiles_find_writer(&o->helpers->checker, &o->target, gap.place, gap.component));
}

/* False if a work-group is not valid: the whole is no better, and a refusal should be of that. */
static bool weigh(struct sampling *s)
{
    for (size_t i = 0; i < s->whole->n_launches; i++) {
        const struct launch *l = &s->whole->launches[i];
        if (!is_divided(l))
            continue;
        s->firsts[i] = take_sample(s, i, 0);
        const struct candidate *k = s->firsts[i].alone;
        if (!k)
            return false;
        s->steps += (double)k->check->steps * (double)launch_items(l) /
                    (double)launch_items(k->c->launches);
    }
    return true;
}

/* A lone launch is the one that fails, so its trial need not wait for the whole. */
static struct candidate *try_start(struct sampling *s, size_t launch)
{
    const struct sample *first = &s->firsts[launch];
    if (!first->alone)
        return try_if_suspect(s, launch, 0);
    return s->whole->n_launches == 1 || may_fail_in(s, first) ? try_sample(s, first) : NULL;
}

static struct candidate *try_end_and_middle(struct sampling *s, size_t launch)
{
    const struct launch *l = &s->whole->launches[launch];
    struct candidate *found = try_if_suspect(s, launch, launch_items(l) - 1);
    return found ? found : try_if_suspect(s, launch, middle_item(l));
}

struct candidate *sampling_find(struct oracle *o, const struct kernel_case *whole,
                                sampling_aim_fn *aim)
{
    const struct reduce_options *options = o->options;
    AUTO(sampling_clear)
    struct sampling s = { .oracle = o,
                          .whole = whole,
                          .aim = aim,
                          .firsts = xcalloc(whole->n_launches, sizeof *s.firsts) };
    if (o->tries > 1 || options->hangs || !weigh(&s) ||
        s.steps < SAMPLED_FROM_STEPS * options->jobs)
        return NULL;
    /* Hardware gets no unchecked launch, unless the judge has run it there. */
    if (!options->driver->hardware || options->runs > 0)
        background_start(&s.running, run_whole, &s);

    struct candidate *found = NULL;
    for (size_t i = 0; !found && i < whole->n_launches; i++)
        found = try_start(&s, i);
    for (size_t i = 0; !found && i < whole->n_launches; i++)
        found = s.firsts[i].alone ? try_end_and_middle(&s, i) : NULL;
    return found ? found : try_most_doubtful(&s);
}
