/* bugctl fuzz: finds, reduces and stores bugs with generated and mutated kernels. */
#include "base/log.h"
#include "cli/bug_table.h"
#include "cli/builtin_table.h"
#include "cli/table.h"
#include "fuzz/progress.h"
#include "fuzz/sources/builtins/screen.h"
#include "work/queue.h"

/* The end of the time is kept for reducing the last finds: a part of it, up to a limit. */
enum { CLOSING_SHARE = 10, CLOSING_MAX_MS = 45000 };

static const struct flag flags[] = {
    { "seeds", 0, "A:B", "run the kernels of seeds A to B on every driver, then end" },
    { "time", 0, "SECONDS", "end after this long; also 20m or 8h" },
    { "source", 0, "NAME,...",
      "draw only from generator, builtins, mutants, splices, variants, cases, strays" },
    { "builtins", 0, NULL, "sweep the builtins once, and end with a table of their errors" },
    { "only", 0, "BUILTIN,...", "with --builtins: sweep only these, such as pow or convert" },
    { "kernels", 0, "DIR", "mutate these cases instead of the shipped ones; may be repeated" },
    { "driver", 0, "NAME", "fuzz only this driver; may be repeated" },
    { "via", 0, "spirv", "send the kernels in this language" },
    { "jobs", 'j', "N", "use this many cores" },
    { 0 },
};

static int read_seeds(const char *text, struct fuzz_plan *plan, struct error *error)
{
    const uint64_t most = INT64_MAX / 2;
    AUTO_FREE char *first = xmemdup(text, strcspn(text, ":"));
    const char *colon = strchr(text, ':');
    if (!colon || str_to_u64(first, most, &plan->first_seed) < 0 ||
        str_to_u64(colon + 1, most, &plan->last_seed) < 0 || plan->first_seed > plan->last_seed)
        return FAIL(error, EINVAL,
                    "--seeds: '%s' is not a range; give the first and the last seed, as in 1:500",
                    text);
    plan->has_seeds = true;
    return 0;
}

static int read_plan(const struct cli *cli, struct fuzz_plan *plan, struct error *error)
{
    uint32_t seconds = 0;
    int r = cli_duration(cli, "time", &seconds, error);
    if (r == 0 && cli_has(cli, "time") && seconds == 0)
        r = FAIL(error, EINVAL, "--time: must be at least 1s; leave it out for no limit");
    if (r == 0 && cli_has(cli, "seeds"))
        r = read_seeds(cli_value(cli, "seeds"), plan, error);
    const struct strings *names = cli_values(cli, "source");
    for (size_t i = 0; r == 0 && i < names->count; i++)
        r = sources_parse(names->items[i], &plan->sources, error);
    if (r == 0 && plan->has_seeds && plan->sources & ~(UINT32_C(1) << SOURCE_seeds))
        r = FAIL(error, EINVAL, "--seeds are the generator's alone; give --time for other sources");
    plan->end_ms = (uint64_t)seconds * 1000;
    plan->draw_ms = plan->end_ms - MIN(plan->end_ms / CLOSING_SHARE, CLOSING_MAX_MS);
    return r;
}

static int read_builtins(const struct cli *cli, struct strings *names, struct fuzz_plan *plan,
                         struct error *error)
{
    const struct strings *lists = cli_values(cli, "only");
    if (!cli_has(cli, "builtins"))
        return lists->count > 0 ? FAIL(error, EINVAL, "--only needs --builtins") : 0;
    if (plan->has_seeds || plan->sources)
        return FAIL(error, EINVAL, "--builtins goes with neither --seeds nor --source");
    for (size_t i = 0; i < lists->count; i++)
        strings_split(names, lists->items[i], ", ");
    plan->builtins = names;
    plan->sources = UINT32_C(1) << SOURCE_builtins;
    return screen_check_names(names, error);
}

static int override_config(const struct cli *cli, struct error *error)
{
    struct daemon_config *config = &cli->config->daemon;
    const struct strings *drivers = cli_values(cli, "driver");
    if (drivers->count > 0)
        strings_free(&config->drivers);
    strings_add_all(&config->drivers, drivers);
    const struct strings *folders = cli_values(cli, "kernels");
    AUTO_STRINGS files = { 0 };
    if (folders->count > 0)
        strings_free(&config->kernels);
    strings_add_all(&config->kernels, folders);
    if (cli_has(cli, "via") && language_find_route(cli_value(cli, "via"), &config->via, error) < 0)
        return FAIL(error, EINVAL, "--via: %s", error->message);
    uint64_t jobs = config->jobs;
    int r = folders->count > 0 ? config_find_kernels(cli->config, &files, error) : 0;
    if (r >= 0)
        r = cli_number(cli, "jobs", 1, MAX_JOBS, &jobs, error);
    config->jobs = (uint32_t)jobs;
    return r;
}

