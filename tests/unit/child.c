/* Helper processes: what they can do to us, what they can see, and that they leave nothing. */
#include "case_support.h"

#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/child.h"
#include "base/clock.h"
#include "base/confine.h"
#include "base/file.h"
#include "child_helper.h"
#include "driver/stacks/list.h"

#define LONG_MS 60000
#define RIVALS 5

static struct child *start(struct child_spec spec)
{
    struct child *c = NULL;
    struct error error;
    spec.helper = "tests/unit/child_helper";
    if (child_start(&spec, &c, &error) < 0)
        fail_msg("%s", error.message);
    return c;
}

static void tell(struct child *c, enum order order, const char *operand)
{
    assert_int_equal(child_send(c, order, operand, strlen(operand), LONG_MS), 0);
}

static char *ask(struct child *c, enum order order, const char *operand)
{
    tell(c, order, operand);
    AUTO_FRAME f = { 0 };
    assert_int_equal(child_receive(c, SIZE_MAX, LONG_MS, &f), 0);
    assert_int_equal(f.type, order);
    return buf_take(&f.payload);
}

static void assert_answer(struct child *c, enum order order, const char *operand, const char *want)
{
    AUTO_FREE char *answer = ask(c, order, operand);
    if (!str_eq(answer, want))
        fail_msg("%.100s: '%.100s', not '%.100s'", operand, answer, want);
}

static int receive(struct child *c, size_t limit, uint32_t patience_ms)
{
    AUTO_FRAME f = { 0 };
    return child_receive(c, limit, patience_ms, &f);
}

static void carries_a_large_frame(void **state)
{
    (void)state;
    AUTO_CHILD *c = start((struct child_spec){ 0 });
    AUTO_FREE char *text = xcalloc(3 << 20, 1);
    memset(text, 'a', (3 << 20) - 1);
    assert_answer(c, ORDER_ECHO, text, text);
    assert_answer(c, ORDER_ECHO, "", "");
}

static void refuses_junk_and_long_frames(void **state)
{
    (void)state;
    AUTO_CHILD *babbler = start((struct child_spec){ 0 });
    tell(babbler, ORDER_BABBLE, "this is not the header of a frame");
    assert_int_equal(receive(babbler, SIZE_MAX, LONG_MS), -EBADMSG);

    AUTO_CHILD *talker = start((struct child_spec){ 0 });
    tell(talker, ORDER_ECHO, "12345");
    assert_int_equal(receive(talker, 4, LONG_MS), -EBADMSG);
}

static void a_wait_times_out_and_can_resume(void **state)
{
    (void)state;
    AUTO_CHILD *c = start((struct child_spec){ 0 });
    assert_int_equal(receive(c, SIZE_MAX, 50), -ETIMEDOUT);
    assert_answer(c, ORDER_ECHO, "still here", "still here");
    tell(c, ORDER_COMPUTE, "60000");
    assert_int_equal(receive(c, SIZE_MAX, 150), -ETIMEDOUT);
}

static void pin(struct child *c, int cpu)
{
    cpu_set_t set;
    CPU_ZERO(&set);
    CPU_SET(cpu, &set);
    assert_answer(c, ORDER_ECHO, "", "");
    assert_int_equal(sched_setaffinity(child_pid(c), sizeof set, &set), 0);
}

/* With a sixth of a processor, its work takes twice the deadline. */
static void assert_not_late(enum order order)
{
    if (access("/proc/self/schedstat", R_OK) < 0)
        skip();
    const int cpu = sched_getcpu();
    struct child *rivals[RIVALS];
    AUTO_CHILD *c = start((struct child_spec){ 0 });
    pin(c, cpu);
    for (size_t i = 0; i < RIVALS; i++) {
        rivals[i] = start((struct child_spec){ 0 });
        pin(rivals[i], cpu);
        tell(rivals[i], ORDER_COMPUTE, "60000");
    }
    tell(c, order, "250");
    const int r = receive(c, SIZE_MAX, 750);
    for (size_t i = 0; i < RIVALS; i++)
        child_free(rivals[i]);
    assert_int_equal(r, 0);
}

static void a_starved_child_is_not_late(void **state)
{
    (void)state;
    assert_not_late(ORDER_COMPUTE);
}

static void a_child_that_waits_for_a_starved_program_is_not_late(void **state)
{
    (void)state;
    assert_not_late(ORDER_DELEGATE);
}

