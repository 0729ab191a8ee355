/* bugctl reduce: shrinks a failing case, and keeps the best so far in the output file. */
#include "reduce/reduce.h"

#include <sys/resource.h>
#include <unistd.h>

#include "base/background.h"
#include "base/file.h"
#include "base/inputs.h"
#include "base/log.h"
#include "base/stop.h"
#include "cli/input.h"
#include "cli/table.h"
#include "reduce/blamed.h"
#include "report/files.h"
#include "report/layout.h"
#include "report/machine.h"
#include "triage/find.h"

#define ASKING_NICENESS 4

struct output_files {
    char *path;
    char *stem; /* the path without its suffix */
    char *diff, *folder;
    struct strings report; /* the files in that folder */
    size_t last_other;
    struct strings others;
    bool warned;
};

static void output_files_clear(struct output_files *out)
{
    free(out->path);
    free(out->stem);
    free(out->folder);
    strings_free(&out->report);
    free(out->diff);
    strings_free(&out->others);
}

static int write_case(const char *path, const struct kernel_case *c, struct error *error)
{
    AUTO_FREE char *text = case_write(c);
    return file_write(path, text, strlen(text), error);
}

static void on_progress(void *context, const struct reduce_progress *p)
{
    (void)context;
    log_long_progress("%s: %u of %u tokens, %u queries, %u builds, %.1f s", p->stage, p->tokens,
                      p->tokens_before, p->queries, p->builds, p->elapsed_ms / 1000.0);
}

static void on_best(void *context, const struct kernel_case *best)
{
    struct output_files *out = context;
    struct error error;
    if (write_case(out->path, best, &error) < 0 && !out->warned) {
        log_warning("%s", error.message);
        out->warned = true;
    }
}

static void on_other_failure(void *context, const struct kernel_case *c, const char *what,
                             bool akin)
{
    struct output_files *out = context;
    AUTO_FREE char *path = NULL;
    do {
        free(path);
        path = xasprintf("%s.others/%zu%s", out->stem, ++out->last_other, c->language->suffix);
    } while (inputs_have(path));
    AUTO_CASE *noted = case_copy(c);
    strings_take(&noted->notes, xasprintf("met during a reduction: %s%s", what,
                                          akin ? ", perhaps from the same fault" : ""));
    struct error error;
    if (write_case(path, noted, &error) < 0)
        log_warning("%s", error.message);
    else
        strings_take(&out->others, MOVE(path));
}

static void print_list(const char *heading, const json_t *list, const char *separator)
{
    for (size_t i = 0; i < json_array_size(list); i++)
        cli_print("%s%s", i == 0 ? heading : separator, json_string_value(json_array_get(list, i)));
    if (json_array_size(list) > 0)
        cli_print("\n");
}

static void print_text(const struct reduction *r, const struct output_files *out)
{
    const json_t *summary = r->summary, *twin = json_object_get(summary, "twin");
    cli_print("%s\n\n%s\n", r->title, r->reduced->source);
    if (r->evidence)
        cli_print("%s\n", json_get_text(r->evidence, "detail"));
    print_list("right on: ", json_object_get(summary, "references"), ", ");
    print_list("hidden by: ", json_object_get(summary, "hidden_by"), ", ");
    if (json_is_object(twin))
        cli_print("\n%s: %s\n%s",
                  json_is_true(json_object_get(twin, "workaround")) ? "workaround" : "passing twin",
                  json_get_text(twin, "edit"), json_get_text(twin, "diff"));
    AUTO_FREE char *blame = layout_blame(summary);
    cli_print("%s%s", *blame ? "\n" : "", blame);
    cli_print("\n%lld -> %lld tokens in %.1f s (%lld queries, %lld builds)%s; wrote %s\n",
              json_get_integer(summary, "tokens_before"), json_get_integer(summary, "tokens"),
              json_number_value(json_object_get(summary, "seconds")),
              json_get_integer(summary, "queries"), json_get_integer(summary, "builds"),
              r->complete ? "" : ", cut short", out->path);
    if (out->report.count > 0)
        cli_print("the report and repro.c are in %s\n", out->folder);
    print_list("note: ", json_object_get(summary, "notes"), "\nnote: ");
    if (out->others.count > 0)
        cli_print("note: met %zu other failure%s on the way; see %s.others\n", out->others.count,
                  out->others.count == 1 ? "" : "s", out->stem);
}

