/* bugctl triage: from an application that misbehaves to a report. */
#include "triage/triage.h"

#include <inttypes.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/log.h"
#include "base/parallel.h"
#include "cli/captured.h"
#include "cli/cli.h"
#include "cli/row.h"
#include "cli/table.h"
#include "report/files.h"

static const char *driver_name(const struct followed *f)
{
    return f->driver ? f->driver->name : f->entry->device;
}

static const char *path_of(const struct triage_report *report, const char *name)
{
    return report->paths.items[report_file_named(name) - report_files];
}

static uint64_t count_judged(const struct triage *t, uint64_t *ret_total)
{
    uint64_t judged = 0;
    *ret_total = t->capture.missed;
    for (size_t i = 0; i < t->launches.count; i++) {
        const struct followed *f = &t->launches.items[i];
        const uint64_t launches = f->entry->kernel ? 1 + f->entry->repeats : 0;
        *ret_total += launches;
        judged += followed_is_judged(f) ? launches : 0;
    }
    return judged;
}

static json_t *launch_json(const struct triage *t, size_t i)
{
    const struct followed *f = &t->launches.items[i];
    const struct result *r = &f->result;
    return json_pack("{so so ss ss so sb sI so? so so}", "kernel", json_text(followed_kernel(f)),
                     "driver", json_text(driver_name(f)), "outcome", outcome_name(r->outcome),
                     "verdict", verdict_name(r->verdict), "detail", json_text(r->detail), "judged",
                     followed_is_judged(f), "repeats", (json_int_t)f->entry->repeats, "line",
                     r->line ? json_integer(r->line) : NULL, "source_line", json_text(f->quoted),
                     "case", json_text(t->kept[i]));
}

static json_t *report_json(const struct triage *t, const struct triage_report *report)
{
    const struct reduction *r = report->reduction;
    return json_pack(
        "{so so so so so sI sO? so? so}", "kernel", json_text(followed_kernel(report->launch)),
        "driver", json_text(driver_name(report->launch)), "case",
        json_text(path_of(report, "case")), "report", json_text(path_of(report, "report.md")),
        "title", json_text(r ? r->title : report->launch->result.title), "launch",
        (json_int_t)(report->launch - t->launches.items) + 1, "tokens",
        r ? json_object_get(r->summary, "tokens") : NULL, "bug",
        report->bug ? json_integer(report->bug) : NULL, "note", json_text(report->note));
}

static void print_json(const struct triage *t)
{
    json_t *launches = json_array(), *reports = json_array();
    for (size_t i = 0; i < t->launches.count; i++)
        json_array_append_new(launches, launch_json(t, i));
    for (size_t i = 0; i < t->n_reports; i++)
        json_array_append_new(reports, report_json(t, &t->reports[i]));
    uint64_t total;
    const uint64_t judged = count_judged(t, &total);
    json_t *json = capture_json(&t->capture);
    json_object_update_new(json,
                           json_pack("{so so sI sI}", "launches", launches, "reports", reports,
                                     "judged", (json_int_t)judged, "total", (json_int_t)total));
    cli_print_json(json);
}

/* The launches of a kernel that went alike share a row, at the first of them. */
static void print_table(const struct triage *t)
{
    json_auto_t *rows = json_object();
    for (size_t i = 0; i < t->launches.count; i++) {
        const struct followed *f = &t->launches.items[i];
        AUTO_FREE char *key = xasprintf("%s %s %s %d %d %d %u", f->entry->program.hex,
                                        followed_kernel(f), driver_name(f), f->result.outcome,
                                        f->result.verdict, followed_is_judged(f), f->result.line);
        const json_t *row = json_object_get(rows, key);
        json_object_set_new_nocheck(
            rows, key,
            json_pack("{sI sI}", "first", row ? json_get_integer(row, "first") : (json_int_t)i,
                      "count", json_get_integer(row, "count") + 1 + (json_int_t)f->entry->repeats));
    }
    AUTO_TABLE table = { 0 };
    table_start(&table, "FIRST KERNEL LAUNCHES DRIVER OUTCOME VERDICT DETAIL");
    const char *key;
    const json_t *row;
    json_object_foreach (rows, key, row) {
        const struct followed *f = &t->launches.items[json_get_integer(row, "first")];
        table_add(&table, "%lld", json_get_integer(row, "first") + 1);
        table_add_text(&table, followed_kernel(f));
        table_add(&table, "%lld", json_get_integer(row, "count"));
        table_add_text(&table, driver_name(f));
        table_add_text(&table, outcome_name(f->result.outcome));
        table_add_text(&table, result_verdict_shown(&f->result));
        table_add_text(&table, f->result.detail);
    }
    table_print(&table);
}

static void print_report(const struct triage *t, const struct triage_report *report)
{
    const struct reduction *r = report->reduction;
    cli_print("\n%s is at fault in launch %td, of %s: %s\n", driver_name(report->launch),
              report->launch - t->launches.items + 1, followed_kernel(report->launch),
              r ? r->title : report->launch->result.title);
    if (r)
        cli_print("\n%s\n%s\n", r->reduced->source, json_get_text(r->evidence, "detail"));
    if (report->note)
        cli_print("%s\n", report->note);
    if (report->bug)
        cli_print("it is bug %" PRId64 "; `bugctl outbox` shows where it went\n", report->bug);
    for (size_t i = 0; i < report->paths.count; i++)
        cli_print("wrote %s\n", report->paths.items[i]);
}

