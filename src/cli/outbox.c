/* bugctl outbox: lists the messages to trackers, and retries them. */
#include "cli/bug_id.h"
#include "cli/messages.h"

static int read_filter(const struct cli *cli, struct outbox_filter *filter, struct error *error)
{
    filter->tracker = cli_value(cli, "tracker");
    filter->unsettled = cli_has(cli, "unsent");
    if (cli->operands.count > 1) {
        uint64_t id;
        if (str_to_u64(cli->operands.items[1], INT64_MAX, &id) < 0 || id == 0)
            return FAIL(error, EINVAL,
                        "'%s' is not the id of a message; 'bugctl outbox' lists them",
                        cli->operands.items[1]);
        filter->id = (int64_t)id;
    }
    return cli_has(cli, "bug") ? cli_bug_id(cli_value(cli, "bug"), &filter->bug_id, error) : 0;
}

static int run_outbox(const struct cli *cli, struct error *error)
{
    const char *action = cli->operands.count > 0 ? cli->operands.items[0] : "list";
    if (!str_has_word("list retry", action))
        return FAIL(error, EINVAL, "the outbox can list or retry, not '%s'", action);
    const bool retry = str_eq(action, "retry");
    struct outbox_filter filter = { 0 };
    AUTO_STORE *store = NULL;
    int r = read_filter(cli, &filter, error);
    if (r >= 0)
        r = store_open(cli->state_dir, retry ? STORE_WRITE : STORE_READ, &store, error);
    if (r >= 0)
        r = cli_check_filter(cli, store, &filter, error);
    if (r < 0)
        return r;
    filter.unsettled |= retry;
    return retry ? cli_retry_messages(cli, store, &filter, error)
                 : cli_print_messages(cli, store, &filter, error);
}

const struct command command_outbox = {
    .name = "outbox",
    .operands = "[list|retry [MESSAGE]]",
    .max_operands = 2,
    .summary = "list the messages to trackers, or retry those that are not sent",
    .flags =
        (const struct flag[]){
            { "bug", 0, "ID", "only those about this bug" },
            { "tracker", 0, "NAME", "only those to this tracker" },
            { "unsent", 0, NULL, "only the pending, held and refused" },
            { 0 },
        },
    .run = run_outbox,
};
