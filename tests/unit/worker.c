/* Arguments, printf, limits and crashes, on the real drivers. */
#include "pool_fixture.h"

#include "base/confine.h"

#define POCL "libpocl.so.2"
#define RUSTICL "libRusticlOpenCL.so.1"
#define CLOVER "libMesaOpenCL.so.1"
#define OCLGRIND "/usr/lib/oclgrind/liboclgrind-rt-icd.so"

/* Every kind of argument that all four drivers take. Alignments hold with guard zones too. */
static const char buffers_text[] =
    "/*!\n[config]\nkernel_name: k\nglobal_size: 2 0 0\nlocal_size: 2 0 0\n[test]\n"
    "arg_out: 0 buffer int[2] 322 311\n"
    "arg_in: 1 buffer int[2] 1 2\n"
    "arg_in: 2 buffer int[2] 10 20\narg_out: 2 buffer int[2] 10 20\n"
    "arg_in: 3 int2 100 200\n"
    "#@ local: 4 8\n"
    "arg_in: 5 buffer int[1] NULL\n"
    "#@ alias: 6 of 2\n"
    "!*/\n"
    "kernel void k(global int *out, constant int *c, global int *g, int2 v, local int *l,\n"
    "              global int *none, global int *same) {\n"
    "    size_t i = get_local_id(0);\n"
    "    l[i] = c[i] + same[i];\n"
    "    barrier(CLK_LOCAL_MEM_FENCE);\n"
    "    out[i] = l[1 - i] + v.x + v.y + (none != 0) + (size_t)g % 64;\n"
    "}\n";

#define PIXELS                                                              \
    " image_type 2d image_width 2 image_height 1 image_channel_order RGBA " \
    "image_channel_data_type "

static const char images_text[] =
    "/*!\n[config]\nkernel_name: k\n[test]\n"
    "arg_in: 0 image uchar4 1 2 3 4 5 6 7 8" PIXELS "UNSIGNED_INT8\n"
    "arg_in: 1 sampler normalized_coords 0 addressing_mode clamp_to_edge filter_mode nearest\n"
    "arg_out: 2 image uchar4 5 6 7 8 205 205 205 205" PIXELS "UNSIGNED_INT8\n"
    "!*/\n"
    "kernel void k(read_only image2d_t in, sampler_t s, write_only image2d_t out) {\n"
    "    write_imageui(out, (int2)0, read_imageui(in, s, (int2)(9, 0)));\n"
    "}\n";

static const char printf_text[] = "/*!\n[config]\nkernel_name: k\n[test]\narg_in: 0 int 1\n"
                                  "[test]\narg_in: 0 int 2\n!*/\n"
                                  "kernel void k(int n) { printf(\"launch %d\", n); }\n";

static void need(const char *library, const char *version)
{
#ifdef __SANITIZE_ADDRESS__
    /* These are slow under the sanitizer, and reach no code of ours that the others do not. */
    if (str_eq(library, POCL) || str_eq(library, CLOVER))
        skip();
#endif
    if (!open_real(library) || !strstr(driver->version, version))
        skip();
}

static void assert_runs(const char *text)
{
    const struct kernel_case *c = kept_case(text);
    const struct execution *e = RUN(.c = c);
    assert_true(gave_expected(e, c));
    assert_false(e->launches[0].guard_hit);
}

static void takes_every_argument(const char *library)
{
    need(library, "");
    assert_false(driver->hardware);
    assert_runs(buffers_text);
    if (driver->clc_version < 12)
        return;
    assert_runs(images_text);
    const struct execution *e = RUN(.c = kept_case(printf_text));
    assert_string_equal(e->launches[0].printed, "launch 1");
    assert_string_equal(e->launches[1].printed, "launch 2");
    assert_null(strstr(e->log, "launch"));
}

static void pocl_takes_every_argument(void **state)
{
    (void)state;
    takes_every_argument(POCL);
}

static void rusticl_takes_every_argument(void **state)
{
    (void)state;
    takes_every_argument(RUSTICL);
}

static void clover_takes_every_argument(void **state)
{
    (void)state;
    takes_every_argument(CLOVER);
}

