#include "daemon/rig.h"

#include <inttypes.h>

#include "base/file.h"
#include "base/log.h"
#include "base/stop.h"
#include "report/machine.h"
#include "store/builds.h"
#include "store/outcomes.h"

void rig_free(struct rig *rig)
{
    if (!rig)
        return;
    helpers_free(rig->helpers);
    free(rig->builds);
    strings_free(&rig->under_test);
    free(rig->boot_id);
    free(rig);
}

/* Where /proc is hidden every boot looks the same, and no case becomes a suspect. */
static char *read_boot_id(void)
{
    AUTO_BUF text = { 0 };
    if (file_read("/proc/sys/kernel/random/boot_id", 128, &text, NULL) < 0 || !text.data)
        return xstrdup("");
    return xstrdup(str_trim(text.data));
}

static int register_driver(struct rig *rig, size_t i, struct error *error)
{
    const struct driver *d = pool_driver(rig->helpers->pool, i);
    struct build_record build;
    const int r = build_register(rig->store, d, &build, error);
    if (r < 0)
        return r;
    rig->builds[i] = build.id;
    if (build.changed)
        log_info("%s has changed: it is now %s, build %.12s", d->name, d->version, d->build.hex);

    const struct strings *wanted = &rig->config->daemon.drivers;
    if (wanted->count && !strings_has(wanted, d->name))
        return 0;
    strings_add(&rig->under_test, d->name);
    if (!build.needs_machine)
        return 0;
    json_auto_t *machine = machine_json(d->library);
    return build_set_machine(rig->store, build.id, machine, error);
}

static int register_drivers(struct rig *rig, struct error *error)
{
    const struct pool *pool = rig->helpers->pool;
    const struct strings *failures = pool_failures(pool);
    for (size_t i = 0; i < failures->count; i++)
        log_warning("%s", failures->items[i]);

    AUTO_STRINGS names = { 0 };
    rig->builds = xcalloc(pool_count(pool) + 1, sizeof *rig->builds);
    for (size_t i = 0; i < pool_count(pool); i++) {
        const int r = register_driver(rig, i, error);
        if (r < 0)
            return r;
        strings_add(&names, pool_driver(pool, i)->name);
    }
    return builds_keep_present(rig->store, &names, error);
}

int rig_open(struct store *store, const struct config *config, struct rig_owner owner,
             struct rig **ret, struct error *error)
{
    AUTO_RIG *rig = xcalloc(1, sizeof *rig);
    *rig = (struct rig){ .store = store, .config = config, .owner = owner };
    rig->boot_id = read_boot_id();
    int r = helpers_open(config->drivers, config->n_drivers, &rig->helpers, error);
    if (r >= 0 && stop_requested())
        r = FAIL(error, ECANCELED, "stopped"); /* discovery was cut short: none has vanished */
    if (r >= 0)
        r = register_drivers(rig, error);
    if (r < 0)
        return r;
    *ret = MOVE(rig);
    return 0;
}

int rig_check_names(const struct rig *rig, struct error *error)
{
    const struct strings *names = &rig->config->daemon.drivers;
    const struct driver *found;
    int r = 0;
    for (size_t i = 0; r >= 0 && i < names->count; i++)
        r = pool_find(rig->helpers->pool, names->items[i], &found, error);
    return r;
}

int rig_report_suspects(const struct rig *rig, struct error *error)
{
    AUTO_STRINGS names = { 0 };
    const int r = cases_find_suspects(rig->store, rig->boot_id, &names, error);
    for (size_t i = 0; i < names.count; i++)
        log_warning("%s was running when the machine went down; it is suspect, and will not run"
                    " again before `bugctl retest --suspects`",
                    names.items[i]);
    return r;
}

int64_t rig_build(const struct rig *rig, const char *driver)
{
    for (size_t i = 0; i < pool_count(rig->helpers->pool); i++)
        if (str_eq(pool_driver(rig->helpers->pool, i)->name, driver))
            return rig->builds[i];
    return 0;
}

int rig_check_fresh(const struct rig *rig, struct error *error)
{
    if (pool_outdated(rig->helpers->pool))
        return FAIL(error, ESTALE, "the installed drivers changed during the work; run it again");
    return 0;
}

