/* Whatever a driver does costs one outcome: the pool against the faulty driver. */
#include "pool_fixture.h"

#include <pthread.h>
#include <signal.h>
#include <unistd.h>

#include "base/confine.h"
#include "base/file.h"
#include "base/parallel.h"

#define SHORT_MS 400
#define TEST_OF(kernel) "[test]\nkernel_name: " kernel "\narg_out: 0 buffer int[2] 7 7\n"
#define KERNEL(name) "kernel void " name "(global int *out) { out[0] = out[1] = 7; }\n"
#define HEADER(tests) "/*!\n[config]\n" tests "!*/\n"

static const char good_text[] = HEADER(TEST_OF("good")) KERNEL("good");
/* The rules fire on the second of its three kernels. */
static const char bad_text[] = HEADER(TEST_OF("first") TEST_OF("bad") TEST_OF("last"))
    KERNEL("first") KERNEL("bad") KERNEL("last");

static void assert_works(void)
{
    const struct kernel_case *good = kept_case(good_text);
    assert_true(gave_expected(RUN(.c = good), good));
}

/* Runs the bad case under the rule, and makes sure that the driver works before and after. */
static const struct execution *suffer(const char *rule, uint32_t deadline_ms)
{
    AUTO_FREE char *whole = xasprintf("%s if=bad", rule);
    OPEN_FAULTY(whole);
    assert_works();
    const struct execution *e = RUN(.c = kept_case(bad_text), .deadline_ms = deadline_ms);
    assert_works();
    return e;
}

static void assert_stack_is_the_drivers(const struct execution *e, const char *function)
{
    bool found = false;
    for (size_t i = 0; i < e->n_frames; i++) {
        found |= str_eq(e->frames[i].function, function);
        assert_false(str_eq(e->frames[i].module, "clbugd-worker"));
    }
    assert_true(found);
}

static void a_crash_keeps_the_launches_before_it(void **state)
{
    (void)state;
    const struct execution *e = suffer("crash site=1", 0);
    assert_failure(e, OUTCOME_CRASH, PHASE_RUN, "SIGSEGV");
    assert_int_equal(e->signal, SIGSEGV);
    assert_false(e->stack_overflow);
    assert_string_equal(e->api_call, "clEnqueueNDRangeKernel");
    assert_string_equal(e->frames[0].module, "libfaulty.so");
    assert_stack_is_the_drivers(e, "faulty_site_1");
    assert_int_equal(e->n_launches, 1);
    assert_int_equal(launch_result_output(&e->launches[0], 0)->bytes[0], 7);
}

static void an_assertion_has_its_text_and_stack(void **state)
{
    (void)state;
    const struct execution *e = suffer("assert=width<=16 build", 0);
    assert_failure(e, OUTCOME_CRASH, PHASE_BUILD, "SIGABRT");
    assert_holds(e->log, "width<=16");
    assert_string_equal(e->api_call, "clBuildProgram");
    assert_stack_is_the_drivers(e, "faulty_site_0");
}

static void a_stack_overflow_is_known_on_any_thread(void **state)
{
    (void)state;
    assert_true(suffer("crash=stack", 0)->stack_overflow);
    assert_true(suffer("crash=stack thread", 0)->stack_overflow);
    const struct execution *e = suffer("crash thread site=2", 0);
    assert_false(e->stack_overflow);
    assert_stack_is_the_drivers(e, "faulty_site_2");
}

static void exit_and_kill_are_crashes(void **state)
{
    (void)state;
    const struct execution *e = suffer("exit=10 build", 0);
    assert_failure(e, OUTCOME_CRASH, PHASE_BUILD, "status 10");
    assert_int_equal(e->signal, 0);
    assert_stack_is_the_drivers(e, "faulty_site_0");
    assert_failure(suffer("exit=0", 0), OUTCOME_CRASH, PHASE_RUN, "status 0");
    assert_true(suffer("crash=kill", 0)->out_of_memory);
}

