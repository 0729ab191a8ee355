#include "base/log.h"
#include "cli/bug_table.h"
#include "cli/table.h"
#include "store/bugs.h"
#include "store/outcomes.h"

enum { OUTCOMES_SHOWN = 100 };

struct request {
    bool of_outcomes;
    struct filter filter;
    struct strings drivers, outcomes, statuses, verdicts;
};

static void request_clear(struct request *request)
{
    strings_free(&request->drivers);
    strings_free(&request->outcomes);
    strings_free(&request->statuses);
    strings_free(&request->verdicts);
}

static const struct strings *read_words(const struct cli *cli, const char *flag,
                                        struct strings *words)
{
    const struct strings *values = cli_values(cli, flag);
    for (size_t i = 0; i < values->count; i++)
        strings_split(words, values->items[i], ", ");
    return words;
}

static int read_time(const struct cli *cli, const char *flag, int64_t *at, struct error *error)
{
    const char *text = cli_value(cli, flag);
    if (text && filter_parse_time(text, str_eq(flag, "until"), at, error) < 0)
        return FAIL(error, EINVAL, "--%s: %s", flag, error->message);
    return 0;
}

static int read_request(const struct cli *cli, struct request *request, struct error *error)
{
    struct filter *filter = &request->filter;
    request->of_outcomes = cli_has(cli, "outcomes") || cli_has(cli, "verdict");
    if (request->of_outcomes && cli_has(cli, "status"))
        return FAIL(error, EINVAL, "--status is for bugs; outcomes have a --verdict");
    filter->drivers = read_words(cli, "driver", &request->drivers);
    filter->outcomes = read_words(cli, "outcome", &request->outcomes);
    filter->statuses = read_words(cli, "status", &request->statuses);
    filter->verdicts = read_words(cli, "verdict", &request->verdicts);

    uint64_t limit = request->of_outcomes ? OUTCOMES_SHOWN : 0;
    int r = cli_number(cli, "limit", 0, UINT32_MAX, &limit, error);
    filter->limit = (uint32_t)limit;
    if (r >= 0)
        r = read_time(cli, "since", &filter->since, error);
    if (r >= 0)
        r = read_time(cli, "until", &filter->until, error);
    return r < 0 ? r : filter_check(filter, error);
}

static void print_outcomes(const json_t *outcomes)
{
    static const char *const keys[] = { "at", "driver", "outcome", "verdict", "case" };
    AUTO_TABLE table;
    table_start(&table, "TIME DRIVER OUTCOME VERDICT CASE BUG DETAIL");
    size_t i;
    const json_t *outcome;
    json_array_foreach (outcomes, i, outcome) {
        for (size_t k = 0; k < ARRAY_SIZE(keys); k++)
            table_add(&table, "%s", json_get_text(outcome, keys[k]));
        /* A precision of 0 prints nothing for no bug. */
        table_add(&table, "%.0lld", json_integer_value(json_object_get(outcome, "bug")));
        table_add(&table, "%s", json_get_text(outcome, "detail"));
    }
    table_print(&table);
}

static bool is_filtered(const struct request *request)
{
    return request->drivers.count || request->outcomes.count || request->statuses.count ||
           request->verdicts.count || request->filter.since || request->filter.until;
}

static void print_rows(const struct request *request, const json_t *rows)
{
    if (!json_array_size(rows) && is_filtered(request))
        cli_print("No %s matches.\n", request->of_outcomes ? "outcome" : "bug");
    else if (!json_array_size(rows))
        cli_print("No %s so far. `bugctl status` says what has been tested.\n",
                  request->of_outcomes ? "outcomes" : "bugs");
    else if (request->of_outcomes)
        print_outcomes(rows);
    else
        bug_table_print(rows);
}

static int run(const struct cli *cli, struct error *error)
{
    AUTO(request_clear) struct request request = { 0 };
    int r = read_request(cli, &request, error);
    if (r < 0)
        return r;
    const char *key = request.of_outcomes ? "outcomes" : "bugs";

    AUTO_STORE *store = NULL;
    r = store_open(cli->state_dir, STORE_READ, &store, error);
    if (r == -ENOENT) {
        log_info("%s", error->message);
        if (cli->json)
            cli_print_json(json_pack("{s:[]}", key));
        return EXIT_WELL;
    }
    json_auto_t *list = NULL;
    if (r >= 0)
        r = (request.of_outcomes ? outcomes_list : bugs_list)(store, &request.filter, &list, error);
    if (r < 0)
        return r;

    const json_t *rows = json_object_get(list, key);
    if (cli->json)
        cli_print_json(json_incref(list));
    else
        print_rows(&request, rows);
    if (request.of_outcomes && !cli_has(cli, "limit") && json_array_size(rows) == OUTCOMES_SHOWN)
        log_info("these are the newest %d; --limit 0 shows all", OUTCOMES_SHOWN);
    return EXIT_WELL;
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
    .operands = "",
    .summary = "show the known bugs, or the outcomes",
    .flags = flags,
    .run = run,
};
