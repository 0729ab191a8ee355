#include "judge/hearing.h"

#include "base/parallel.h"
#include "base/stop.h"
#include "judge/prepare.h"

const struct witness *hearing_checker(const struct hearing *h)
{
    return &h->witnesses[h->n_witnesses - 1];
}

void hearing_free(struct hearing *h)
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
    validity_free(h->validity);
    case_free(h->c);
    free(h);
}

static int run(struct hearing *h, const struct witness *w, struct job job, struct execution **ret,
               struct error *error)
{
    job.c = h->c;
    job.deadline_ms = job.deadline_ms ? job.deadline_ms : w->deadline_ms;
    /* An invalid kernel may damage its worker, so it gets one that nothing else will use. */
    if (h->validity->state == VALIDITY_INVALID && h->validity->compiles)
        job.env = "CLBUGD_INVALID_KERNEL=1";
    const int r = pool_run(h->lab->pool, w->driver, &job, ret, error);
    if (r == -ECANCELED)
        h->stopped = true;
    return r;
}

struct execution *hearing_run(struct hearing *h, const struct witness *w, struct job job)
{
    struct execution *e = NULL;
    return run(h, w, job, &e, NULL) < 0 ? NULL : e;
}

static bool is_derived(const struct hearing *h)
{
    return h->options->provenance == CASE_DERIVED || h->c->guessed;
}

/* Other people use that GPU. */
static const char *keep_off_hardware(const struct hearing *h, const struct driver *d)
{
    if (!d->hardware || h->c->n_launches == 0)
        return NULL;
    if (h->validity->state == VALIDITY_INVALID)
        return "not run on hardware: the kernel is invalid";
    if (h->validity->state == VALIDITY_UNCHECKED && is_derived(h))
        return "not run on hardware: the checker has not shown that it ends and stays in bounds";
    return NULL;
}

static void retry_hang(struct hearing *h, struct witness *w)
{
    const uint32_t longer = deadline_of_retry(w->deadline_ms);
    struct execution *e = NULL;
    struct error error;
    if (run(h, w, (struct job){ .fresh = true, .deadline_ms = longer }, &e, &error) < 0) {
        execution_free(MOVE(w->execution));
        w->absent = xstrdup(error.message);
    } else if (e->outcome == OUTCOME_HANG) {
        w->again = w->execution;
        w->execution = e;
        w->runs = w->failures = 2;
    } else if (e->total_ms > w->deadline_ms / 4) {
        execution_free(w->execution);
        w->execution = e;
        w->deadline_ms = longer;
    } else {
        execution_free(e);
        w->runs = 2;
    }
}

static void ask(struct hearing *h, struct witness *w)
{
    w->asked = true;
    w->absent = xstrdup(keep_off_hardware(h, w->driver));
    if (w->absent)
        return;
    struct job job = { .fresh = h->options->confirming && w->under_test };
    struct error error;
    if (run(h, w, job, &w->execution, &error) < 0) {
        w->absent = xstrdup(error.message);
        return;
    }
    w->runs = w->failures = 1;
    if (w->execution->outcome == OUTCOME_HANG && w->under_test &&
        (h->validity->state != VALIDITY_INVALID || w->execution->phase == PHASE_BUILD))
        retry_hang(h, w);
}

static bool is_left_out(const struct hearing *h, const struct witness *w)
{
    return h->options->left_out && strings_has(h->options->left_out, w->driver->name);
}

static void ask_if_under_test(void *context, size_t i)
{
    struct hearing *h = context;
    if (h->witnesses[i].under_test)
        ask(h, &h->witnesses[i]);
}

/* As a reference, Oclgrind is the checker. */
static void ask_as_reference(void *context, size_t i)
{
    struct hearing *h = context;
    struct witness *w = &h->witnesses[i];
    if (!w->asked && !is_left_out(h, w) &&
        !drivers_share_stack(hearing_checker(h)->driver, w->driver))
        ask(h, w);
}

