/* The helpers, for the commands that run cases. */
#include "base/log.h"
#include "cli/cli.h"

int cli_open_helpers(const struct cli *cli, struct helpers **ret, struct error *error)
{
    struct helpers *helpers;
    const int r = helpers_open(cli->config->drivers, cli->config->n_drivers, &helpers, error);
    if (r < 0)
        return r;
    const struct strings *failures = pool_failures(helpers->pool);
    for (size_t i = 0; i < failures->count; i++)
        log_warning("%s", failures->items[i]);
    helpers->releases = cli->config->releases;
    *ret = helpers;
    return 0;
}

int cli_open_drivers(const struct cli *cli, struct helpers **ret, struct error *error)
{
    int r = cli_open_helpers(cli, ret, error);
    const struct strings *names = cli_values(cli, "driver");
    const struct driver *driver;
    for (size_t i = 0; r == 0 && i < names->count; i++)
        r = pool_find((*ret)->pool, names->items[i], &driver, error);
    if (r == 0 && pool_count((*ret)->pool) == 0)
        return FAIL(error, ENODEV, "no OpenCL driver was found; `bugctl doctor` says what to do");
    return r;
}