static void a_hang_has_the_stack_of_the_busy_thread(void **state)
{
    (void)state;
    const struct execution *e = suffer("hang thread site=1", SHORT_MS);
    assert_failure(e, OUTCOME_HANG, PHASE_RUN, "0.4 s");
    assert_stack_is_the_drivers(e, "faulty_site_1");
    assert_int_equal(e->n_launches, 1);

    e = suffer("hang=asleep build", SHORT_MS);
    assert_failure(e, OUTCOME_HANG, PHASE_BUILD, "0.4 s");
    assert_string_equal(e->api_call, "clBuildProgram");
    assert_stack_is_the_drivers(e, "faulty_site_0");
}

static void each_launch_has_its_own_deadline(void **state)
{
    (void)state;
    OPEN_FAULTY("slow=800 if=first|bad|last");
    assert_int_equal(RUN(.c = kept_case(bad_text), .deadline_ms = 2000)->outcome, OUTCOME_PASS);
}

static void floods_and_junk_are_survived(void **state)
{
    (void)state;
    const struct execution *e = suffer("flood build", 0);
    assert_int_equal(e->outcome, OUTCOME_PASS);
    assert_in_range(strlen(e->log), 1000, 100000);
    assert_string_equal(e->launches[0].printed, "");
    assert_failure(suffer("flood=forever", SHORT_MS), OUTCOME_HANG, PHASE_RUN, "");
    assert_failure(suffer("scribble", 0), OUTCOME_CRASH, PHASE_RUN, "corrupted");
}

static void errors_name_their_call_and_cause(void **state)
{
    (void)state;
    assert_failure(suffer("api-error", 0), OUTCOME_API_ERROR, PHASE_RUN,
                   "clEnqueueNDRangeKernel returned CL_OUT_OF_RESOURCES");
    assert_failure(suffer("api-error=-9999 build", 0), OUTCOME_API_ERROR, PHASE_BUILD, "-9999");
    assert_true(suffer("api-error=-6", 0)->out_of_memory);
    const struct execution *e = suffer("build-error=no_pattern", 0);
    assert_failure(e, OUTCOME_BUILD_ERROR, PHASE_BUILD, "no_pattern");
    assert_holds(e->build_log, "internal compiler error");
}

static void guard_zones_and_filling_show_bad_stores(void **state)
{
    (void)state;
    const struct execution *e = suffer("outside", 0);
    assert_false(e->launches[0].guard_hit);
    assert_true(e->launches[1].guard_hit);
    assert_int_equal(e->launches[1].guard_offset, 8);
    assert_int_equal(suffer("outside=before", 0)->launches[1].guard_offset, -4);
    assert_int_equal(suffer("unwritten", 0)->launches[1].outputs[0].bytes[7], UNWRITTEN_BYTE);
}

static void a_jobs_setting_stays_in_its_own_worker(void **state)
{
    (void)state;
    OPEN_FAULTY("wrong unless=SWITCH=1 if=good");
    const struct kernel_case *good = kept_case(good_text);
    assert_true(gave_expected(RUN(.c = good, .env = "SWITCH=1"), good));
    assert_false(gave_expected(RUN(.c = good), good));
}

/* Each start of a worker then fails, so a job that runs must have had a warm one. */
static void forbid_starts(bool forbidden)
{
    if (forbidden)
        put("no-starts", "");
    else
        unlink("no-starts");
}

static void open_with_forbiddable_starts(const char *rule)
{
    AUTO_FREE char *here = realpath(".", NULL);
    AUTO_FREE char *starts = xasprintf("exit=1 load while=%s/no-starts", here);
    forbid_starts(false);
    OPEN_FAULTY(starts, rule);
}

static void assert_unavailable(struct job job, const char *why)
{
    AUTO_EXECUTION *e = NULL;
    struct error error;
    job.c = kept_case(good_text);
    assert_int_equal(pool_run(pool, driver, &job, &e, &error), -ENODEV);
    assert_holds(error.message, why);
}

