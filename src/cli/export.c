/* bugctl export: the files that a driver's maintainer needs. */
#include "base/file.h"
#include "cli/bug_id.h"
#include "cli/cli.h"
#include "report/layout.h"
#include "report/report.h"

static int write_files(const char *dir, const struct bug *bug, struct strings *paths,
                       struct error *error)
{
    json_auto_t *report = NULL;
    AUTO_FREE char *program = NULL;
    int r = report_make(bug, &report, error);
    if (r >= 0)
        r = report_reproducer(bug, &program, error);
    if (r < 0)
        return r;
    AUTO_FREE char *markdown = layout_markdown(report);
    AUTO_FREE char *dump = json_dumps(report, JSON_INDENT(2));
    if (!dump)
        return FAIL(error, EINVAL, "cannot write the report as JSON");
    AUTO_FREE char *json = xasprintf("%s\n", dump);
    const struct {
        const char *name, *text;
    } files[] = {
        { "case.cl", report_case_text(bug) },
        { "repro.c", program },
        { "report.md", markdown },
        { "report.json", json },
    };
    for (size_t i = 0; i < ARRAY_SIZE(files) && r >= 0; i++) {
        strings_take(paths, path_join(dir, files[i].name));
        r = file_write(paths->items[i], files[i].text, strlen(files[i].text), error);
    }
    return r;
}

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
        r = write_files(dir, bug, &paths, error);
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
    .summary = "write a bug's case.cl, repro.c, report.md and report.json",
    .run = run_export,
};
