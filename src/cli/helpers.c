/* The helpers, for the commands that run cases. */
#include "base/log.h"
#include "cli/cli.h"

void cli_warn_of_drivers(const struct helpers *helpers)
{
    const struct strings *failures = pool_failures(helpers->pool);
    for (size_t i = 0; i < failures->count; i++)
        log_warning("%s", failures->items[i]);
}

int cli_open_helpers_for(const struct cli *cli, const char *driver, struct helpers **ret,
                         struct error *error)
{
    const struct config *config = cli->config;
    AUTO_HELPERS *helpers = helpers_for_checking(config->drivers, config->n_drivers);
    helpers->releases = config->releases;
    const int r =
        driver ? pool_open_for(config->drivers, config->n_drivers, driver, &helpers->pool, error)
               : pool_open(config->drivers, config->n_drivers, &helpers->pool, error);
    if (r == 0)
        *ret = MOVE(helpers);
    return r;
}

int cli_open_helpers(const struct cli *cli, struct helpers **ret, struct error *error)
{
    const int r = cli_open_helpers_for(cli, NULL, ret, error);
    if (r == 0)
        cli_warn_of_drivers(*ret);
    return r;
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
