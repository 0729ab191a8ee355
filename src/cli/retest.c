/*
 * A running daemon does the retest, because its drivers are the ones that the bugs are about, and
 * the caller may see others or none. Without a daemon it runs here.
 */
#include <unistd.h>

#include "base/log.h"
#include "base/stop.h"
#include "cli/bug_table.h"
#include "store/bugs.h"
#include "store/lists.h"
#include "store/overview.h"
#include "store/retests.h"
#include "work/queue.h"

enum { POLL_US = 200000 };

static void take_id(void *context, json_t *bug)
{
    struct ids *ids = context;
    *PUSH(ids->items, ids->count) = json_get_integer(bug, "id");
}

/* A mistyped name would pass for a driver that has no bug. */
static int check_drivers(struct store *store, const struct strings *names, struct error *error)
{
    json_auto_t *overview = NULL;
    int r = overview_drivers(store, &overview, error);
    const json_t *drivers = json_object_get(overview, "drivers");
    AUTO_STRINGS known = { 0 };
    for (size_t i = 0; i < json_array_size(drivers); i++)
        strings_add(&known, json_get_text(json_array_get(drivers, i), "driver"));
    for (size_t i = 0; r >= 0 && i < names->count; i++)
        if (!strings_has(&known, names->items[i]))
            r = FAIL(error, ENOENT,
                     "no driver named '%s' has been tested; `bugctl status` lists them",
                     names->items[i]);
    return r;
}

static int choose_bugs(const struct cli *cli, struct store *store, struct ids *out,
                       struct error *error)
{
    if (cli->operands.count)
        return bug_table_operands(cli, store, out, error);
    AUTO_STRINGS statuses = { 0 };
    strings_split(&statuses, "new open regressed fixed", " ");
    const struct filter filter = { .drivers = cli_values(cli, "driver"), .statuses = &statuses };
    const int r = check_drivers(store, filter.drivers, error);
    return r < 0 ? r : bugs_each(store, &filter, take_id, out, error);
}

/* Returns 1 once the daemon has done them all; 0 if it has gone. */
static int ask_daemon(struct store *store, const struct ids *bugs, struct error *error)
{
    int r = 0;
    for (size_t i = 0; r >= 0 && i < bugs->count; i++)
        r = retests_ask(store, bugs->items[i], error);
    if (r >= 0)
        log_info("waiting for the daemon, which first ends the case or reduction in hand");
    while (r >= 0 && !stop_requested()) {
        AUTO_IDS asked = { 0 };
        r = retests_asked(store, &asked, error);
        if (r >= 0 && (!asked.count || !store_daemon_runs(store)))
            return !asked.count;
        usleep(POLL_US);
    }
    return r < 0 ? r : FAIL(error, ECANCELED, "stopped");
}

static int retest(const struct cli *cli, struct store *store, const struct ids *bugs,
                  struct error *error)
{
    int r = store_daemon_runs(store) ? ask_daemon(store, bugs, error) : 0;
    if (r != 0)
        return r;
    AUTO_QUEUE *queue = NULL;
    const struct plan plan = { .purpose = FOR_RETEST, .bugs = bugs };
    r = queue_open(store, cli->config, &plan, &queue, error);
    return r < 0 ? r : queue_run(queue, error);
}

static int show_results(const struct cli *cli, json_t *rows)
{
    int status = EXIT_WELL;
    size_t i;
    const json_t *bug;
    bug_table_answer(cli, rows);
    json_array_foreach (rows, i, bug) {
        const char *result = json_get_text(bug, "retested"), *note = json_get_text(bug, "note");
        if (!str_eq(result, "passes"))
            status = EXIT_FOUND;
        if (!cli->json && result)
            cli_print("%sbug %lld: %s%s%s\n", i ? "" : "\n", json_get_integer(bug, "id"), result,
                      note ? "; " : "", note ? note : "");
    }
    return status;
}

static int run(const struct cli *cli, struct error *error)
{
    if (cli->operands.count && cli_has(cli, "driver"))
        return FAIL(error, EINVAL, "name bugs or give --driver, not both");
    AUTO_STORE *store = NULL;
    int r = store_open(cli->state_dir, STORE_WRITE, &store, error);
    if (r >= 0 && cli_has(cli, "suspects") && (r = cases_clear_suspects(store, error)) >= 0)
        log_info("the next sweep runs the suspect cases again: %d of them", r);

    AUTO_IDS chosen = { 0 };
    AUTO_IDS bugs = { 0 };
    if (r >= 0 && (cli->operands.count || cli_has(cli, "driver") || !cli_has(cli, "suspects")))
        r = choose_bugs(cli, store, &chosen, error);
    if (r >= 0)
        r = bug_table_heads(store, &chosen, &bugs, error);
    if (r >= 0 && bugs.count)
        r = retest(cli, store, &bugs, error);
    json_auto_t *rows = NULL;
    if (r >= 0)
        r = bug_table_rows(store, &bugs, &rows, error);
    if (r >= 0 && !bugs.count && !cli_has(cli, "suspects"))
        log_info("there is no bug to retest");
    return r < 0 ? r : show_results(cli, rows);
}

static const struct flag flags[] = {
    { "driver", 0, "NAME", "all the bugs of this driver; may be repeated" },
    { "suspects", 0, NULL, "let the cases that ran when the machine went down run again" },
    { 0 },
};

const struct command command_retest = {
    .name = "retest",
    .operands = "[ID...]",
    .max_operands = UINT32_MAX,
    .summary = "run the cases of some or all bugs again",
    .flags = flags,
    .run = run,
};
