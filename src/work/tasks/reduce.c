/*
 * A bug whose reduction cannot be done is opened with its original case, but only if the judge
 * blames the driver once more: the reducer's refusal may be the first sign of a false report.
 */
#include <inttypes.h>

#include "base/clock.h"
#include "base/log.h"
#include "base/stop.h"
#include "fuzz/progress.h"
#include "fuzz/sources/strays.h"
#include "reduce/blamed.h"
#include "store/outcomes.h"
#include "store/pending.h"
#include "work/work.h"

enum { MAX_ATTEMPTS = 3, SAVE_EVERY_MS = 1000 };
/* Starting and confirming a reduction take about this many runs, whatever its budget. */
enum { FIXED_RUNS = 5 };
/* A whole reduction takes about this many that fail. */
enum { FAILING_RUNS = 40 };

struct reductions {
    uint64_t deadline_ms; /* by clock_ms, or 0: what is not done by then stays new, and resumes */
    bool told;
};

/* One bug's. */
struct shrink {
    const struct work *work;
    struct tester *tester;
    const struct pending *p;
    const struct driver *driver;
    int64_t build;
    uint32_t jobs;
    struct kernel_case *original;
    struct case_record record; /* of the original */
    uint32_t tokens;           /* of the original; 0 until known */
    struct kernel_case *best;  /* not saved yet */
    uint64_t saved_ms;
    bool by_deadline; /* that is what limits its time */
    bool resumes;     /* and has cut it short, so that a later run goes on */
};

static void shrink_clear(struct shrink *s)
{
    case_free(s->original);
    case_free(s->best);
}

static int save_best(struct shrink *s, struct error *error)
{
    AUTO_CASE *best = MOVE(s->best);
    if (!best)
        return 0;
    s->saved_ms = clock_ms();
    AUTO_FREE char *text = case_write_compact(best);
    return pending_save(s->tester->store, s->p, text, s->tokens, error);
}

/* The callbacks let the search go on if the database fails: its end will report that. */

static void save_if_due(struct shrink *s)
{
    if (clock_ms() - s->saved_ms >= SAVE_EVERY_MS)
        save_best(s, NULL);
}

static void on_best(void *context, const struct kernel_case *best)
{
    struct shrink *s = context;
    case_free(s->best);
    s->best = case_copy(best);
    save_if_due(s);
}

static void on_progress(void *context, const struct reduce_progress *progress)
{
    struct shrink *s = context;
    if (!s->tokens)
        s->tokens = progress->tokens_before;
    save_if_due(s);
    work_tell(s->work, "reducing",
              json_pack("{s:I, s:s?, s:I, s:I, s:I, s:I}", "bug", (json_int_t)s->p->bug, "stage",
                        progress->stage, "tokens_before", (json_int_t)s->tokens, "tokens",
                        (json_int_t)progress->tokens, "queries", (json_int_t)progress->queries,
                        "seconds", (json_int_t)(progress->elapsed_ms / 1000)),
              "reducing bug %" PRId64 ": %u of %u tokens left after %u candidates and %u s",
              s->p->bug, progress->tokens, s->tokens, progress->queries,
              progress->elapsed_ms / 1000);
}

static void on_other_failure(void *context, const struct kernel_case *c, const char *what,
                             bool akin)
{
    const struct shrink *s = context;
    if (!akin)
        strays_add(s->tester->store, c, s->p->original, s->p->driver, what, NULL);
}

static bool is_known(void *context, const char *key)
{
    const struct shrink *s = context;
    return pending_key_is_known(s->tester->store, s->p->driver, key);
}

/* One whose kernel is known joins that bug, whatever a blame would say. */
static int reduce_and_blame(struct shrink *s, const struct kernel_case *c,
                            const struct reduce_options *options, struct reduction **ret,
                            struct error *error)
{
    const uint64_t end_ms = clock_ms() + options->budget_ms;
    const int r = reduce_case(s->tester->helpers, c, options, ret, error);
    s->resumes = r == 0 && s->by_deadline && !(*ret)->complete && clock_ms() >= end_ms;
    if (r < 0 || s->resumes)
        return r;
    for (size_t i = 0; i < (*ret)->keys.count; i++)
        if ((*ret)->keys.items[i].kind == KEY_KERNEL && is_known(s, (*ret)->keys.items[i].text))
            return 0;
    work_tell_blaming(s->work, s->p->bug);
    reduction_blame(s->tester->helpers, s->original, options, *ret);
    return 0;
}

