/* bugctl bisect: the commit of a driver's source that brought a bug. */
#include "versions/bisect.h"
#include "cli/bug_id.h"
#include "cli/cli.h"
#include "store/bugs.h"

static const struct flag flags[] = {
    { "repo", 0, "DIR", "the driver's git checkout" },
    { "good", 0, "REV", "a commit without the bug; if it is the later one, the fix is sought" },
    { "bad", 0, "REV", "a commit with the bug" },
    { "build", 0, "COMMAND", "builds the driver, in DIR; a commit where it fails is skipped" },
    { "icd", 0, "FILE", "the library or .icd file that it makes" },
    { 0 },
};

static int check_flags(const struct cli *cli, struct error *error)
{
    for (const struct flag *f = flags; f->name; f++)
        if (!cli_value(cli, f->name) || !*cli_value(cli, f->name))
            return FAIL(error, EINVAL, "give --%s %s (see 'bugctl help bisect')", f->name,
                        f->value);
    return 0;
}

/* The database is not kept open for the hours that this may take. */
static int load_bug(const struct cli *cli, struct bug **ret, struct error *error)
{
    int64_t id;
    AUTO_STORE *store = NULL;
    int r = cli_bug_id(cli->operands.items[0], &id, error);
    if (r >= 0)
        r = store_open(cli->state_dir, STORE_READ, &store, error);
    return r < 0 ? r : bug_load(store, id, ret, error);
}

static const struct driver_config *section_of(const struct config *config, const char *driver)
{
    for (size_t i = 0; i < config->n_drivers; i++)
        if (str_eq(config->drivers[i].name, driver))
            return &config->drivers[i];
    return NULL;
}

static int show(const struct cli *cli, json_t *answer)
{
    const json_t *candidates = json_object_get(answer, "candidates");
    const size_t count = json_array_size(candidates);
    const char *what = str_eq(json_get_text(answer, "seeks"), "first_bad") ? "bad" : "fixed";
    if (cli->json)
        cli_print_json(json_incref(answer));
    else if (count == 1)
        cli_print("The first %s commit:\n", what);
    else
        cli_print("Skipped commits hide the first %s one. It is among these:\n", what);
    for (size_t i = 0; !cli->json && i < count; i++)
        cli_print("%s %s\n", json_get_text(json_array_get(candidates, i), "commit"),
                  json_get_text(json_array_get(candidates, i), "subject"));
    return count == 1 ? EXIT_WELL : EXIT_FOUND;
}

static int run(const struct cli *cli, struct error *error)
{
    AUTO_BUG *bug = NULL;
    AUTO_CASE *c = NULL;
    int r = check_flags(cli, error);
    if (r >= 0)
        r = load_bug(cli, &bug, error);
    if (r >= 0)
        r = case_parse((bug->reduced && bug->summary ? bug->reduced : bug->original) ?: "",
                       "the bug's case", &c, error);
    if (r < 0)
        return r;

    json_auto_t *symptom = symptom_of(bug->evidence);
    const struct bisect_plan plan = {
        .sighting = { c, symptom, bug->build, judge_runs_to_clear(bug->runs, bug->failures) },
        .section = section_of(cli->config, bug->driver),
        .repo = cli_value(cli, "repo"),
        .good = cli_value(cli, "good"),
        .bad = cli_value(cli, "bad"),
        .build = cli_value(cli, "build"),
        .icd = cli_value(cli, "icd"),
    };
    if (sighting_hangs_hardware(&plan.sighting) && !cli->config->daemon.reduce_hardware_hangs)
        return FAIL(error, EPERM,
                    "the bug hangs a device that others may use; to bisect it all the same, set "
                    "reduce_hardware_hangs");
    AUTO_HELPERS *helpers = helpers_for_checking(cli->config->drivers, cli->config->n_drivers);
    json_auto_t *answer = NULL;
    r = bisect_run(helpers, &plan, &answer, error);
    return r < 0 ? r : show(cli, answer);
}

const struct command command_bisect = {
    .name = "bisect",
    .operands = "ID",
    .min_operands = 1,
    .max_operands = 1,
    .summary = "find the commit of a driver's source that brought a bug",
    .flags = flags,
    .run = run,
};
