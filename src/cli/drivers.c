/* bugctl drivers: what is installed and configured, by the names that --driver takes. */
#include "base/log.h"
#include "check/checker.h"
#include "cli/cli.h"
#include "cli/table.h"
#include "driver/stacks/list.h"

static void print_json(const struct pool *pool, const struct checker *checker)
{
    json_t *drivers = json_array();
    for (size_t i = 0; i < pool_count(pool); i++)
        json_array_append_new(drivers, driver_json(pool_driver(pool, i)));
    cli_print_json(json_pack("{so so so}", "drivers", drivers, "checker", checker_json(checker),
                             "failures", json_texts(pool_failures(pool))));
}

static void print_table(const struct pool *pool)
{
    AUTO_TABLE table = { 0 };
    table_start(&table, "NAME VERSION BUILD SPIR-V PLATFORM DEVICE");
    for (size_t i = 0; i < pool_count(pool); i++) {
        const struct driver *d = pool_driver(pool, i);
        table_add_text(&table, d->name);
        table_add_text(&table, d->version);
        table_add(&table, "%.8s", d->build.hex);
        if (d->capabilities.spirv)
            table_add(&table, "1.%u", d->capabilities.spirv % 10);
        else
            table_add_text(&table, "no");
        table_add_text(&table, d->platform);
        table_add_text(&table, d->device);
    }
    if (pool_count(pool) > 0)
        table_print(&table);
}

static int run_drivers(const struct cli *cli, struct error *error)
{
    AUTO(pool_freep) struct pool *pool = NULL;
    const int r = pool_open(cli->config->drivers, cli->config->n_drivers, &pool, error);
    if (r < 0)
        return r;
    AUTO(checker_clear) struct checker checker;
    checker_init(&checker, NULL, cli->config->drivers, cli->config->n_drivers);
    if (cli->json)
        print_json(pool, &checker);
    else
        print_table(pool);

    const struct strings *failures = pool_failures(pool);
    for (size_t i = 0; i < failures->count; i++)
        log_warning("%s", failures->items[i]);
    AUTO_FREE char *install = stacks_install_command();
    if (pool_count(pool) == 0)
        log_warning("no OpenCL driver was found: install one (Debian: %s)", install);
    if (checker.missing)
        log_warning("kernels cannot be checked for validity: %s", checker.missing);
    return EXIT_WELL;
}

const struct command command_drivers = {
    .name = "drivers",
    .summary = "list the OpenCL drivers of this machine",
    .run = run_drivers,
};
