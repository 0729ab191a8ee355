/* The configuration file, and where it and the state are looked for. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>
#include <unistd.h>

#include "base/confine.h"
#include "base/file.h"
#include "work/config.h"
#include "work/places.h"

static char *home;

static int enter_new_home(void **state)
{
    (void)state;
    char template[] = "/tmp/clbugd-config-XXXXXX";
    home = mkdtemp(template) ? realpath(template, NULL) : NULL;
    if (!home || chdir(home) < 0)
        return -1;
    unsetenv("CLBUGD_CONFIG");
    unsetenv("STATE_DIRECTORY");
    unsetenv("XDG_CONFIG_HOME");
    unsetenv("XDG_STATE_HOME");
    return setenv("HOME", home, 1);
}

static int remove_home(void **state)
{
    (void)state;
    const int r = dir_remove(home);
    free(home);
    return r;
}

static void put(const char *path, const char *text)
{
    assert_int_equal(file_write(path, text, strlen(text), NULL), 0);
}

static struct config *load_file(const char *path)
{
    struct config *config = NULL;
    struct error error;
    if (config_load(path, &config, &error) < 0)
        fail_msg("%s", error.message);
    return config;
}

static struct config *load(const char *text)
{
    put("etc/c.conf", text);
    return load_file("etc/c.conf");
}

static void assert_list(const struct strings *list, const char *expected)
{
    AUTO_FREE char *joined = strings_join(list, "|");
    assert_string_equal(joined, expected);
}

static void assert_in_home(const char *path, const char *name)
{
    AUTO_FREE char *expected = path_join(home, name);
    assert_string_equal(path, expected);
}

static void assert_refused(const char *text, const char *message)
{
    put("c.conf", text);
    struct config *config = NULL;
    struct error error = { "" };
    assert_true(config_load("c.conf", &config, &error) < 0);
    assert_null(config);
    if (!str_starts(error.message, message))
        fail_msg("got '%s', expected '%s...'", error.message, message);
}

static void drivers_and_trackers_with_trailing_comments(void **state)
{
    (void)state;
    AUTO_CONFIG *c = load("# clbugd.conf\n"
                          "[driver cpu]                  # adds a driver; or changes one\n"
                          "icd = /opt/pocl-7/lib/libpocl.so   # a library's path\n"
                          "env = POCL_WORK_GROUP_METHOD=cbs\n"
                          "\n"
                          "[tracker team]\n"
                          "type = webhook                # or github, gitlab, gitea, slack\n"
                          "url = https://tracker.example.org/hook#a;b\t; why\n"
                          "secret_file = /etc/clbugd/team.secret");
    assert_int_equal(c->n_drivers, 1);
    assert_string_equal(c->drivers[0].name, "cpu");
    assert_string_equal(c->drivers[0].icd, "/opt/pocl-7/lib/libpocl.so");
    assert_list(&c->drivers[0].env, "POCL_WORK_GROUP_METHOD=cbs");
    assert_int_equal(c->n_trackers, 1);
    assert_string_equal(c->trackers[0].url, "https://tracker.example.org/hook#a;b");
    assert_string_equal(c->trackers[0].secret_file, "/etc/clbugd/team.secret");
    assert_false(c->trackers[0].skips_approval);
}

static void indented_lines_repeated_keys_and_empty_sections(void **state)
{
    (void)state;
    AUTO_CONFIG *c = load("[driver a]\n[ driver   b ]\n  env = A=1\n  env=B=\n\tswitch = S=x y\n"
                          "    disabled = Yes\n    device = 1\n[driver c]\n");
    assert_int_equal(c->n_drivers, 3);
    assert_null(c->drivers[0].icd);
    assert_string_equal(c->drivers[1].name, "b");
    assert_list(&c->drivers[1].env, "A=1|B=");
    assert_list(&c->drivers[1].switches, "S=x y");
    assert_string_equal(c->drivers[1].device, "1");
    assert_true(c->drivers[1].disabled);
    assert_false(c->drivers[2].disabled);
}

static void quotes_and_capitals(void **state)
{
    (void)state;
    AUTO_CONFIG *c =
        load("[driver a]\nDevice = \"A GPU\" # mine\nenv = 'A=x y'\nENV = B=\"-x -y\"\n"
             "env = C=-DS=\"s\"");
    assert_string_equal(c->drivers[0].device, "A GPU");
    assert_list(&c->drivers[0].env, "A=x y|B=-x -y|C=-DS=\"s\"");
}

static void the_daemon_section(void **state)
{
    (void)state;
    AUTO_CONFIG *c = load("[tracker t]\ntype = webhook\nurl = https://example.org/\n"
                          "[daemon]\ninterval = 1h30m\njobs = 3\nkernels = /a b\nkernels = /c\n"
                          "driver = pocl, clover\ndriver = amd\nreduce_time = 0\nkeep_passes = 2d\n"
                          "reduce_hardware_hangs = on\napprove_added = true\n");
    assert_int_equal(c->daemon.interval_s, 5400);
    assert_int_equal(c->daemon.jobs, 3);
    assert_list(&c->daemon.kernels, "/a b|/c");
    assert_list(&c->daemon.drivers, "pocl|clover|amd");
    assert_int_equal(c->daemon.reduce_time_s, 0);
    assert_int_equal(c->daemon.keep_passes_s, 172800);
    assert_true(c->daemon.reduce_hardware_hangs);
    assert_true(c->trackers[0].skips_approval);
}

static void relative_paths_start_at_the_file(void **state)
{
    (void)state;
    AUTO_CONFIG *c = load("[daemon]\nkernels = cases\n[driver a]\nicd = lib/a.so\n"
                          "[driver b]\nicd = libb.so.1\n[driver c]\nicd = ~/c.so\n");
    assert_in_home(c->daemon.kernels.items[0], "etc/cases");
    assert_in_home(c->drivers[0].icd, "etc/lib/a.so");
    assert_string_equal(c->drivers[1].icd, "libb.so.1");
    assert_in_home(c->drivers[2].icd, "c.so");
}

static void a_long_line_is_whole(void **state)
{
    (void)state;
    AUTO_FREE char *text = xasprintf("#%9000d\n[driver a] # why\nenv = A=%0100000d\n", 0, 7);
    AUTO_CONFIG *c = load(text);
    assert_int_equal(strlen(c->drivers[0].env.items[0]), 100002);
    assert_true(str_ends(c->drivers[0].env.items[0], "07"));
}

static void files_saved_on_windows(void **state)
{
    (void)state;
    AUTO_CONFIG *marked = load("\xef\xbb\xbf# a comment\r\n[daemon]\r\njobs = 2\r\n");
    assert_int_equal(marked->daemon.jobs, 2);

    static const uint16_t wide[] = u"\ufeff[driver a]\r\ndevice = é\r\n";
    assert_int_equal(file_write("wide.conf", wide, sizeof wide - sizeof *wide, NULL), 0);
    AUTO_CONFIG *c = load_file("wide.conf");
    assert_string_equal(c->drivers[0].device, "é");
}

static void mistakes_have_file_line_and_cause(void **state)
{
    (void)state;
    static const char *const mistakes[][2] = {
        { "jobs = 1", "c.conf:1: 'jobs' is in no section" },
        { "\n[deamon]", "c.conf:2: expected [daemon], [driver NAME], [http], [release DRIVER NAME] "
                        "or [tracker NAME]" },
        { "[release pocl]", "c.conf:1: expected [daemon], [driver NAME]" },
        { "[release pocl 5.0]\nenv = A=1\n[daemon]", "c.conf:1: a release needs an `icd`" },
        { "[driver]", "c.conf:1: expected [daemon], [driver NAME]" },
        { "[ ]", "c.conf:1: expected [daemon], [driver NAME]" },
        { "[driver a b]", "c.conf:1: expected [daemon], [driver NAME]" },
        { "[driver ../a]", "c.conf:1: bad name '../a'" },
        { "[driver a", "c.conf:1: expected '[section]' alone on its line" },
        { "[driver a] icd = x", "c.conf:1: expected '[section]' alone on its line" },
        { "[driver a123456789b123456789c123456789d123456789e1]", "c.conf:1: the heading is long" },
        { "[driver a]\n[driver b]\n[driver  a]", "c.conf:3: [driver a] appears twice" },
        { "[daemon]\njobs = 1\n\njobs = 2", "c.conf:4: 'jobs' is set twice" },
        { "[daemon]\njobs", "c.conf:2: expected 'key = value'" },
        { "[daemon]\n= 1", "c.conf:2: expected 'key = value'" },
        { "[daemon]\nkernels = /a\n  /b", "c.conf:3: expected 'key = value'" },
        { "[daemon]\njobs = # none", "c.conf:2: 'jobs' has no value" },
        { "[daemon]\nintervall = 1", "c.conf:2: unknown key 'intervall'; did you mean 'interval'" },
        { "[driver a]\nlibrary = x", "c.conf:2: unknown key 'library'; this section has device," },
        { "[driver a]\ndevice = \"GPU #1\"", "c.conf:2: quotes must go around the whole value" },
        { "[driver a]\ndevice = '", "c.conf:2: quotes must go around the whole value" },
        { "[daemon]\njobs = -1", "c.conf:2: jobs: '-1' is not a number" },
        { "[daemon]\ninterval = 0s", "c.conf:2: interval: must be at least 1s" },
        { "[daemon]\ninterval = soon", "c.conf:2: interval: 'soon' is not a duration" },
        { "[driver a]\ndisabled = maybe", "c.conf:2: disabled: 'maybe' is neither yes nor no" },
        { "[driver a]\nenv = A", "c.conf:2: env: expected NAME=VALUE" },
        { "[driver a]\nenv = A = 1", "c.conf:2: env: expected NAME=VALUE" },
        { "\n[tracker t]\ntype = pigeon", "c.conf:3: " },
        { "\n[tracker t]\ntype = webhook\n[daemon]", "c.conf:2: " },
        { "\n[tracker t]\n", "c.conf:2: " },
    };
    for (size_t i = 0; i < ARRAY_SIZE(mistakes); i++)
        assert_refused(mistakes[i][0], mistakes[i][1]);
}

static uint32_t jobs_of(const char *path)
{
    AUTO_CONFIG *c = load_file(path);
    return c->daemon.jobs;
}

static void the_nearest_file_wins(void **state)
{
    (void)state;
    put(".config/clbugd/clbugd.conf", "[daemon]\njobs = 1");
    put("xdg/clbugd/clbugd.conf", "[daemon]\njobs = 2");
    put("named.conf", "[daemon]\njobs = 3");
    put("given.conf", "[daemon]\njobs = 4");
    setenv("XDG_CONFIG_HOME", "xdg", 1);
    assert_int_equal(jobs_of(NULL), 1);
    AUTO_FREE char *xdg = path_join(home, "xdg");
    setenv("XDG_CONFIG_HOME", xdg, 1);
    assert_int_equal(jobs_of(NULL), 2);
    setenv("CLBUGD_CONFIG", "named.conf", 1);
    assert_int_equal(jobs_of(NULL), 3);
    assert_int_equal(jobs_of("given.conf"), 4);

    setenv("CLBUGD_CONFIG", "absent.conf", 1);
    struct config *c;
    assert_int_equal(config_load(NULL, &c, NULL), -ENOENT);
}

static char *state_dir(const char *given)
{
    char *dir = NULL;
    assert_int_equal(config_state_dir(given, &dir, NULL), 0);
    return dir;
}

static void the_state_directory_as_told(void **state)
{
    (void)state;
    setenv("STATE_DIRECTORY", "/var/lib/runner:/srv/clbugd", 1);
    AUTO_FREE char *given = state_dir("here");
    assert_string_equal(given, "here");
    AUTO_FREE char *systemds = state_dir(NULL);
    assert_string_equal(systemds, "/srv/clbugd");
}

static void the_users_state_directory(void **state)
{
    (void)state;
    if (dir_exists(SERVICE_STATE_DIR))
        skip();
    setenv("STATE_DIRECTORY", "/var/lib/runner", 1);
    AUTO_FREE char *usual = state_dir(NULL);
    assert_in_home(usual, ".local/state/clbugd");
    setenv("XDG_STATE_HOME", "/xdg", 1);
    AUTO_FREE char *xdg = state_dir(NULL);
    assert_string_equal(xdg, "/xdg/clbugd");
}

static void the_file_secrets_and_state_are_hidden_from_workers(void **state)
{
    (void)state;
    put("etc/token", "t");
    put("state/database", "");
    config_free(load("[tracker t]\ntype = github\nproject = a/b\nsecret_file = token"));
    free(state_dir("state"));

    AUTO_STRINGS hidden = { 0 };
    confine_hidden(&hidden);
    static const char *const names[] = { "etc/c.conf", "etc/token", "state" };
    for (size_t i = 0; i < ARRAY_SIZE(names); i++) {
        AUTO_FREE char *path = path_join(home, names[i]);
        assert_true(strings_has(&hidden, path));
    }
}

#define IN_HOME(test) cmocka_unit_test_setup_teardown(test, enter_new_home, remove_home)

int main(void)
{
    const struct CMUnitTest tests[] = {
        IN_HOME(drivers_and_trackers_with_trailing_comments),
        IN_HOME(indented_lines_repeated_keys_and_empty_sections),
        IN_HOME(quotes_and_capitals),
        IN_HOME(the_daemon_section),
        IN_HOME(relative_paths_start_at_the_file),
        IN_HOME(a_long_line_is_whole),
        IN_HOME(files_saved_on_windows),
        IN_HOME(mistakes_have_file_line_and_cause),
        IN_HOME(the_nearest_file_wins),
        IN_HOME(the_state_directory_as_told),
        IN_HOME(the_users_state_directory),
        IN_HOME(the_file_secrets_and_state_are_hidden_from_workers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
