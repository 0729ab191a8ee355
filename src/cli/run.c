/* bugctl run: judges case files on the drivers, with no daemon and no database. */
#include "base/file.h"
#include "base/inputs.h"
#include "base/log.h"
#include "base/parallel.h"
#include "base/stop.h"
#include "cli/baseline.h"
#include "cli/input.h"
#include "cli/junit.h"
#include "cli/table.h"

struct file_result {
    struct judgement *judgement; /* NULL if the file could not be read */
    struct strings assumed;
    char *problem;
};

struct run {
    const struct cli *cli;
    struct helpers *helpers;
    struct judge_options options;
    struct strings paths, unreadable;
    struct file_result *files;
    atomic_size_t done;
    struct baseline baseline;
    struct row *rows;
    size_t n_rows;
};

static void run_clear(struct run *run)
{
    for (size_t i = 0; run->files && i < run->paths.count; i++) {
        judgement_free(run->files[i].judgement);
        free(run->files[i].problem);
        strings_free(&run->files[i].assumed);
    }
    free(run->files);
    free(run->rows);
    strings_free(&run->paths);
    strings_free(&run->unreadable);
    baseline_free(&run->baseline);
    helpers_free(run->helpers);
}

static void run_file(void *context, size_t i)
{
    struct run *run = context;
    const char *path = run->paths.items[i];
    if (stop_requested())
        return;
    log_progress("[%zu/%zu] %s", run->done + 1, run->paths.count, path);
    AUTO_INPUT input = { 0 };
    struct error error;
    int r = input_load(run->cli, path, &run->helpers, &input, &error);
    if (r == 0)
        r = input_judge(&input, run->helpers, run->options, &run->files[i].judgement, &error);
    run->files[i].assumed = input.guess.assumed;
    input.guess.assumed = (struct strings){ 0 };
    if (r < 0 && r != -ECANCELED)
        run->files[i].problem = xstrdup(error.message);
    run->done++;
}

static void collect_rows(const struct cli *cli, struct run *run)
{
    for (size_t i = 0; i < run->paths.count; i++) {
        const struct judgement *j = run->files[i].judgement;
        if (run->files[i].problem)
            strings_add(&run->unreadable, run->files[i].problem);
        for (size_t k = 0; j && k < j->n_results; k++) {
            struct row *row = PUSH(run->rows, run->n_rows);
            *row = (struct row){ .path = run->paths.items[i],
                                 .result = &j->results[k],
                                 .assumed = &run->files[i].assumed };
            if (cli_has(cli, "baseline"))
                baseline_compare(&run->baseline, row);
        }
    }
}

/* Captured cases sort in launch order, and later launches inherit what this one got wrong. */
static const char *first_disagreement(const struct run *run)
{
    for (const struct row *row = run->rows; row < run->rows + run->n_rows; row++)
        if (outcome_is_failure(row->result->outcome) || row->result->disagrees)
            return row->path;
    return NULL;
}

static void print_summary(const struct run *run)
{
    size_t verdicts[VERDICT_INCONCLUSIVE + 1] = { 0 }, skipped = 0,
                                           changed[CHANGE_FIXED + 1] = { 0 };
    for (size_t i = 0; i < run->n_rows; i++) {
        const struct result *r = run->rows[i].result;
        const bool skip = result_is_plain_skip(r);
        skipped += skip;
        verdicts[r->verdict] += !skip;
        changed[run->rows[i].change]++;
    }
    cli_print("\n%zu ok, %zu driver-bug, %zu invalid-kernel, %zu inconclusive, %zu skipped\n",
              verdicts[VERDICT_OK], verdicts[VERDICT_DRIVER_BUG], verdicts[VERDICT_INVALID_KERNEL],
              verdicts[VERDICT_INCONCLUSIVE], skipped);
    if (run->paths.count > 1 && first_disagreement(run))
        cli_print("the first case on which a driver fails or disagrees: %s\n",
                  first_disagreement(run));
    if (run->baseline.count > 0)
        cli_print("against the baseline: %zu regressed, %zu fixed\n", changed[CHANGE_REGRESSED],
                  changed[CHANGE_FIXED]);
}

static void print_table(const struct run *run)
{
    static const char *const changes[] = { "", "regressed", "fixed" };
    AUTO_TABLE table = { 0 };
    table_start(&table, "CASE DRIVER OUTCOME VERDICT DETAIL");
    for (const struct row *row = run->rows; row < run->rows + run->n_rows; row++) {
        table_add_text(&table, row->path);
        table_add_text(&table, row->result->driver->name);
        table_add_text(&table, outcome_name(row->result->outcome));
        table_add_text(&table, result_verdict_shown(row->result));
        const char *change = row->known ? "known" : changes[row->change];
        const char *detail = row->result->detail;
        table_add(&table, "%s%s%s", change, *change && *detail ? ": " : "", detail);
    }
    table_print(&table);
    print_summary(run);
}

