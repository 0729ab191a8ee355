/* The cheapest case runs first, and the first that does not pass ends a bug's retest. */
#include "daemon/retest.h"

#include <inttypes.h>

#include "base/log.h"
#include "daemon/batch.h"
#include "store/retests.h"

struct retests {
    struct rig *rig;
    const struct ids *bugs;
    bool requested;
};

/* One bug's. */
struct retest {
    struct rig *rig;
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
                         const struct rig_answer *answer)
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
    int r = cases_get(t->rig->store, planned->case_id, &c, &record, error);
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
    const struct rig_job job = {
        .c = c,
        .case_id = record.id,
        .provenance = origin_provenance(record.origin),
        .drivers = &drivers,
        .reproducer_id = planned->reproducer_id,
        .min_runs = planned->must_pass ? judge_runs_to_clear(planned->runs, planned->failures) : 1,
        .rerun_hangs = t->rerun_hangs,
    };
    AUTO_RIG_ANSWER answer = { 0 };
    r = rig_judge(t->rig, &job, &answer, error);
    if (r >= 0)
        weigh_answer(t, planned, &answer);
    return r;
}

static int run_cases(struct retest *t, struct error *error)
{
    if (!strings_has(&t->rig->under_test, t->plan.driver)) {
        t->result = RETEST_UNSETTLED;
        t->note = xasprintf("%s is not among the drivers under test", t->plan.driver);
        return 0;
    }
    t->build = rig_build(t->rig, t->plan.driver);
    t->rerun_hangs |= t->build != t->plan.tested_on;
    int r = 0;
    for (size_t i = 0; r >= 0 && t->result == RETEST_PASSES && i < t->plan.n_cases; i++)
        r = run_case(t, &t->plan.cases[i], error);
    return r;
}

static int retest_one(void *context, size_t i, struct error *error)
{
    const struct retests *all = context;
    struct rig *rig = all->rig;
    AUTO(retest_clear) struct retest t = { .rig = rig, .rerun_hangs = all->requested };
    int r = retests_plan(rig->store, all->bugs->items[i], &t.plan, error);
    if (r < 0)
        return r;

    rig_tell(rig, "retesting", json_pack("{s:I}", "bug", (json_int_t)t.plan.bug),
             "retesting bug %" PRId64 " (%zu of %zu)", t.plan.bug, i + 1, all->bugs->count);
    r = run_cases(&t, error);
    if (r >= 0)
        r = retests_finish(rig->store, t.plan.bug, t.build, t.result, t.note, error);
    if (r > 0)
        log_info("bug %" PRId64 " is fixed in this build of %s", t.plan.bug, t.plan.driver);
    return r;
}

int retest_due(struct rig *rig, struct error *error)
{
    AUTO_IDS bugs = { 0 };
    for (size_t i = 0; i < rig->under_test.count; i++) {
        const char *driver = rig->under_test.items[i];
        const int r = retests_due(rig->store, driver, rig_build(rig, driver), &bugs, error);
        if (r < 0)
            return r;
    }
    struct retests all = { rig, &bugs, false };
    return batch_run(rig, bugs.count, retest_one, &all, error);
}

int retest_on_request(struct rig *rig, const struct ids *bugs, struct error *error)
{
    struct retests all = { rig, bugs, true };
    return batch_run(rig, bugs->count, retest_one, &all, error);
}
