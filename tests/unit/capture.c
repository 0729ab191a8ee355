/* The list that a capture gives its caller, around tests/capture/application.c. */
#include "pool_fixture.h"

#include <CL/cl.h>
#include <signal.h>
#include <sys/wait.h>

#include "base/file.h"
#include "capture/capture.h"

#define CAPTURE(ret, script, ...) \
    run_script((ret), (script), (struct capture_options){ .driver = driver, __VA_ARGS__ })
#define SHORT_MS 1500

/* In the script, $0 is the application. */
static void run_script(struct capture *ret, const char *script, struct capture_options options)
{
    AUTO_STRINGS command = { 0 };
    strings_split(&command, "sh -c", " ");
    strings_add(&command, script);
    strings_take(&command, path_join(getenv("BUILD_DIR"), "tests/capture/application"));
    options.command = &command;
    options.folder = "cases";
    options.stdout_is_ours = true;
    assert_int_equal(dir_remove("cases"), 0);
    assert_int_equal(capture_run(&options, ret, NULL), 0);
    assert_int_equal(ret->seen, ret->recorded + ret->repeats + ret->missed + ret->unchosen);
}

/* A word for each entry, with a + for each repeat, ! if it failed and ? if it was in flight. */
static void assert_entries(const struct capture *c, const char *expected)
{
    AUTO_BUF words = { 0 };
    for (size_t i = 0; i < c->n_entries; i++) {
        const struct captured *e = &c->entries[i];
        buf_join(&words, " ", e->kernel ? e->kernel : "build");
        buf_addf(&words, "%.*s%s%s", (int)e->repeats, "+++", e->error ? "!" : "",
                 e->in_flight ? "?" : "");
        assert_true(captured_ran_on(e, driver));
        AUTO_CASE *loaded = load(e->path);
        assert_int_equal(loaded->n_launches, e->kernel != NULL);
    }
    assert_string_equal(buf_text(&words), expected);
}

static void entries_are_in_order_and_only_exact_repeats_fold(void **state)
{
    (void)state;
    OPEN_FAULTY("FAULTY_VERSION=1.0");
    AUTO_CAPTURE c = { 0 };
    CAPTURE(&c, "$0 typo chain typo refused user-event", .outputs = false);
    assert_entries(&c, "build+! add+ add+ clip clip add! add");
    assert_int_equal(c.end, CAPTURE_ENDED);
    assert_int_equal(c.status, 0);
    assert_int_equal(c.entries[0].error, CL_BUILD_PROGRAM_FAILURE);
    assert_int_equal(c.entries[1].items, 8);
    assert_int_equal(c.entries[1].bytes, 32);
    assert_string_equal(c.entries[1].program.hex, c.entries[4].program.hex);
    assert_string_not_equal(c.entries[0].program.hex, c.entries[1].program.hex);
}

static void a_crash_in_a_child_marks_its_launch_or_build(void **state)
{
    (void)state;
    OPEN_FAULTY("crash if=add_sat", "crash build if=typo");
    AUTO_CAPTURE c = { 0 };
    CAPTURE(&c, "$0 chain; $0 typo; true", .outputs = false);
    assert_entries(&c, "add+ add clip? build?");
    assert_int_equal(c.status, 0);
}

static void a_hang_is_stopped_with_all_its_processes(void **state)
{
    (void)state;
    OPEN_FAULTY("hang=asleep if=add_sat");
    AUTO_CAPTURE c = { 0 };
    CAPTURE(&c, "mkfifo pipe; (exec 3<>pipe; $0 chain; true); true", .patience_ms = SHORT_MS);
    assert_entries(&c, "add+ add clip?");
    assert_int_equal(c.end, CAPTURE_STALLED);

    /* The pipe opens for writing only while some process still has it. */
    AUTO_CAPTURE after = { 0 };
    CAPTURE(&after, "while dd if=/dev/null of=pipe oflag=nonblock 2>&-; do sleep 0.1; done",
            .time_limit_ms = 20000);
    assert_int_equal(after.end, CAPTURE_ENDED);
}

static void the_whole_command_has_a_time_limit(void **state)
{
    (void)state;
    AUTO_CAPTURE c = { 0 };
    run_script(&c, "sleep 600", (struct capture_options){ .time_limit_ms = 1 });
    assert_int_equal(c.end, CAPTURE_OUT_OF_TIME);
    assert_int_equal(WTERMSIG(c.status), SIGKILL);
}

static void contents_are_stored_once_and_within_the_limit(void **state)
{
    (void)state;
    OPEN_FAULTY("FAULTY_VERSION=1.0");
    AUTO_CAPTURE all = { 0 };
    CAPTURE(&all, "$0 arguments refused", .outputs = false);
    assert_entries(&all, "mix_up add!");
    assert_in_range(all.bytes, all.entries[1].bytes, 2 * all.entries[1].bytes - 1);

    AUTO_CAPTURE some = { 0 };
    CAPTURE(&some, "$0 arguments chain", .most_bytes = 100000);
    assert_entries(&some, "mix_up");
    assert_int_equal(some.missed, 5);
    assert_string_equal(some.misses[1].kernel, "clip");
    assert_string_equal(some.misses[1].reason, "--size was reached");
}

static void the_application_sees_only_the_chosen_device(void **state)
{
    (void)state;
    if (!open_real("libpocl.so.2"))
        skip();
    AUTO_CAPTURE c = { 0 };
    CAPTURE(&c, "POCL_DEVICES='basic pthread' $0 devices", .outputs = false);
    assert_entries(&c, "add");
    assert_int_equal(c.entries[0].items, 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        POOL_TEST(entries_are_in_order_and_only_exact_repeats_fold),
        POOL_TEST(a_crash_in_a_child_marks_its_launch_or_build),
        POOL_TEST(a_hang_is_stopped_with_all_its_processes),
        POOL_TEST(the_whole_command_has_a_time_limit),
        POOL_TEST(contents_are_stored_once_and_within_the_limit),
        POOL_TEST(the_application_sees_only_the_chosen_device),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
