/* Comparison, signatures and rates: the parts of the judge that need no driver. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>
#include <float.h>
#include <math.h>
#include <signal.h>

#include "base/text_diff.h"
#include "check/compare.h"
#include "culprit/signature.h"
#include "judge/judge.h"

static bool reals_equal(enum scalar s, double want, double got, uint64_t ulp, double absolute)
{
    uint8_t a[8], b[8];
    scalar_set_real(s, want, a);
    scalar_set_real(s, got, b);
    const struct arg arg = { .out = { { s, 1 }, 1, a }, .tolerance = { true, ulp, absolute } };
    return component_equal(&arg, 0, a, b);
}

static void floats_compare_by_ulp_and_by_absolute_tolerance(void **state)
{
    (void)state;
    assert_true(reals_equal(SCALAR_FLOAT, 1, 1 + 2 * FLT_EPSILON, 2, 0));
    assert_false(reals_equal(SCALAR_FLOAT, 1, 1 + 3 * FLT_EPSILON, 2, 0));
    assert_true(reals_equal(SCALAR_FLOAT, 1, 1 - 2 * FLT_EPSILON, 2, 0));
    assert_true(reals_equal(SCALAR_DOUBLE, -1, -1 - DBL_EPSILON, 1, 0));
    assert_false(reals_equal(SCALAR_DOUBLE, -1, -1 - DBL_EPSILON, 0, 0));
    assert_true(reals_equal(SCALAR_HALF, 1, 1 + 0x1p-10, 1, 0));
    assert_false(reals_equal(SCALAR_HALF, 1, 1 + 0x1p-9, 1, 0));
    assert_true(reals_equal(SCALAR_FLOAT, 0.0, -0.0, 0, 0));
    assert_true(reals_equal(SCALAR_FLOAT, 1, 1.0005, 0, 0.001));
    assert_false(reals_equal(SCALAR_FLOAT, 1, 1000, 0, 0.001));
}

static void no_tolerance_excuses_a_nan_or_an_infinity(void **state)
{
    (void)state;
    assert_true(reals_equal(SCALAR_FLOAT, NAN, -NAN, 0, 0));
    assert_false(reals_equal(SCALAR_FLOAT, NAN, 1, UINT32_MAX, 1e30));
    assert_false(reals_equal(SCALAR_FLOAT, 1, NAN, UINT32_MAX, 1e30));
    assert_false(reals_equal(SCALAR_FLOAT, INFINITY, FLT_MAX, 4, 0));
    assert_false(reals_equal(SCALAR_FLOAT, INFINITY, -INFINITY, UINT32_MAX, 0));
    assert_false(reals_equal(SCALAR_FLOAT, FLT_MAX, 1, 4, 0));
}

static void integers_compare_exactly_and_padding_not_at_all(void **state)
{
    (void)state;
    const uint64_t big[] = { UINT64_MAX, UINT64_MAX - 1 };
    const struct arg longs = { .out = { { SCALAR_ULONG, 1 }, 1, NULL } };
    assert_false(component_equal(&longs, 0, (const uint8_t *)big, (const uint8_t *)(big + 1)));

    const uint8_t want[] = { 1, 2, 3, 0, 4, 5, 6, 0 }, got[] = { 1, 2, 3, 9, 4, 5, 6, 9 };
    struct arg arg = { .out = { { SCALAR_UCHAR, 3 }, 2, NULL } };
    const struct place place = { .arg = &arg };
    assert_true(place_equal(&place, want, got));
    arg.out.type = (struct value_type){ SCALAR_UINT, 1 };
    assert_false(place_equal(&place, want, got));
    arg.padding = "...x";
    assert_true(place_equal(&place, want, got));
    arg.padding = "...x....";
    assert_false(place_equal(&place, want, got));
}

static bool prints_equal(const char *source, uint64_t items, const char *want, const char *got)
{
    struct launch launch = { .global = { items, 1, 1 } };
    const struct kernel_case c = { .language = &language_opencl_c,
                                   .source = (char *)source,
                                   .launches = &launch,
                                   .n_launches = 1 };
    const struct place place = { .c = &c };
    return place_equal(&place, (const uint8_t *)want, (const uint8_t *)got);
}

static void work_items_may_print_in_any_order(void **state)
{
    (void)state;
    const char *lines = "printf(\"%d %d\\n\", a, b);", *pieces = "printf(\"%d \", a);";
    assert_true(prints_equal(lines, 2, "0 7\n1 8\n", "1 8\n0 7\n"));
    assert_false(prints_equal(lines, 1, "0 7\n1 8\n", "1 8\n0 7\n"));
    assert_false(prints_equal(lines, 2, "0 7\n1 8\n", "0 8\n1 7\n"));
    assert_false(prints_equal(lines, 2, "0 7\n0 7\n", "0 7\n"));
    assert_true(prints_equal(pieces, 2, "7 8 ", "8 7 "));
    assert_true(prints_equal(lines, 1, "nan inf\n", "-nan infinity\n"));
    assert_true(prints_equal(lines, 1, "nan NAN\n", "-nan(ind) NAN(0x1_F)\n"));
    assert_false(prints_equal(lines, 1, "nan\n", "nan(1 2)\n"));
}

static void messages_lose_what_differs_between_runs(void **state)
{
    static const char *const logs[][2] = {
        { "app: ./lib/T.h:333: virtual void S::Vector<int>::check(int) const: Assertion `n == 2' "
          "failed.\n",
          "assertion `n == 2' failed in S::Vector::check" },
        { "1 warning generated.\nLLVM ERROR: Cannot select: 0x55d0c8: v8i33 = add t12\n",
          "LLVM ERROR: Cannot select: N: vNiN = add t12" },
        { "thread 'main' panicked at 'index 7', /build/mesa-Xy/src/a.rs:12:5\n",
          "thread 'main' panicked at 'index N', a.rs:N:N" },
        { "\nOCLGRIND FATAL ERROR (./src/W.cpp:1519)\nUndefined external function: "
          "llvm.usub.sat.i32\n",
          "Undefined external function: llvm.usub.sat.iN" },
        { "dlopen(\"/tmp/x/k.so\") failed with '/tmp/x/k.so: undefined symbol: _Z4waiti'.\n",
          "undefined symbol: _Z4waiti" },
        { "k.cl:3:1: warning: Invalid use of nothing\n", NULL },
    };
    (void)state;
    for (size_t i = 0; i < ARRAY_SIZE(logs); i++) {
        AUTO_FREE char *message = signature_message(logs[i][0]);
        assert_string_equal(message ? message : "none", logs[i][1] ? logs[i][1] : "none");
    }
}

static struct execution failure(enum outcome outcome, struct stack_frame *frames, size_t count)
{
    return (struct execution){ .outcome = outcome,
                               .phase = PHASE_BUILD,
                               .detail = "killed by SIGSEGV",
                               .signal = SIGSEGV,
                               .log = "",
                               .build_log = "",
                               .frames = frames,
                               .n_frames = count };
}

static void a_bare_signal_is_named_by_its_frames(void **state)
{
    (void)state;
    struct stack_frame frames[] = { { "libc.so.6", "memcpy", 1 },
                                    { "libLLVM-15.so.1", "llvm::Use::set(llvm::Value*)", 2 },
                                    { "libMesa.so.1", NULL, 0x30 } };
    const struct execution e = failure(OUTCOME_CRASH, frames, 3);
    AUTO_FREE char *signature = signature_of(&e, NULL);
    AUTO_FREE char *summary = signature_summary(&e);
    assert_string_equal(signature, "killed by SIGSEGV < llvm::Use::set < libMesa+0x30");
    assert_string_equal(summary, "SIGSEGV in llvm::Use::set");

    /* Any miscompilation can crash in the kernel's own code. */
    frames[1] = (struct stack_frame){ NULL, NULL, 0 };
    assert_null(signature_of(&e, NULL));
}

