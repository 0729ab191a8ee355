/* bugctl doctor: tries each thing that the main job needs, and gives a remedy for what fails. */
#include <glob.h>
#include <grp.h>
#include <linux/magic.h>
#include <sys/stat.h>
#include <sys/vfs.h>
#include <unistd.h>

#include "base/confine.h"
#include "base/file.h"
#include "base/log.h"
#include "base/paths.h"
#include "base/stop.h"
#include "check/check.h"
#include "check/via.h"
#include "cli/cli.h"
#include "cli/table.h"
#include "driver/stacks/list.h"
#include "report/delivery.h"
#include "store/store.h"
#include "versions/releases.h"

enum { LOW_SPACE_MB = 100 };

/* With a warning the job gets done, but less well. */
enum health { HEALTH_OK, HEALTH_WARNING, HEALTH_PROBLEM };

static const char *const health_names[] = { "ok", "warning", "problem" };

#define RUN_AS_DAEMON "run `bugctl doctor` as the user that runs the daemon"

struct checkup {
    json_t *checks;
    enum health worst;
};

static PRINTF(5, 6) void note(struct checkup *c, const char *name, enum health health,
                              const char *remedy, const char *format, ...)
{
    AUTO_BUF detail = { 0 };
    va_list args;
    va_start(args, format);
    buf_addv(&detail, format, args);
    va_end(args);
    json_array_append_new(
        c->checks, json_pack("{s:s, s:s, s:o, s:o}", "name", name, "status", health_names[health],
                             "detail", json_text(buf_text(&detail)), "remedy", json_text(remedy)));
    c->worst = MAX(c->worst, health);
}

static void check_driver(struct checkup *c, struct pool *pool, const struct driver *d)
{
    log_progress("trying %s", d->name);
    struct error error;
    if (pool_probe(pool, d, &error) < 0)
        note(c, "driver", HEALTH_PROBLEM,
             "if it works with " CONFINE_OFF_VARIABLE
             "=1, name the files that it needs in " CONFINE_READABLE_VARIABLE
             "; else reinstall it, or set `disabled = yes` in its section",
             "%s", error.message);
    else
        note(c, "driver", HEALTH_OK, NULL, "%s (%s) runs a trivial kernel", d->name, d->version);
}

static void check_drivers(struct checkup *c, struct pool *pool)
{
    const struct strings *failures = pool_failures(pool);
    for (size_t i = 0; i < failures->count; i++)
        note(c, "driver", HEALTH_PROBLEM,
             "correct `icd` in its [driver] section, reinstall it, or set `disabled = yes` there",
             "%s", failures->items[i]);
    for (size_t i = 0; i < pool_count(pool); i++)
        check_driver(c, pool, pool_driver(pool, i));
    AUTO_FREE char *install = stacks_install_command();
    if (pool_count(pool) == 0)
        note(c, "driver", HEALTH_PROBLEM, install, "no OpenCL driver was found");
}

static void check_release(struct checkup *c, const struct releases *all,
                          const struct release_config *release, const struct pool *pool)
{
    const struct driver *d = NULL;
    for (size_t i = 0; !d && i < pool_count(pool); i++)
        d = release_is_of(all, release, pool_driver(pool, i)) ? pool_driver(pool, i) : NULL;
    const char *name = release->section.name;
    log_progress("trying release %s of %s", name, release->driver);
    AUTO(pool_freep) struct pool *own = NULL;
    struct error error;
    if (!d)
        note(c, "release", HEALTH_WARNING, "name a driver of `bugctl drivers` in its heading",
             "[release %s %s] is of no driver here", release->driver, name);
    else if (pool_open_alone(&release->section, d->device, &own, &error) < 0 ||
             pool_probe(own, pool_driver(own, 0), &error) < 0)
        note(c, "release", HEALTH_WARNING, "correct its section, or set `disabled = yes` there",
             "%s %s: %s", release->driver, name, error.message);
    else
        note(c, "release", HEALTH_OK, NULL, "%s %s runs a trivial kernel", release->driver, name);
}

static void check_votes(struct checkup *c, const struct pool *pool)
{
    AUTO_STRINGS seen = { 0 };
    for (size_t i = 0; i < pool_count(pool); i++)
        if (!strings_has(&seen, pool_driver(pool, i)->stack))
            strings_add(&seen, pool_driver(pool, i)->stack);
    AUTO_FREE char *names = strings_join(&seen, ", ");
    AUTO_FREE char *install = stacks_install_command();
    if (seen.count >= 2)
        note(c, "votes", HEALTH_OK, NULL, "%zu independent compiler stacks: %s", seen.count, names);
    else
        note(c, "votes", HEALTH_WARNING, install,
             "fewer than two independent compiler stacks, so a wrong result that is the same "
             "without optimisation needs a written expectation");
}

