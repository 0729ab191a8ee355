/* bugctl export: the files that a driver's maintainer needs. */
#include "cli/bug_id.h"
#include "cli/cli.h"
#include "report/files.h"

static int run_export(const struct cli *cli, struct error *error)
{
    const char *dir = cli->operands.items[1];
    if (!*dir)
        return FAIL(error, EINVAL, "DIR is empty: name a folder, or give . for this one");
    int64_t id;
    AUTO_STORE *store = NULL;
    AUTO_BUG *bug = NULL;
    AUTO_STRINGS paths = { 0 };
    int r = cli_bug_id(cli->operands.items[0], &id, error);
    if (r >= 0)
        r = store_open(cli->state_dir, STORE_READ, &store, error);
    if (r >= 0)
        r = bug_load(store, id, &bug, error);
    if (r >= 0)
        r = report_files_write(dir, bug, &paths, error);
    if (r < 0)
        return r;
    if (cli->json)
        cli_print_json(json_pack("{so}", "files", json_texts(&paths)));
    for (size_t i = 0; i < paths.count && !cli->json; i++)
        cli_print("%s\n", paths.items[i]);
    return EXIT_WELL;
}

const struct command command_export = {
    .name = "export",
    .operands = "ID DIR",
    .min_operands = 2,
    .max_operands = 2,
    .summary = "write a bug's case, repro.c, report.md and report.json",
    .run = run_export,
};
