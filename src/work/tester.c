#include "work/tester.h"

#include <inttypes.h>

#include "base/file.h"
#include "base/log.h"
#include "base/stop.h"
#include "report/delivery.h"
#include "report/machine.h"
#include "store/builds.h"
#include "store/outcomes.h"

void tester_free(struct tester *tester)
{
    if (!tester)
        return;
    helpers_free(tester->helpers);
    free(tester->builds);
    strings_free(&tester->under_test);
    free(tester->boot_id);
    free(tester);
}

/* Where /proc is hidden every boot looks the same, and no case becomes a suspect. */
static char *read_boot_id(void)
{
    AUTO_BUF text = { 0 };
    if (file_read("/proc/sys/kernel/random/boot_id", 128, &text, NULL) < 0 || !text.data)
        return xstrdup("");
    return xstrdup(str_trim(text.data));
}

static int register_driver(struct tester *tester, size_t i, struct error *error)
{
    const struct driver *d = pool_driver(tester->helpers->pool, i);
    struct build_record build;
    const int r = build_register(tester->store, d, &build, error);
    if (r < 0)
        return r;
    tester->builds[i] = build.id;
    if (build.changed)
        log_info("%s has changed: it is now %s, build %.12s", d->name, d->version, d->build.hex);

    const struct strings *wanted = &tester->config->daemon.drivers;
    if (wanted->count && !strings_has(wanted, d->name))
        return 0;
    strings_add(&tester->under_test, d->name);
    if (!build.needs_machine)
        return 0;
    json_auto_t *machine = machine_json(d->library);
    return build_set_machine(tester->store, build.id, machine, error);
}

static int register_drivers(struct tester *tester, struct error *error)
{
    const struct pool *pool = tester->helpers->pool;
    const struct strings *failures = pool_failures(pool);
    for (size_t i = 0; i < failures->count; i++)
        log_warning("%s", failures->items[i]);

    AUTO_STRINGS names = { 0 };
    tester->builds = xcalloc(pool_count(pool) + 1, sizeof *tester->builds);
    for (size_t i = 0; i < pool_count(pool); i++) {
        const int r = register_driver(tester, i, error);
        if (r < 0)
            return r;
        strings_add(&names, pool_driver(pool, i)->name);
    }
    for (size_t i = 0; i < tester->config->n_trackers; i++)
        if (delivery_check_drivers(&tester->config->trackers[i], pool, tester->store, error) < 0)
            log_warning("%s", error->message);
    return builds_keep_present(tester->store, &names, error);
}

int tester_open(struct store *store, const struct config *config, struct tester **ret,
                struct error *error)
{
    AUTO_TESTER *tester = xcalloc(1, sizeof *tester);
    *tester = (struct tester){ .store = store, .config = config };
    tester->boot_id = read_boot_id();
    int r = helpers_open(config->drivers, config->n_drivers, &tester->helpers, error);
    if (r >= 0 && stop_requested())
        r = FAIL(error, ECANCELED, "stopped"); /* discovery was cut short: none has vanished */
    if (r >= 0)
        r = register_drivers(tester, error);
    if (r < 0)
        return r;
    tester->helpers->releases = config->releases;
    *ret = MOVE(tester);
    return 0;
}

int tester_check_names(const struct tester *tester, struct error *error)
{
    const struct strings *names = &tester->config->daemon.drivers;
    const struct driver *found;
    int r = 0;
    for (size_t i = 0; r >= 0 && i < names->count; i++)
        r = pool_find(tester->helpers->pool, names->items[i], &found, error);
    return r;
}

int tester_report_suspects(const struct tester *tester, struct error *error)
{
    AUTO_STRINGS names = { 0 };
    const int r = cases_find_suspects(tester->store, tester->boot_id, &names, error);
    for (size_t i = 0; i < names.count; i++)
        log_warning("%s was running when the machine went down; it is suspect, and will not run"
                    " again before `bugctl retest --suspects`",
                    names.items[i]);
    return r;
}

