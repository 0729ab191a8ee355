#include "cli/bug_table.h"

#include <inttypes.h>

#include "base/log.h"
#include "cli/bug_id.h"
#include "cli/table.h"
#include "store/bugs.h"
#include "store/lists.h"

static char *remark_on(const json_t *bug)
{
    const json_t *duplicate_of = json_object_get(bug, "duplicate_of");
    const char *status = json_get_text(bug, "status"), *fixed_in = json_get_text(bug, "fixed_in");
    if (json_is_integer(duplicate_of))
        return xasprintf("[of %lld] ", json_integer_value(duplicate_of));
    if (str_eq(status, "new"))
        return xstrdup(json_is_true(json_object_get(bug, "pending")) ? "[pending] "
                                                                     : "[unconfirmed] ");
    if (str_eq(status, "fixed") && fixed_in)
        return xasprintf("[in %s] ", fixed_in);
    const bool held = json_is_true(json_object_get(bug, "needs_approval"));
    return xstrdup(held && !str_eq(status, "ignored") ? "[needs approval] " : "");
}

void bug_table_add(void *table, json_t *bug)
{
    AUTO_FREE char *remark = remark_on(bug);
    table_add(table, "%lld", json_get_integer(bug, "id"));
    table_add_text(table, json_get_text(bug, "driver"));
    table_add_text(table, json_get_text(bug, "outcome"));
    table_add_text(table, json_get_text(bug, "status"));
    table_add(table, "%lld", json_get_integer(bug, "hits"));
    table_add(table, "%.10s", json_get_text(bug, "first_seen"));
    table_add(table, "%s%s", remark, json_get_text(bug, "title"));
}

void bug_table_print(const json_t *bugs)
{
    AUTO_TABLE table;
    table_start(&table, BUG_TABLE_HEADINGS);
    for (size_t i = 0; i < json_array_size(bugs); i++)
        bug_table_add(&table, json_array_get(bugs, i));
    table_print(&table);
}

int bug_table_heads(struct store *store, const struct ids *bugs, struct ids *out,
                    struct error *error)
{
    for (size_t i = 0; i < bugs->count; i++) {
        AUTO_BUG *bug = NULL;
        const int r = bug_load(store, bugs->items[i], &bug, error);
        if (r < 0)
            return r;
        const int64_t head = bug->duplicate_of ?: bug->id;
        if (!ids_have(out, head))
            *PUSH(out->items, out->count) = head;
    }
    return 0;
}

int bug_table_rows(struct store *store, const struct ids *bugs, json_t **ret, struct error *error)
{
    json_auto_t *rows = json_array();
    for (size_t i = 0; i < bugs->count; i++) {
        const struct filter one = { .id = bugs->items[i] };
        const int r = bugs_each(store, &one, json_append_row, rows, error);
        if (r < 0)
            return r;
    }
    *ret = MOVE(rows);
    return 0;
}

void bug_table_answer(const struct cli *cli, json_t *rows)
{
    if (cli->json)
        cli_print_json(json_pack("{s:O}", "bugs", rows));
    else if (json_array_size(rows))
        bug_table_print(rows);
}

int bug_table_operands(const struct cli *cli, struct store *store, struct ids *out,
                       struct error *error)
{
    for (size_t i = 0; i < cli->operands.count; i++) {
        int64_t id = 0;
        AUTO_BUG *bug = NULL;
        int r = cli_bug_id(cli->operands.items[i], &id, error);
        if (r >= 0)
            r = bug_load(store, id, &bug, error);
        if (r < 0)
            return r;
        *PUSH(out->items, out->count) = id;
    }
    return 0;
}

int bug_table_change(const struct cli *cli, bug_change_fn *change, const char *unchanged,
                     struct error *error)
{
    AUTO_STORE *store = NULL;
    AUTO_IDS bugs = { 0 };
    int r = store_open(cli->state_dir, STORE_WRITE, &store, error);
    if (r >= 0)
        r = bug_table_operands(cli, store, &bugs, error);
    for (size_t i = 0; r >= 0 && i < bugs.count; i++) {
        r = change(cli, store, &bugs, i, error);
        if (r == 0)
            log_info("bug %" PRId64 " %s", bugs.items[i], unchanged);
    }
    json_auto_t *rows = NULL;
    if (r >= 0)
        r = bug_table_rows(store, &bugs, &rows, error);
    if (r < 0)
        return r;
    bug_table_answer(cli, rows);
    return EXIT_WELL;
}
