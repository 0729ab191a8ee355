/* What the real drivers say of their devices, and the skips that follow from it. */
#include <limits.h>

#include "pool_fixture.h"

#include <inttypes.h>

#define POCL "libpocl.so.2"
#define RUSTICL "libRusticlOpenCL.so.1"
#define CLOVER "libMesaOpenCL.so.1"
#define OCLGRIND "/usr/lib/oclgrind/liboclgrind-rt-icd.so"

#define IMAGE                                                                                   \
    "image uchar4 1 2 3 4 image_type 2d image_width 1 image_height 1 image_channel_order RGBA " \
    "image_channel_data_type UNSIGNED_INT8"
#define SAMPLER "sampler normalized_coords 0 addressing_mode none filter_mode nearest"

static const struct capabilities *need(const char *library, const char *version)
{
#ifdef __SANITIZE_ADDRESS__
    /* These are slow under the sanitizer. */
    if (strstr(library, "libpocl") || str_eq(library, CLOVER))
        skip();
#endif
    if (!open_real(library) || !strstr(driver->version, version))
        skip();
    return &driver->capabilities;
}

static const struct execution *run_kernel(const char *lines, const char *source)
{
    AUTO_FREE char *text = xasprintf("/*!\n[config]\nkernel_name: k\n%s\n!*/\n%s\n", lines, source);
    return RUN(.c = kept_case(text));
}

/* The compiler's own macros are a second witness. */
static void assert_agrees_with_its_compiler(const struct capabilities *has)
{
    const struct execution *e = run_kernel(
        "[test]\narg_out: 0 buffer int[5] repeat 0",
        "kernel void k(global int *p) {\np[0] = p[1] = p[2] = p[3] = 0;\np[4] = sizeof(p) * 8;\n"
        "#ifdef __ENDIAN_LITTLE__\np[0] = 1;\n#endif\n#ifdef __EMBEDDED_PROFILE__\np[1] = 1;\n"
        "#endif\n#ifdef cl_khr_fp64\np[2] = 1;\n#endif\n#ifdef __IMAGE_SUPPORT__\np[3] = 1;\n"
        "#endif\n}");
    assert_int_equal(e->outcome, OUTCOME_PASS);
    const int32_t said[] = { has->little_endian, has->embedded, has->double_config != 0,
                             has->images, (int32_t)has->address_bits };
    assert_memory_equal(e->launches[0].outputs[0].bytes, said, sizeof said);
    assert_true(has->single_config & FLOAT_ROUND_TO_NEAREST);
    assert_int_equal(e->launches[0].sub_group_size > 0, has->sub_groups);
}

static void pocl_describes_itself(void **state)
{
    (void)state;
    const struct capabilities *has = need(POCL, "3.1");
    assert_agrees_with_its_compiler(has);
    const uint32_t versions[MAX_LANGUAGES] = { 10, 11, 12, 30 };
    assert_memory_equal(has->languages, versions, sizeof versions);
    assert_int_equal(has->version, 30);
    assert_true(str_has_word(has->features, "__opencl_c_fp64"));
    assert_true(has->double_config & FLOAT_FMA);
    assert_int_equal(has->half_config, 0);
}

static void rusticl_describes_itself(void **state)
{
    (void)state;
    const struct capabilities *has = need(RUSTICL, "22.3");
    assert_agrees_with_its_compiler(has);
    assert_int_equal(has->limits.printf_buffer, 1 << 20);
    assert_false(has->single_config & FLOAT_DENORMALS);
}

static void an_old_device_has_the_languages_up_to_its_own(void **state)
{
    (void)state;
    const struct capabilities *has = need(CLOVER, "22.3");
    const uint32_t versions[MAX_LANGUAGES] = { 10, 11 };
    assert_memory_equal(has->languages, versions, sizeof versions);
    assert_false(has->non_uniform_groups);
}

/* None of Debian 12's drivers has sub-groups. POCL7 is as for `make check-upgrade`. */
static void a_launch_tells_its_sub_group_size(void **state)
{
    (void)state;
    /* A skip runs no cleanup. */
    char library[PATH_MAX];
    snprintf(library, sizeof library, "%s/lib/libpocl.so", getenv("POCL7") ?: "/opt/pocl7");
    assert_true(need(library, "")->sub_groups);
    const struct execution *e = run_kernel(
        "build_options: -cl-std=CL3.0\nglobal_size: 24 0 0\n"
        "[test]\nlocal_size: 8 0 0\narg_out: 0 buffer uint[1] 0\n"
        "[test]\nlocal_size: 12 0 0\narg_out: 0 buffer uint[1] 0",
        "kernel void k(global uint *p) { if (!get_global_id(0)) *p = get_max_sub_group_size(); }");
    assert_int_equal(e->n_launches, 2);
    for (size_t i = 0; i < e->n_launches; i++)
        assert_memory_equal(e->launches[i].outputs[0].bytes, &e->launches[i].sub_group_size, 4);
}

