#include "judge/runs.h"

#include "base/parallel.h"
#include "base/stop.h"
#include "check/prepare.h"

const struct witness *runs_checker(const struct runs *h)
{
    return &h->witnesses[h->n_witnesses - 1];
}

void runs_free(struct runs *h)
{
    if (!h)
        return;
    for (size_t i = 0; i < h->n_witnesses; i++) {
        execution_free(h->witnesses[i].execution);
        execution_free(h->witnesses[i].again);
        free(h->witnesses[i].absent);
    }
    free(h->witnesses);
    free(h->places);
    latitude_free(&h->latitude);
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
    /* An invalid kernel may damage its worker, so it gets one that nothing else will use. */
    if (h->check->answer == CHECK_INVALID && h->check->compiles)
        job.env = "CLBUGD_INVALID_KERNEL=1";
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
static const char *keep_off_hardware(const struct runs *h, const struct driver *d)
{
    if (!d->hardware || h->c->n_launches == 0)
        return NULL;
    if (h->check->answer == CHECK_INVALID)
        return "not run on hardware: the kernel is invalid";
    if (!check_is_settled(h->check) && is_derived(h))
        return "not run on hardware: the checker has not shown that it ends and stays in bounds";
    return NULL;
}

static void retry_hang(struct runs *h, struct witness *w)
{
    const uint32_t longer = deadline_of_retry(w->deadline_ms);
    struct execution *e = NULL;
    struct error error;
    if (runs_run(h, w, (struct job){ .fresh = true, .deadline_ms = longer }, &e, &error) < 0) {
        execution_free(MOVE(w->execution));
        w->absent = xstrdup(error.message);
    } else if (e->outcome == OUTCOME_HANG) {
        w->again = w->execution;
        w->execution = e;
        w->rate.runs = w->rate.failures = 2;
    } else if (e->total_ms > w->deadline_ms / 4) {
        execution_free(w->execution);
        w->execution = e;
        w->deadline_ms = longer;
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
    const bool passes = e && (e->outcome == OUTCOME_SKIP || check_agrees(h->check, e));
    if (!e || !(passes || o->provisional))
        return false;
    w->spared = true;
    w->execution = MOVE(e);
    w->rate = (struct rate){ 1, 1 };
    return true;
}

static void ask(struct runs *h, struct witness *w)
{
    w->asked = true;
    if (take_first_run(h, w))
        return;
    w->absent = xstrdup(keep_off_hardware(h, w->driver));
    if (w->absent)
        return;
    struct job job = { .fresh = h->options->confirming && w->under_test };
    struct error error;
    if (runs_run(h, w, job, &w->execution, &error) < 0) {
        w->absent = xstrdup(error.message);
        return;
    }
    w->rate.runs = w->rate.failures = 1;
    if (w->execution->outcome == OUTCOME_HANG && w->under_test &&
        (h->check->answer != CHECK_INVALID || w->execution->phase == PHASE_BUILD))
        retry_hang(h, w);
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

/* As a reference, Oclgrind is the checker. */
static void ask_as_reference(void *context, size_t i)
{
    struct runs *h = context;
    struct witness *w = &h->witnesses[i];
    if (!w->asked && !is_left_out(h, w) && !drivers_share_stack(runs_checker(h)->driver, w->driver))
        ask(h, w);
}

static void ask_anyone(void *context, size_t i)
{
    ask_if_under_test(context, i);
    ask_as_reference(context, i);
}

/* The checker's vote needs the bytes that a worker puts where the case leaves memory unwritten. */
static int ask_checker(struct runs *h, struct error *error)
{
    struct witness *w = &h->witnesses[h->n_witnesses - 1];
    struct check *v = h->check;
    if (!w->driver || v->answer != CHECK_VALID || w->asked)
        return 0;
    w->asked = true;
    if (!v->execution) {
        runs_run(h, w, (struct job){ .options = "-cl-opt-disable" }, &w->execution, NULL);
        return 0;
    }
    const int r = check_results(&h->helpers->checker, v, &w->execution, error);
    return r == -ECANCELED ? r : 0;
}

static int finish_round(struct runs *h, struct error *error)
{
    return h->stopped || stop_requested() ? FAIL(error, ECANCELED, "stopped") : 0;
}

int runs_call_checker(struct runs *h, struct error *error)
{
    int r = ask_checker(h, error);
    if (r == 0 && h->check->answer == CHECK_VALID && !h->latitude.base)
        r = latitude_measure(&h->helpers->checker, h->check, &h->latitude, error);
    if (r < 0)
        return r;
    if (runs_checker(h)->execution)
        h->latitude.base = runs_checker(h)->execution;
    return 0;
}

int runs_call_references(struct runs *h, struct error *error)
{
    const int r = runs_call_checker(h, error);
    if (r < 0)
        return r;
    parallel_for(h->n_witnesses - 1, MAX(h->options->jobs, 1), ask_as_reference, h);
    return finish_round(h, error);
}

int runs_check_thoroughly(struct runs *h, struct error *error)
{
    if (h->check->answer != CHECK_TOO_LARGE || h->options->provenance == CASE_VERIFIED)
        return 0;
    const struct check_options thorough = { .steps = STEPS_THOROUGH };
    return check_launches(&h->helpers->checker, h->c, &thorough, h->check, error);
}

static int list_witnesses(struct runs *h, struct error *error)
{
    const struct strings *names = h->options->under_test;
    const struct driver *found;
    for (size_t i = 0; names && i < names->count; i++)
        if (pool_find(h->helpers->pool, names->items[i], &found, error) < 0)
            return -ENODEV;

    h->n_witnesses = pool_count(h->helpers->pool) + 1;
    h->witnesses = xcalloc(h->n_witnesses, sizeof *h->witnesses);
    for (size_t i = 0; i < h->n_witnesses; i++) {
        struct witness *w = &h->witnesses[i];
        const bool checker = i + 1 == h->n_witnesses;
        w->driver =
            checker ? pool_checker(h->helpers->pool, NULL) : pool_driver(h->helpers->pool, i);
        w->deadline_ms = deadline_of_case(h->c);
        w->under_test = !checker && !is_left_out(h, w) &&
                        (!names || names->count == 0 || strings_has(names, w->driver->name));
    }
    return 0;
}

static bool tests_hardware(const struct runs *h)
{
    for (size_t i = 0; i < h->n_witnesses; i++)
        if (h->witnesses[i].under_test && h->witnesses[i].driver->hardware)
            return true;
    return false;
}

int runs_open(struct helpers *helpers, const struct kernel_case *c,
              const struct judge_options *options, struct runs **ret, struct error *error)
{
    AUTO(runs_freep) struct runs *h = xcalloc(1, sizeof *h);
    h->helpers = helpers;
    h->options = options;
    h->check = options->check;
    int r = h->check ? 0 : check_source(&helpers->checker, c, &h->check, error);
    if (r < 0)
        return r;
    h->c = prepare_padding(c, h->check->tree);
    h->places = places_list(h->c, &h->n_places);
    r = list_witnesses(h, error);
    if (r < 0)
        return r;

    const struct check_options quick = { .steps = STEPS_QUICK };
    r = options->check ? 0 : check_launches(&helpers->checker, h->c, &quick, h->check, error);
    if (r == 0 && is_derived(h) && tests_hardware(h))
        r = runs_check_thoroughly(h, error);
    if (r < 0)
        return r;

    parallel_for(h->n_witnesses - 1, MAX(options->jobs, 1),
                 options->confirming ? ask_anyone : ask_if_under_test, h);
    r = finish_round(h, error);
    if (r < 0)
        return r;
    *ret = MOVE(h);
    return 0;
}
