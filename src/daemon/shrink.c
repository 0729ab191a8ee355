/*
 * A bug whose reduction cannot be done is opened with its original case, but only if the judge
 * blames the driver once more: the reducer's refusal may be the first sign of a false report.
 */
#include "daemon/shrink.h"

#include <inttypes.h>

#include "base/clock.h"
#include "base/log.h"
#include "base/stop.h"
#include "store/outcomes.h"
#include "store/pending.h"

enum { MAX_ATTEMPTS = 3, SAVE_EVERY_MS = 1000 };
/* Starting and confirming a reduction take about this many runs, whatever its budget. */
enum { FIXED_RUNS = 5 };

struct shrink {
    struct rig *rig;
    const struct pending *p;
    const struct driver *driver;
    int64_t build;
    uint32_t jobs;
    struct kernel_case *original;
    enum provenance provenance;
    uint32_t tokens;          /* of the original; 0 until known */
    struct kernel_case *best; /* not saved yet */
    uint64_t saved_ms;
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
    AUTO_FREE char *text = case_write(best);
    return pending_save(s->rig->store, s->p, text, s->tokens, error);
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
    rig_tell(s->rig, "reducing",
             json_pack("{s:I, s:s?, s:I, s:I, s:I, s:I}", "bug", (json_int_t)s->p->bug, "stage",
                       progress->stage, "tokens_before", (json_int_t)s->tokens, "tokens",
                       (json_int_t)progress->tokens, "queries", (json_int_t)progress->queries,
                       "seconds", (json_int_t)(progress->elapsed_ms / 1000)),
             "reducing bug %" PRId64 ": %u of %u tokens left after %u candidates and %u s",
             s->p->bug, progress->tokens, s->tokens, progress->queries,
             progress->elapsed_ms / 1000);
}

#define VARIANT_NOTE "On %s: "

bool shrink_met_variant_on(const struct kernel_case *variant, const char *driver)
{
    AUTO_FREE char *start = xasprintf(VARIANT_NOTE, driver);
    const struct strings *notes = &variant->notes;
    return notes->count > 0 && str_starts(notes->items[notes->count - 1], start);
}

static void on_other_failure(void *context, const struct kernel_case *c, const char *what,
                             bool akin)
{
    const struct shrink *s = context;
    if (akin)
        return;
    AUTO_CASE *variant = case_copy(c);
    strings_take(&variant->notes, xasprintf(VARIANT_NOTE "%s", s->p->driver, what));
    struct case_record record;
    cases_put(s->rig->store, variant, ORIGIN_VARIANT, s->p->original, &record, NULL);
}

static bool is_known(void *context, const char *key)
{
    const struct shrink *s = context;
    return pending_key_is_known(s->rig->store, s->p->driver, key);
}

static int run_reducer(struct shrink *s, uint32_t budget_ms, struct reduction **ret,
                       struct error *error)
{
    const struct daemon_config *config = &s->rig->config->daemon;
    struct reduce_options options = {
        .driver = s->driver,
        .provenance = CASE_DERIVED,
        .jobs = s->jobs,
        .budget_ms = budget_ms,
        .hardware_hangs = config->reduce_hardware_hangs,
        .runs = s->p->runs,
        .failures = s->p->failures,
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
        const int r = reduce_case(s->rig->helpers, partial, &options, ret, error);
        if (r != -EDOM)
            return r;
    }
    s->tokens = 0;
    options.provenance = s->provenance;
    return reduce_case(s->rig->helpers, s->original, &options, ret, error);
}

static int open_unreduced(const struct shrink *s, const char *why, struct error *error)
{
    AUTO_FREE char *note = xasprintf("not reduced: %s", why);
    log_info("bug %" PRId64 " is open, but %s", s->p->bug, note);
    return pending_open_unreduced(s->rig->store, s->p, s->build, note, error);
}

static int open_if_confirmed(const struct shrink *s, struct error *error)
{
    const struct error why = *error;
    AUTO_STRINGS drivers = { 0 };
    strings_add(&drivers, s->p->driver);
    const struct rig_job job = { .c = s->original,
                                 .case_id = s->p->original,
                                 .provenance = s->provenance,
                                 .drivers = &drivers,
                                 .min_runs = judge_runs_to_clear(s->p->runs, s->p->failures),
                                 .rerun_hangs = true };
    AUTO_RIG_ANSWER answer = { 0 };
    const int r = rig_judge(s->rig, &job, &answer, error);
    if (r < 0)
        return r;
    if (answer.bugs.items[0] == s->p->bug)
        return open_unreduced(s, why.message, error);

    const struct result *result = &answer.judgement->results[0];
    AUTO_FREE char *note = xasprintf("not filed: %s; run again, its case gave %s, %s", why.message,
                                     outcome_name(result->outcome), verdict_name(result->verdict));
    log_info("bug %" PRId64 " is %s", s->p->bug, note);
    return pending_stall(s->rig->store, s->p, note, error);
}

static int handle_refusal(const struct shrink *s, int code, struct error *error)
{
    if (code == -EDOM || s->p->attempts + 1 >= MAX_ATTEMPTS)
        return open_if_confirmed(s, error);
    const struct error why = *error;
    log_warning("cannot reduce bug %" PRId64 " now: %s", s->p->bug, why.message);
    return pending_count_attempt(s->rig->store, s->p, why.message, error);
}