static void tells_how_a_child_ended(void **state)
{
    (void)state;
    struct child_end end;
    AUTO_CHILD *quitter = start((struct child_spec){ 0 });
    /* Its grandchild holds the socket open. */
    free(ask(quitter, ORDER_LITTER, ""));
    tell(quitter, ORDER_EXIT, "");
    assert_int_equal(receive(quitter, SIZE_MAX, LONG_MS), -EPIPE);
    assert_true(child_ended(quitter, &end));
    AUTO_FREE char *exited = child_end_text(end);
    assert_string_equal(exited, "exited with status 3");

    AUTO_CHILD *victim = start((struct child_spec){ 0 });
    assert_answer(victim, ORDER_ECHO, "", "");
    kill(child_pid(victim), SIGKILL);
    assert_int_equal(receive(victim, SIZE_MAX, LONG_MS), -EPIPE);
    assert_true(child_ended(victim, &end));
    assert_int_equal(end.signal, SIGKILL);
}

static void keeps_both_ends_of_a_flood(void **state)
{
    (void)state;
    AUTO_CHILD *c = start((struct child_spec){ 0 });
    assert_answer(c, ORDER_FLOOD, "", "done");
    AUTO_FREE char *log = child_take_log(c);
    assert_true(str_starts(log, "first words \xef\xbf\xbd\n"));
    assert_holds(log, "bytes left out");
    assert_true(str_ends(log, "last words\n"));
    assert_in_range(strlen(log), 1000, 100000);
}

static void passes_no_secret_or_descriptor(void **state)
{
    (void)state;
    const char *const secrets[] = { "CREDENTIALS_DIRECTORY", "NOTIFY_SOCKET", "GITHUB_TOKEN",
                                    "AWS_SECRET_ACCESS_KEY", "db_password" };
    for (size_t i = 0; i < ARRAY_SIZE(secrets); i++)
        setenv(secrets[i], "/nonexistent", 1);
    setenv("UPSTREAM", "https://user:password@tracker.example", 1);
    setenv("OverrideDefaultFP64Settings", "1", 1);
    setenv("DROPPED", "1", 1);
    AUTO(fd_close) int stray = fcntl(STDERR_FILENO, F_DUPFD, 100);
    AUTO_STRINGS env = { 0 };
    strings_split(&env, "A=1 A=2 DROPPED", " ");
    AUTO_CHILD *c = start((struct child_spec){ .env = &env });

    for (size_t i = 0; i < ARRAY_SIZE(secrets); i++)
        assert_answer(c, ORDER_GETENV, secrets[i], "unset");
    assert_answer(c, ORDER_GETENV, "UPSTREAM", "unset");
    assert_answer(c, ORDER_GETENV, "DROPPED", "unset");
    assert_answer(c, ORDER_GETENV, "OverrideDefaultFP64Settings", "1");
    assert_answer(c, ORDER_GETENV, "A", "2");
    assert_answer(c, ORDER_GETENV, "TMPDIR", child_scratch(c));
    assert_answer(c, ORDER_DESCRIPTORS, "", "0 1 2 3 ");
}

static void *start_on_thread(void *unused)
{
    (void)unused;
    struct child *c = start((struct child_spec){ 0 });
    assert_answer(c, ORDER_ECHO, "", "");
    return c;
}

static void outlives_its_thread_and_stop_signals(void **state)
{
    (void)state;
    pthread_t thread;
    void *started;
    assert_int_equal(pthread_create(&thread, NULL, start_on_thread, NULL), 0);
    pthread_join(thread, &started);
    AUTO_CHILD *c = started;
    assert_int_equal(getpgid(child_pid(c)), child_pid(c));
    kill(child_pid(c), SIGINT);
    kill(child_pid(c), SIGTERM);
    assert_answer(c, ORDER_ECHO, "alive", "alive");
}

/* The paths in /proc of a spinning child and its grandchild, and of its scratch folder. */
static struct child *start_littering(struct buf *traces)
{
    struct child *c = start((struct child_spec){ 0 });
    AUTO_FREE char *grandchild = ask(c, ORDER_LITTER, "");
    tell(c, ORDER_COMPUTE, "60000");
    buf_addf(traces, "/proc/%d\n/proc/%s\n%s/folder\n%s\n", (int)child_pid(c), grandchild,
             child_scratch(c), child_scratch(c));
    return c;
}

static void assert_traces(const struct buf *traces, bool exist)
{
    AUTO_STRINGS paths = { 0 };
    strings_split(&paths, traces->data, "\n");
    assert_int_equal(paths.count, 4);
    const uint64_t deadline = clock_ms() + LONG_MS;
    for (size_t i = 0; i < paths.count; i++) {
        while (dir_exists(paths.items[i]) != exist && clock_ms() < deadline)
            usleep(10000);
        assert_int_equal(dir_exists(paths.items[i]), exist);
    }
}