static void print_text(const struct triage *t)
{
    if (t->launches.count > 0)
        print_table(t);
    uint64_t total;
    const uint64_t judged = count_judged(t, &total);
    cli_print("\n%" PRIu64 " of %" PRIu64 " launches were judged%s\n", judged, total,
              t->n_reports ? "" : ", and no driver was found at fault");
    for (size_t i = 0; i < t->launches.count; i++) {
        const struct followed *f = &t->launches.items[i];
        if (t->kept[i] && f->result.verdict == VERDICT_INVALID_KERNEL)
            cli_print("\nthe application's %s is at fault: %s\n%s%s%sits case is %s\n",
                      followed_kernel(f), f->result.detail, f->quoted ? "    " : "",
                      f->quoted ? f->quoted : "", f->quoted ? "\n" : "", t->kept[i]);
    }
    for (size_t i = 0; i < t->n_reports; i++)
        print_report(t, &t->reports[i]);
}

static void warn_of_end(const struct capture *c)
{
    if (c->end == CAPTURE_OUT_OF_TIME)
        log_warning("the command was ended after its half of --time; later launches are not seen");
    else if (c->end == CAPTURE_STALLED)
        log_warning("the command was ended, since a launch or a build did not return");
    else if (WIFSIGNALED(c->status))
        log_warning("the command died: %s", strsignal(WTERMSIG(c->status)));
    else if (c->status != 0)
        log_warning("the command exited with %d", WEXITSTATUS(c->status));
}

static int read_options(const struct cli *cli, struct triage_options *o, struct error *error)
{
    *o = (struct triage_options){ .command = &cli->operands,
                                  .drivers = cli_values(cli, "driver"),
                                  .folder = cli_value(cli, "output"),
                                  .stdout_is_ours = cli->json,
                                  .hardware_hangs = cli->config->daemon.reduce_hardware_hangs };
    if (!o->folder || !*o->folder)
        return FAIL(error, EINVAL, "triage needs -o DIR");
    if (cli_has(cli, "file") && cli->config->n_trackers == 0)
        return FAIL(error, ENOENT, "--file needs a [tracker NAME] section in the configuration");
    uint64_t jobs = parallel_cores();
    uint32_t seconds = 0;
    int r = cli_number(cli, "jobs", 1, MAX_JOBS, &jobs, error);
    if (r == 0)
        r = cli_duration(cli, "time", &seconds, error);
    o->jobs = (uint32_t)jobs;
    o->end_ms = cli_has(cli, "time") ? clock_ms() + seconds * UINT64_C(1000) : 0;
    return r;
}

static int exit_status(const struct triage *t)
{
    for (size_t i = 0; i < t->launches.count; i++)
        if (result_is_bad(&t->launches.items[i].result))
            return EXIT_FOUND;
    return EXIT_WELL;
}

static int run(const struct cli *cli, struct error *error)
{
    struct triage_options options;
    AUTO_HELPERS *helpers = NULL;
    AUTO(filer_clear) struct filer filer = { 0 };
    AUTO(triage_clear) struct triage t = { 0 };
    int r = read_options(cli, &options, error);
    if (r == 0)
        r = cli_open_drivers(cli, &helpers, error);
    if (r == 0 && cli_has(cli, "file"))
        r = filer_open(cli->state_dir, cli->config->trackers, cli->config->n_trackers,
                       options.filer = &filer, error);
    if (r == 0)
        r = triage_run(helpers, &options, &t, error);
    log_progress_end();
    if (r < 0)
        return r;

    warn_of_end(&t.capture);
    capture_warn_of_misses(&t.capture);
    if (t.launches.count == 0)
        return FAIL(error, ENOENT, "no launch was captured, so nothing was judged");
    AUTO_FREE char *stale = path_join(options.folder, "report.md");
    if (t.n_reports == 0 && access(stale, F_OK) == 0)
        log_warning("%s is from an earlier run", stale);
    if (cli->json)
        print_json(&t);
    else
        print_text(&t);
    return exit_status(&t);
}

static const struct flag flags[] = {
    { "output", 'o', "DIR", "write the reduced case, repro.c and the report here" },
    { "driver", 'd', "NAME", "test this driver, not the one that it chooses; may be repeated" },
    { "time", 0, "SECONDS", "end the whole job within this time" },
    { "jobs", 'j', "N", "use this many cores (default: all)" },
    { "file", 0, NULL, "send each reduced case to the configured trackers" },
    { 0 },
};

const struct command command_triage = {
    .name = "triage",
    .operands = "-o DIR -- COMMAND...",
    .min_operands = 1,
    .max_operands = UINT32_MAX,
    .summary = "find the launch of an application that goes wrong, and report it",
    .flags = flags,
    .run = run,
};