static void print_seconds(const char *headings, json_t *seconds)
{
    const char *name;
    json_t *value;
    double total = 0;
    json_object_foreach (seconds, name, value)
        total += json_number_value(value);
    AUTO_TABLE table;
    table_start(&table, headings);
    json_object_foreach (seconds, name, value) {
        table_add_text(&table, name);
        table_add(&table, "%.2f", json_number_value(value));
        table_add(&table, "%.0f%%", 100 * json_number_value(value) / MAX(total, 0.001));
    }
    cli_print("\n");
    table_print(&table);
}

static void print_stats(const json_t *stats)
{
    static const char *const columns[] = { "candidates", "survived", "tokens", "seconds" };
    print_seconds("PHASE SECONDS SHARE", json_object_get(stats, "phases"));
    print_seconds("WORK JOB-SECONDS SHARE", json_object_get(stats, "work"));
    const json_t *passes = json_object_get(stats, "passes");
    AUTO_TABLE table;
    table_start(&table, "PASS CANDIDATES SURVIVED TOKENS JOB-SECONDS");
    for (size_t i = 0; i < json_array_size(passes); i++) {
        const json_t *pass = json_array_get(passes, i);
        table_add_text(&table, json_get_text(pass, "name"));
        for (size_t k = 0; k < ARRAY_SIZE(columns); k++)
            table_add(&table, "%.1f", json_number_value(json_object_get(pass, columns[k])));
    }
    cli_print("\n");
    table_print(&table);
}

static void print_json(const struct cli *cli, const struct input *input, const struct reduction *r,
                       const struct output_files *out)
{
    json_t *json =
        json_pack("{so so so so so so so}", "case", json_text(cli->operands.items[0]), "driver",
                  json_text(cli_value(cli, "driver")), "output", json_text(out->path), "title",
                  json_text(r->title), "keys", keys_json(&r->keys), "source",
                  json_text(r->reduced->source), "other_failures", json_texts(&out->others));
    json_object_update(json, r->summary);
    json_object_set_new(json, "report", json_texts(&out->report));
    json_object_set_new(json, "assumed", json_texts(&input->guess.assumed));
    json_object_set(json, "evidence", r->evidence ? r->evidence : json_null());
    if (cli_has(cli, "stats"))
        json_object_set(json, "stats", r->stats);
    cli_print_json(json);
}

static int write_results(const struct reduction *r, const struct output_files *out,
                         struct error *error)
{
    const int status = write_case(out->path, r->reduced, error);
    const char *diff = json_get_text(json_object_get(r->summary, "twin"), "diff");
    /* An earlier reduction's would pass for this one's. */
    if (status == 0 && !diff && unlink(out->diff) < 0 && errno != ENOENT)
        log_warning("%s is out of date, and cannot be removed: %s", out->diff, strerror(errno));
    return status == 0 && diff ? file_write(out->diff, diff, strlen(diff), error) : status;
}

/* Once the input is read, and before the search, whose result would be lost. */
static int name_outputs(const char *given, const struct language *language,
                        struct output_files *out, struct error *error)
{
    const bool is_folder = dir_exists(given) || str_ends(given, "/");
    out->path = is_folder ? report_case_path(given, language) : xstrdup(given);
    size_t length = strlen(out->path);
    for (const struct language *const *l = languages; *l; l++)
        length -= str_ends(out->path, (*l)->suffix) ? strlen((*l)->suffix) : 0;
    out->stem = xmemdup(out->path, length);
    out->diff = xasprintf("%s.twin.diff", out->stem);
    out->folder = is_folder ? xstrdup(given) : xasprintf("%s.report", out->stem);
    AUTO_FREE char *copy = report_case_path(out->folder, language);
    return file_check_output(inputs_have(out->diff) ? out->diff
                             : inputs_have(copy)    ? copy
                                                    : out->path,
                             NULL, error);
}

/* What the judge has not confirmed gets no report. */
static int write_report(const struct find *find, struct output_files *out, struct error *error)
{
    if (find->reduction->is_driver_bug)
        return find_write(find, out->folder, &out->report, error);
    if (dir_exists(out->folder) && !str_starts(out->path, out->folder))
        log_warning("%s is from an earlier run", out->folder);
    return 0;
}

struct machine_query {
    const char *library;
    json_t *answer;
};

