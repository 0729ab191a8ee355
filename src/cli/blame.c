/* bugctl blame: the stage and pass that cause a failure, and the versions that have it. */
#include "blame/blame.h"

#include "base/file.h"
#include "base/log.h"
#include "base/parallel.h"
#include "cli/bug_id.h"
#include "cli/input.h"
#include "report/layout.h"
#include "store/blames.h"
#include "store/cases.h"

static int check_may_hang(const struct cli *cli, const struct driver *d, bool run_phase_hang,
                          struct error *error)
{
    if (run_phase_hang && d->hardware && !cli->config->daemon.reduce_hardware_hangs)
        return FAIL(error, EDOM, "it hangs a hardware device; reduce_hardware_hangs allows that");
    return 0;
}

static int write_sides(const char *dir, const struct blame *blame, struct error *error)
{
    if (!blame->before || !blame->after) {
        log_warning("there is no IR to write for this culprit");
        return 0;
    }
    AUTO_FREE char *before = path_join(dir, "before.ir");
    AUTO_FREE char *after = path_join(dir, "after.ir");
    const int r = file_write(before, blame->before, strlen(blame->before), error);
    return r < 0 ? r : file_write(after, blame->after, strlen(blame->after), error);
}

static int answer(const struct cli *cli, const struct driver *d, const struct blame *blame,
                  struct error *error)
{
    const int r = cli_has(cli, "dump") ? write_sides(cli_value(cli, "dump"), blame, error) : 0;
    if (r < 0)
        return r;
    json_auto_t *json = json_pack("{so sO sO}", "driver", json_text(d->name), "culprit",
                                  blame->culprit, "versions", blame->versions);
    AUTO_FREE char *text = cli->json ? NULL : layout_blame(json);
    if (cli->json)
        cli_print_json(MOVE(json));
    else
        cli_print("%s", text);
    return EXIT_WELL;
}

static int blame_bug(const struct cli *cli, int64_t id, struct blame_options options,
                     struct error *error)
{
    AUTO_STORE *store = NULL;
    AUTO_SUSPECT suspect = { 0 };
    AUTO_CASE *c = NULL;
    AUTO_CASE *original = NULL;
    AUTO_HELPERS *helpers = NULL;
    AUTO_BLAME blame = { 0 };
    struct case_record record;
    int r = store_open(cli->state_dir, STORE_WRITE, &store, error);
    if (r >= 0)
        r = blames_load(store, id, &suspect, error);
    if (r >= 0 && suspect.original_id)
        r = cases_get(store, suspect.original_id, &original, &record, error);
    if (r >= 0)
        r = cases_get(store, suspect.case_id, &c, &record, error);
    if (r >= 0)
        r = cli_open_helpers(cli, &helpers, error);
    if (r >= 0)
        r = pool_find(helpers->pool, cli_value(cli, "driver") ?: suspect.driver, &options.driver,
                      error);
    if (r >= 0)
        r = check_may_hang(cli, options.driver, suspect.run_phase_hang, error);
    if (r < 0)
        return r;
    options.provenance = origin_provenance(record.origin);
    options.rate = suspect.rate;
    options.original = original;
    r = blame_case(helpers, c, &options, &blame, error);
    if (r >= 0 && str_eq(options.driver->name, suspect.driver))
        r = blames_save(store, &suspect, &blame, error);
    return r < 0 ? r : answer(cli, options.driver, &blame, error);
}

static bool is_blamable(const struct result *r)
{
    return r->verdict == VERDICT_DRIVER_BUG || r->lacks_second_opinion;
}

/* The first driver that is at fault. One that passes may yet fail with another instruction set. */
static int choose_result(const struct judgement *j, const struct result **ret, struct error *error)
{
    const struct result *chosen = NULL;
    for (const struct result *r = j->results; r < j->results + j->n_results; r++) {
        if (chosen && is_blamable(r))
            log_info("it also fails on %s; --driver chooses", r->driver->name);
        else if (is_blamable(r) ||
                 (j->n_results == 1 && r->outcome == OUTCOME_PASS && r->verdict == VERDICT_OK))
            chosen = r;
    }
    *ret = chosen;
    if (!chosen && j->n_results == 1)
        return FAIL(error, EDOM, "%s: %s", verdict_name(j->results[0].verdict),
                    j->results[0].detail);
    return chosen ? 0 : FAIL(error, EDOM, "no driver is at fault; `bugctl run` says more");
}

static int blame_file(const struct cli *cli, struct blame_options options, struct error *error)
{
    AUTO_INPUT input = { 0 };
    AUTO_HELPERS *helpers = NULL;
    AUTO_JUDGEMENT *j = NULL;
    AUTO_BLAME blame = { 0 };
    const struct judge_options asked = { .under_test = cli_values(cli, "driver"),
                                         .jobs = options.jobs };
    const struct result *result = NULL;
    int r = input_load(cli, cli->operands.items[0], &helpers, &input, error);
    if (r == 0 && !helpers)
        r = cli_open_helpers(cli, &helpers, error);
    if (r == 0)
        r = input_judge(&input, helpers, asked, &j, error);
    if (r == 0)
        r = choose_result(j, &result, error);
    if (r == 0)
        r = check_may_hang(cli, result->driver,
                           result->outcome == OUTCOME_HANG && result->phase == PHASE_RUN, error);
    if (r != 0)
        return r;
    options.driver = result->driver;
    options.provenance = input_provenance(&input);
    options.rate = (struct rate){ result->runs, result->failures };
    r = blame_case(helpers, result->settled ? result->settled : input.c, &options, &blame, error);
    return r < 0 ? r : answer(cli, options.driver, &blame, error);
}

static int run_blame(const struct cli *cli, struct error *error)
{
    const char *operand = cli->operands.items[0];
    if (cli_values(cli, "driver")->count > 1)
        return FAIL(error, EINVAL, "blame takes one --driver NAME");
    if (str_eq(cli_value(cli, "dump"), ""))
        return FAIL(error, EINVAL, "--dump is empty: name a folder, or give . for this one");
    uint64_t jobs = parallel_cores();
    int64_t id;
    int r = cli_number(cli, "jobs", 1, MAX_JOBS, &jobs, error);
    const struct blame_options options = { .jobs = (uint32_t)jobs };
    if (r == 0)
        r = cli_bug_id(operand, &id, NULL) == 0 ? blame_bug(cli, id, options, error)
                                                : blame_file(cli, options, error);
    return r == -EDOM ? FAIL(error, EDOM, "%s: nothing to blame: %s", operand, error->message) : r;
}

static const struct flag flags[] = {
    { "driver", 'd', "NAME",
      "the driver (default: the bug's, or the first that the case fails on)" },
    { "dump", 0, "DIR", "write the IR on both sides of the culprit as before.ir and after.ir" },
    { "jobs", 'j', "N", "make this many runs at once (default: one for each core)" },
    INPUT_FLAGS,
    { 0 },
};

const struct command command_blame = {
    .name = "blame",
    .operands = "ID|FILE",
    .min_operands = 1,
    .max_operands = 1,
    .summary = "name the compiler stage, pass and versions behind a failure",
    .flags = flags,
    .run = run_blame,
};