static void a_freed_child_leaves_nothing(void **state)
{
    (void)state;
    AUTO_BUF traces = { 0 };
    struct child *c = start_littering(&traces);
    assert_traces(&traces, true);
    child_free(c);
    assert_traces(&traces, false);
}

static void a_killed_parent_leaves_nothing(void **state)
{
    (void)state;
    AUTO_BUF traces = { 0 };
    const pid_t parent = fork();
    if (parent == 0) {
        start_littering(&traces);
        put("traces", traces.data);
        raise(SIGSTOP);
    }
    assert_int_equal(waitpid(parent, NULL, WUNTRACED), parent);
    assert_int_equal(file_read("traces", 4096, &traces, NULL), 0);
    assert_traces(&traces, true);
    kill(parent, SIGKILL);
    waitpid(parent, NULL, 0);
    assert_traces(&traces, false);
}

static void assert_access(struct child *c, enum order order, const char *name, const char *want)
{
    AUTO_FREE char *here = realpath(".", NULL);
    AUTO_FREE char *path = path_join(here, name);
    assert_answer(c, order, path, want);
}

static void reads_and_writes_only_what_it_needs(void **state)
{
    (void)state;
    if (!confine_available())
        skip();
    put("secret", "");
    AUTO_STRINGS writes = { 0 };
    STACKS_LIST(&writes, writes);
    AUTO_CHILD *c = start((struct child_spec){ .writes = &writes });
    assert_access(c, ORDER_READ, "secret", "denied");
    assert_access(c, ORDER_WRITE, "secret", "denied");
    assert_access(c, ORDER_WRITE, "new", "denied");
    assert_answer(c, ORDER_READ, "/etc/passwd", "denied");
    AUTO_FREE char *our_environment = xasprintf("/proc/%d/environ", (int)getpid());
    assert_answer(c, ORDER_READ, our_environment, "denied");
    assert_answer(c, ORDER_READ, "/bin/sh", "allowed");
    assert_answer(c, ORDER_READ, "/proc/cpuinfo", "allowed");
    assert_answer(c, ORDER_WRITE, "in-scratch", "allowed");
    assert_answer(c, ORDER_WRITE, "/dev/null", "allowed");
    assert_answer(c, ORDER_WRITE, "/proc/thread-self/comm", "allowed");

    AUTO_CHILD *unconfined = start((struct child_spec){ .unconfined = true });
    assert_access(unconfined, ORDER_READ, "secret", "allowed");
}

static void reads_a_drivers_prefix_but_no_secret_in_it(void **state)
{
    (void)state;
    if (!confine_available())
        skip();
    const char *const allowed[] = { "prefix/lib/libdriver.so", "prefix/bin/ld",
                                    "prefix/share/driver/kernel.bc", "loose/libother.so.1" };
    const char *const denied[] = { "prefix/etc/clbugd.conf", "prefix/var/lib/clbugd/db",
                                   "prefix/share/state/db", "loose/team.secret" };
    for (size_t i = 0; i < ARRAY_SIZE(allowed); i++) {
        put(allowed[i], "");
        put(denied[i], "");
    }
    confine_hide("prefix/share/state");
    AUTO_STRINGS readable = { 0 };
    AUTO_STRINGS env = { 0 };
    strings_take(&readable, realpath(allowed[0], NULL));
    strings_add(&env, "LD_LIBRARY_PATH=loose");
    AUTO_CHILD *c = start((struct child_spec){ .readable = &readable, .env = &env });
    for (size_t i = 0; i < ARRAY_SIZE(allowed); i++) {
        assert_access(c, ORDER_READ, allowed[i], "allowed");
        assert_access(c, ORDER_WRITE, allowed[i], "denied");
        assert_access(c, ORDER_READ, denied[i], "denied");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(carries_a_large_frame),
        cmocka_unit_test(refuses_junk_and_long_frames),
        cmocka_unit_test(a_wait_times_out_and_can_resume),
        cmocka_unit_test(a_starved_child_is_not_late),
        cmocka_unit_test(a_child_that_waits_for_a_starved_program_is_not_late),
        cmocka_unit_test(tells_how_a_child_ended),
        cmocka_unit_test(keeps_both_ends_of_a_flood),
        cmocka_unit_test(passes_no_secret_or_descriptor),
        cmocka_unit_test(outlives_its_thread_and_stop_signals),
        cmocka_unit_test(a_freed_child_leaves_nothing),
        cmocka_unit_test(a_killed_parent_leaves_nothing),
        cmocka_unit_test(reads_and_writes_only_what_it_needs),
        cmocka_unit_test(reads_a_drivers_prefix_but_no_secret_in_it),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