static void oclgrind_takes_every_argument(void **state)
{
    (void)state;
    takes_every_argument(OCLGRIND);
    assert_runs("/*!\n[config]\nkernel_name: k\n[test]\narg_in: 0 buffer int[512] repeat 3\n"
                "arg_out: 2 buffer int[1] 9\n#@ alias: 1 of 0 offset 1024 size 4\n!*/\n"
                "kernel void k(global int *all, global int *part, global int *out) {\n"
                "    *part = 9;\n    *out = all[256];\n}\n");
}

static void assert_skipped(const char *lines, const char *kernel, const char *why)
{
    AUTO_FREE char *text = xasprintf("/*!\n[config]\nkernel_name: k\n%s\n!*/\n%s\n", lines, kernel);
    assert_failure(RUN(.c = kept_case(text)), OUTCOME_SKIP, PHASE_NONE, why);
}

static void an_exceeded_limit_is_a_skip(void **state)
{
    (void)state;
    need(OCLGRIND, "");
    assert_skipped("[test]\ndimensions: 2\nglobal_size: 64 64 0\nlocal_size: 64 64 0",
                   "kernel void k() {}", "work-group size is 4096");
    assert_skipped("[test]\n#@ local: 0 20000",
                   "kernel void k(local int *p) { volatile local int own[5000]; *own = *p; }",
                   "local memory is 40000");
    assert_skipped("[test]\narg_in: 0 buffer int[20000] repeat 0",
                   "kernel void k(constant int *p) {}", "a constant buffer's size is 80000");
    assert_skipped("[test]\narg_out: 0 buffer long16[1100000] repeat 0",
                   "kernel void k(global long16 *p) {}", "a buffer's size");
    assert_skipped("[test]\narg_in: 0 image ushort 1 2 image_type 2d image_width 2 image_height 1 "
                   "image_channel_order RGB image_channel_data_type UNORM_SHORT_565",
                   "kernel void k(read_only image2d_t p) {}", "image format");
}

static void a_case_for_another_device_is_a_skip(void **state)
{
    (void)state;
    need(OCLGRIND, "");
    assert_skipped("clc_version_min: 20", "", "needs OpenCL C 2.0, and the device has 1.2");
    assert_skipped("build_options: -cl-std=CL3.0", "", "needs OpenCL C 3.0");
    assert_skipped("platform_regex: ^NVIDIA", "", "platform that matches ^NVIDIA");
    assert_skipped("require_device_extensions: cl_khr_fp64 cl_khr_fp6", "", "lacks cl_khr_fp6");
    assert_skipped("build_options: -cl-std=CL1.2 -cl-std=CL2.0", "", "needs OpenCL C 2.0");
    assert_skipped("build_options: -cl-std=cl2.0", "", "needs OpenCL C 2.0");
    assert_skipped("require_device_features: pipes", "", "lacks __opencl_c_pipes");
}

static void assert_options(const char *lines, const char *expected)
{
    AUTO_FREE char *text = xasprintf("/*!\n[config]\n%s\n!*/\n", lines);
    AUTO_FREE char *options = driver_options(driver, kept_case(text));
    assert_string_equal(options, expected);
}

static void the_language_is_chosen_as_piglit_does(void **state)
{
    (void)state;
    need(OCLGRIND, "");
    assert_options("", "-cl-std=CL1.2");
    assert_options("build_options: -DA\nclc_version_max: 11", "-DA -cl-std=CL1.1");
    assert_options("clc_version_max: 10", "");
    assert_options("build_options: -DA=-cl-std", "-DA=-cl-std -cl-std=CL1.2");
    assert_options("build_options: -cl-std=CL1.1", "-cl-std=CL1.1");
}

static void a_kernel_cannot_include_our_files(void **state)
{
    (void)state;
    if (!confine_available())
        skip();
    need(OCLGRIND, "");
    put("team.secret", "hunter2\n");
    AUTO_FREE char *path = realpath("team.secret", NULL);
    AUTO_CASE *c = case_copy(kept_case(printf_text));
    case_set_source(c, xasprintf("#include \"%s\"\n", path));
    const struct execution *e = RUN(.c = c);
    assert_failure(e, OUTCOME_BUILD_ERROR, PHASE_BUILD, "Permission denied");
    assert_null(strstr(e->build_log, "hunter2"));
}