static void workers_stay_warm_and_failing_starts_are_backed_off(void **state)
{
    (void)state;
    open_with_forbiddable_starts(NULL);
    forbid_starts(true);
    assert_int_equal(RUN(.c = kept_case(good_text), .fresh = true)->outcome, OUTCOME_PASS);
    assert_works();
    assert_unavailable((struct job){ .fresh = true }, "will not start: exited with status 1");
    forbid_starts(false);
    assert_unavailable((struct job){ 0 }, "will not start");
    assert_int_equal(pool_probe(pool, driver, NULL), 0);
    assert_works();
}

static void a_worker_is_not_reused_after_an_api_error_or_a_rest(void **state)
{
    (void)state;
    for (int rest = 0; rest <= 1; rest++) {
        open_with_forbiddable_starts("api-error if=bad");
        assert_works();
        forbid_starts(true);
        if (rest)
            pool_rest(pool);
        else
            assert_int_equal(RUN(.c = kept_case(bad_text))->outcome, OUTCOME_API_ERROR);
        assert_unavailable((struct job){ 0 }, "will not start");
    }
}

static void a_wedged_gpu_is_suspended_until_a_probe_passes(void **state)
{
    (void)state;
    AUTO_FREE char *here = realpath(".", NULL);
    AUTO_FREE char *rule = xasprintf("api-error while=%s/wedged", here);
    OPEN_FAULTY(rule, "FAULTY_GPU=1");
    assert_true(driver->hardware);
    put("wedged", "");
    assert_int_equal(pool_probe(pool, driver, NULL), -ENODEV);
    unlink("wedged");
    assert_unavailable((struct job){ 0 }, "suspended");
    assert_int_equal(pool_probe(pool, driver, NULL), 0);
    assert_works();
}

static void a_failure_that_takes_the_gpu_down_is_no_outcome(void **state)
{
    (void)state;
    AUTO_FREE char *here = realpath(".", NULL);
    AUTO_FREE char *rule = xasprintf("api-error while=%s/wedged", here);
    OPEN_FAULTY(rule, "FAULTY_GPU=1");
    assert_works();
    put("wedged", "");
    assert_unavailable((struct job){ 0 }, "suspended");
    unlink("wedged");
}

static void what_confinement_breaks_is_no_outcome(void **state)
{
    (void)state;
    if (!confine_available())
        skip();
    put("private/table", "");
    AUTO_FREE char *table = realpath("private/table", NULL);
    AUTO_FREE char *rule = xasprintf("needs=%s", table);
    OPEN_FAULTY(rule);
    assert_unavailable((struct job){ 0 }, "only when confined");

    setenv(CONFINE_READABLE_VARIABLE, table, 1);
    OPEN_FAULTY(rule);
    assert_works();
    unsetenv(CONFINE_READABLE_VARIABLE);

    OPEN_FAULTY("crash");
    assert_int_equal(RUN(.c = kept_case(good_text))->outcome, OUTCOME_CRASH);
}

static void a_replaced_library_is_another_build(void **state)
{
    (void)state;
    OPEN_FAULTY("wrong");
    const struct digest first = driver->build;
    OPEN_FAULTY("wrong");
    assert_string_equal(driver->build.hex, first.hex);
    assert_false(pool_outdated(pool));

    install_faulty("fixed");
    assert_true(pool_outdated(pool));
    pool_rest(pool);
    assert_unavailable((struct job){ 0 }, "another build");
    OPEN_FAULTY("wrong");
    assert_string_equal(driver->version, "1.0");
    assert_string_not_equal(driver->build.hex, first.hex);
    assert_works();
}

struct crowd {
    const struct kernel_case *cases[2];
    atomic_int right;
};

static void run_in_crowd(void *context, size_t i)
{
    struct crowd *crowd = context;
    const bool bad = i % 4 == 3;
    AUTO_EXECUTION *e = NULL;
    pool_spare(pool, driver, 1);
    if (pool_run(pool, driver, &(struct job){ .c = crowd->cases[bad] }, &e, NULL) == 0)
        crowd->right += e->outcome == (bad ? OUTCOME_CRASH : OUTCOME_PASS);
}

