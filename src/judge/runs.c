#include "judge/runs.h"

#include <inttypes.h>

#include "base/background.h"
#include "base/parallel.h"
#include "base/stop.h"
#include "check/bounds.h"
#include "check/prepare.h"
#include "culprit/signature.h"
#include "driver/exchange.h"
#include "judge/targets.h"

/* An interpreter is mostly this much faster than its least speed. */
#define INTERPRETER_HOPE 4

void runs_free(struct runs *h)
{
    if (!h)
        return;
    for (size_t i = 0; i < h->n_witnesses; i++) {
        execution_free(h->witnesses[i].execution);
        execution_free(h->witnesses[i].again);
        execution_free(h->witnesses[i].unoptimised);
        free(h->witnesses[i].absent);
    }
    free(h->witnesses);
    free(h->places);
    targets_clear(h);
    pthread_mutex_destroy(&h->lock);
    if (h->check != h->options->check)
        check_free(h->check);
    case_free(h->c);
    free(h);
}

int runs_run(struct runs *h, const struct witness *w, struct job job, struct execution **ret,
             struct error *error)
{
    job.c = h->c;
    job.deadline_ms = job.deadline_ms ? job.deadline_ms : w->deadline_ms;
    if (check_is_undefined(w->check) && w->check->compiles)
        job.env = ENV_OF_SUSPECT;
    const int r = pool_run(h->helpers->pool, w->driver, &job, ret, error);
    if (r == -ECANCELED)
        h->stopped = true;
    return r;
}

static bool is_derived(const struct runs *h)
{
    return h->options->provenance == CASE_DERIVED || h->c->guessed;
}

/* Other people use that GPU. */
const char *runs_keep_off_hardware(const struct runs *h, const struct witness *w)
{
    if (!w->driver->hardware || h->c->n_launches == 0)
        return NULL;
    if (w->check->answer == CHECK_INVALID)
        return "not run on hardware: the kernel is invalid";
    if ((!check_is_settled(w->check) || w->check->waits || w->macros_unknown) && is_derived(h))
        return "not run on hardware: the checker has not shown that it ends and stays in bounds";
    return NULL;
}

/* The limits that only the checker's run can tell. NULL if it is within them. */
static char *known_excess(const struct runs *h, const struct witness *w)
{
    const uint64_t room = w->driver->capabilities.limits.printf_buffer;
    for (size_t i = 0; room > 0 && w->check->execution && i < h->c->n_launches; i++)
        if (w->check->launches[i].printed_bytes > room)
            return xasprintf("it prints %" PRIu64
                             " bytes, and the device's printf buffer has %" PRIu64,
                             w->check->launches[i].printed_bytes, room);
    const uint64_t patience_ms =
        w->under_test ? INTERPRETER_HOPE * (uint64_t)deadline_of_retry(w->deadline_ms)
                      : w->deadline_ms;
    if (driver_interprets(w->driver) && driver_slowest_ms(w->driver, w->check->steps) > patience_ms)
        return xstrdup("the launch is too large for a simulator; give the case a longer timeout");
    return NULL;
}

struct run {
    struct runs *h;
    const struct witness *w;
    struct job job;
    struct execution *execution; /* NULL if it could not be made */
    struct error error;
};

static void make_run(struct run *r)
{
    (void)runs_run(r->h, r->w, r->job, &r->execution, &r->error);
}

/* The run beside it has the cores until it has built, which is when its deadline starts. */
static void make_run_later(struct background *self, void *context)
{
    struct run *r = context;
    (void)background_sleep(self, 2 * r->job.deadline_ms);
    make_run(r);
}

static void weigh_retry(const struct runs *h, struct witness *w, struct run *retry)
{
    struct execution *e = MOVE(retry->execution);
    if (!e) {
        execution_free(MOVE(w->execution));
        w->absent = xstrdup(retry->error.message);
    } else if (e->outcome == OUTCOME_HANG) {
        w->again = w->execution;
        w->execution = e;
        w->rate.runs = w->rate.failures = 2;
    } else if (e->total_ms > w->deadline_ms / 4 || h->options->hang_seen_ms) {
        execution_free(w->execution);
        w->execution = e;
        w->deadline_ms = retry->job.deadline_ms;
    } else {
        execution_free(e);
        w->rate.runs = 2;
    }
}

/* Returns whether that spares the driver a run. */
static bool take_first_run(struct runs *h, struct witness *w)
{
    const struct judge_options *o = h->options;
    AUTO_EXECUTION *e = NULL;
    for (size_t i = 0; i < o->n_first_runs; i++)
        if (o->first_runs[i].driver == w->driver)
            e = MOVE(o->first_runs[i].execution);
    if (e && e->outcome == OUTCOME_HANG && o->skips_hangs) {
        w->absent = xstrdup("too slow for the time that was left; `bugctl run` would settle it");
        return true;
    }
    const bool passes = e && (e->outcome == OUTCOME_SKIP || bounds_admit(w->check, h->c, e));
    if (!e || !(passes || o->provisional))
        return false;
    w->spared = true;
    w->execution = MOVE(e);
    w->rate = (struct rate){ 1, 1 };
    return true;
}