static int run_reducer(struct shrink *s, uint32_t budget_ms, struct reduction **ret,
                       struct error *error)
{
    const struct daemon_config *config = &s->tester->config->daemon;
    struct reduce_options options = {
        .driver = s->driver,
        .provenance = CASE_DERIVED,
        .jobs = s->jobs,
        .budget_ms = budget_ms,
        .hardware_hangs = config->reduce_hardware_hangs,
        .runs = s->p->runs,
        .failures = s->p->failures,
        .hangs = s->p->hang,
        .explain = true,
        .context = s,
        .on_progress = on_progress,
        .on_best = on_best,
        .on_other_failure = on_other_failure,
        .is_known = is_known,
    };
    /* What was saved may no longer fail, on a newer build for one. */
    AUTO_CASE *partial = NULL;
    if (s->p->partial && case_parse(s->p->partial, s->original->name, &partial, error) >= 0) {
        s->tokens = s->p->tokens;
        const int r = reduce_and_blame(s, partial, &options, ret, error);
        if (r != -EDOM)
            return r;
    }
    s->tokens = 0;
    options.provenance = origin_provenance(s->record.origin);
    return reduce_and_blame(s, s->original, &options, ret, error);
}

static int open_unreduced(const struct shrink *s, const char *why, struct error *error)
{
    AUTO_FREE char *note = xasprintf("not reduced: %s", why);
    log_info("bug %" PRId64 " is open, but %s", s->p->bug, note);
    return pending_open_unreduced(s->tester->store, s->p, s->build, note, error);
}

static int open_if_confirmed(const struct shrink *s, struct error *error)
{
    const struct error why = *error;
    AUTO_STRINGS drivers = { 0 };
    strings_add(&drivers, s->p->driver);
    const struct tester_job job = { .c = s->original,
                                    .record = s->record,
                                    .options.under_test = &drivers,
                                    .options.min_runs =
                                        judge_runs_to_clear(s->p->runs, s->p->failures),
                                    .rerun_hangs = true };
    AUTO_TESTER_ANSWER answer = { 0 };
    const int r = tester_judge(s->tester, &job, &answer, error);
    if (r < 0)
        return r;
    if (answer.bugs.items[0] == s->p->bug)
        return open_unreduced(s, why.message, error);

    const struct result *result = &answer.judgement->results[0];
    AUTO_FREE char *note = xasprintf("not filed: %s; run again, its case gave %s, %s", why.message,
                                     outcome_name(result->outcome), verdict_name(result->verdict));
    log_info("bug %" PRId64 " is %s", s->p->bug, note);
    return pending_stall(s->tester->store, s->p, note, error);
}

static int handle_refusal(const struct shrink *s, int code, struct error *error)
{
    if (code == -EDOM || s->p->attempts + 1 >= MAX_ATTEMPTS)
        return open_if_confirmed(s, error);
    const struct error why = *error;
    log_warning("cannot reduce bug %" PRId64 " now: %s", s->p->bug, why.message);
    return pending_count_attempt(s->tester->store, s->p, why.message, error);
}

static int finish(const struct shrink *s, const struct reduction *reduction, struct error *error)
{
    if (s->tokens)
        json_object_set_new(reduction->summary, "tokens_before", json_integer(s->tokens));
    int64_t bug = 0;
    const int r = pending_finish(s->tester->store, s->p, s->build, reduction, &bug, error);
    if (r < 0)
        return r;
    if (bug != s->p->bug) {
        log_info("bug %" PRId64 " is the same as bug %" PRId64, s->p->bug, bug);
        return 0;
    }
    const json_t *summary = reduction->summary;
    log_info("reduced bug %" PRId64 " from %lld to %lld tokens in %.0f s: %s", bug,
             json_get_integer(summary, "tokens_before"), json_get_integer(summary, "tokens"),
             json_number_value(json_object_get(summary, "seconds")), reduction->title);
    return 0;
}

/* `left_ms` is the time until the deadline; 0 if there is none. */
static int reduce_and_store(struct shrink *s, uint64_t left_ms, struct error *error)
{
    struct tester *tester = s->tester;
    const uint64_t allowed_ms = (uint64_t)tester->config->daemon.reduce_time_s * 1000;
    s->by_deadline = left_ms && (!allowed_ms || left_ms < allowed_ms);
    const uint64_t budget_ms = MIN(s->by_deadline ? left_ms : allowed_ms, UINT32_MAX);

    AUTO_REDUCTION *reduction = NULL;
    int r = cases_set_running(tester->store, s->p->original, tester->boot_id, error);
    if (r < 0)
        return r;
    const int reduced = run_reducer(s, (uint32_t)budget_ms, &reduction, error);
    r = save_best(s, error);
    if (r >= 0)
        r = cases_set_running(tester->store, s->p->original, NULL, error);
    if (r >= 0)
        r = stop_requested() ? FAIL(error, ECANCELED, "stopped")
                             : tester_check_fresh(tester, error);
    if (r < 0)
        return r;
    if (reduced < 0)
        return handle_refusal(s, reduced, error);
    if (s->resumes)
        return 0;
    if (!reduction->evidence)
        return handle_refusal(s, FAIL(error, EDOM, "no smaller case could be confirmed"), error);
    return finish(s, reduction, error);
}

