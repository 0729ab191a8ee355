/* The table of compiler stacks, and what it makes of build logs. */
#include "case_support.h"

#include "driver/driver.h"
#include "driver/stacks/list.h"
#include "driver/stacks/settings.h"

#define NVIDIA "NVIDIA CUDA"
#define AMD "AMD Accelerated Parallel Processing"
#define INTEL "Intel(R) OpenCL Graphics"
#define POCL "Portable Computing Language"
#define STRANGER "Some Platform"

#define SHARED_DATA \
    "ptxas error   : Entry function 'k' uses too much shared data (0x20000 bytes, 0xc000 max)\n"
#define LOCAL_MEMORY "local memory (204850) exceeds limit (65536) in function 'k'\n"

static bool names_a_limit(const char *platform, const char *log)
{
    AUTO_FREE char *name = xstrdup(platform);
    return driver_log_names_a_limit(&(struct driver){ .platform = name }, log);
}

static void a_compilers_own_word_on_a_limit_counts(void **state)
{
    (void)state;
    static const char *const logs[][2] = {
        { NVIDIA, "(0): Warning: Function k is a kernel, so overriding noinline\n" SHARED_DATA },
        { AMD, "error: " LOCAL_MEMORY },
        { AMD, "lld: error: " LOCAL_MEMORY },
        { AMD, "error: stack frame size (149840) exceeds limit (131056) in function 'k'\n" },
        { AMD, "error: local memory limit exceeded (98304) in k\n" },
        { "Clover", "error: " LOCAL_MEMORY },
        { INTEL, "error: total scratch space exceeds HW supported limit for kernel k: 587264 bytes "
                 "(max permitted PTSS 262144 bytes)\n" },
        { INTEL, "error: Total size of kernel arguments exceeds limit! Total arguments size: 2056, "
                 "limit: 2048\n" },
        { STRANGER, SHARED_DATA },
    };
    for (size_t i = 0; i < ARRAY_SIZE(logs); i++)
        if (!names_a_limit(logs[i][0], logs[i][1]))
            fail_msg("no limit in: %s", logs[i][1]);
    assert_false(names_a_limit(POCL, SHARED_DATA));
}

static void the_sources_words_do_not(void **state)
{
    (void)state;
    static const char *const logs[] = {
        "",
        "input.cl:2:14: error: use of undeclared identifier 'y'\n"
        "    out[0] = y; // too much, exceeds limit\n             ^\n",
        "input.cl:2:9: error: expected ';'\n" SHARED_DATA "        ^~~~\n",
        "input.cl:1:2: error: " LOCAL_MEMORY,
        "error: /tmp/tempfile_Xb1.cl:1:2: " LOCAL_MEMORY,
        "warning: /tmp/tempfile_Xb1.cl:1:2: " SHARED_DATA,
        "<kernel>:1:2: error: " SHARED_DATA "#error " SHARED_DATA " ^\n",
        "input.cl:3:5: error: use of undeclared identifier 'out_of_resources'\n",
        "ptxas fatal   : Unresolved extern function 'uses too much shared data'\n",
    };
    static const char *const platforms[] = { NVIDIA, AMD, INTEL, POCL, "rusticl", STRANGER };
    for (size_t i = 0; i < ARRAY_SIZE(logs); i++)
        for (size_t k = 0; k < ARRAY_SIZE(platforms); k++)
            if (names_a_limit(platforms[k], logs[i]))
                fail_msg("%s has a limit in: %s", platforms[k], logs[i]);
}

static void no_family_hides_another(void **state)
{
    (void)state;
    size_t count = 0;
    for (const struct family *f; (f = family_at(count)); count++) {
        assert_ptr_equal(family_of_platform(f->platform), f);
        assert_ptr_equal(family_of_library(f->libraries), f);
    }
    assert_true(count >= 7);
    assert_ptr_equal(stack_of_family(family_of_platform("Clover")), &stack_mesa);
    assert_null(stack_of_family(family_of_platform(STRANGER)));
}

static void vendors_macros_are_known(void **state)
{
    (void)state;
    assert_true(stacks_define_macro("POCL_DEVICE_ADDRESS_BITS"));
    assert_true(stacks_define_macro("__NV_CL_C_VERSION"));
    assert_false(stacks_define_macro("TILE"));
}

#define CBS "POCL_WORK_GROUP_METHOD=cbs"

static bool is_open(const struct driver *d, const char *setting)
{
    AUTO_STRINGS open = { 0 };
    settings_list_open(d, &open);
    return strings_has(&open, setting);
}

static void settings_fit_the_version_the_device_and_the_users_own(void **state)
{
    (void)state;
    char *own[] = { "POCL_WORK_GROUP_METHOD=loops" };
    assert_true(is_open(&(struct driver){ .stack = "pocl", .version = "7.1" }, CBS));
    assert_false(is_open(&(struct driver){ .stack = "pocl", .version = "3.1" }, CBS));
    assert_false(
        is_open(&(struct driver){ .stack = "pocl", .version = "7.1", .hardware = true }, CBS));
    assert_false(
        is_open(&(struct driver){ .stack = "pocl", .version = "7.1", .env = { own, 1 } }, CBS));

    const struct kernel_case c = { .settings = CBS };
    AUTO_FREE char *old =
        settings_refusal(&(struct driver){ .stack = "pocl", .version = "3.1" }, &c);
    assert_non_null(old);
    assert_null(settings_refusal(&(struct driver){ .stack = "intel", .version = "2026" }, &c));
}

static void no_instruction_set_is_open_that_the_processor_lacks(void **state)
{
    (void)state;
#ifdef __x86_64__
    const struct driver intel = { .stack = "intel", .version = "2026" };
    const struct driver pocl = { .stack = "pocl", .version = "7.1" };
    assert_int_equal(is_open(&intel, "CL_CONFIG_CPU_TARGET_ARCH=skx"),
                     __builtin_cpu_supports("avx512bw") != 0);
    assert_int_equal(is_open(&pocl, "POCL_KERNELLIB_NAME=avx2"),
                     __builtin_cpu_supports("avx2") != 0);
#else
    assert_false(
        is_open(&(struct driver){ .stack = "pocl", .version = "7.1" }, "POCL_KERNELLIB_NAME=sse2"));
#endif
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_compilers_own_word_on_a_limit_counts),
        cmocka_unit_test(the_sources_words_do_not),
        cmocka_unit_test(no_family_hides_another),
        cmocka_unit_test(vendors_macros_are_known),
        cmocka_unit_test(settings_fit_the_version_the_device_and_the_users_own),
        cmocka_unit_test(no_instruction_set_is_open_that_the_processor_lacks),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