static void run_first(struct runs *h, struct witness *w)
{
    w->absent = xstrdup(runs_keep_off_hardware(h, w));
    char *excess = w->absent ? NULL : known_excess(h, w);
    if (excess)
        w->execution = exchange_skipped(excess);
    if (w->absent || excess)
        return;
    struct run first = { h, w, .job.fresh = h->options->confirming && w->under_test };
    first.job.deadline_ms = w->under_test ? MIN(h->options->hang_seen_ms, w->deadline_ms) : 0;
    struct run retry = {
        h, w, .job = { .fresh = true, .deadline_ms = deadline_of_retry(w->deadline_ms) }
    };
    /* The retry of a hang that the caller has seen need not wait, unless they share a device. */
    const bool side_by_side = first.job.deadline_ms > 0 && !w->driver->hardware;
    struct background beside = { 0 };
    if (side_by_side)
        background_start(&beside, make_run_later, &first);
    make_run(side_by_side ? &retry : &first);
    background_finish(&beside);

    w->execution = first.execution;
    if (w->execution)
        w->rate.runs = w->rate.failures = 1;
    else
        w->absent = xstrdup(first.error.message);
    if (w->execution && w->execution->outcome == OUTCOME_HANG && w->under_test &&
        (!check_is_undefined(w->check) || signature_is_compilers(w->execution))) {
        if (!side_by_side)
            make_run(&retry);
        weigh_retry(h, w, &retry);
    }
    execution_free(retry.execution);
}

static void ask(struct runs *h, struct witness *w)
{
    w->asked = true;
    targets_fit(h, w);
    if (!take_first_run(h, w))
        run_first(h, w);
    targets_fit(h, w);
}

static bool is_left_out(const struct runs *h, const struct witness *w)
{
    return h->options->left_out && strings_has(h->options->left_out, w->driver->name);
}

static void ask_if_under_test(void *context, size_t i)
{
    struct runs *h = context;
    if (h->witnesses[i].under_test)
        ask(h, &h->witnesses[i]);
}

static void ask_as_reference(void *context, size_t i)
{
    struct runs *h = context;
    struct witness *w = &h->witnesses[i];
    if (!w->asked && !is_left_out(h, w))
        ask(h, w);
}

static void ask_anyone(void *context, size_t i)
{
    ask_if_under_test(context, i);
    ask_as_reference(context, i);
}

static int finish_round(struct runs *h, struct error *error)
{
    return h->stopped || stop_requested() ? FAIL(error, ECANCELED, "stopped") : 0;
}

int runs_call_references(struct runs *h, struct error *error)
{
    parallel_for(h->n_witnesses, MAX(h->options->jobs, 1), ask_as_reference, h);
    return finish_round(h, error);
}

void runs_take_detour(struct runs *h)
{
    for (size_t i = pool_count(h->helpers->pool); h->check->answer == CHECK_VALID && i-- > 0;) {
        struct witness *w = &h->witnesses[i];
        AUTO_FREE char *excess = known_excess(h, w);
        AUTO_EXECUTION *e = NULL;
        if (excess || is_left_out(h, w) || !driver_has_detour(w->driver, h->c) ||
            runs_run(h, w, (struct job){ .detours = true }, &e, NULL) < 0 ||
            e->outcome != OUTCOME_PASS || (h->check->execution && !bounds_admit(h->check, h->c, e)))
            continue;
        w->has_double = true;
        h->witnesses[h->n_witnesses++] = (struct witness){ .driver = w->driver,
                                                           .asked = true,
                                                           .detoured = true,
                                                           .execution = MOVE(e),
                                                           .check = h->check };
        return;
    }
}

static int list_witnesses(struct runs *h, struct error *error)
{
    const struct strings *names = h->options->under_test;
    const struct driver *found;
    for (size_t i = 0; names && i < names->count; i++)
        if (pool_find(h->helpers->pool, names->items[i], &found, error) < 0)
            return -ENODEV;

    h->n_witnesses = pool_count(h->helpers->pool);
    h->witnesses = xcalloc(h->n_witnesses + 1, sizeof *h->witnesses);
    FOR_WITNESSES (w, h) {
        w->driver = pool_driver(h->helpers->pool, (size_t)(w - h->witnesses));
        w->check = h->check;
        w->deadline_ms = deadline_of_case(h->c);
        w->under_test = !is_left_out(h, w) &&
                        (!names || names->count == 0 || strings_has(names, w->driver->name));
    }
    return 0;
}

int runs_open(struct helpers *helpers, const struct kernel_case *c,
              const struct judge_options *options, struct runs **ret, struct error *error)
{
    AUTO(runs_freep) struct runs *h = xcalloc(1, sizeof *h);
    h->helpers = helpers;
    h->options = options;
    h->check = options->check;
    pthread_mutex_init(&h->lock, NULL);
    int r = h->check ? 0 : check_source(&helpers->checker, c, NULL, &h->check, error);
    if (r < 0)
        return r;
    h->c = prepare_padding(c, h->check->tree);
    h->places = places_list(h->c, &h->n_places);
    r = list_witnesses(h, error);
    /* An application's launches are large, and each device gets a check with its own macros. */
    if (r == 0 && !options->check && !(c->captured && h->check->macros.count > 0))
        r = targets_check(h, NULL, &h->check, error);
    if (r < 0)
        return r;

    parallel_for(h->n_witnesses, MAX(options->jobs, 1),
                 options->confirming ? ask_anyone : ask_if_under_test, h);
    r = finish_round(h, error);
    if (r < 0)
        return r;
    *ret = MOVE(h);
    return 0;
}