static void threads_share_the_pool(void **state)
{
    (void)state;
    OPEN_FAULTY("crash if=bad");
    struct crowd crowd = { .cases = { kept_case(good_text), kept_case(bad_text) } };
    parallel_for(16, 4, run_in_crowd, &crowd);
    assert_int_equal(crowd.right, 16);
}

static void a_clone_outlives_any_failure_with_no_new_start(void **state)
{
    (void)state;
    static const struct {
        const char *rule;
        enum outcome outcome;
    } rows[] = { { "crash site=1 if=bad", OUTCOME_CRASH },
                 { "crash=kill if=bad", OUTCOME_CRASH },
                 { "hang if=bad", OUTCOME_HANG },
                 { "api-error if=bad", OUTCOME_API_ERROR } };
    AUTO_FREE char *folder = getcwd(NULL, 0);
    AUTO_FREE char *no_start = xasprintf("crash load while=%s/started", folder);
    for (size_t i = 0; i < ARRAY_SIZE(rows); i++) {
        OPEN_FAULTY(rows[i].rule, no_start);
        const struct kernel_case *good = kept_case(good_text), *bad = kept_case(bad_text);
        assert_true(gave_expected(RUN(.c = good, .in_clone = true), good));
        assert_int_equal(file_write("started", "", 0, NULL), 0);
        for (int round = 0; round < 2; round++) {
            const struct execution *e =
                RUN(.c = bad, .in_clone = true, .deadline_ms = i == 2 ? SHORT_MS : 0);
            assert_int_equal(e->outcome, rows[i].outcome);
            if (i == 0)
                assert_stack_is_the_drivers(e, "faulty_site_1");
            assert_true(gave_expected(RUN(.c = good, .in_clone = true), good));
        }
        assert_int_equal(unlink("started"), 0);
    }
}

static void narrowing_computes_the_reported_value(void **state)
{
    (void)state;
    OPEN_FAULTY("narrow");
    const struct kernel_case *first = shipped_case("miniTest1.cl");
    assert_string_equal(RUN(.c = first)->launches[0].printed, "0x9ff7376db7ce4\n");
    assert_string_equal(RUN(.c = shipped_case("miniTest2.cl"))->launches[0].printed,
                        "0x9ff9976db7ce4\n");
    const char *reduced = "kernel void miniTest1(global ulong*r,__global uint*restrict p){"
                          "(*p)=(uint)0;ulong d=1UL<<40|1;if(d)printf(\"%lx %g\",(256)*(d),"
                          "512*(float)d/d);}";
    AUTO_CASE *small = case_copy(first);
    case_set_source(small, xstrdup(reduced));
    assert_string_equal(RUN(.c = small)->launches[0].printed, "100 512");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        POOL_TEST(a_crash_keeps_the_launches_before_it),
        POOL_TEST(an_assertion_has_its_text_and_stack),
        POOL_TEST(a_stack_overflow_is_known_on_any_thread),
        POOL_TEST(exit_and_kill_are_crashes),
        POOL_TEST(a_hang_has_the_stack_of_the_busy_thread),
        POOL_TEST(each_launch_has_its_own_deadline),
        POOL_TEST(a_clone_outlives_any_failure_with_no_new_start),
        POOL_TEST(floods_and_junk_are_survived),
        POOL_TEST(errors_name_their_call_and_cause),
        POOL_TEST(guard_zones_and_filling_show_bad_stores),
        POOL_TEST(a_jobs_setting_stays_in_its_own_worker),
        POOL_TEST(workers_stay_warm_and_failing_starts_are_backed_off),
        POOL_TEST(a_worker_is_not_reused_after_an_api_error_or_a_rest),
        POOL_TEST(a_wedged_gpu_is_suspended_until_a_probe_passes),
        POOL_TEST(a_failure_that_takes_the_gpu_down_is_no_outcome),
        POOL_TEST(what_confinement_breaks_is_no_outcome),
        POOL_TEST(a_replaced_library_is_another_build),
        POOL_TEST(threads_share_the_pool),
        POOL_TEST(narrowing_computes_the_reported_value),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
