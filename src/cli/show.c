/* bugctl show: one bug's report. */
#include <inttypes.h>

#include "cli/bug_id.h"
#include "cli/cli.h"
#include "report/layout.h"
#include "report/report.h"
#include "store/outbox.h"

static void print_messages(const json_t *messages)
{
    if (json_array_size(messages) > 0)
        cli_print("\nTrackers:\n");
    size_t i;
    const json_t *m;
    json_array_foreach (messages, i, m) {
        const char *detail = json_get_text(m, json_get_text(m, "url") ? "url" : "detail");
        cli_print("    %-17s %s: %s%s%s\n", json_get_text(m, "tracker"), json_get_text(m, "event"),
                  json_get_text(m, "state"), detail ? ", " : "", detail ? detail : "");
    }
}

static void print_hosts(const json_t *hosts)
{
    if (json_array_size(hosts) > 0)
        cli_print("\nHosts:\n");
    size_t i;
    const json_t *host;
    json_array_foreach (hosts, i, host) {
        const json_int_t hits = json_get_integer(host, "hits");
        cli_print("    %-17s %lld hit%s\n", json_get_text(host, "host"), hits,
                  hits == 1 ? "" : "s");
    }
}

/* With what only this machine may know, and so no report holds. */
static int print_text(struct store *store, int64_t id, const json_t *report, struct error *error)
{
    json_auto_t *hosts = NULL;
    json_auto_t *messages = NULL;
    int r = bug_hosts(store, id, &hosts, error);
    if (r >= 0)
        r = outbox_list(store, &(struct outbox_filter){ .bug_id = id }, &messages, error);
    if (r < 0)
        return r;
    AUTO_FREE char *text = layout_terminal(report);
    cli_print("%s", text);
    print_hosts(hosts);
    print_messages(messages);
    cli_print("\n`bugctl export %" PRId64
              " DIR` writes the case and a C program that shows the bug.\n",
              id);
    return EXIT_WELL;
}

static int run_show(const struct cli *cli, struct error *error)
{
    int64_t id;
    AUTO_STORE *store = NULL;
    json_auto_t *report = NULL;
    int r = cli_bug_id(cli->operands.items[0], &id, error);
    if (r >= 0)
        r = store_open(cli->state_dir, STORE_READ, &store, error);
    if (r >= 0)
        r = report_load(store, id, &report, error);
    if (r < 0)
        return r;
    if (cli->json) {
        cli_print_json(MOVE(report));
        return EXIT_WELL;
    }
    if (!cli_has(cli, "markdown"))
        return print_text(store, id, report, error);
    AUTO_FREE char *text = layout_markdown(report);
    cli_print("%s", text);
    return EXIT_WELL;
}

const struct command command_show = {
    .name = "show",
    .operands = "ID",
    .min_operands = 1,
    .max_operands = 1,
    .summary = "show a bug's report",
    .flags = (const struct flag[]){ { "markdown", 0, NULL, "print it as Markdown" }, { 0 } },
    .run = run_show,
};
