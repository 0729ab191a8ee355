#include "store/cases.h"
#include "cli/cli.h"
#include "cli/table.h"

static int run(const struct cli *cli, struct error *error)
{
    AUTO_STORE *store = NULL;
    json_auto_t *cases = NULL;
    int r = store_open(cli->state_dir, STORE_READ, &store, error);
    if (r >= 0)
        r = cases_list(store, &cases, error);
    if (r < 0 && r != -ENOENT)
        return r;

    AUTO_TABLE table;
    table_start(&table, "CASE ADDED NAME FILE");
    for (size_t i = 0; i < json_array_size(cases); i++) {
        const json_t *c = json_array_get(cases, i);
        const char *path = json_get_text(c, "path"), *flags = json_get_text(c, "flags");
        table_add(&table, "%lld", json_get_integer(c, "id"));
        table_add(&table, "%.10s", json_get_text(c, "added_at"));
        table_add_text(&table, json_get_text(c, "name"));
        table_add(&table, "%s%s%s", path ?: "-", flags && *flags ? " " : "", flags ?: "");
    }
    if (cli->json)
        cli_print_json(json_pack("{s:o}", "cases", cases ? MOVE(cases) : json_array()));
    else if (json_array_size(cases) > 0)
        table_print(&table);
    else
        cli_print("No case has been added.\n");
    return EXIT_WELL;
}

const struct command command_cases = {
    .name = "cases",
    .summary = "show the added cases",
    .run = run,
};
