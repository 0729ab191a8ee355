/* bugctl capture: runs an application, writes its launches as cases, and ends as it ended. */
#include <inttypes.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/wait.h>

#include "base/log.h"
#include "case/limits.h"
#include "cli/captured.h"
#include "cli/cli.h"

#define CASES_DEFAULT 1000

static const char *plural(uint64_t count, const char *ending)
{
    return count == 1 ? "" : ending;
}

/* The files that were written, in order. */
struct files {
    struct strings cases, builds;
};

static void files_clear(struct files *f)
{
    strings_free(&f->cases);
    strings_free(&f->builds);
}

static void report(const struct capture *r, const struct files *f, const char *folder)
{
    const int status = r->status;
    capture_warn_of_misses(r);
    for (size_t i = 0; i < f->builds.count; i++)
        log_warning("a build failed or never returned: %s", f->builds.items[i]);
    for (const struct captured *e = r->entries; e && e < r->entries + r->n_entries; e++)
        if (e->kernel && e->in_flight)
            log_warning("a launch never ended: %s", e->path);
    if (WIFSIGNALED(status))
        log_warning("the command died: %s%s%s", strsignal(WTERMSIG(status)),
                    f->cases.count ? "; the last launch captured is " : "",
                    f->cases.count ? f->cases.items[f->cases.count - 1] : "");
    log_info("captured %zu launch%s in %s, and passed over %" PRIu64 " repeat%s", f->cases.count,
             plural(f->cases.count, "es"), folder, r->repeats, plural(r->repeats, "s"));
}

static void print_json(const struct capture *r, const struct files *f)
{
    json_t *json =
        json_pack("{so so}", "cases", json_texts(&f->cases), "builds", json_texts(&f->builds));
    json_object_update_new(json, capture_json(r));
    cli_print_json(json);
}

static int read_options(const struct cli *cli, struct capture_options *o, struct error *error)
{
    *o = (struct capture_options){ .command = &cli->operands,
                                   .folder = cli_value(cli, "output"),
                                   .kernels = cli_values(cli, "kernel"),
                                   .most_cases = CASES_DEFAULT,
                                   .outputs = cli_has(cli, "outputs"),
                                   .refuse_binaries = cli_has(cli, "refuse-binaries"),
                                   .stdout_is_ours = cli->json };
    if (!cli_has(cli, "output"))
        return FAIL(error, EINVAL, "capture needs -o DIR");
    uint64_t mib = 0;
    int r = cli_number(cli, "limit", 1, CAPTURE_CASES_MAX, &o->most_cases, error);
    if (r == 0)
        r = cli_number(cli, "per-kernel", 1, CAPTURE_CASES_MAX, &o->most_per_kernel, error);
    if (r == 0)
        r = cli_number(cli, "size", 1, UINT32_MAX, &mib, error);
    o->most_bytes = mib * MIB;
    return r;
}

static int capture(const struct cli *cli, int *ret_status, struct error *error)
{
    struct capture_options options;
    AUTO_CAPTURE result = { 0 };
    int r = read_options(cli, &options, error);
    if (r == 0)
        r = capture_run(&options, &result, error);
    if (r < 0)
        return r;

    AUTO(files_clear) struct files files = { 0 };
    for (const struct captured *e = result.entries; e && e < result.entries + result.n_entries; e++)
        if (!e->shares_case)
            strings_add(e->kernel ? &files.cases : &files.builds, e->path);
    report(&result, &files, options.folder);
    if (cli->json)
        print_json(&result, &files);
    *ret_status = result.status;
    return 0;
}

/* Leaves no core, which would take the place of the application's. */
static int die_by(int number)
{
    fflush(NULL);
    setrlimit(RLIMIT_CORE, &(struct rlimit){ 0, 0 });
    sigset_t set;
    sigemptyset(&set);
    sigaddset(&set, number);
    signal(number, SIG_DFL);
    pthread_sigmask(SIG_UNBLOCK, &set, NULL);
    raise(number);
    return 128 + number;
}

static int run(const struct cli *cli, struct error *error)
{
    int status = 0;
    const int r = capture(cli, &status, error);
    if (r < 0)
        return r;
    return WIFSIGNALED(status) ? die_by(WTERMSIG(status)) : WEXITSTATUS(status);
}

static const struct flag flags[] = {
    { "output", 'o', "DIR", "write the cases here" },
    { "kernel", 'k', "NAME", "keep only the launches of this kernel; may be repeated" },
    { "limit", 'n', "N", "keep at most this many launches (default: 1000)" },
    { "per-kernel", 0, "N", "keep at most this many launches of each kernel" },
    { "size", 0, "MIB", "keep no more once this much is written (default: 4096)" },
    { "outputs", 0, NULL, "also save what each launch left in its buffers" },
    { "refuse-binaries", 0, NULL, "refuse binaries of unknown source, so that it compiles anew" },
    { 0 },
};

const struct command command_capture = {
    .name = "capture",
    .operands = "-o DIR -- COMMAND...",
    .min_operands = 1,
    .max_operands = UINT32_MAX,
    .summary = "write an application's launches as cases",
    .flags = flags,
    .run = run,
};
