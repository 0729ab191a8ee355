#include "reduce/oracle.h"

#include "base/clock.h"
#include "base/log.h"
#include "base/stop.h"
#include "check/bounds.h"
#include "check/prepare.h"
#include "culprit/signature.h"
#include "driver/exchange.h"
#include "driver/stacks/list.h"
#include "reduce/batch.h"
#include "reduce/suspects.h"
#include "reduce/terms.h"
#include "reduce/wrong.h"

#define HANG_LEAST_SHARE 0.01
#define OTHER_FAILURES_MAX 16
/* Tokens times work-items, that a switch which unrolls takes a second or two for. */
#define UNROLLED_MAX 40000

static bool read_candidate(void *context, struct candidate *k)
{
    struct oracle *o = context;
    const uint64_t began = clock_ms();
    if (check_source(&o->helpers->checker, k->c, &o->target, &k->check, NULL) < 0)
        return false;
    stats_add(o->stats, COST_PARSING, clock_ms() - began);
    const struct check *v = k->check;
    if (v->compiles && !str_eq(v->tree->tokens.text, k->c->source)) {
        const struct dialect dialect = dialect_of_case(k->c);
        if (parser_parse(o->helpers->parser, k->c->source, &dialect, &k->own_tree, NULL) < 0)
            return false;
    }
    if (o->compiles && v->n_problems > 0 && v->answer == CHECK_INVALID)
        log_debug("line %u: %s", v->problems[0].line, v->problems[0].message);
    return oracle_allows(o, k);
}

static bool has_outputs(const struct kernel_case *c)
{
    size_t count;
    free(places_list(c, &count));
    return count > 0;
}

static bool admit_candidate(void *context, struct candidate *k)
{
    struct oracle *o = context;
    o->queries++;
    const bool wrong = o->failure.outcome == OUTCOME_WRONG;
    if (wrong && !o->failure.guard && !has_outputs(k->c))
        return false;
    /* A translator is one more gate, even if there is nothing to run. */
    const bool is_translated = o->compiles && k->c->language->translate;
    if ((o->failure.phase == PHASE_BUILD && k->c->n_launches == 0 && !is_translated) ||
        o->in_compiler)
        return true;
    const struct check_options check = {
        .steps = o->steps, .target = &o->target, .trace = true, .traced_item = k->spot.item
    };
    const bool may_harm = o->options->driver->hardware;
    const uint64_t began = clock_ms();
    const int r = check_launches(&o->helpers->checker, k->c, &check, k->check, NULL);
    stats_add(o->stats, COST_CHECKING, clock_ms() - began);
    return r == 0 && k->check->answer == CHECK_VALID &&
           oracle_count_blemishes(o, k) <= o->blemishes && !(may_harm && k->check->waits);
}

bool oracle_reference_agrees(struct oracle *o, const struct candidate *k, const struct driver *d)
{
    AUTO_EXECUTION *e = NULL;
    return pool_run(o->helpers->pool, d, &(struct job){ .c = k->c, .detours = true }, &e, NULL) ==
               0 &&
           e->outcome == OUTCOME_PASS && (!k->check->execution || bounds_admit(k->check, k->c, e));
}

const struct driver *oracle_pick_reference(const struct oracle *o, const struct kernel_case *c,
                                           uint64_t steps)
{
    const struct driver *wanted = o->reference;
    for (size_t i = pool_count(o->helpers->pool); !wanted && i-- > 0;) {
        const struct driver *d = pool_driver(o->helpers->pool, i);
        const struct driver *before = i > 0 ? pool_driver(o->helpers->pool, i - 1) : NULL;
        AUTO_FREE char *refusal = driver_has_detour(d, c) ? NULL : driver_refusal(d, c);
        const bool is_slow =
            driver_interprets(d) && driver_slowest_ms(d, steps) > deadline_of_case(c);
        if (!refusal && !is_slow && !drivers_share_stack(d, o->options->driver) &&
            !drivers_share_stack(d, before))
            wanted = d;
    }
    return wanted;
}

void oracle_list_spare_drivers(const struct oracle *o, const struct kernel_case *c, uint64_t steps,
                               struct strings *spare)
{
    const struct driver *wanted = oracle_pick_reference(o, c, steps);
    for (size_t i = 0; i < pool_count(o->helpers->pool); i++) {
        const struct driver *d = pool_driver(o->helpers->pool, i);
        if (d != o->options->driver && d != wanted)
            strings_add(spare, d->name);
    }
}

