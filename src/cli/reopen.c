#include "cli/bug_table.h"
#include "store/decisions.h"

static int change(const struct cli *cli, struct store *store, const struct ids *bugs, size_t i,
                  struct error *error)
{
    (void)cli;
    return decide_reopen(store, bugs->items[i], error);
}

static int run(const struct cli *cli, struct error *error)
{
    return bug_table_change(cli, change, "is not closed", error);
}

const struct command command_reopen = {
    .name = "reopen",
    .operands = "ID...",
    .min_operands = 1,
    .max_operands = UINT32_MAX,
    .summary = "undo dup, ignore or a fix",
    .run = run,
};