int rig_may_go_on(const struct rig *rig, struct error *error)
{
    if (stop_requested())
        return FAIL(error, ECANCELED, "stopped");
    if (rig->owner.wants_turn && rig->owner.wants_turn(rig->owner.context))
        return FAIL(error, EAGAIN, "put aside for other work");
    return rig_check_fresh(rig, error);
}

void rig_tell(const struct rig *rig, const char *state, json_t *fields, const char *format, ...)
{
    AUTO_BUF line = { 0 };
    va_list args;
    va_start(args, format);
    buf_addv(&line, format, args);
    va_end(args);

    json_auto_t *activity = fields ? fields : json_object();
    json_object_set_new(activity, "state", json_string(state));
    json_object_set_new(activity, "line", json_text(buf_text(&line)));
    log_progress("%s", buf_text(&line));
    if (rig->owner.on_activity)
        rig->owner.on_activity(rig->owner.context, activity);
}

void rig_answer_clear(struct rig_answer *answer)
{
    judgement_free(answer->judgement);
    ids_free(&answer->bugs);
}

/* A known hang is left out as a reference too: it would cost its deadlines and give no vote. */
static int choose_drivers(const struct rig *rig, const struct rig_job *job,
                          struct strings *under_test, struct strings *left_out, struct error *error)
{
    for (size_t i = 0; i < pool_count(rig->helpers->pool); i++) {
        const char *name = pool_driver(rig->helpers->pool, i)->name;
        const bool tested = strings_has(job->drivers, name);
        struct latest_outcome latest;
        const int r = outcomes_latest(rig->store, job->case_id, rig->builds[i], &latest, error);
        if (r < 0)
            return r;
        if ((latest.outcome == OUTCOME_HANG && !(tested && job->rerun_hangs)) ||
            (job->known && !tested))
            strings_add(left_out, name);
        else if (tested)
            strings_add(under_test, name);
    }
    return 0;
}

static int record_result(struct rig *rig, const struct rig_job *job, const struct result *result,
                         struct ids *bugs, struct error *error)
{
    const struct observation seen = { .c = job->c,
                                      .case_id = job->case_id,
                                      .build_id = rig_build(rig, result->driver->name),
                                      .result = result,
                                      .reproducer_id = job->reproducer_id };
    struct filing filing;
    const int r = outcomes_record(rig->store, &seen, &filing, error);
    if (r < 0)
        return r;
    *PUSH(bugs->items, bugs->count) = filing.bug;
    if (filing.found)
        log_info("found bug %" PRId64 " with %s: %s", filing.bug, job->c->name, result->title);
    if (filing.regressed)
        log_info("bug %" PRId64 " is back in %s %s", filing.bug, result->driver->name,
                 result->driver->version);
    return 0;
}

static int judge_marked(struct rig *rig, const struct rig_job *job,
                        const struct judge_options *options, struct judgement **ret,
                        struct error *error)
{
    int r = cases_set_running(rig->store, job->case_id, rig->boot_id, error);
    if (r < 0)
        return r;
    r = judge_case(rig->helpers, job->c, options, ret, error);
    const int unmarked = cases_set_running(rig->store, job->case_id, NULL, r < 0 ? NULL : error);
    return r < 0 ? r : unmarked;
}

int rig_judge(struct rig *rig, const struct rig_job *job, struct rig_answer *answer,
              struct error *error)
{
    AUTO_STRINGS under_test = { 0 };
    AUTO_STRINGS left_out = { 0 };
    int r = choose_drivers(rig, job, &under_test, &left_out, error);
    if (r < 0 || !under_test.count)
        return r;

    const struct judge_options options = { .provenance = job->provenance,
                                           .under_test = &under_test,
                                           .left_out = &left_out,
                                           .min_runs = job->min_runs,
                                           .confirming = job->known,
                                           .skips_rate = job->known };
    r = judge_marked(rig, job, &options, &answer->judgement, error);
    /* What ran during an upgrade belongs to neither build. */
    if (r >= 0)
        r = rig_check_fresh(rig, error);
    for (size_t i = 0; r >= 0 && i < answer->judgement->n_results; i++) {
        const struct result *result = &answer->judgement->results[i];
        answer->any_failure |= result->verdict != VERDICT_OK;
        r = record_result(rig, job, result, &answer->bugs, error);
    }
    return r;
}