enum trial oracle_weigh(struct oracle *o, struct candidate *k, const struct execution *e)
{
    const struct failure *f = e->in_clone ? &o->failure_in_clone : &o->failure;
    if (e->outcome != OUTCOME_PASS)
        k->spot = (struct spot){ .in_build = e->phase == PHASE_BUILD, .launch = e->n_launches };
    else if (f->outcome != OUTCOME_WRONG ||
             !(f->guard ? wrong_find_stray_write(k, e) : wrong_find_value(k, e)))
        return TRIAL_RIGHT;
    AUTO_FAILURE seen = oracle_failure_of(o, e);
    return failure_likeness(f, &seen) == LIKENESS_SAME ? TRIAL_SAME : TRIAL_OTHER;
}

enum trial oracle_peek(struct oracle *o, const struct candidate *k, const struct execution *e)
{
    struct candidate view = { .c = k->c, .check = k->check };
    const enum trial trial = oracle_weigh(o, &view, e);
    free(view.got);
    return trial;
}

/* A hang under our short deadline may be slowness, and a wrong value has no name yet. */
static void note_other_failure(struct oracle *o, const struct candidate *k,
                               const struct execution *e)
{
    if (e->outcome == OUTCOME_HANG || e->outcome == OUTCOME_SKIP || !k->check->compiles ||
        !o->options->on_other_failure)
        return;
    AUTO_FREE char *what = signature_summary(e);
    AUTO_FAILURE seen = failure_of(e, NULL);
    pthread_mutex_lock(&o->lock);
    if (!strings_has(&o->others, what) && o->others.count < OTHER_FAILURES_MAX) {
        strings_add(&o->others, what);
        o->options->on_other_failure(o->options->context, k->c, what,
                                     failures_are_akin(&o->failure, &seen));
    }
    pthread_mutex_unlock(&o->lock);
}

int oracle_run(struct oracle *o, struct job job, struct execution **ret, struct error *error)
{
    o->builds++;
    const bool is_any = !job.env && !job.fresh && !job.in_clone;
    const bool in_first = is_any && atomic_exchange(&o->first_is_idle, false);
    job.in_clone |= is_any && !in_first && o->in_clones;
    job.lean |= o->lean && !job.fresh;
    const uint64_t began = clock_ms();
    const int r = pool_run(o->helpers->pool, o->options->driver, &job, ret, error);
    /* Once it is spent, a worker that has clones takes its place. */
    if (in_first)
        o->first_is_idle = r < 0 || exchange_left_worker_sound(*ret);
    const uint64_t ms = clock_ms() - began, driver_ms = r == 0 ? MIN((*ret)->total_ms, ms) : ms;
    stats_add(o->stats, COST_DRIVER, driver_ms);
    stats_add(o->stats, COST_STARTING, ms - driver_ms);
    return r;
}

static void note_near_miss(struct oracle *o, const struct candidate *k, const struct execution *e)
{
    const uint32_t ms = oracle_time_in_phase(o, e);
    if (e->outcome != OUTCOME_PASS || !patience_is_near(&o->patience, ms) ||
        !compiler_of(o->options->driver->stack)->splits_at_barriers ||
        !suspects_have_barrier(candidate_tree(k)))
        return;
    const uint32_t tokens = case_count_tokens(k->c);
    pthread_mutex_lock(&o->lock);
    if (!o->near_miss.c || tokens < o->near_miss.tokens) {
        case_free(o->near_miss.c);
        o->near_miss.c = case_copy(k->c);
        o->near_miss.ms = ms;
        o->near_miss.tokens = tokens;
    }
    pthread_mutex_unlock(&o->lock);
}

/* A trial that is elsewhere at the first look may be slow for another reason, and gets longer. */
static int run_to_deadline(struct oracle *o, struct job job, struct execution **ret)
{
    struct job look = job;
    look.deadline_ms = job.fresh ? 0 : patience_look_ms(&o->patience);
    if (look.deadline_ms == 0)
        return oracle_run(o, job, ret, NULL);
    int r = oracle_run(o, look, ret, NULL);
    if (r < 0 || (*ret)->outcome != OUTCOME_HANG || patience_finds(&o->patience, *ret))
        return r;
    execution_free(MOVE(*ret));
    job.deadline_ms += job.deadline_ms / 2;
    r = oracle_run(o, job, ret, NULL);
    if (r == 0 && (*ret)->outcome == OUTCOME_HANG)
        patience_note_miss(&o->patience);
    return r;
}

