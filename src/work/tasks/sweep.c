/*
 * Runs the added cases, the kernel folders, and each bug's reduced case. A case runs only on the
 * builds for which it has no outcome after the mark, so a sweep that was cut short resumes. Each
 * task loads its own case, so memory does not grow with their number.
 */
#include <time.h>

#include "base/clock.h"
#include "base/log.h"
#include "check/via.h"
#include "store/fuzzing.h"
#include "store/outcomes.h"
#include "store/retests.h"
#include "store/status.h"
#include "work/work.h"

struct sweep {
    bool marked;
    int64_t mark;      /* from outcomes_mark */
    uint64_t swept_ms; /* when the first sweep from that mark ended; 0 until then */
    enum { SWEEP_DUE, SWEEP_LISTED, SWEEP_DONE } stage;
    size_t n_added; /* the first tasks are theirs */
    struct strings files;
    struct task *tasks; /* each has a path or a case; a reduced case has its bug's driver too */
    size_t n_tasks, taken;
    uint64_t started_ms;
    atomic_uint cases_run, verdicts[VERDICT_INCONCLUSIVE + 1];
};

static void clear(void *state)
{
    struct sweep *sweep = state;
    strings_free(&sweep->files);
    free(sweep->tasks);
}

static void add_task(struct sweep *sweep, struct task task)
{
    task.kind = &task_sweep;
    task.cores = 1;
    task.number = sweep->n_tasks;
    *PUSH(sweep->tasks, sweep->n_tasks) = task;
}

static int list_tasks(const struct tester *tester, struct sweep *sweep, const struct ids *added,
                      struct error *error)
{
    clear(sweep);
    *sweep = (struct sweep){ .marked = true,
                             .mark = sweep->mark,
                             .swept_ms = sweep->swept_ms,
                             .stage = SWEEP_LISTED,
                             .n_added = added->count,
                             .started_ms = clock_ms() };
    /* A folder that went away after the start must not keep the other cases from running. */
    if (config_find_kernels(tester->config, &sweep->files, error) < 0)
        log_warning("%s", error->message);
    for (size_t i = 0; i < added->count; i++)
        add_task(sweep, (struct task){ .case_id = added->items[i] });
    for (size_t i = 0; i < sweep->files.count; i++)
        add_task(sweep, (struct task){ .path = sweep->files.items[i] });
    int r = cases_keep_unreadable(tester->store, &sweep->files, error);
    for (size_t i = 0; r >= 0 && i < tester->under_test.count; i++) {
        const char *driver = tester->under_test.items[i];
        AUTO_RETEST_PLAN plan = { 0 };
        r = retests_reduced_cases(tester->store, driver, &plan, error);
        for (size_t k = 0; k < plan.n_cases; k++)
            add_task(sweep, (struct task){ .case_id = plan.cases[k].case_id,
                                           .reproducer_id = plan.cases[k].reproducer_id,
                                           .driver = driver });
    }
    return r;
}

/* A case that will not load is no error of the sweep's: these leave *ret NULL. */

static int load_file(const struct tester *tester, const char *path, struct kernel_case **ret,
                     struct case_record *record, struct error *error)
{
    struct error why;
    if (case_load(path, ret, &why) < 0) {
        log_warning("%s", why.message);
        return cases_set_unreadable(tester->store, path, why.message, error);
    }
    int r = cases_set_unreadable(tester->store, path, NULL, error);
    if (r >= 0)
        r = cases_put_file(tester->store, *ret, &tester->config->daemon.kernels, record, error);
    return r < 0 ? r : cases_set_file(tester->store, record->id, path, error);
}

static int load_stored(const struct tester *tester, int64_t id, struct kernel_case **ret,
                       struct case_record *record, struct error *error)
{
    const int r = cases_get(tester->store, id, ret, record, error);
    if (r != -ENOEXEC)
        return r;
    log_warning("%s", error->message);
    return 0;
}

static int drivers_due(const struct tester *tester, int64_t mark, const struct task *task,
                       int64_t case_id, struct strings *out, struct error *error)
{
    for (size_t i = 0; i < tester->under_test.count; i++) {
        const char *name = tester->under_test.items[i];
        struct latest_outcome latest;
        const int r =
            outcomes_latest(tester->store, case_id, tester_build(tester, name), &latest, error);
        if (r < 0)
            return r;
        if (latest.id <= mark && (!task->driver || str_eq(task->driver, name)))
            strings_add(out, name);
    }
    return 0;
}

static int sweep_case(struct work *work, struct sweep *sweep, const struct task *task,
                      const struct kernel_case *c, struct case_record record, struct error *error)
{
    struct tester *tester = work->tester;
    AUTO_STRINGS drivers = { 0 };
    int r = drivers_due(tester, sweep->mark, task, record.id, &drivers, error);
    if (r < 0 || !drivers.count || record.suspect)
        return r;

    work_tell(work, "sweeping",
              json_pack("{s:I, s:I}", "done", (json_int_t)task->number, "total",
                        (json_int_t)sweep->n_tasks),
              "sweeping case %zu of %zu: %s", task->number + 1, sweep->n_tasks, c->name);
    const struct tester_job job = { .c = c,
                                    .record = record,
                                    .reproducer_id = task->reproducer_id,
                                    .options.under_test = &drivers };
    AUTO_TESTER_ANSWER answer = { 0 };
    r = tester_judge(tester, &job, &answer, error);
    sweep->cases_run += answer.judgement != NULL;
    for (size_t i = 0; answer.judgement && i < answer.judgement->n_results; i++)
        sweep->verdicts[answer.judgement->results[i].verdict]++;
    return r;
}

