#include "reduce/warmup.h"

#include "base/clock.h"
#include "base/parallel.h"
#include "driver/stacks/list.h"
#include "driver/trivial.h"
#include "reduce/terms.h"

/* Contexts on one GPU take turns at it, and are made and destroyed one by one. */
#define HARDWARE_JOBS_MAX 4

/* A job that hangs may well be asleep; any other only takes its core from the rest. */
static uint32_t jobs_that_pay(const struct oracle *o, bool hang)
{
    const uint32_t asked = o->options->jobs;
    return o->options->driver->hardware ? MIN(asked, HARDWARE_JOBS_MAX)
           : hang                       ? asked
                                        : MIN(asked, parallel_cores());
}

static int warm_one(struct oracle *o, bool in_clone)
{
    const struct job job = {
        .c = &trivial_case, .starts_worker = true, .in_clone = in_clone, .lean = true
    };
    const uint64_t began = clock_ms();
    AUTO_EXECUTION *e = NULL;
    const int r = pool_run(o->helpers->pool, o->options->driver, &job, &e, NULL);
    o->start_ms = (uint32_t)(clock_ms() - began);
    return r;
}

/* If that fails, so will the job's first trial, which says why. */
static void add_job(void *context, size_t i)
{
    struct oracle *o = context;
    (void)i;
    (void)warm_one(o, o->in_clones);
    o->ready++;
}

static void add_clone(void *context, size_t i)
{
    struct warmup *w = context;
    (void)i;
    if (warm_one(w->oracle, true) < 0)
        w->may_clone = false;
    else
        ++*w->clones;
}

/* The first job has the worker that discovery left. */
static void start_workers(struct background *self, void *context)
{
    struct warmup *w = context;
    (void)self;
    const uint32_t more = jobs_that_pay(w->oracle, false) - 1;
    if (w->may_clone)
        parallel_for(more, more, add_clone, w);
    if (!w->may_clone)
        parallel_for(more, more, add_job, w->oracle);
}

void warmup_begin(struct warmup *w, struct oracle *o, bool shortcuts, atomic_uint *clones)
{
    const struct driver *d = o->options->driver;
    w->oracle = o;
    w->clones = clones;
    w->may_clone = shortcuts && !d->hardware && threadless_setting(d->stack);
    pool_expect(o->helpers->pool, d, o->options->jobs + 1);
    background_start(&w->starting, start_workers, w);
}

static void add_other_jobs(struct background *self, void *context)
{
    struct oracle *o = context;
    (void)self;
    const uint32_t more = jobs_that_pay(o, o->failure.outcome == OUTCOME_HANG) - o->ready;
    parallel_for(more, more, add_job, o);
}

/* Beside the search, which has begun in the first worker. */
static void fit_to_harmless(struct background *self, void *context)
{
    struct warmup *w = context;
    struct oracle *o = w->oracle;
    const uint32_t jobs = jobs_that_pay(o, false);
    (void)self;
    background_finish(&w->starting);
    o->in_clones = w->may_clone && jobs > 1;
    o->ready = jobs;
}

static void fit_to_spending(struct warmup *w)
{
    struct oracle *o = w->oracle;
    const bool hang = o->failure.outcome == OUTCOME_HANG;
    if (!o->options->driver->hardware) {
        background_finish(&w->starting);
        const uint32_t clones = jobs_that_pay(o, false) - 1;
        if (w->may_clone && clones == 0)
            add_clone(w, 0);
        o->in_clones = w->may_clone;
        o->ready = o->in_clones ? MAX(clones, 1) : jobs_that_pay(o, hang);
    }
    if (!o->in_clones) {
        pool_spare(o->helpers->pool, o->options->driver, terms_spares_wanted(o));
        return;
    }
    if (hang)
        patience_warm(&o->patience);
    background_start(&w->fitting, add_other_jobs, o);
}

void warmup_fit(struct warmup *w)
{
    w->oracle->lean = w->may_clone;
    w->oracle->first_is_idle = !oracle_spends_workers(w->oracle);
    if (oracle_spends_workers(w->oracle))
        fit_to_spending(w);
    else
        background_start(&w->fitting, fit_to_harmless, w);
}

void warmup_clear(struct warmup *w)
{
    /* The fitting may be waiting for it. */
    w->starting.scope.stopped = true;
    background_cancel(&w->fitting);
    background_cancel(&w->starting);
}
