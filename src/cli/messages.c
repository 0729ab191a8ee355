/* bugctl only marks messages as due. The daemon sends them, since it alone may read the secrets. */
#include "cli/messages.h"

#include <inttypes.h>

#include "base/log.h"
#include "cli/table.h"
#include "store/bugs.h"

int cli_tracker(const struct cli *cli, const char *name, const struct tracker_config **ret,
                struct error *error)
{
    AUTO_BUF names = { 0 };
    for (size_t i = 0; i < cli->config->n_trackers; i++) {
        const struct tracker_config *t = &cli->config->trackers[i];
        if (str_eq(t->name, name)) {
            *ret = t;
            return 0;
        }
        buf_join(&names, ", ", t->name);
    }
    if (names.length == 0)
        return FAIL(error, ENOENT, "no tracker is configured: add a [tracker %s] section", name);
    return FAIL(error, ENOENT, "no tracker is named '%s'; %s has %s", name, cli->config->path,
                names.data);
}

static int count_messages(struct store *store, struct outbox_filter filter, struct error *error)
{
    json_auto_t *messages = NULL;
    const int r = outbox_list(store, &filter, &messages, error);
    return r < 0 ? r : (int)json_array_size(messages);
}

int cli_check_filter(const struct cli *cli, struct store *store, const struct outbox_filter *filter,
                     struct error *error)
{
    int r =
        filter->id ? count_messages(store, (struct outbox_filter){ .id = filter->id }, error) : 1;
    if (r == 0)
        return FAIL(error, ENOENT, "there is no message %" PRId64 "; 'bugctl outbox' lists them",
                    filter->id);
    AUTO_BUG *bug = NULL;
    if (r >= 0 && filter->bug_id)
        r = bug_load(store, filter->bug_id, &bug, error);
    if (r < 0 || !filter->tracker)
        return MIN(r, 0);
    /* That of --webhook, or of an earlier configuration, is known only by its messages. */
    const struct tracker_config *configured;
    r = count_messages(store, (struct outbox_filter){ .tracker = filter->tracker }, error);
    return r == 0 ? cli_tracker(cli, filter->tracker, &configured, error) : MIN(r, 0);
}

static void add_row(struct table *table, const json_t *m)
{
    const char *next = json_get_text(m, "next_attempt");
    const char *detail = json_get_text(m, json_get_text(m, "url") ? "url" : "detail");
    table_add(table, "%" JSON_INTEGER_FORMAT, json_get_integer(m, "id"));
    table_add(table, "%" JSON_INTEGER_FORMAT, json_get_integer(m, "bug"));
    table_add_text(table, json_get_text(m, "tracker"));
    table_add_text(table, json_get_text(m, "event"));
    table_add_text(table, json_get_text(m, "state"));
    table_add(table, "%" JSON_INTEGER_FORMAT, json_get_integer(m, "attempts"));
    table_add_text(table, next ? next : "-");
    table_add_text(table, detail);
}

int cli_print_messages(const struct cli *cli, struct store *store,
                       const struct outbox_filter *filter, struct error *error)
{
    json_auto_t *messages = NULL;
    const int r = outbox_list(store, filter, &messages, error);
    if (r < 0)
        return r;
    if (cli->json) {
        cli_print_json(json_pack("{sO}", "outbox", messages));
    } else if (json_array_size(messages) == 0) {
        cli_print("No messages.\n");
    } else {
        AUTO_TABLE table = { 0 };
        table_start(&table, "ID BUG TRACKER EVENT STATE ATTEMPTS DUE DETAIL");
        for (size_t i = 0; i < json_array_size(messages); i++)
            add_row(&table, json_array_get(messages, i));
        table_print(&table);
    }
    return EXIT_WELL;
}

int cli_retry_messages(const struct cli *cli, struct store *store,
                       const struct outbox_filter *filter, struct error *error)
{
    const int count = outbox_retry(store, filter, error);
    if (count < 0)
        return count;
    if (count == 0)
        log_info("no message is waiting or can be sent again");
    else if (!store_daemon_runs(store))
        log_info("no daemon is running: nothing goes out until clbugd runs");
    return cli_print_messages(cli, store, filter, error);
}
