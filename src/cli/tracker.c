/* bugctl tracker: lists the configured trackers, and tries one's settings. */
#include "cli/messages.h"
#include "cli/table.h"
#include "report/delivery.h"
#include "report/service.h"

static int list_trackers(const struct cli *cli)
{
    json_auto_t *list = json_array();
    AUTO_TABLE table = { 0 };
    table_start(&table, "NAME TYPE DRIVERS");
    for (size_t i = 0; i < cli->config->n_trackers; i++) {
        const struct tracker_config *t = &cli->config->trackers[i];
        json_array_append_new(list, json_pack("{so ss so}", "name", json_text(t->name), "type",
                                              t->type->name, "drivers", json_texts(&t->drivers)));
        AUTO_FREE char *drivers = strings_join(&t->drivers, ", ");
        table_add_text(&table, t->name);
        table_add_text(&table, t->type->name);
        table_add_text(&table, *drivers ? drivers : "all");
    }
    if (cli->json)
        cli_print_json(json_pack("{sO}", "trackers", list));
    else if (cli->config->n_trackers == 0)
        cli_print("No tracker is configured.\n");
    else
        table_print(&table);
    return EXIT_WELL;
}

static int check_drivers(const struct cli *cli, const struct tracker_config *t, struct error *error)
{
    if (t->drivers.count == 0)
        return 0;
    AUTO(pool_freep) struct pool *pool = NULL;
    AUTO_STORE *store = NULL;
    int r = store_open(cli->state_dir, STORE_READ, &store, error);
    if (r >= 0 || r == -ENOENT)
        r = pool_open(cli->config->drivers, cli->config->n_drivers, &pool, error);
    return r < 0 ? r : delivery_check_drivers(t, pool, store, error);
}

static int test_tracker(const struct cli *cli, const char *name, struct error *error)
{
    const struct tracker_config *t;
    const int r = cli_tracker(cli, name, &t, error);
    if (r < 0)
        return r;
    AUTO_BUF done = { 0 };
    const bool works = check_drivers(cli, t, error) >= 0 && delivery_test(t, &done, error) >= 0;
    const char *detail = works ? buf_text(&done) : error->message;
    if (cli->json)
        cli_print_json(json_pack("{so sb so}", "tracker", json_text(name), "ok", works, "detail",
                                 json_text(detail)));
    else
        cli_print("%s %s: %s\n", name, works ? "works" : "does not work", detail);
    return works ? EXIT_WELL : EXIT_FOUND;
}

static int run_tracker(const struct cli *cli, struct error *error)
{
    const struct strings *operands = &cli->operands;
    if (operands->count == 0 || (operands->count == 1 && str_eq(operands->items[0], "list")))
        return list_trackers(cli);
    if (operands->count == 2 && str_eq(operands->items[0], "test"))
        return test_tracker(cli, operands->items[1], error);
    return FAIL(error, EINVAL, "usage: bugctl tracker list, or bugctl tracker test NAME");
}

const struct command command_tracker = {
    .name = "tracker",
    .operands = "[list|test NAME]",
    .max_operands = 2,
    .summary = "list the configured trackers, or check that one works",
    .run = run_tracker,
};