static void a_hang_is_named_by_what_its_samples_share(void **state)
{
    (void)state;
    struct stack_frame one[] = { { "libd.so", "hash", 1 }, { "libd.so", "fold", 2 } };
    struct stack_frame two[] = { { "libd.so", "equal", 3 }, { "libd.so", "fold", 4 } };
    const struct execution a = failure(OUTCOME_HANG, one, 2), b = failure(OUTCOME_HANG, two, 2);
    AUTO_FREE char *first = signature_of(&a, &b);
    AUTO_FREE char *second = signature_of(&b, &a);
    assert_string_equal(first, "hang in build < fold");
    assert_string_equal(second, first);
}

static void a_rare_failure_needs_more_passes_to_be_fixed(void **state)
{
    (void)state;
    assert_in_range(judge_runs_to_clear(5, 5), 5, 10);
    assert_true(pow(0.7, judge_runs_to_clear(80, 24)) < 1e-4);
    /* Measured at 40%, though it is 30%. */
    assert_true(pow(0.7, judge_runs_to_clear(80, 32)) < 1e-3);
    assert_true(judge_runs_to_clear(80, 4) > judge_runs_to_clear(80, 24));
}

static void a_diff_keeps_the_lines_between_changes(void **state)
{
    (void)state;
    AUTO_FREE char *diff = diff_unified("a\nb\nc\nd\n", "a\nB\nc\nd\ne\n", "x", "y");
    assert_string_equal(diff, "--- x\n+++ y\n@@ -1,4 +1,5 @@\n a\n-b\n+B\n c\n d\n+e\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(floats_compare_by_ulp_and_by_absolute_tolerance),
        cmocka_unit_test(no_tolerance_excuses_a_nan_or_an_infinity),
        cmocka_unit_test(integers_compare_exactly_and_padding_not_at_all),
        cmocka_unit_test(work_items_may_print_in_any_order),
        cmocka_unit_test(messages_lose_what_differs_between_runs),
        cmocka_unit_test(a_bare_signal_is_named_by_its_frames),
        cmocka_unit_test(a_hang_is_named_by_what_its_samples_share),
        cmocka_unit_test(a_rare_failure_needs_more_passes_to_be_fixed),
        cmocka_unit_test(a_diff_keeps_the_lines_between_changes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
