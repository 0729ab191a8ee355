#include "reduce/warmup.h"

#include "base/clock.h"
#include "base/parallel.h"
#include "driver/trivial.h"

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
    const struct job job = { .c = &trivial_case, .starts_worker = true, .in_clone = in_clone };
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
    (void)warm_one(o, false);
    o->ready++;
}

static void add_jobs(struct background *self, void *context)
{
    struct oracle *o = context;
    (void)self;
    const uint32_t more = jobs_that_pay(o, false) - 1;
    parallel_for(more, more, add_job, o);
}

void warmup_begin(struct oracle *o, struct background *task)
{
    pool_expect(o->helpers->pool, o->options->driver, o->options->jobs + 1);
    background_start(task, add_jobs, o);
}

struct cloning {
    struct oracle *oracle;
    const struct candidate *original;
    atomic_bool works;
};

/* Without its threads a driver may take other paths, so the first clone must show the failure. */
static void add_clone(void *context, size_t i)
{
    struct cloning *c = context;
    struct oracle *o = c->oracle;
    if (i > 0 || o->failure.outcome == OUTCOME_HANG || o->tries > 1) {
        if (warm_one(o, true) < 0)
            c->works = false;
        return;
    }
    const struct job job = { .c = c->original->c,
                             .fresh = true,
                             .in_clone = true,
                             .build_only = o->failure.phase == PHASE_BUILD,
                             .deadline_ms = o->patience_ms };
    AUTO_EXECUTION *e = NULL;
    if (oracle_run(o, job, &e, NULL) < 0 || oracle_peek(o, c->original, e) != TRIAL_SAME)
        c->works = false;
}

void warmup_fit(struct oracle *o, const struct candidate *original, struct background *task)
{
    if (!oracle_spends_workers(o))
        return;
    const uint32_t jobs = jobs_that_pay(o, o->failure.outcome == OUTCOME_HANG);
    if (!o->options->driver->hardware) {
        background_finish(task);
        struct cloning cloning = { o, original, true };
        parallel_for(jobs, jobs, add_clone, &cloning);
        o->in_clones = cloning.works;
        o->ready = jobs;
    }
    if (!o->in_clones)
        pool_spare(o->helpers->pool, o->options->driver, jobs);
    else if (o->failure.outcome == OUTCOME_HANG)
        o->usual_ms = (o->patience_ms = HANG_PATIENCE_WARM_MS) / 2.0;
}