static int shrink_bug(struct shrink *s, uint64_t left_ms, struct error *error)
{
    struct tester *tester = s->tester;
    const struct pending *p = s->p;
    struct latest_outcome latest;
    s->build = tester_build(tester, p->driver);
    int r = pool_find(tester->helpers->pool, p->driver, &s->driver, error);
    if (r >= 0)
        r = outcomes_latest(tester->store, p->original, s->build, &latest, error);
    if (r >= 0)
        r = cases_get(tester->store, p->original, &s->original, &s->record, error);
    if (r < 0)
        return r == -ENOEXEC ? pending_stall(tester->store, p, error->message, error) : r;

    /* Asking the reducer or the judge again would hang a device that other people use. */
    if (p->run_phase_hang && latest.outcome == OUTCOME_HANG && s->driver->hardware &&
        !tester->config->daemon.reduce_hardware_hangs)
        return open_unreduced(s, "it hangs a hardware device", error);

    log_info("%s bug %" PRId64 ": %s", p->partial ? "resuming the reduction of" : "reducing",
             p->bug, p->title);
    work_tell(s->work, "reducing", json_pack("{s:I}", "bug", (json_int_t)p->bug),
              "reducing bug %" PRId64, p->bug);
    return reduce_and_store(s, left_ms, error);
}

static int run(struct work *work, void *state, const struct task *task, struct error *error)
{
    const struct reductions *all = state;
    AUTO_PENDING *p = NULL;
    int r = pending_load(work->store, task->bug, &p, error);
    const uint64_t now = clock_ms();
    if (r <= 0 || (all->deadline_ms && now >= all->deadline_ms))
        return r;
    AUTO(shrink_clear)
    struct shrink s = { .work = work, .tester = work->tester, .p = p, .jobs = task->cores };
    r = shrink_bug(&s, all->deadline_ms ? all->deadline_ms - now : 0, error);
    work->fuzzer.hang_ms += p->slow && work->fuzzer.started_ms ? clock_ms() - now : 0;
    return r < 0 ? r
                 : progress_count_reduction(&work->fuzzer, work->store, p->driver, p->bug,
                                            p->original, clock_ms() - now, error);
}

/* While kernels are drawn, slow failures get only their share of the time; in a range of seeds,
 * none. */
static bool must_wait(struct work *work, const struct reductions *all, const struct pending *p)
{
    struct fuzzer *f = &work->fuzzer;
    const uint64_t cost_ms = p->hang ? (uint64_t)work->tester->config->daemon.reduce_time_s * 1000
                                     : (uint64_t)FAILING_RUNS * p->duration_ms;
    return work_has(work, p->bug, p->original) ||
           (all->deadline_ms &&
            clock_ms() + (uint64_t)FIXED_RUNS * p->duration_ms >= all->deadline_ms) ||
           (p->slow && fuzzer_draws(f) && (f->plan.has_seeds || !fuzzer_affords_hang(f, cost_ms)));
}

/* The cheapest comes first. */
static int next(struct work *work, void *state, struct task *task, struct error *error)
{
    struct reductions *all = state;
    const bool once = work->plan.purpose == FOR_ONCE;
    if (!all->deadline_ms && once && work->plan.reduce_ms != UINT64_MAX)
        all->deadline_ms = clock_ms() + work->plan.reduce_ms;
    else if (!all->deadline_ms && fuzzer_deadline(&work->fuzzer))
        all->deadline_ms = fuzzer_deadline(&work->fuzzer);

    AUTO_IDS bugs = { 0 };
    int r = pending_bugs(work->store, &work->tester->under_test, &bugs, error);
    for (size_t i = 0; r >= 0 && i < bugs.count; i++) {
        AUTO_PENDING *p = NULL;
        r = pending_load(work->store, bugs.items[i], &p, error);
        if (r > 0 && !must_wait(work, all, p)) {
            task->bug = p->bug;
            task->case_id = p->original;
            return 1;
        }
    }
    if (r >= 0 && once && work->idle && bugs.count && !all->told) {
        log_info("the time for reducing is up, with %zu pending; the next run goes on", bugs.count);
        all->told = true;
    }
    return MIN(r, 0);
}

const struct task_kind task_reduce = {
    sizeof(struct reductions), NULL, NULL, next, run, CORES_SPARE
};
