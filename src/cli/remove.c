#include <inttypes.h>

#include "base/file.h"
#include "cli/cli.h"
#include "store/cases.h"

/* As `add` recorded it, although it may have been deleted since. */
static char *real_path(const char *path)
{
    char *real = realpath(path, NULL);
    AUTO_FREE char *dir = path_dir(path);
    if (real || str_eq(dir, path))
        return real ?: xstrdup(path);
    AUTO_FREE char *real_dir = real_path(dir);
    return path_join(real_dir, path_base(path));
}

static int run(const struct cli *cli, struct error *error)
{
    AUTO_STORE *store = NULL;
    AUTO_IDS removed = { 0 };
    int r = store_open(cli->state_dir, STORE_WRITE, &store, error);
    for (size_t i = 0; r >= 0 && i < cli->operands.count; i++) {
        const char *operand = cli->operands.items[i];
        uint64_t id = 0;
        AUTO_FREE char *path =
            *operand && str_to_u64(operand, INT64_MAX, &id) < 0 ? real_path(operand) : NULL;
        r = cases_remove(store, (int64_t)id, path, &removed, error);
        if (r == 0)
            r = FAIL(error, ENOENT, "'%s' names no added case; `bugctl cases` shows them", operand);
    }
    json_auto_t *ids = json_array();
    for (size_t i = 0; i < removed.count; i++) {
        json_array_append_new(ids, json_integer(removed.items[i]));
        if (!cli->json)
            cli_print("removed case %" PRId64 "\n", removed.items[i]);
    }
    if (cli->json && r >= 0)
        cli_print_json(json_pack("{s:O}", "removed", ids));
    return MIN(r, EXIT_WELL);
}

const struct command command_remove = {
    .name = "remove",
    .operands = "CASE|FILE|DIR...",
    .min_operands = 1,
    .max_operands = UINT32_MAX,
    .summary = "take added cases out of the sweeps",
    .run = run,
};
