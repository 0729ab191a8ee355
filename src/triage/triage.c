#include "triage/triage.h"

#include <string.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/log.h"
#include "base/stop.h"
#include "capture/folder.h"
#include "check/narrow.h"
#include "reduce/blamed.h"

/* Shares of the time that is left, in percent. */
#define CAPTURE_SHARE 50
#define JUDGING_SHARE 90
#define JUDGING_SHARE_AFTER_FIND 50
/* The rest is for confirming the result. */
#define SEARCH_SHARE 70

void triage_clear(struct triage *t)
{
    for (size_t i = 0; i < t->n_reports; i++) {
        strings_free(&t->reports[i].paths);
        reduction_free(t->reports[i].reduction);
        free(t->reports[i].note);
    }
    for (size_t i = 0; t->kept && i < t->launches.count; i++)
        free(t->kept[i]);
    if (t->scratch && dir_remove(t->scratch) < 0)
        log_warning("cannot remove %s, which holds the application's data", t->scratch);
    free(t->scratch);
    free(t->kept);
    free(t->reports);
    following_clear(&t->launches);
    capture_clear(&t->capture);
}

/* At least 1; or 0 if there is no end. */
static uint64_t share_of_time(const struct triage_options *o, uint64_t percent)
{
    const uint64_t now = clock_ms();
    return o->end_ms ? MAX((MAX(o->end_ms, now) - now) * percent / 100, 1) : 0;
}

static uint64_t end_of_share(const struct triage_options *o, uint64_t percent)
{
    return o->end_ms ? clock_ms() + share_of_time(o, percent) : 0;
}

/* On a terminal this would be drawn over the application's own output. */
static void on_capture(void *context, const struct capture *so_far)
{
    uint64_t *next = context;
    if (so_far->recorded >= *next) {
        log_info("captured %ju launch%s so far", (uintmax_t)*next, *next == 1 ? "" : "es");
        *next *= 10;
    }
}

static int run_application(struct helpers *helpers, const struct triage_options *o,
                           struct triage *t, struct error *error)
{
    uint64_t next_count = 1;
    struct capture_options options = { .command = o->command,
                                       .folder = t->scratch,
                                       .most_cases = CAPTURE_CASES_MAX,
                                       .time_limit_ms = share_of_time(o, CAPTURE_SHARE),
                                       .patience_ms = DEADLINE_RETRY_MS,
                                       .stdout_is_ours = o->stdout_is_ours,
                                       .progress = on_capture,
                                       .context = &next_count };
    int r = o->drivers->count == 1
                ? pool_find(helpers->pool, o->drivers->items[0], &options.driver, error)
                : 0;
    if (r == 0)
        r = capture_run(&options, &t->capture, error);
    const struct capture *c = &t->capture;
    if (r < 0 || !options.driver || c->end != CAPTURE_ENDED || c->status == 0 ||
        c->processes == 0 || c->seen > 0 || c->n_entries > 0)
        return r;
    log_info("it failed before its first launch when it was shown only %s, so it runs again on the "
             "driver of its choice",
             options.driver->name);
    capture_clear(&t->capture);
    options.driver = NULL;
    options.time_limit_ms = share_of_time(o, CAPTURE_SHARE);
    return capture_run(&options, &t->capture, error);
}

static void on_reduce(void *context, const struct reduce_progress *p)
{
    log_long_progress("reducing %s: %u of %u tokens after %.0f s", followed_kernel(context),
                      p->tokens, p->tokens_before, p->elapsed_ms / 1000.0);
}

/* `left` counts this report and those after it, which share the time. */
static void reduce_launch(struct helpers *helpers, const struct triage_options *o,
                          const struct kernel_case *c, size_t left, struct triage_report *report)
{
    struct followed launch = *report->launch;
    const struct reduce_options options = {
        .driver = launch.driver,
        .jobs = o->jobs,
        .budget_ms = (uint32_t)MIN(share_of_time(o, SEARCH_SHARE / MIN(left, 2)), UINT32_MAX),
        .hardware_hangs = o->hardware_hangs,
        .runs = launch.result.runs,
        .failures = launch.result.failures,
        .hangs = launch.result.outcome == OUTCOME_HANG,
        .explain = true,
        .context = &launch,
        .on_progress = on_reduce,
    };
    struct error error;
    stop_at(end_of_share(o, JUDGING_SHARE));
    /* That spares the checker a second run of the whole launch. */
    AUTO_CASE *group =
        launch.result.writer ? narrow_to_group(c, 0, launch.result.writer - 1, 1) : NULL;
    int r = group ? reduce_case(helpers, group, &options, &report->reduction, &error) : -EDOM;
    if (r == -EDOM)
        r = reduce_case(helpers, c, &options, &report->reduction, &error);
    if (r < 0 || !report->reduction->is_driver_bug) {
        reduction_free(MOVE(report->reduction));
        report->note = xasprintf("not reduced: %s", stop_is_final()    ? "interrupted"
                                                    : stop_requested() ? "the time was up"
                                                    : r < 0            ? error.message
                                                            : "no smaller case could be confirmed");
    }
    if (report->reduction)
        reduction_blame(helpers, c, &options, report->reduction);
    stop_at(0);
}

