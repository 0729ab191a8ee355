#include "store/status.h"

#include "base/buf.h"
#include "cli/cli.h"
#include "cli/table.h"

static void print_field(const char *name, const char *text)
{
    cli_print("%-12s%s\n", name, text);
}

/* "3 open, 1 fixed" */
static void print_counts(const char *name, json_t *counts, const char *none)
{
    AUTO_BUF text = { 0 };
    const char *key;
    const json_t *count;
    json_object_foreach (counts, key, count)
        if (json_integer_value(count))
            buf_addf(&text, "%s%lld %s", text.length ? ", " : "", json_integer_value(count), key);
    print_field(name, text.length ? buf_text(&text) : none);
}

static void print_progress(const json_t *status)
{
    const json_t *activity = json_object_get(status, "activity");
    const json_t *sweep = json_object_get(status, "last_sweep");
    const bool running = json_is_true(json_object_get(status, "running"));
    AUTO_FREE char *daemon =
        json_is_object(activity)
            ? xasprintf("running as process %lld: %s", json_get_integer(activity, "pid"),
                        json_get_text(activity, "line"))
            : xstrdup(running ? "running" : "not running");
    AUTO_FREE char *swept = json_is_object(sweep) ? xasprintf("ended %s; cases run: %lld",
                                                              json_get_text(sweep, "ended_at"),
                                                              json_get_integer(sweep, "cases"))
                                                  : xstrdup("none yet");
    print_field("daemon", daemon);
    print_field("last sweep", swept);
}

static void print_drivers(const json_t *drivers)
{
    AUTO_TABLE table;
    table_start(&table, "DRIVER PRESENT SINCE OPEN VERSION");
    size_t i;
    const json_t *driver;
    json_array_foreach (drivers, i, driver) {
        table_add_text(&table, json_get_text(driver, "name"));
        table_add_text(&table, json_is_true(json_object_get(driver, "present")) ? "yes" : "no");
        table_add(&table, "%.10s", json_get_text(driver, "since"));
        table_add(&table, "%lld", json_get_integer(driver, "open_bugs"));
        table_add_text(&table, json_get_text(driver, "version"));
    }
    if (json_array_size(drivers)) {
        cli_print("\n");
        table_print(&table);
    }
}

static void print_items(const json_t *items, const char *key, const char *heading)
{
    if (json_array_size(items))
        cli_print("\n%s\n", heading);
    size_t i;
    const json_t *item;
    json_array_foreach (items, i, item)
        cli_print("  %s\n", json_get_text(item, key));
}

static void print_advice(const json_t *status)
{
    const json_t *verdicts = json_object_get(status, "verdicts");
    print_items(json_object_get(status, "in_hand"), "name", "Cases running now:");
    print_items(json_object_get(status, "unreadable"), "message", "Cases that would not load:");
    print_items(json_object_get(status, "suspect"), "name",
                "Suspect cases, running when the machine went down (`bugctl retest --suspects`):");
    if (json_get_integer(verdicts, "inconclusive") || json_get_integer(verdicts, "invalid-kernel"))
        cli_print("\n`bugctl list --verdict inconclusive,invalid-kernel` says why those are not"
                  " filed.\n");
    if (json_get_integer(status, "awaiting_approval"))
        cli_print("\nBugs from added cases that wait for `bugctl approve`: %lld\n",
                  json_get_integer(status, "awaiting_approval"));
}

static int run(const struct cli *cli, struct error *error)
{
    AUTO_STORE *store = NULL;
    json_auto_t *status = NULL;
    int r = store_open(cli->state_dir, STORE_READ, &store, error);
    if (r == -ENOENT && !cli->json) {
        print_field("daemon", "not running");
        print_field("state", error->message);
        return EXIT_WELL;
    }
    if (r >= 0)
        r = status_load(store, &status, error);
    else if (r == -ENOENT)
        status = json_pack("{s:b}", "running", false);
    if (!status)
        return r;

    json_object_set_new(status, "state_dir", json_text(cli->state_dir));
    if (cli->json) {
        cli_print_json(json_incref(status));
        return EXIT_WELL;
    }
    print_progress(status);
    print_field("state", cli->state_dir);
    print_counts("bugs", json_object_get(status, "bugs"), "none");
    print_counts("verdicts", json_object_get(status, "verdicts"), "none but ok");
    print_counts("outbox", json_object_get(status, "outbox"), "empty");
    print_drivers(json_object_get(status, "drivers"));
    print_advice(status);
    return EXIT_WELL;
}

const struct command command_status = {
    .name = "status",
    .summary = "show what the daemon is doing, and what needs attention",
    .run = run,
};
