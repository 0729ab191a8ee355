#include "cli/bug_table.h"
#include "store/decisions.h"

static int change(const struct cli *cli, struct store *store, const struct ids *bugs, size_t i,
                  struct error *error)
{
    (void)cli;
    const size_t last = bugs->count - 1;
    return i == last ? 1 : decide_duplicate(store, bugs->items[i], bugs->items[last], error);
}

static int run(const struct cli *cli, struct error *error)
{
    return bug_table_change(cli, change, "is such a duplicate already", error);
}

const struct command command_dup = {
    .name = "dup",
    .operands = "ID... OF",
    .min_operands = 2,
    .max_operands = UINT32_MAX,
    .summary = "mark bugs as duplicates of the last one named",
    .run = run,
};