static int finish(const struct shrink *s, const struct reduction *reduction, struct error *error)
{
    if (s->tokens)
        json_object_set_new(reduction->summary, "tokens_before", json_integer(s->tokens));
    int64_t bug = 0;
    const int r = pending_finish(s->rig->store, s->p, s->build, reduction, &bug, error);
    if (r < 0)
        return r;
    if (bug != s->p->bug) {
        log_info("bug %" PRId64 " is the same as bug %" PRId64, s->p->bug, bug);
        return 0;
    }
    const json_t *summary = reduction->summary;
    log_info("reduced bug %" PRId64 " from %lld to %lld tokens in %.0f s: %s", bug,
             json_integer_value(json_object_get(summary, "tokens_before")),
             json_integer_value(json_object_get(summary, "tokens")),
             json_number_value(json_object_get(summary, "seconds")), reduction->title);
    return 0;
}

/* `left_ms` is the time until the deadline; 0 if there is none. */
static int reduce_and_store(struct shrink *s, uint64_t left_ms, struct error *error)
{
    struct rig *rig = s->rig;
    const uint64_t allowed_ms = (uint64_t)rig->config->daemon.reduce_time_s * 1000;
    const bool by_deadline = left_ms && (!allowed_ms || left_ms < allowed_ms);
    const uint64_t budget_ms = MIN(by_deadline ? left_ms : allowed_ms, UINT32_MAX);

    const uint64_t end_ms = clock_ms() + budget_ms;
    AUTO_REDUCTION *reduction = NULL;
    int r = cases_set_running(rig->store, s->p->original, rig->boot_id, error);
    if (r < 0)
        return r;
    const int reduced = run_reducer(s, (uint32_t)budget_ms, &reduction, error);
    r = save_best(s, error);
    if (r >= 0)
        r = cases_set_running(rig->store, s->p->original, NULL, error);
    if (r >= 0)
        r = stop_requested() ? FAIL(error, ECANCELED, "stopped") : rig_check_fresh(rig, error);
    if (r < 0)
        return r;
    if (reduced < 0)
        return handle_refusal(s, reduced, error);
    if (by_deadline && !reduction->complete && clock_ms() >= end_ms)
        return 0;
    if (!reduction->evidence)
        return handle_refusal(s, FAIL(error, EDOM, "no smaller case could be confirmed"), error);
    return finish(s, reduction, error);
}

static int start(struct shrink *s, uint64_t left_ms, struct error *error)
{
    struct rig *rig = s->rig;
    const struct pending *p = s->p;
    struct case_record record;
    struct latest_outcome latest;
    s->build = rig_build(rig, p->driver);
    int r = pool_find(rig->helpers->pool, p->driver, &s->driver, error);
    if (r >= 0)
        r = outcomes_latest(rig->store, p->original, s->build, &latest, error);
    if (r >= 0)
        r = cases_get(rig->store, p->original, &s->original, &record, error);
    if (r < 0)
        return r == -ENOEXEC ? pending_stall(rig->store, p, error->message, error) : r;
    s->provenance = origin_provenance(record.origin);

    /* Asking the reducer or the judge again would hang a device that other people use. */
    if (p->run_phase_hang && latest.outcome == OUTCOME_HANG && s->driver->hardware &&
        !rig->config->daemon.reduce_hardware_hangs)
        return open_unreduced(s, "it hangs a hardware device", error);

    log_info("%s bug %" PRId64 ": %s", p->partial ? "resuming the reduction of" : "reducing",
             p->bug, p->title);
    rig_tell(rig, "reducing", json_pack("{s:I}", "bug", (json_int_t)p->bug),
             "reducing bug %" PRId64, p->bug);
    return reduce_and_store(s, left_ms, error);
}

int shrink_bug(struct rig *rig, int64_t bug, uint32_t jobs, uint64_t deadline_ms,
               struct error *error)
{
    AUTO_PENDING *p = NULL;
    int r = pending_load(rig->store, bug, &p, error);
    if (r <= 0)
        return r;
    const uint64_t now = clock_ms();
    if (deadline_ms && now + (uint64_t)FIXED_RUNS * p->duration_ms >= deadline_ms)
        return 0;
    AUTO(shrink_clear) struct shrink s = { .rig = rig, .p = p, .jobs = jobs };
    r = start(&s, deadline_ms ? deadline_ms - now : 0, error);
    return r < 0 ? r : 1;
}

int shrink_pending(struct rig *rig, uint64_t deadline_ms, struct error *error)
{
    AUTO_IDS bugs = { 0 };
    int r = pending_bugs(rig->store, &rig->under_test, &bugs, error);
    int worked_on = 0;
    for (size_t i = 0; r >= 0 && i < bugs.count; i++) {
        /* The first is not asked for, so that sweeps cannot keep every bug waiting for ever. */
        r = i ? rig_may_go_on(rig, error) : 0;
        if (r >= 0)
            r = shrink_bug(rig, bugs.items[i], rig->config->daemon.jobs, deadline_ms, error);
        worked_on += r > 0;
    }
    return r < 0 ? r : worked_on;
}
