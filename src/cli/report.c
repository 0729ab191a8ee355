/* bugctl report: has a bug's waiting messages sent now, or shows what would be sent. */
#include <inttypes.h>

#include "base/log.h"
#include "cli/bug_id.h"
#include "cli/messages.h"
#include "report/delivery.h"
#include "report/service.h"
#include "store/bugs.h"

static void print_request(const json_t *request)
{
    cli_print("\n%s %s\n", json_get_text(request, "method"), json_get_text(request, "url"));
    size_t i;
    const json_t *header;
    json_array_foreach (json_object_get(request, "headers"), i, header)
        cli_print("%s\n", json_string_value(header));
    AUTO_FREE char *body = json_dumps(json_object_get(request, "body"), JSON_INDENT(2));
    cli_print("\n%s\n", body ? body : "");
}

static void print_previews(const json_t *previews)
{
    size_t i;
    const json_t *preview;
    json_array_foreach (previews, i, preview) {
        const json_t *requests = json_object_get(preview, "requests");
        cli_print("%sTracker %s (%s), event %s:%s\n", i > 0 ? "\n" : "",
                  json_get_text(preview, "tracker"), json_get_text(preview, "type"),
                  json_get_text(preview, "event"),
                  json_array_size(requests) > 0 ? "" : " nothing, as the bug has no issue there");
        for (size_t at = 0; at < json_array_size(requests); at++)
            print_request(json_array_get(requests, at));
    }
}

static int add_preview(struct store *store, const struct tracker_config *t, const struct bug *bug,
                       json_t *previews, struct error *error)
{
    if (t->drivers.count > 0 && !strings_has(&t->drivers, bug->driver)) {
        log_info("tracker %s does not take bugs of %s", t->name, bug->driver);
        return 0;
    }
    if (bug->needs_approval && !t->skips_approval)
        log_info("nothing goes to %s before 'bugctl approve %" PRId64 "'", t->name, bug->id);
    json_t *preview = NULL;
    const int r = delivery_preview(store, t, bug->id, &preview, error);
    return r < 0 ? r : json_array_append_new(previews, preview);
}

static int dry_run(const struct cli *cli, struct store *store, const struct bug *bug,
                   struct error *error)
{
    /* With none configured, the daemon can still have been given --webhook. */
    const struct tracker_config stand_in = { .name = "webhook",
                                             .type = &tracker_webhook,
                                             .url = "URL" };
    const bool configured = cli->config->n_trackers > 0;
    const struct tracker_config *trackers = configured ? cli->config->trackers : &stand_in;
    size_t count = configured ? cli->config->n_trackers : 1;
    int r = 0;
    if (cli_has(cli, "tracker")) {
        r = cli_tracker(cli, cli_value(cli, "tracker"), &trackers, error);
        count = 1;
    }
    json_auto_t *previews = json_array();
    for (size_t i = 0; i < count && r >= 0; i++)
        r = add_preview(store, &trackers[i], bug, previews, error);
    if (r < 0)
        return r;
    if (cli->json)
        cli_print_json(json_pack("{sO}", "messages", previews));
    else
        print_previews(previews);
    return EXIT_WELL;
}

static int run_report(const struct cli *cli, struct error *error)
{
    const bool dry = cli_has(cli, "dry-run");
    struct outbox_filter filter = { .tracker = cli_value(cli, "tracker") };
    AUTO_STORE *store = NULL;
    AUTO_BUG *bug = NULL;
    int r = cli_bug_id(cli->operands.items[0], &filter.bug_id, error);
    if (r >= 0)
        r = store_open(cli->state_dir, dry ? STORE_READ : STORE_WRITE, &store, error);
    if (r >= 0)
        r = bug_load(store, filter.bug_id, &bug, error);
    if (r >= 0 && !dry)
        r = cli_check_filter(cli, store, &filter, error);
    if (r < 0)
        return r;
    return dry ? dry_run(cli, store, bug, error) : cli_retry_messages(cli, store, &filter, error);
}

const struct command command_report = {
    .name = "report",
    .operands = "ID",
    .min_operands = 1,
    .max_operands = 1,
    .summary = "have a bug's waiting messages sent now, or show what would be sent",
    .flags =
        (const struct flag[]){
            { "dry-run", 'n', NULL, "print the requests, and contact no tracker" },
            { "tracker", 0, "NAME", "only this tracker" },
            { 0 },
        },
    .run = run_report,
};