static int make_report(struct helpers *helpers, const struct triage_options *o, size_t number,
                       size_t left, struct triage_report *report, struct error *error)
{
    const struct followed *f = report->launch;
    AUTO_CASE *c = NULL;
    int r = followed_load(f, &c, error);
    if (r < 0)
        return r;
    free(c->name);
    c->name = xstrdup(followed_kernel(f));
    reduce_launch(helpers, o, c, left, report);
    const struct find find = { f->driver,         c,
                               report->reduction, &f->result,
                               report->note,      .number = (uint32_t)number };
    AUTO_FREE char *folder =
        number == 1 ? xstrdup(o->folder) : xasprintf("%s/%zu", o->folder, number);
    r = find_write(&find, folder, &report->paths, error);
    if (r < 0 || !o->filer || stop_requested())
        return r;

    /* Without a reduction, the application's whole source and data would leave the machine. */
    AUTO_FREE char *before = MOVE(report->note);
    struct error cause;
    if (!report->reduction)
        report->note = xasprintf("not filed, since it was %s", before);
    else if (filer_add(o->filer, helpers, &find, &report->bug, &cause) < 0)
        report->note = xasprintf("not filed: %s", cause.message);
    return 0;
}

static void choose_reports(struct triage *t)
{
    for (size_t i = 0; i < t->launches.count; i++) {
        const struct followed *f = &t->launches.items[i];
        bool is_new = f->result.verdict == VERDICT_DRIVER_BUG;
        for (size_t k = 0; is_new && k < t->n_reports; k++)
            is_new = !followed_are_alike(f, t->reports[k].launch);
        if (is_new)
            PUSH(t->reports, t->n_reports)->launch = f;
    }
}

static bool is_worth_keeping(const struct followed *f)
{
    return outcome_is_failure(f->result.outcome) || f->result.disagrees ||
           f->result.verdict == VERDICT_INVALID_KERNEL;
}

static int keep_case(const struct triage_options *o, const struct followed *f, char **ret,
                     struct error *error)
{
    AUTO_FREE char *path = path_join(o->folder, "launches");
    AUTO(folder_clear) struct folder folder = { 0 };
    AUTO_CASE *c = NULL;
    int r = followed_load(f, &c, error);
    if (r == 0)
        r = folder_open(path, &folder, error);
    if (r < 0)
        return r;
    folder_prepare(c);
    return folder_add(&folder, c, f->entry->kernel ? f->entry->kernel : "build", ret, error);
}

/* One for each kernel. The others go with the scratch folder. */
static int keep_cases(const struct triage_options *o, struct triage *t, struct error *error)
{
    AUTO_FREE size_t *kept = NULL;
    size_t n_kept = 0;
    int r = 0;
    for (size_t i = 0; r == 0 && i < t->launches.count; i++) {
        const struct followed *f = &t->launches.items[i];
        bool is_new = is_worth_keeping(f);
        for (size_t k = 0; is_new && k < n_kept; k++)
            is_new = !followed_are_alike(f, &t->launches.items[kept[k]]);
        if (is_new) {
            *PUSH(kept, n_kept) = i;
            r = keep_case(o, f, &t->kept[i], error);
        }
    }
    return r;
}

static int make_scratch(const char *folder, char **ret, struct error *error)
{
    AUTO_FREE char *path = path_join(folder, ".capture-XXXXXX");
    const int r = dir_make(folder, 0777, error);
    if (r < 0)
        return r;
    if (!mkdtemp(path))
        return FAIL(error, errno, "cannot write in %s: %s", folder, strerror(errno));
    *ret = MOVE(path);
    return 0;
}

int triage_run(struct helpers *helpers, const struct triage_options *options, struct triage *ret,
               struct error *error)
{
    int r = make_scratch(options->folder, &ret->scratch, error);
    if (r == 0)
        r = run_application(helpers, options, ret, error);
    if (r < 0)
        return r;
    const struct follow_options follow = { options->drivers, options->jobs,
                                           end_of_share(options, JUDGING_SHARE),
                                           end_of_share(options, JUDGING_SHARE_AFTER_FIND) };
    follow_launches(helpers, &ret->capture, &follow, &ret->launches);
    ret->kept = xcalloc(ret->launches.count + 1, sizeof *ret->kept);
    r = keep_cases(options, ret, error);
    choose_reports(ret);
    for (size_t i = 0; r >= 0 && i < ret->n_reports; i++)
        r = make_report(helpers, options, i + 1, ret->n_reports - i, &ret->reports[i], error);
    return r;
}