static int run_patiently(struct oracle *o, struct job job, struct execution **ret)
{
    job.build_only = o->failure.phase == PHASE_BUILD;
    job.deadline_ms = o->in_clones && !job.fresh ? patience_warm_deadline(&o->patience)
                                                 : patience_deadline(&o->patience);
    job.glances = true;
    const int r = run_to_deadline(o, job, ret);
    if (r == 0)
        pool_spare(o->helpers->pool, o->options->driver, terms_spares_wanted(o));
    /* A worker's first build is slow, and the deadline was meant for the launch. */
    if (r < 0 || (*ret)->outcome != OUTCOME_HANG || (*ret)->phase == o->failure.phase ||
        o->failure.outcome != OUTCOME_HANG || job.deadline_ms >= PATIENCE_MIN_MS)
        return r;
    execution_free(MOVE(*ret));
    job.deadline_ms = PATIENCE_MIN_MS;
    return oracle_run(o, job, ret, NULL);
}

struct switched {
    struct oracle *oracle;
    const struct candidate *candidate;
    uint32_t least_ms;
};

static bool unrolls_too_far(const struct driver *d, const struct kernel_case *c,
                            const char *setting)
{
    uint64_t items = 0;
    for (const struct launch *l = c->launches; l && l < c->launches + c->n_launches; l++)
        items += launch_group_items(l);
    return cure_switch(d, &(struct cure){ .cured_by = setting })->unrolls &&
           items > UNROLLED_MAX / MAX(case_count_tokens(c), 1);
}

static enum response try_switch(void *context, struct job job)
{
    const struct switched *s = context;
    if (unrolls_too_far(s->oracle->options->driver, s->candidate->c, job.env))
        return RESPONSE_OTHER;
    job.c = s->candidate->c;
    job.deadline_ms = MAX(patience_deadline(&s->oracle->patience), s->least_ms);
    AUTO_EXECUTION *e = NULL;
    if (oracle_run(s->oracle, job, &e, NULL) < 0)
        return RESPONSE_OTHER;
    const enum trial trial = oracle_peek(s->oracle, s->candidate, e);
    return trial == TRIAL_SAME    ? RESPONSE_FAILS
           : trial == TRIAL_RIGHT ? RESPONSE_CURED
                                  : RESPONSE_OTHER;
}

struct cure oracle_find_cure(struct oracle *o, const struct candidate *k, uint32_t jobs)
{
    return cure_find(o->options->driver, k->c, jobs, try_switch,
                     &(struct switched){ o, k, DEADLINE_DEFAULT_MS });
}

bool oracle_cure_holds(struct oracle *o, const struct cure *cure, const struct candidate *k)
{
    return cure_holds(cure, try_switch, &(struct switched){ o, k, FIRST_RUN_MS });
}

bool oracle_fails_in(struct oracle *o, const struct candidate *k, struct job job, uint32_t tries)
{
    job.c = job.c ? job.c : k->c;
    for (uint32_t i = 0; i < tries; i++) {
        AUTO_EXECUTION *e = NULL;
        if (run_patiently(o, job, &e) == 0 && oracle_peek(o, k, e) == TRIAL_SAME)
            return true;
    }
    return false;
}

bool oracle_fails_when_fresh(struct oracle *o, const struct candidate *k)
{
    return oracle_fails_in(o, k, (struct job){ .fresh = true }, o->tries);
}

/* One run in a fresh worker answers for all such candidates. */
static bool is_stale(struct oracle *o, const struct candidate *k)
{
    if (o->zeros == ZEROS_UNTRIED) {
        const bool fails = oracle_fails_when_fresh(o, k);
        if (!fails && stop_requested())
            return true;
        o->zeros = fails ? ZEROS_SOUND : ZEROS_STALE;
    }
    return o->zeros == ZEROS_STALE;
}

