#include "cli/bug_table.h"
#include "store/decisions.h"

static int change(const struct cli *cli, struct store *store, const struct ids *bugs, size_t i,
                  struct error *error)
{
    return decide_ignore(store, bugs->items[i], cli_value(cli, "reason"), error);
}

static int run(const struct cli *cli, struct error *error)
{
    return bug_table_change(cli, change, "is ignored already", error);
}

const struct command command_ignore = {
    .name = "ignore",
    .operands = "ID...",
    .min_operands = 1,
    .max_operands = UINT32_MAX,
    .summary = "keep bugs from being filed",
    .flags =
        (const struct flag[]){ { "reason", 0, "TEXT", "keep this in the bug's history" }, { 0 } },
    .run = run,
};