static void print_results(const struct cli *cli, const struct run *run)
{
    if (cli->json) {
        json_t *results = json_array();
        for (size_t i = 0; i < run->n_rows; i++)
            json_array_append_new(results, row_json(&run->rows[i]));
        cli_print_json(json_pack("{so so so}", "results", results, "errors",
                                 json_texts(&run->unreadable), "first_disagreement",
                                 json_text(first_disagreement(run))));
    } else if (run->n_rows > 0) {
        print_table(run);
    }
    for (size_t i = 0; i < run->unreadable.count; i++)
        log_error("%s", run->unreadable.items[i]);
}

/* In `run --junit a.cl b.cl`, a.cl is never read: an output replaces only one of its own kind. */
static int check_outputs(const struct cli *cli, const struct run *run, struct error *error)
{
    const char *junit = cli_value(cli, "junit"), *baseline = cli_value(cli, "write-baseline");
    const int r = junit ? file_check_output(junit, JUNIT_START, error) : 0;
    if (r < 0 || !baseline)
        return r;
    if (str_eq(junit, baseline))
        return FAIL(error, EINVAL, "--junit and --write-baseline name the same file");
    /* The baseline that was read may be brought up to date, also if it has lost its heading. */
    const bool was_read = inputs_have(baseline);
    if (cli_has(cli, "baseline"))
        inputs_exempt(cli_value(cli, "baseline"));
    const bool is_baseline = was_read && run->baseline.count > 0;
    return file_check_output(baseline, is_baseline ? NULL : BASELINE_HEADING, error);
}

static int write_files(const struct cli *cli, const struct run *run, struct error *error)
{
    const char *junit = cli_value(cli, "junit"), *baseline = cli_value(cli, "write-baseline");
    const int r = junit ? junit_write(junit, run->rows, run->n_rows, &run->unreadable, error) : 0;
    return r == 0 && baseline ? baseline_write(baseline, run->rows, run->n_rows, error) : r;
}

static int find_cases(const struct cli *cli, struct run *run, struct error *error)
{
    for (size_t i = 0; i < cli->operands.count; i++)
        if (case_find(cli->operands.items[i], &run->paths, error) < 0)
            strings_add(&run->unreadable, error->message);
    run->files = xcalloc(run->paths.count, sizeof *run->files);
    if (run->paths.count == 0 && run->unreadable.count == 0)
        return FAIL(error, ENOENT, "no case files in %s", cli->operands.items[0]);
    return 0;
}

static int exit_status(const struct cli *cli, const struct run *run)
{
    if (run->unreadable.count > 0)
        return EXIT_USAGE;
    /* A new baseline accepts what it holds. */
    if (cli_has(cli, "write-baseline") && !cli_has(cli, "baseline"))
        return EXIT_WELL;
    for (size_t i = 0; i < run->n_rows; i++)
        if (row_fails(&run->rows[i]))
            return EXIT_FOUND;
    return EXIT_WELL;
}

static int run_cases(const struct cli *cli, struct error *error)
{
    AUTO(run_clear) struct run run = { .cli = cli };
    uint64_t jobs = parallel_cores(), runs = 1;
    int r = cli_number(cli, "jobs", 1, MAX_JOBS, &jobs, error);
    if (r == 0)
        r = cli_number(cli, "runs", 1, 100000, &runs, error);
    if (r == 0 && cli_has(cli, "baseline"))
        r = baseline_read(cli_value(cli, "baseline"), &run.baseline, error);
    if (r == 0)
        r = check_outputs(cli, &run, error);
    if (r == 0)
        r = input_check_flags(cli, error);
    if (r == 0)
        r = find_cases(cli, &run, error);
    if (r == 0)
        r = cli_open_drivers(cli, &run.helpers, error);
    if (r < 0)
        return r;

    run.options.under_test = cli_values(cli, "driver");
    run.options.min_runs = (uint32_t)runs;
    run.options.jobs = (uint32_t)MAX(jobs / MAX(run.paths.count, 1), 1);
    parallel_for(run.paths.count, (uint32_t)jobs, run_file, &run);
    log_progress_end();
    collect_rows(cli, &run);
    print_results(cli, &run);
    if (stop_requested())
        return FAIL(error, ECANCELED, "stopped before the last case");
    r = write_files(cli, &run, error);
    return r < 0 ? r : exit_status(cli, &run);
}

static const struct flag flags[] = {
    { "driver", 'd', "NAME", "test this driver; may be repeated. The others serve as references" },
    { "jobs", 'j', "N", "run this many at once (default: one for each core)" },
    { "runs", 0, "N", "count a pass only after this many runs, to catch an intermittent failure" },
    { "baseline", 0, "FILE", "fail only on results that are worse than this baseline's" },
    { "write-baseline", 0, "FILE", "write the results as a baseline" },
    { "junit", 0, "FILE", "write the results as JUnit XML" },
    INPUT_FLAGS,
    { 0 },
};

const struct command command_run = {
    .name = "run",
    .operands = "FILE|DIR...",
    .min_operands = 1,
    .max_operands = UINT32_MAX,
    .summary = "run cases, and say whose fault each failure is",
    .flags = flags,
    .run = run_cases,
};