static void settle(struct oracle *o, struct candidate *k, const struct execution *e)
{
    /* Until it is weighed, it has the spot of the case that it was made from. */
    const bool was_suspect = k->spot.may_be_stale;
    k->trial = oracle_weigh(o, k, e);
    /* A single job takes no other short cut than a lean build, unless it spends workers. */
    if (e->in_clone || o->options->jobs == 1)
        ++*(k->trial == TRIAL_SAME ? &o->shortcut_hits : &o->shortcut_misses);
    if (k->trial == TRIAL_OTHER)
        note_other_failure(o, k, e);
    if (k->trial == TRIAL_SAME && k->spot.may_be_stale && !was_suspect && is_stale(o, k))
        k->trial = TRIAL_OTHER;
    if (k->trial == TRIAL_SAME && o->reference && !oracle_reference_agrees(o, k, o->reference))
        k->trial = TRIAL_OTHER;
    if (k->trial == TRIAL_SAME && o->fresh_too && !oracle_fails_when_fresh(o, k))
        k->trial = TRIAL_OTHER;
    if (k->trial == TRIAL_SAME && !oracle_cure_holds(o, &o->cure, k))
        k->trial = TRIAL_OTHER;
    if (k->trial == TRIAL_SAME)
        o->patience.kept_ms = MAX(e->total_ms, 1);
}

static int test_alone(struct oracle *o, struct candidate *k)
{
    k->trial = TRIAL_UNKNOWN;
    for (uint32_t i = 0; i < o->tries && (i == 0 || k->trial == TRIAL_RIGHT); i++) {
        AUTO_EXECUTION *e = NULL;
        const int r = run_patiently(o, (struct job){ .c = k->c }, &e);
        if (r < 0)
            return r;
        terms_note_cost(o, e, 1);
        note_near_miss(o, k, e);
        settle(o, k, e);
    }
    return 0;
}

/* Each candidate sees the part of the execution that is its own. A failure ends the program. */
static int test_together(struct oracle *o, struct candidate *const *batch, size_t count)
{
    AUTO_CASE *joined = batch_join(batch, count);
    AUTO_EXECUTION *e = NULL;
    int r = run_patiently(o, (struct job){ .c = joined }, &e);
    if (r < 0)
        return r;
    if (e->outcome != OUTCOME_PASS && e->phase != PHASE_RUN) {
        for (size_t i = 0; r == 0 && i < count; i++)
            r = test_alone(o, batch[i]);
        return r;
    }
    terms_note_cost(o, e, count);
    for (size_t i = 0, first = 0; i < count && first <= e->n_launches; i++) {
        struct execution own = *e;
        own.launches = e->launches ? e->launches + first : NULL;
        own.n_launches = MIN(e->n_launches - first, batch[i]->c->n_launches);
        if (own.n_launches == batch[i]->c->n_launches) {
            own.outcome = OUTCOME_PASS;
            own.n_frames = 0;
        }
        settle(o, batch[i], &own);
        batch[i]->rode = i > 0;
        first += batch[i]->c->n_launches;
    }
    return 0;
}

static int test_candidates(void *context, struct candidate *const *batch, size_t count)
{
    struct oracle *o = context;
    int r = 0;
    for (size_t first = 0, end; r == 0 && first < count; first = end) {
        for (end = first + 1; end < count && batch_accepts(batch[first], batch[end]);)
            end++;
        r = end - first > 1 ? test_together(o, batch + first, end - first)
                            : test_alone(o, batch[first]);
    }
    return r;
}

struct predicate oracle_predicate(struct oracle *o)
{
    return (struct predicate){ o,
                               read_candidate,
                               admit_candidate,
                               test_candidates,
                               terms_of_oracle,
                               o->failure.outcome == OUTCOME_HANG ? HANG_LEAST_SHARE : 0 };
}

bool oracle_admit(struct oracle *o, struct candidate *k)
{
    return read_candidate(o, k) && admit_candidate(o, k);
}

enum trial oracle_try(struct oracle *o, struct candidate *k)
{
    if (!oracle_admit(o, k))
        return TRIAL_REJECTED;
    return test_alone(o, k) < 0 ? TRIAL_UNKNOWN : k->trial;
}

struct kernel_case *oracle_expect(const struct candidate *k)
{
    struct kernel_case *c = case_copy(k->c);
    size_t count;
    AUTO_FREE struct place *places = places_list(k->c, &count);
    for (const struct place *p = places; p && p < places + count; p++) {
        const bool is_wrong = k->spot.in_argument && p->arg && p->launch == k->spot.launch &&
                              p->arg->index == k->spot.argument;
        if (bounds_exist(k->check, p))
            bounds_expect(k->check, p, is_wrong ? k->got : NULL, c);
    }
    return c;
}