static void print_sources(const json_t *rows)
{
    static const char *const columns[] = { "seconds", "kernels",  "discarded",
                                           "repeats", "failures", "causes" };
    AUTO_TABLE table = { 0 };
    table_start(&table, "SOURCE SECONDS KERNELS DISCARDED REPEATS FAILURES CAUSES");
    size_t i;
    const json_t *row;
    json_array_foreach (rows, i, row) {
        table_add_text(&table, json_get_text(row, "name"));
        for (size_t k = 0; k < ARRAY_SIZE(columns); k++)
            table_add(&table, "%lld", json_get_integer(row, columns[k]));
    }
    table_print(&table);
    cli_print("\n");
}

static void print_summary(const json_t *summary, const json_t *bugs)
{
    if (json_array_size(bugs) > 0) {
        bug_table_print(bugs);
        cli_print("\n");
    }
    if (json_array_size(json_object_get(summary, "sources")) > 0)
        print_sources(json_object_get(summary, "sources"));
    size_t i, unreduced = 0;
    const json_t *row;
    json_array_foreach (json_object_get(summary, "drivers"), i, row)
        cli_print("%s failed %lld of %lld kernels\n", json_get_text(row, "name"),
                  json_get_integer(row, "failures"), json_get_integer(row, "kernels"));
    json_array_foreach (bugs, i, row)
        unreduced += json_is_true(json_object_get(row, "pending"));
    cli_print("%lld kernels in %lld s hit %zu bug%s\n", json_get_integer(summary, "kernels"),
              json_get_integer(summary, "seconds"), json_array_size(bugs),
              json_array_size(bugs) == 1 ? "" : "s");
    AUTO_FREE char *line = progress_line(summary);
    cli_print("%s\n", line);
    if (unreduced > 0)
        cli_print("%zu not yet reduced; the daemon goes on from here, as does a longer run\n",
                  unreduced);
    if (json_object_get(summary, "builtins")) {
        cli_print("\n");
        builtin_table_print(json_object_get(summary, "builtins"));
    }
}

static void add_scores(const struct fuzzer *fuzzer, json_t *summary)
{
    json_t *rows = json_array();
    for (const struct fuzz_target *t = fuzzer->targets; t < fuzzer->targets + fuzzer->n_targets;
         t++) {
        const uint32_t percent = screen_percent(t->screen);
        if (percent < 100)
            log_warning("only %u%% of the builtins were swept on %s", percent, t->name);
        screen_list_scores(t->screen, t->name, rows);
    }
    json_object_set_new(summary, "builtins", rows);
}

static int answer(const struct cli *cli, struct store *store, struct fuzzer *fuzzer,
                  struct error *error)
{
    json_auto_t *bugs = NULL;
    AUTO_IDS heads = { 0 };
    int r = bug_table_heads(store, &fuzzer->bugs, &heads, error);
    if (r >= 0)
        r = bug_table_rows(store, &heads, &bugs, error);
    if (r < 0)
        return r;
    json_auto_t *summary = progress_summary(fuzzer);
    json_object_set(summary, "bugs", bugs);
    if (fuzzer->plan.builtins)
        add_scores(fuzzer, summary);
    log_progress_end();
    if (cli->json)
        cli_print_json(json_incref(summary));
    else
        print_summary(summary, bugs);
    return json_array_size(bugs) > 0 ? EXIT_FOUND : EXIT_WELL;
}

static int run(const struct cli *cli, struct error *error)
{
    struct plan plan = { .purpose = FOR_FUZZ };
    AUTO_STRINGS builtins = { 0 };
    AUTO_STORE *store = NULL;
    AUTO_QUEUE *queue = NULL;
    int r = read_plan(cli, &plan.fuzz, error);
    if (r >= 0)
        r = read_builtins(cli, &builtins, &plan.fuzz, error);
    if (r >= 0)
        r = override_config(cli, error);
    if (r >= 0)
        r = store_open(cli->state_dir, STORE_CREATE, &store, error);
    if (r >= 0)
        r = queue_open(store, cli->config, &plan, &queue, error);
    if (r < 0)
        return r;
    r = queue_run(queue, error);
    return r < 0 && r != -ECANCELED ? r : answer(cli, store, queue_fuzzer(queue), error);
}

const struct command command_fuzz = {
    .name = "fuzz",
    .summary = "find and reduce bugs with random kernels",
    .flags = flags,
    .run = run,
};
