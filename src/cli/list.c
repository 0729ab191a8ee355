/* bugctl list: the bugs, or the outcomes, as a table or as JSON. */
#include "base/log.h"
#include "cli/bug_table.h"
#include "cli/table.h"
#include "store/lists.h"

enum { OUTCOMES_SHOWN = 100 };

static void add_outcome(void *table, json_t *outcome)
{
    static const char *const keys[] = { "at", "driver", "outcome", "verdict", "case" };
    for (size_t i = 0; i < ARRAY_SIZE(keys); i++)
        table_add_text(table, json_get_text(outcome, keys[i]));
    /* A precision of 0 prints nothing for no bug. */
    table_add(table, "%.0lld", json_get_integer(outcome, "bug"));
    table_add_text(table, json_get_text(outcome, "detail"));
}

static const struct subject {
    const char *singular, *plural, *headings;
    list_fn *each;
    json_row_fn *add_to_table;
    uint32_t limit; /* unless one is given; 0 is none */
} bugs = { "bug", "bugs", BUG_TABLE_HEADINGS, bugs_each, bug_table_add, 0 },
  outcomes = { "outcome",     "outcomes",  "TIME DRIVER OUTCOME VERDICT CASE BUG DETAIL",
               outcomes_each, add_outcome, OUTCOMES_SHOWN };

static int read_filter(const struct cli *cli, const struct subject *subject,
                       struct given_filter *given, struct error *error)
{
    static const char *const names[] = {
        "driver", "status", "outcome", "verdict", "since", "until"
    };
    if (subject == &outcomes && cli_has(cli, "status"))
        return FAIL(error, EINVAL, "--status is for bugs; outcomes have a --verdict");
    for (size_t i = 0; i < ARRAY_SIZE(names); i++) {
        const struct strings *values = cli_values(cli, names[i]);
        for (size_t k = 0; k < values->count; k++)
            if (filter_read(given, names[i], values->items[k], error) < 0)
                return FAIL(error, EINVAL, "--%s: %s", names[i], error->message);
    }
    uint64_t limit = subject->limit;
    const int r = cli_number(cli, "limit", 0, UINT32_MAX, &limit, error);
    given->filter.limit = (uint32_t)limit;
    return r;
}

static bool is_filtered(const struct filter *filter)
{
    return filter_has(filter->drivers) || filter_has(filter->outcomes) ||
           filter_has(filter->statuses) || filter_has(filter->verdicts) || filter->since ||
           filter->until;
}

/* These print once all is read, so a slow pipe keeps no transaction open. They return the count. */

static int print_table(struct store *store, const struct subject *subject,
                       const struct filter *filter, struct error *error)
{
    AUTO_TABLE table;
    table_start(&table, subject->headings);
    const int count = subject->each(store, filter, subject->add_to_table, &table, error);
    if (count > 0)
        table_print(&table);
    else if (count == 0 && is_filtered(filter))
        cli_print("No %s matches.\n", subject->singular);
    else if (count == 0)
        cli_print("No %s so far. `bugctl status` says what has been tested.\n", subject->plural);
    return count;
}

static int print_json(struct store *store, const struct subject *subject,
                      const struct filter *filter, struct error *error)
{
    AUTO_BUF rows = { 0 };
    const int count = subject->each(store, filter, json_write_row, &rows, error);
    AUTO_FREE char *text = json_list_text(subject->plural, &rows);
    if (count >= 0)
        cli_print_json_text(text);
    return count;
}

static int run(const struct cli *cli, struct error *error)
{
    const struct subject *subject =
        cli_has(cli, "outcomes") || cli_has(cli, "verdict") ? &outcomes : &bugs;
    AUTO_GIVEN_FILTER given = { 0 };
    int r = read_filter(cli, subject, &given, error);
    if (r < 0)
        return r;

    AUTO_STORE *store = NULL;
    r = store_open(cli->state_dir, STORE_READ, &store, error);
    if (r == -ENOENT) {
        log_info("%s", error->message);
        if (cli->json)
            cli_print_json(json_pack("{s:[]}", subject->plural));
        return EXIT_WELL;
    }
    if (r >= 0)
        r = (cli->json ? print_json : print_table)(store, subject, &given.filter, error);
    if (r > 0 && (uint32_t)r == subject->limit && !cli_has(cli, "limit"))
        log_info("these are the newest %d; --limit 0 shows all", r);
    return r < 0 ? r : EXIT_WELL;
}

static const struct flag flags[] = {
    { "driver", 0, "NAME", "only of this driver; each filter may be repeated" },
    { "status", 0, "STATUS", "new, open, fixed, regressed, duplicate or ignored" },
    { "outcome", 0, "OUTCOME", "pass, wrong, crash, hang, build-error, api-error or skip" },
    { "since", 0, "TIME",
      "first seen from then on: 2026-01-31, 2026-01-31T12:00 (UTC), or 7d ago" },
    { "until", 0, "TIME", "first seen up to then" },
    { "outcomes", 0, NULL, "list what each driver did with each case, newest first" },
    { "verdict", 0, "VERDICT", "list outcomes: ok, driver-bug, invalid-kernel or inconclusive" },
    { "limit", 0, "N", "at most so many rows; 0 is all" },
    { 0 },
};

const struct command command_list = {
    .name = "list",
    .summary = "show the known bugs, or the outcomes",
    .flags = flags,
    .run = run,
};