static void check_routes(struct checkup *c, struct checker *checker,
                         const struct kernel_case *trivial)
{
    for (const struct language *const *l = languages; *l; l++) {
        AUTO_CASE *sent = NULL;
        struct error error;
        if (!(*l)->from_source)
            continue;
        const bool failed = via_translate(checker, *l, trivial, NULL, &sent, &error) < 0;
        if (failed || sent->obstacle)
            note(c, (*l)->name, HEALTH_WARNING, failed ? error.message : sent->obstacle,
                 "cannot take or make %s", (*l)->title);
        else
            note(c, (*l)->name, HEALTH_OK, NULL, "its tools translate a trivial kernel");
    }
}

static void check_checker(struct checkup *c, struct checker *checker)
{
    AUTO_CASE *trivial = case_new("trivial");
    case_set_source(trivial, xstrdup("kernel void k(void) {}"));
    *PUSH(trivial->launches, trivial->n_launches) =
        (struct launch){ .kernel = xstrdup("k"), .dimensions = 1, .global = { 1, 1, 1 } };
    AUTO_CHECK *v = NULL;
    const struct check_options options = { .steps = STEPS_USUAL };
    if (check_whole(checker, trivial, &options, &v, NULL) < 0)
        return;
    if (v->answer == CHECK_VALID)
        note(c, "checker", HEALTH_OK, NULL, "runs a trivial kernel");
    else
        note(c, "checker", HEALTH_PROBLEM, checker->missing ? checker->missing : v->why,
             "cannot check kernels for undefined behaviour");
    if (v->answer == CHECK_VALID)
        check_routes(c, checker, trivial);
}

static void check_syntax(struct checkup *c, struct parser *parser)
{
    /* The types and the builtin need clang's own headers. */
    const char *source = "kernel void k(global uint4 *out) { out[get_global_id(0)] = 1; }";
    AUTO_TREE *tree = NULL;
    struct error error;
    const int r = parser_parse(parser, source, &(struct dialect){ .version = 12 }, &tree, &error);
    const char *failure = r < 0              ? error.message
                          : tree->has_errors ? first_error(tree)->message
                                             : NULL;
    if (failure)
        note(c, "syntax", HEALTH_PROBLEM,
             "apt-get install libclang-common-16-dev, then install clbugd again",
             "cannot parse a trivial kernel: %s", failure);
    else
        note(c, "syntax", HEALTH_OK, NULL, "libclang parses a trivial kernel");
}

static void check_confinement(struct checkup *c)
{
    if (confine_wanted())
        note(c, "confinement", HEALTH_OK, NULL, "Landlock confines the workers");
    else if (confine_available())
        note(c, "confinement", HEALTH_WARNING, "unset " CONFINE_OFF_VARIABLE,
             "it is turned off, so a kernel can read and write all that you can");
    else
        note(c, "confinement", HEALTH_WARNING,
             "use Linux 5.13 or later with landlock in lsm=; until then, run only cases you trust",
             "this system has no Landlock, so a kernel can read and write all that you can");
}

static char *access_remedy(const char *path)
{
    struct stat st;
    const struct group *group = stat(path, &st) == 0 && st.st_gid != 0 && (st.st_mode & S_IWGRP)
                                    ? getgrgid(st.st_gid)
                                    : NULL;
    if (!group)
        return xasprintf("give this user the right to read and write %s", path);
    return xasprintf("join the group: `sudo usermod -aG %s $USER`, and log in again",
                     group->gr_name);
}

static bool has_hardware(const struct pool *pool)
{
    for (size_t i = 0; i < pool_count(pool); i++)
        if (pool_driver(pool, i)->hardware)
            return true;
    return false;
}

static void check_devices(struct checkup *c, const struct pool *pool)
{
    AUTO(globfree) glob_t nodes = { 0 };
    AUTO_STRINGS patterns = { 0 };
    strings_add(&patterns, "/dev/dri/renderD*");
    STACKS_LIST(&patterns, gpus);
    for (size_t i = 0; i < patterns.count; i++)
        glob(patterns.items[i], GLOB_BRACE | (i > 0 ? GLOB_APPEND : 0), NULL, &nodes);
    size_t usable = 0;
    for (size_t i = 0; i < nodes.gl_pathc; i++) {
        const int code = access(nodes.gl_pathv[i], R_OK | W_OK) < 0 ? errno : 0;
        AUTO_FREE char *remedy = code ? access_remedy(nodes.gl_pathv[i]) : NULL;
        if (code)
            note(c, "devices", HEALTH_WARNING, remedy, "%s: %s", nodes.gl_pathv[i], strerror(code));
        usable += !code;
    }
    if (usable > 0 && !has_hardware(pool))
        note(c, "devices", HEALTH_WARNING,
             "install the vendor's OpenCL driver, or name its library in a [driver] section",
             "this machine has a GPU, but no driver offers it");
    else if (usable == nodes.gl_pathc)
        note(c, "devices", HEALTH_OK, NULL, usable ? "the GPUs can be opened" : "there is no GPU");
}

