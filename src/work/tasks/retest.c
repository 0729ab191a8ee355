/* The cheapest case runs first, and the first that does not pass ends a bug's retest. */
#include <inttypes.h>

#include "base/log.h"
#include "store/retests.h"
#include "work/work.h"

struct retests {
    struct ids due;
    size_t taken;
};

/* One bug's. */
struct retest {
    struct tester *tester;
    struct retest_plan plan;
    int64_t build;
    bool rerun_hangs;
    enum retest_result result;
    char *note;
};

static void retest_clear(struct retest *t)
{
    retest_plan_clear(&t->plan);
    free(t->note);
}

static void settle(struct retest *t, enum retest_result result, const struct retest_case *c,
                   const char *why)
{
    const char *role = c->reproducer_id ? "the reduced" : c->must_pass ? "the original" : "another";
    t->result = result;
    t->note = xasprintf("%s case: %s", role, why);
}

static void weigh_answer(struct retest *t, const struct retest_case *c,
                         const struct tester_answer *answer)
{
    if (!answer->judgement) {
        if (c->must_pass)
            settle(t, RETEST_UNSETTLED, c, "known to hang on this build");
        return;
    }
    const struct result *result = &answer->judgement->results[0];
    AUTO_FREE char *why =
        xasprintf("%s, %s%s%s", outcome_name(result->outcome), verdict_name(result->verdict),
                  *result->detail ? ": " : "", result->detail);
    if (answer->bugs.items[0] == t->plan.bug)
        settle(t, RETEST_FAILS, c, why);
    else if (c->must_pass && !result->met)
        settle(t, RETEST_UNSETTLED, c, why);
}

static int run_case(struct retest *t, const struct retest_case *planned, struct error *error)
{
    AUTO_CASE *c = NULL;
    struct case_record record = { 0 };
    int r = cases_get(t->tester->store, planned->case_id, &c, &record, error);
    if (r == -ENOEXEC || record.suspect) {
        if (planned->must_pass)
            settle(t, RETEST_UNSETTLED, planned,
                   r < 0 ? error->message : "suspect, so not run; see `bugctl status`");
        return 0;
    }
    if (r < 0)
        return r;

    AUTO_STRINGS drivers = { 0 };
    strings_add(&drivers, t->plan.driver);
    const struct tester_job job = {
        .c = c,
        .record = record,
        .reproducer_id = planned->reproducer_id,
        .options.under_test = &drivers,
        .options.min_runs =
            planned->must_pass ? judge_runs_to_clear(planned->runs, planned->failures) : 1,
        .rerun_hangs = t->rerun_hangs,
    };
    AUTO_TESTER_ANSWER answer = { 0 };
    r = tester_judge(t->tester, &job, &answer, error);
    if (r >= 0)
        weigh_answer(t, planned, &answer);
    return r;
}

static int run_cases(struct retest *t, struct error *error)
{
    if (!strings_has(&t->tester->under_test, t->plan.driver)) {
        t->result = RETEST_UNSETTLED;
        t->note = xasprintf("%s is not among the drivers under test", t->plan.driver);
        return 0;
    }
    t->build = tester_build(t->tester, t->plan.driver);
    t->rerun_hangs |= t->build != t->plan.tested_on;
    int r = 0;
    for (size_t i = 0; r >= 0 && t->result == RETEST_PASSES && i < t->plan.n_cases; i++)
        r = run_case(t, &t->plan.cases[i], error);
    return r;
}

static int run(struct work *work, void *state, const struct task *task, struct error *error)
{
    (void)state;
    AUTO(retest_clear) struct retest t = { .tester = work->tester, .rerun_hangs = task->requested };
    int r = retests_plan(work->store, task->bug, &t.plan, error);
    if (r < 0)
        return r;

    work_tell(work, "retesting", json_pack("{s:I}", "bug", (json_int_t)t.plan.bug),
              "retesting bug %" PRId64, t.plan.bug);
    r = run_cases(&t, error);
    if (r >= 0)
        r = retests_finish(work->store, t.plan.bug, t.build, t.result, t.note, error);
    if (r > 0)
        log_info("bug %" PRId64 " is fixed in this build of %s", t.plan.bug, t.plan.driver);
    return r;
}

static void clear(void *state)
{
    ids_free(&((struct retests *)state)->due);
}

/* A bug is due if its driver has a build that it has not been seen on. */
static int start(struct work *work, void *state, struct error *error)
{
    struct retests *all = state;
    const struct strings *drivers = &work->tester->under_test;
    clear(all);
    *all = (struct retests){ 0 };
    int r = 0;
    for (size_t i = 0; r >= 0 && !work->plan.bugs && i < drivers->count; i++)
        r = retests_due(work->store, drivers->items[i],
                        tester_build(work->tester, drivers->items[i]), &all->due, error);
    return r;
}

/* Those that somebody waits for come first. */
static int next(struct work *work, void *state, struct task *task, struct error *error)
{
    struct retests *all = state;
    AUTO_IDS asked = { 0 };
    const int r = work->plan.bugs ? 0 : retests_asked(work->store, &asked, error);
    for (size_t i = 0; !task->bug && i < asked.count; i++)
        if (!work_runs(work, task->kind) || !work_has(work, asked.items[i], 0))
            task->bug = asked.items[i];
    task->requested = task->bug || work->plan.bugs;
    const struct ids *due = work->plan.bugs ? work->plan.bugs : &all->due;
    if (!task->bug && all->taken < due->count)
        task->bug = due->items[all->taken++];
    return r < 0 ? r : task->bug != 0;
}

const struct task_kind task_retest = { sizeof(struct retests), clear, start, next, run,
                                       CORES_ONE_APART };