/* What is sent is a case of its own. An added case's text must not outlive it in that form. */
static int sweep_via(struct work *work, struct sweep *sweep, const struct task *task,
                     const struct kernel_case *c, struct case_record from, struct error *error)
{
    const struct tester *tester = work->tester;
    AUTO_CASE *sent = NULL;
    int r =
        via_translate(&tester->helpers->checker, tester->config->daemon.via, c, NULL, &sent, error);
    if (r >= 0 && sent->obstacle)
        log_info("%s: %s", sent->name, sent->obstacle);
    if (r < 0 || sent->obstacle)
        return r;
    struct case_record record;
    r = cases_put(tester->store, sent, from.origin, from.id, &record, error);
    if (r < 0)
        return r;
    r = sweep_case(work, sweep, task, sent, record, error);
    const int forgotten = fuzzing_forget_text(tester->store, record.id, r < 0 ? NULL : error);
    return r < 0 ? r : forgotten;
}

static int run(struct work *work, void *state, const struct task *task, struct error *error)
{
    const struct tester *tester = work->tester;
    AUTO_CASE *c = NULL;
    struct case_record record = { 0 };
    const int r = task->path ? load_file(tester, task->path, &c, &record, error)
                             : load_stored(tester, task->case_id, &c, &record, error);
    if (r < 0 || !c)
        return r;
    return tester->config->daemon.via && !task->reproducer_id
               ? sweep_via(work, state, task, c, record, error)
               : sweep_case(work, state, task, c, record, error);
}

static int finish(const struct tester *tester, struct sweep *sweep, struct error *error)
{
    const uint64_t seconds = (clock_ms() - sweep->started_ms + 500) / 1000;
    sweep->stage = SWEEP_DONE;
    if (!sweep->swept_ms)
        sweep->swept_ms = clock_ms();
    const int r = outcomes_roll_up(tester->store, tester->config->daemon.keep_passes_s, error);
    if (r < 0 || !sweep->cases_run)
        return r;
    log_info("swept %u of %zu cases in %u s: %u ok, %u driver-bug, %u invalid-kernel,"
             " %u inconclusive",
             sweep->cases_run, sweep->n_tasks, (uint32_t)seconds, sweep->verdicts[VERDICT_OK],
             sweep->verdicts[VERDICT_DRIVER_BUG], sweep->verdicts[VERDICT_INVALID_KERNEL],
             sweep->verdicts[VERDICT_INCONCLUSIVE]);
    return status_add_sweep(tester->store, time(NULL) - (time_t)seconds, sweep->cases_run, error);
}

static bool interval_is_over(const struct work *work, const struct sweep *sweep)
{
    return work->plan.purpose == FOR_SERVICE && sweep->stage == SWEEP_DONE &&
           clock_ms() - sweep->swept_ms >= (uint64_t)work->config->daemon.interval_s * 1000;
}

static int start(struct work *work, void *state, struct error *error)
{
    struct sweep *sweep = state;
    if (!sweep->marked || interval_is_over(work, sweep)) {
        /* A service that restarts repeats nothing that ran within the interval. */
        const bool restart = !sweep->marked && work->plan.purpose == FOR_SERVICE;
        const int r = outcomes_mark(work->store, restart ? work->config->daemon.interval_s : 0,
                                    &sweep->mark, error);
        if (r < 0)
            return r;
        sweep->marked = true;
        sweep->swept_ms = 0;
    }
    sweep->stage = SWEEP_DUE;
    return 0;
}

static int next(struct work *work, void *state, struct task *task, struct error *error)
{
    struct sweep *sweep = state;
    if (interval_is_over(work, sweep))
        return FAIL(error, ESTALE, "the next sweep is due");
    AUTO_IDS added = { 0 };
    int r = cases_added(work->store, &added, error);
    if (r < 0)
        return r;
    /* A case that was just added gets its turn at once. */
    for (size_t i = 0; i < added.count; i++)
        if (i >= sweep->n_added || added.items[i] != sweep->tasks[i].case_id)
            sweep->stage = SWEEP_DUE;
    const bool runs = work_runs(work, task->kind);
    if (sweep->stage == SWEEP_DUE && !runs)
        r = list_tasks(work->tester, sweep, &added, error);
    if (r < 0 || sweep->stage != SWEEP_LISTED)
        return MIN(r, 0);
    if (sweep->taken < sweep->n_tasks) {
        *task = sweep->tasks[sweep->taken++];
        return 1;
    }
    r = runs ? 0 : finish(work->tester, sweep, error);
    return MIN(r, 0);
}

const struct task_kind task_sweep = {
    sizeof(struct sweep), clear, start, next, run, CORES_ONE_APART
};