static void check_kernels(struct checkup *c, const struct strings *configured)
{
    struct error error;
    for (size_t i = 0; i < configured->count; i++) {
        if (access(configured->items[i], R_OK) < 0)
            note(c, "kernels", HEALTH_PROBLEM, "correct `kernels` in [daemon]", "%s: %s",
                 configured->items[i], strerror(errno));
        else
            note(c, "kernels", HEALTH_OK, NULL, "%s", configured->items[i]);
    }
    if (configured->count > 0)
        return;
    AUTO_FREE char *shipped = NULL;
    if (paths_data("kernels", &shipped, &error) < 0)
        note(c, "kernels", HEALTH_PROBLEM, "install clbugd again", "%s", error.message);
    else
        note(c, "kernels", HEALTH_OK, NULL, "%s", shipped);
}

/* The state directory, or the folder in which it would be made. */
static char *nearest_existing(const char *path)
{
    AUTO_FREE char *parent = path_dir(path);
    return access(path, F_OK) == 0 || str_eq(parent, path) ? xstrdup(path)
                                                           : nearest_existing(parent);
}

static void check_disk(struct checkup *c, const char *dir)
{
    struct statfs fs;
    if (statfs(dir, &fs) < 0)
        return;
    if (fs.f_type == NFS_SUPER_MAGIC || fs.f_type == SMB_SUPER_MAGIC)
        note(c, "state", HEALTH_PROBLEM, "give --state-dir a folder on a local disk",
             "%s is on a network file system, where SQLite's WAL does not work", dir);
    const uint64_t free_mb = (uint64_t)fs.f_bavail * (uint64_t)fs.f_bsize >> 20;
    if (free_mb < LOW_SPACE_MB)
        note(c, "state", HEALTH_WARNING, "free some space, or shorten `keep_passes` in [daemon]",
             "%s has only %ju MB free", dir, (uintmax_t)free_mb);
}

static void check_database(struct checkup *c, const char *dir)
{
    AUTO_STORE *store = NULL;
    struct error error;
    const int r = store_open(dir, STORE_WRITE, &store, &error);
    if (r == -ENOENT)
        note(c, "state", HEALTH_OK, NULL, "%s has no database yet", dir);
    else if (r < 0)
        note(
            c, "state", HEALTH_PROBLEM,
            "correct the rights of its files, restore it from a backup, or use another --state-dir",
            "%s", error.message);
    else
        note(c, "state", HEALTH_OK, NULL, "%s; %s daemon is running", dir,
             store_daemon_runs(store) ? "its" : "no");
}

static void check_state(struct checkup *c, const char *state_dir)
{
    AUTO_FREE char *dir = nearest_existing(state_dir);
    if (!dir_exists(dir)) {
        note(c, "state", HEALTH_PROBLEM, "give --state-dir a folder", "%s is no folder", dir);
    } else if (access(dir, R_OK | W_OK | X_OK) < 0) {
        const int code = errno;
        AUTO_FREE char *remedy = access_remedy(dir);
        note(c, "state", HEALTH_PROBLEM, remedy, "cannot write to %s: %s", dir, strerror(code));
    } else {
        check_database(c, state_dir);
        check_disk(c, dir);
    }
}

static void check_secret(struct checkup *c, const struct tracker_config *t)
{
    const char *path = t->secret_file;
    AUTO_FREE char *secret = NULL;
    struct stat st;
    struct error error;
    if (t->credential && !getenv("CREDENTIALS_DIRECTORY"))
        note(c, "secret", HEALTH_OK, NULL, "%s: only the service sees its credential", t->name);
    else if (path && access(path, R_OK) < 0 && errno == EACCES)
        note(c, "secret", HEALTH_WARNING, RUN_AS_DAEMON, "%s: this user may not read %s", t->name,
             path);
    else if (tracker_read_secret(t, &secret, &error) < 0)
        note(c, "secret", HEALTH_PROBLEM, "put the tracker's token or secret there, on one line",
             "%s: %s", t->name, error.message);
    else if (path && stat(path, &st) == 0 && (st.st_mode & S_IRWXO))
        note(c, "secret", HEALTH_WARNING, "chmod o= that file", "%s: anyone may read %s", t->name,
             path);
    else
        note(c, "secret", HEALTH_OK, NULL, "%s: its secret can be read", t->name);
}