static void ask_anyone(void *context, size_t i)
{
    ask_if_under_test(context, i);
    ask_as_reference(context, i);
}

/* The checker's vote needs the bytes that a worker puts where the case leaves memory unwritten. */
static int ask_checker(struct hearing *h, struct error *error)
{
    struct witness *w = &h->witnesses[h->n_witnesses - 1];
    struct validity *v = h->validity;
    if (!w->driver || v->state != VALIDITY_VALID || w->asked)
        return 0;
    w->asked = true;
    if (!v->execution) {
        w->execution = hearing_run(h, w, (struct job){ .options = "-cl-opt-disable" });
        return 0;
    }
    case_fill_unwritten(v->checked);
    const int r = validity_rerun(h->lab, v, "", &w->execution, error);
    return r == -ECANCELED ? r : 0;
}

static int finish_round(struct hearing *h, struct error *error)
{
    return h->stopped || stop_requested() ? FAIL(error, ECANCELED, "stopped") : 0;
}

int hearing_call_references(struct hearing *h, struct error *error)
{
    int r = ask_checker(h, error);
    if (r == 0 && h->validity->state == VALIDITY_VALID && !h->latitude.base)
        r = latitude_measure(h->lab, h->validity, &h->latitude, error);
    if (r < 0)
        return r;
    if (hearing_checker(h)->execution)
        h->latitude.base = hearing_checker(h)->execution;
    parallel_for(h->n_witnesses - 1, MAX(h->options->jobs, 1), ask_as_reference, h);
    return finish_round(h, error);
}

int hearing_check_thoroughly(struct hearing *h, struct error *error)
{
    if (!h->validity->too_slow || h->validity->state != VALIDITY_UNCHECKED ||
        h->options->provenance == CASE_VERIFIED)
        return 0;
    const struct check_options thorough = { .steps = STEPS_THOROUGH };
    return validity_check_launches(h->lab, h->c, &thorough, h->validity, error);
}

static int list_witnesses(struct hearing *h, struct error *error)
{
    const struct strings *names = h->options->under_test;
    const struct driver *found;
    for (size_t i = 0; names && i < names->count; i++)
        if (pool_find(h->lab->pool, names->items[i], &found, error) < 0)
            return -ENODEV;

    h->n_witnesses = pool_count(h->lab->pool) + 1;
    h->witnesses = xcalloc(h->n_witnesses, sizeof *h->witnesses);
    for (size_t i = 0; i < h->n_witnesses; i++) {
        struct witness *w = &h->witnesses[i];
        const bool checker = i + 1 == h->n_witnesses;
        w->driver = checker ? pool_checker(h->lab->pool, NULL) : pool_driver(h->lab->pool, i);
        w->deadline_ms = deadline_of_case(h->c);
        w->under_test = !checker && !is_left_out(h, w) &&
                        (!names || names->count == 0 || strings_has(names, w->driver->name));
    }
    return 0;
}

static bool tests_hardware(const struct hearing *h)
{
    for (size_t i = 0; i < h->n_witnesses; i++)
        if (h->witnesses[i].under_test && h->witnesses[i].driver->hardware)
            return true;
    return false;
}

int hearing_open(struct lab *lab, const struct kernel_case *c, const struct judge_options *options,
                 struct hearing **ret, struct error *error)
{
    AUTO(hearing_freep) struct hearing *h = xcalloc(1, sizeof *h);
    h->lab = lab;
    h->options = options;
    int r = validity_check_source(lab, c, &h->validity, error);
    if (r < 0)
        return r;
    h->c = prepare_padding(c, h->validity->tree);
    h->places = places_list(h->c, &h->n_places);
    r = list_witnesses(h, error);
    if (r < 0)
        return r;

    const struct check_options quick = { .steps = STEPS_QUICK };
    r = validity_check_launches(lab, h->c, &quick, h->validity, error);
    if (r == 0 && is_derived(h) && tests_hardware(h))
        r = hearing_check_thoroughly(h, error);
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
