/* Each thread loads its own case, so memory does not grow with the number of cases. */
#include "daemon/sweep.h"

#include <time.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/log.h"
#include "base/paths.h"
#include "daemon/batch.h"
#include "store/outcomes.h"
#include "store/retests.h"
#include "store/status.h"

struct item {
    const char *path; /* of a file; NULL for a stored case */
    int64_t case_id;
    /* A reduced case runs on its bug's driver alone. */
    int64_t reproducer_id;
    const char *driver;
};

struct sweep {
    struct rig *rig;
    int64_t mark;
    struct strings files;
    struct item *items;
    size_t n_items;
    atomic_uint cases_run, verdicts[VERDICT_INCONCLUSIVE + 1];
};

static void sweep_clear(struct sweep *sweep)
{
    strings_free(&sweep->files);
    free(sweep->items);
}

int sweep_find_files(const struct config *config, struct strings *out, struct error *error)
{
    const struct strings *dirs = &config->daemon.kernels;
    int r = 0;
    for (size_t i = 0; r >= 0 && i < dirs->count; i++)
        r = access(dirs->items[i], R_OK) == 0
                ? case_find(dirs->items[i], out, error)
                : FAIL(error, errno, "cannot read the kernels in %s: %s", dirs->items[i],
                       strerror(errno));
    if (dirs->count)
        return r;
    AUTO_FREE char *shipped = NULL;
    r = paths_data("kernels", &shipped, error);
    return r < 0 ? r : case_find(shipped, out, error);
}

static int list_reduced_cases(struct sweep *sweep, const char *driver, struct error *error)
{
    AUTO_RETEST_PLAN plan = { 0 };
    const int r = retests_reduced_cases(sweep->rig->store, driver, &plan, error);
    for (size_t i = 0; i < plan.n_cases; i++)
        *PUSH(sweep->items, sweep->n_items) =
            (struct item){ .case_id = plan.cases[i].case_id,
                           .reproducer_id = plan.cases[i].reproducer_id,
                           .driver = driver };
    return r;
}

static int list_items(struct sweep *sweep, struct error *error)
{
    const struct rig *rig = sweep->rig;
    /* A folder that went away after the start must not keep the other cases from running. */
    if (sweep_find_files(rig->config, &sweep->files, error) < 0)
        log_warning("%s", error->message);

    AUTO_IDS added = { 0 };
    int r = cases_added(rig->store, &added, error);
    for (size_t i = 0; i < added.count; i++)
        PUSH(sweep->items, sweep->n_items)->case_id = added.items[i];
    for (size_t i = 0; i < sweep->files.count; i++)
        PUSH(sweep->items, sweep->n_items)->path = sweep->files.items[i];
    for (size_t i = 0; r >= 0 && i < rig->under_test.count; i++)
        r = list_reduced_cases(sweep, rig->under_test.items[i], error);
    return r < 0 ? r : cases_keep_unreadable(rig->store, &sweep->files, error);
}

/* A case that will not load is no error of the sweep's: these leave *ret NULL. */

static int load_file(const struct rig *rig, const char *path, struct kernel_case **ret,
                     struct case_record *record, struct error *error)
{
    struct error why;
    if (case_load(path, ret, &why) < 0) {
        log_warning("%s", why.message);
        return cases_set_unreadable(rig->store, path, why.message, error);
    }
    const enum origin origin = rig->config->daemon.kernels.count ? ORIGIN_GIVEN : ORIGIN_SHIPPED;
    const int r = cases_set_unreadable(rig->store, path, NULL, error);
    return r < 0 ? r : cases_put(rig->store, *ret, origin, 0, record, error);
}

static int load_stored(const struct rig *rig, int64_t id, struct kernel_case **ret,
                       struct case_record *record, struct error *error)
{
    const int r = cases_get(rig->store, id, ret, record, error);
    if (r != -ENOEXEC)
        return r;
    log_warning("%s", error->message);
    return 0;
}

static int drivers_due(const struct sweep *sweep, const struct item *item, int64_t case_id,
                       struct strings *out, struct error *error)
{
    const struct rig *rig = sweep->rig;
    for (size_t i = 0; i < rig->under_test.count; i++) {
        const char *name = rig->under_test.items[i];
        struct latest_outcome latest;
        const int r = outcomes_latest(rig->store, case_id, rig_build(rig, name), &latest, error);
        if (r < 0)
            return r;
        if (latest.id <= sweep->mark && (!item->driver || str_eq(item->driver, name)))
            strings_add(out, name);
    }
    return 0;
}

static void count_answer(struct sweep *sweep, const struct judgement *judgement)
{
    if (!judgement)
        return;
    sweep->cases_run++;
    for (size_t i = 0; i < judgement->n_results; i++)
        sweep->verdicts[judgement->results[i].verdict]++;
}

static int run_item(void *context, size_t i, struct error *error)
{
    struct sweep *sweep = context;
    struct rig *rig = sweep->rig;
    const struct item *item = &sweep->items[i];
    AUTO_CASE *c = NULL;
    struct case_record record = { 0 };
    int r = item->path ? load_file(rig, item->path, &c, &record, error)
                       : load_stored(rig, item->case_id, &c, &record, error);
    if (r < 0 || !c || record.suspect)
        return r;
    AUTO_STRINGS drivers = { 0 };
    r = drivers_due(sweep, item, record.id, &drivers, error);
    if (r < 0 || !drivers.count)
        return r;

    rig_tell(rig, "sweeping",
             json_pack("{s:I, s:I}", "done", (json_int_t)i, "total", (json_int_t)sweep->n_items),
             "sweeping case %zu of %zu: %s", i + 1, sweep->n_items, c->name);
    const struct rig_job job = { .c = c,
                                 .case_id = record.id,
                                 .provenance = origin_provenance(record.origin),
                                 .drivers = &drivers,
                                 .reproducer_id = item->reproducer_id };
    AUTO_RIG_ANSWER answer = { 0 };
    r = rig_judge(rig, &job, &answer, error);
    count_answer(sweep, answer.judgement);
    return r;
}

int sweep_run(struct rig *rig, int64_t mark, struct error *error)
{
    const time_t started_at = time(NULL);
    const uint64_t start = clock_ms();
    AUTO(sweep_clear) struct sweep sweep = { .rig = rig, .mark = mark };
    int r = list_items(&sweep, error);
    if (r >= 0)
        r = batch_run(rig, sweep.n_items, run_item, &sweep, error);
    if (r < 0 || !sweep.cases_run)
        return r;

    log_info("swept %u of %zu cases in %.0f s: %u ok, %u driver-bug, %u invalid-kernel,"
             " %u inconclusive",
             sweep.cases_run, sweep.n_items, (double)(clock_ms() - start) / 1000,
             sweep.verdicts[VERDICT_OK], sweep.verdicts[VERDICT_DRIVER_BUG],
             sweep.verdicts[VERDICT_INVALID_KERNEL], sweep.verdicts[VERDICT_INCONCLUSIVE]);
    return status_add_sweep(rig->store, started_at, sweep.cases_run, error);
}