/* The daemon does not start with an [http] section that it cannot serve. */
static void check_dashboard(struct checkup *c, const struct http_config *http)
{
    AUTO(gate_freep) struct gate *gate = NULL;
    struct error error;
    const bool hidden = http->credential && !getenv("CREDENTIALS_DIRECTORY");
    const int r = hidden ? 0 : gate_open(http, &gate, &error);
    if (r == -EACCES)
        note(c, "dashboard", HEALTH_WARNING, RUN_AS_DAEMON, "%s", error.message);
    else if (r < 0)
        note(c, "dashboard", HEALTH_PROBLEM, "correct [http], or its token", "%s", error.message);
    else
        note(c, "dashboard", HEALTH_OK, NULL, "it may listen on %s", http->listen);
}

static void check_trackers(struct checkup *c, const struct cli *cli, const struct pool *pool)
{
    AUTO_STORE *store = NULL;
    struct error error;
    /* check_state says what is wrong with it. */
    (void)store_open(cli->state_dir, STORE_READ, &store, &error);
    for (size_t i = 0; i < cli->config->n_trackers; i++)
        if (delivery_check_drivers(&cli->config->trackers[i], pool, store, &error) < 0)
            note(c, "tracker", HEALTH_PROBLEM, "correct `driver` in its [tracker] section", "%s",
                 error.message);
}

static int check_helpers(struct checkup *c, const struct cli *cli, struct error *error)
{
    const struct config *config = cli->config;
    AUTO_HELPERS *helpers = NULL;
    const int r = helpers_open(config->drivers, config->n_drivers, &helpers, error);
    if (r < 0)
        return r;
    check_drivers(c, helpers->pool);
    for (size_t i = 0; i < config->releases.count; i++)
        if (!config->releases.items[i].section.disabled)
            check_release(c, &config->releases, &config->releases.items[i], helpers->pool);
    check_votes(c, helpers->pool);
    check_trackers(c, cli, helpers->pool);
    check_devices(c, helpers->pool);
    check_checker(c, &helpers->checker);
    check_syntax(c, helpers->parser);
    return 0;
}

static void check_all(struct checkup *c, const struct cli *cli)
{
    const struct config *config = cli->config;
    note(c, "configuration", HEALTH_OK, NULL, "%s", config->path ? config->path : "the defaults");
    struct error error;
    if (check_helpers(c, cli, &error) < 0)
        note(c, "driver", HEALTH_PROBLEM, "install clbugd again", "%s", error.message);
    check_confinement(c);
    check_kernels(c, &config->daemon.kernels);
    check_state(c, cli->state_dir);
    for (size_t i = 0; i < config->n_trackers; i++)
        if (config->trackers[i].secret_file || config->trackers[i].credential)
            check_secret(c, &config->trackers[i]);
    if (config->http.listen)
        check_dashboard(c, &config->http);
}

static void print_checks(const json_t *checks)
{
    AUTO_TABLE table;
    table_start(&table, "CHECK STATUS DETAIL");
    size_t i;
    const json_t *check;
    json_array_foreach (checks, i, check) {
        table_add_text(&table, json_get_text(check, "name"));
        table_add_text(&table, json_get_text(check, "status"));
        table_add_text(&table, json_get_text(check, "detail"));
    }
    table_print(&table);
    json_array_foreach (checks, i, check)
        if (json_get_text(check, "remedy"))
            cli_print("\n%s: %s\n  Remedy: %s\n", json_get_text(check, "name"),
                      json_get_text(check, "detail"), json_get_text(check, "remedy"));
}

static int run_doctor(const struct cli *cli, struct error *error)
{
    json_auto_t *checks = json_array();
    struct checkup c = { .checks = checks };
    check_all(&c, cli);
    if (stop_requested())
        return FAIL(error, ECANCELED, "interrupted");

    const bool well = c.worst != HEALTH_PROBLEM;
    if (cli->json)
        cli_print_json(json_pack("{s:b, s:O}", "ok", well, "checks", checks));
    else
        print_checks(checks);
    return well ? EXIT_WELL : EXIT_FOUND;
}

const struct command command_doctor = {
    .name = "doctor",
    .summary = "check the drivers, the checker and permissions, and give remedies",
    .run = run_doctor,
};