static void pocl_runs_out_of_stack_unless_it_is_big(void **state)
{
    (void)state;
    need(POCL, "3.1");
    const struct kernel_case *c = shipped_case("big-private-across-barrier.cl");
    assert_true(gave_expected(RUN(.c = c, .big_stack = true), c));
    assert_failure(RUN(.c = c), OUTCOME_CRASH, PHASE_RUN, "stack overflow");
}

/* PoCL's own handler for SIGFPE must stay in charge. */
static void pocl_steps_over_a_division_by_zero(void **state)
{
    (void)state;
    need(POCL, "3.1");
    const struct kernel_case *c =
        kept_case("/*!\n[config]\nkernel_name: k\n[test]\narg_in: 0 buffer int[2] 1 0\n!*/\n"
                  "kernel void k(global int *p) { p[0] /= p[1]; }\n");
    assert_int_equal(RUN(.c = c)->outcome, OUTCOME_PASS);
}

/* PoCL complains of a method that it lacks, and goes on with another. */
static void pocl_has_the_methods_that_we_try(void **state)
{
    (void)state;
    need(POCL, "");
    const struct kernel_case *c = kept_case(printf_text);
    assert_true(strings_has(&driver->switches, "POCL_WORK_GROUP_METHOD=loops"));
    for (size_t i = 0; i < driver->switches.count; i++)
        if (str_starts(driver->switches.items[i], "POCL_WORK_GROUP_METHOD="))
            assert_null(strstr(RUN(.c = c, .env = driver->switches.items[i])->log, "Unknown"));
}

static const struct kernel_case *writing_seven(const char *source)
{
    AUTO_FREE char *text = xasprintf("/*!\n[config]\n[test]\nkernel_name: k\n"
                                     "arg_out: 0 buffer int[1] 7\n!*/\n%s\n",
                                     source);
    return kept_case(text);
}

/* Without its declaration, a builtin's name is free for a variable. */
static void a_lean_build_has_the_builtins_that_it_needs_and_no_others(void **state)
{
    (void)state;
    need(POCL, "3.1");
    const struct kernel_case *named =
        writing_seven("kernel void k(global int *o) { *o = abs(-7); }");
    const struct kernel_case *pasted = writing_seven(
        "#define TO(t) convert_##t\nkernel void k(global int *o) { *o = TO(int)(7.5f); }");
    const struct kernel_case *clashing =
        writing_seven("#define GLUE(a, b) a##b\nconstant int GLUE(get_work, _dim) = 7;\n"
                      "kernel void k(global int *o) { *o = GLUE(get_work, _dim); }");
    assert_true(gave_expected(RUN(.c = named, .lean = true), named));
    assert_true(gave_expected(RUN(.c = pasted, .lean = true), pasted));
    assert_true(gave_expected(RUN(.c = clashing, .lean = true), clashing));
    assert_int_equal(RUN(.c = clashing)->outcome, OUTCOME_BUILD_ERROR);
}

static void an_abort_inside_llvm_has_a_stack(void **state)
{
    (void)state;
    need(RUSTICL, "22.3");
    const struct execution *e = RUN(.c = shipped_case("mesa-as_uint2-const.cl"));
    assert_failure(e, OUTCOME_CRASH, PHASE_BUILD, "SIGABRT");
    assert_holds(e->log, "Assertion");
    bool demangled = false;
    for (size_t i = 0; i < e->n_frames; i++)
        demangled |=
            e->frames[i].function && str_starts(e->frames[i].function, "llvm::PassManager<");
    assert_true(demangled);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        POOL_TEST(pocl_takes_every_argument),
        POOL_TEST(rusticl_takes_every_argument),
        POOL_TEST(clover_takes_every_argument),
        POOL_TEST(oclgrind_takes_every_argument),
        POOL_TEST(an_exceeded_limit_is_a_skip),
        POOL_TEST(a_case_for_another_device_is_a_skip),
        POOL_TEST(the_language_is_chosen_as_piglit_does),
        POOL_TEST(a_kernel_cannot_include_our_files),
        POOL_TEST(pocl_runs_out_of_stack_unless_it_is_big),
        POOL_TEST(pocl_steps_over_a_division_by_zero),
        POOL_TEST(pocl_has_the_methods_that_we_try),
        POOL_TEST(a_lean_build_has_the_builtins_that_it_needs_and_no_others),
        POOL_TEST(an_abort_inside_llvm_has_a_stack),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