static const struct execution *run_with_many(uint64_t count, const char *type, const char *value)
{
    AUTO_BUF lines = { 0 };
    AUTO_BUF source = { 0 };
    buf_adds(&lines, "[test]");
    for (uint64_t i = 0; i < count; i++) {
        buf_addf(&lines, "\narg_in: %" PRIu64 " %s", i, value);
        buf_addf(&source, "%s%s a%" PRIu64, i ? ", " : "kernel void k(", type, i);
    }
    buf_adds(&source, ") {}");
    return run_kernel(lines.data, source.data);
}

static void assert_limit(uint64_t most, const char *type, const char *value, const char *name)
{
    assert_string_equal(run_with_many(most, type, value)->detail, "");
    assert_failure(run_with_many(most + 1, type, value), OUTCOME_SKIP, PHASE_NONE, name);
}

static void rusticl_gets_no_more_than_it_takes(void **state)
{
    (void)state;
    const struct device_limits *limits = &need(RUSTICL, "22.3")->limits;
    assert_limit(limits->samplers, "sampler_t", SAMPLER, "number of samplers");
    assert_limit(limits->write_images, "write_only image2d_t", IMAGE, "write-only images");
    assert_limit(limits->read_images, "read_only image2d_t", IMAGE, "read-only images");
}

static void pocl_gets_no_more_than_it_takes(void **state)
{
    (void)state;
    const struct device_limits *limits = &need(POCL, "3.1")->limits;
    assert_limit(limits->constant_args, "constant int *", "buffer int[1] 0", "constant arguments");
}

static void pointers_count_as_arguments(void **state)
{
    (void)state;
    need(OCLGRIND, "21.10");
    assert_limit(128, "global int *", "buffer int[1] 0", "size of the arguments is 1032");
    assert_limit(128, "char", "char 0", "number of arguments is 129");
}

static const struct execution *run_with_constants(uint64_t count, uint64_t bytes)
{
    AUTO_FREE char *value = xasprintf("buffer int[%" PRIu64 "] repeat 0", bytes / 4);
    return run_with_many(count, "constant int *", value);
}

static void the_limit_on_constant_buffers_is_for_each(void **state)
{
    (void)state;
    const uint64_t limit = need(POCL, "3.1")->limits.constant_buffer;
    assert_int_equal(run_with_constants(2, limit)->outcome, OUTCOME_PASS);
    assert_failure(run_with_constants(1, limit + 4), OUTCOME_SKIP, PHASE_NONE,
                   "a constant buffer's size");
}

static void a_device_may_have_no_room_for_all_of_them(void **state)
{
    (void)state;
    need(OCLGRIND, "21.10");
    assert_failure(run_with_constants(2, 40000), OUTCOME_SKIP, PHASE_NONE,
                   "all constant buffers is 80000");
    assert_int_equal(run_with_constants(2, 30000)->outcome, OUTCOME_PASS);
}

static void assert_skipped(const char *lines, const char *why)
{
    assert_failure(run_kernel(lines, "kernel void k() {}"), OUTCOME_SKIP, PHASE_NONE, why);
}

static void what_a_device_must_refuse_is_a_skip(void **state)
{
    (void)state;
    need(RUSTICL, "22.3");
    assert_skipped("build_options: -cl-fp32-correctly-rounded-divide-sqrt", "lacks -cl-fp32");
    assert_skipped("build_options: -cl-std=CL2.0", "OpenCL C 2.0, and the device has 1.2, 3.0");
    assert_skipped("build_options: -cl-std=CL3.0\n[test]\nglobal_size: 3 0 0\nlocal_size: 2 0 0",
                   "lacks non-uniform work-groups");
}

static void a_device_that_rounds_correctly_takes_the_option(void **state)
{
    (void)state;
    need(POCL, "3.1");
    const char *lines = "build_options: -cl-fp32-correctly-rounded-divide-sqrt";
    assert_int_equal(run_kernel(lines, "kernel void k() {}")->outcome, OUTCOME_PASS);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        POOL_TEST(pocl_describes_itself),
        POOL_TEST(rusticl_describes_itself),
        POOL_TEST(an_old_device_has_the_languages_up_to_its_own),
        POOL_TEST(a_launch_tells_its_sub_group_size),
        POOL_TEST(rusticl_gets_no_more_than_it_takes),
        POOL_TEST(pocl_gets_no_more_than_it_takes),
        POOL_TEST(pointers_count_as_arguments),
        POOL_TEST(the_limit_on_constant_buffers_is_for_each),
        POOL_TEST(a_device_may_have_no_room_for_all_of_them),
        POOL_TEST(what_a_device_must_refuse_is_a_skip),
        POOL_TEST(a_device_that_rounds_correctly_takes_the_option),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