int64_t tester_build(const struct tester *tester, const char *driver)
{
    for (size_t i = 0; i < pool_count(tester->helpers->pool); i++)
        if (str_eq(pool_driver(tester->helpers->pool, i)->name, driver))
            return tester->builds[i];
    return 0;
}

int tester_check_fresh(const struct tester *tester, struct error *error)
{
    if (pool_outdated(tester->helpers->pool))
        return FAIL(error, ESTALE,
                    "the installed drivers keep changing; run it again when they are in place");
    return 0;
}

void tester_answer_clear(struct tester_answer *answer)
{
    judgement_free(answer->judgement);
    ids_free(&answer->bugs);
}

/* A known hang is left out as a reference too: it would cost its deadlines and give no vote. */
static int choose_drivers(const struct tester *tester, const struct tester_job *job,
                          struct strings *under_test, struct strings *left_out, struct error *error)
{
    for (size_t i = 0; i < pool_count(tester->helpers->pool); i++) {
        const char *name = pool_driver(tester->helpers->pool, i)->name;
        const bool tested = strings_has(job->options.under_test, name);
        struct latest_outcome latest;
        const int r =
            outcomes_latest(tester->store, job->record.id, tester->builds[i], &latest, error);
        if (r < 0)
            return r;
        if ((latest.known_hang && !(tested && job->rerun_hangs)) || (job->alone && !tested))
            strings_add(left_out, name);
        else if (tested)
            strings_add(under_test, name);
    }
    return 0;
}

static int record_result(struct tester *tester, const struct tester_job *job,
                         const struct result *result, struct ids *bugs, struct error *error)
{
    const struct observation seen = { .c = job->c,
                                      .case_id = job->record.id,
                                      .build_id = tester_build(tester, result->driver->name),
                                      .result = result,
                                      .reproducer_id = job->reproducer_id };
    struct filing filing;
    struct case_record record;
    /* A generated case is stored without its text, which only one that is not `ok` needs.
     * As its own parent, it stays private if it is. */
    int r = job->record.origin == ORIGIN_GENERATED && result->verdict != VERDICT_OK
                ? cases_put(tester->store, job->c, ORIGIN_GENERATED, job->record.id, &record, error)
                : 0;
    if (r >= 0)
        r = outcomes_record(tester->store, &seen, &filing, error);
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

static int judge_marked(struct tester *tester, const struct tester_job *job,
                        const struct judge_options *options, struct judgement **ret,
                        struct error *error)
{
    int r = cases_set_running(tester->store, job->record.id, tester->boot_id, error);
    if (r < 0)
        return r;
    r = judge_case(tester->helpers, job->c, options, ret, error);
    const int unmarked =
        cases_set_running(tester->store, job->record.id, NULL, r < 0 ? NULL : error);
    return r < 0 ? r : unmarked;
}

int tester_judge(struct tester *tester, const struct tester_job *job, struct tester_answer *answer,
                 struct error *error)
{
    AUTO_STRINGS under_test = { 0 };
    AUTO_STRINGS left_out = { 0 };
    int r = choose_drivers(tester, job, &under_test, &left_out, error);
    if (r < 0 || !under_test.count)
        return r;

    struct judge_options options = job->options;
    options.provenance = origin_provenance(job->record.origin);
    options.under_test = &under_test;
    options.left_out = &left_out;
    r = job->has_run ? judge_case(tester->helpers, job->c, &options, &answer->judgement, error)
                     : judge_marked(tester, job, &options, &answer->judgement, error);
    /* What ran during an upgrade belongs to neither build. */
    if (r >= 0)
        r = tester_check_fresh(tester, error);
    for (size_t i = 0; r >= 0 && i < answer->judgement->n_results; i++)
        r = record_result(tester, job, &answer->judgement->results[i], &answer->bugs, error);
    return r;
}