/* For the report. The search comes first, but the end waits for this, even on a loaded machine. */
static void ask_machine(struct background *self, void *context)
{
    struct machine_query *q = context;
    (void)self;
    (void)setpriority(PRIO_PROCESS, (id_t)gettid(), getpriority(PRIO_PROCESS, 0) + ASKING_NICENESS);
    q->answer = machine_json(q->library);
}

static int read_options(const struct cli *cli, struct reduce_options *options, struct error *error)
{
    if (cli_values(cli, "driver")->count != 1 || !cli_has(cli, "output"))
        return FAIL(error, EINVAL, "reduce needs one --driver NAME and -o OUT");
    uint64_t jobs = 0;
    uint32_t seconds = 0;
    int r = cli_number(cli, "jobs", 1, MAX_JOBS, &jobs, error);
    if (r == 0)
        r = cli_duration(cli, "time", &seconds, error);
    options->jobs = (uint32_t)jobs;
    options->budget_ms =
        (uint32_t)MIN(MAX(seconds * UINT64_C(1000), cli_has(cli, "time")), UINT32_MAX);
    options->explain = cli_has(cli, "explain");
    options->hardware_hangs = cli->config->daemon.reduce_hardware_hangs;
    return r;
}

static int reduce_file(const struct cli *cli, struct error *error)
{
    AUTO(output_files_clear) struct output_files out = { 0 };
    struct reduce_options options = { .context = &out,
                                      .on_progress = on_progress,
                                      .on_best = on_best,
                                      .on_other_failure = on_other_failure };
    AUTO_INPUT input = { 0 };
    AUTO_HELPERS *helpers = NULL;
    AUTO_REDUCTION *reduction = NULL;
    int r = read_options(cli, &options, error);
    if (r == 0)
        r = input_load(cli, cli->operands.items[0], &helpers, &input, error);
    if (r == 0)
        r = name_outputs(cli_value(cli, "output"), input.c->language, &out, error);
    const bool has_warned = helpers != NULL;
    if (r == 0 && !helpers)
        r = cli_open_helpers_for(cli, cli_value(cli, "driver"), &helpers, error);
    if (r == 0)
        r = pool_find(helpers->pool, cli_value(cli, "driver"), &options.driver, error);
    if (r != 0)
        return r;

    options.provenance = input_provenance(&input);
    struct machine_query query = { options.driver->library, NULL };
    struct background asking;
    background_start(&asking, ask_machine, &query);
    r = reduce_case(helpers, input.c, &options, &reduction, error);
    background_finish(&asking);
    json_auto_t *machine = query.answer;
    /* If that is interrupted, the reduced case is still written. */
    if (r == 0 && options.explain)
        reduction_blame(helpers, input.c, &options, reduction);
    log_progress_end();
    if (!has_warned)
        cli_warn_of_drivers(helpers);
    if (r == -EDOM)
        return FAIL(error, EDOM, "%s: nothing to reduce: %s%s%s", cli->operands.items[0],
                    error->message, input.guess.advice ? "; " : "",
                    input.guess.advice ? input.guess.advice : "");
    if (r == 0)
        r = write_results(reduction, &out, error);
    if (r == 0)
        r = write_report(
            &(struct find){ options.driver, input.c, reduction, .machine = machine, .number = 1 },
            &out, error);
    if (r < 0)
        return r;
    if (cli->json)
        print_json(cli, &input, reduction, &out);
    else
        print_text(reduction, &out);
    if (!cli->json && cli_has(cli, "stats"))
        print_stats(reduction->stats);
    return stop_requested() ? EXIT_INTERRUPTED : EXIT_WELL;
}

static const struct flag flags[] = {
    { "driver", 'd', "NAME", "the driver that the case fails on" },
    { "output", 'o', "OUT",
      "write the best case so far to this file or folder, and at the end a report" },
    { "jobs", 'j', "N", "try this many candidates at once (default: one for each core)" },
    { "time", 0, "SECONDS", "end after this long, with the best case confirmed" },
    { "stats", 0, NULL, "show where the time went, by phase and by pass" },
    { "explain", 0, NULL,
      "also name the culprit, ask every driver, and try the options that may hide it" },
    INPUT_FLAGS,
    { 0 },
};

const struct command command_reduce = {
    .name = "reduce",
    .operands = "FILE",
    .min_operands = 1,
    .max_operands = 1,
    .summary = "shrink a failing case to a few lines",
    .flags = flags,
    .run = reduce_file,
};
