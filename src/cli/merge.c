/* A source that cannot be merged is reported, and the others are still merged. */
#include <inttypes.h>

#include "base/log.h"
#include "base/stop.h"
#include "cli/cli.h"
#include "cli/table.h"
#include "store/merge.h"

struct campaign {
    const struct cli *cli;
    struct store *store; /* opened for the first source that can be read */
    json_t *sources, *errors;
    struct table table;
};

static void campaign_clear(struct campaign *c)
{
    store_free(c->store);
    json_decref(c->sources);
    json_decref(c->errors);
    table_free(&c->table);
}

static void add_counts(struct campaign *c, const char *dir, const struct merge_counts *counts)
{
    const struct {
        const char *name;
        int64_t count;
    } columns[] = {
        { "hosts", counts->hosts },
        { "cases", counts->cases },
        { "outcomes", counts->outcomes },
        { "new_bugs", counts->new_bugs },
        { "updated_bugs", counts->updated_bugs },
        { "messages", counts->messages },
    };
    json_t *row = json_pack("{s:o}", "source", json_text(dir));
    for (size_t i = 0; i < ARRAY_SIZE(columns); i++) {
        json_object_set_new(row, columns[i].name, json_integer(columns[i].count));
        table_add(&c->table, "%" PRId64, columns[i].count);
    }
    table_add(&c->table, "%s", dir);
    json_array_append_new(c->sources, row);
}

static void refuse(struct campaign *c, const char *dir, const char *message)
{
    if (stop_requested())
        return;
    log_error("cannot merge %s: %s", dir, message);
    json_array_append_new(
        c->errors, json_pack("{s:o, s:o}", "source", json_text(dir), "error", json_text(message)));
}

/* Fails only if there is nowhere to merge into. */
static int merge_one(struct campaign *c, const char *dir, struct error *error)
{
    AUTO_SNAPSHOT *source = NULL;
    struct merge_counts counts = { 0 };
    log_progress("merging %s", dir);
    int r = snapshot_take(dir, &source, error);
    if (r >= 0 && !c->store) {
        r = store_open(c->cli->state_dir, STORE_CREATE, &c->store, error);
        if (r < 0)
            return r;
    }
    if (r >= 0)
        r = merge_snapshot(c->store, source, &counts, error);
    if (r < 0)
        refuse(c, dir, error->message);
    else
        add_counts(c, dir, &counts);
    return 0;
}

static int run(const struct cli *cli, struct error *error)
{
    AUTO(campaign_clear) struct campaign c = { cli, NULL, json_array(), json_array(), { 0 } };
    table_start(&c.table, "HOSTS CASES OUTCOMES NEW-BUGS UPDATED-BUGS MESSAGES SOURCE");
    for (size_t i = 0; i < cli->operands.count && !stop_requested(); i++) {
        const int r = merge_one(&c, cli->operands.items[i], error);
        if (r < 0)
            return r;
    }
    if (cli->json)
        cli_print_json(json_pack("{s:O, s:O}", "sources", c.sources, "errors", c.errors));
    else if (json_array_size(c.sources))
        table_print(&c.table);
    return json_array_size(c.errors) ? EXIT_USAGE : EXIT_WELL;
}

const struct command command_merge = {
    .name = "merge",
    .operands = "STATE_DIR...",
    .min_operands = 1,
    .max_operands = UINT32_MAX,
    .summary = "add the bugs and outcomes of other state directories to this one",
    .run = run,
};
