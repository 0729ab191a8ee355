/* Headers: piglit's lines, our `#@` lines, and what is refused. */
#include "case_support.h"

#include <CL/cl.h>

static void numbers_read_as_people_write_them(void **state)
{
    (void)state;
    static const struct {
        enum scalar type;
        const char *word;
        uint64_t bits;
    } rows[] = {
        { SCALAR_CHAR, "0xff", 0xff },
        { SCALAR_INT, "010", 8 },
        { SCALAR_UINT, "7u", 7 },
        { SCALAR_LONG, "0xfffffffffffffff9", (uint64_t)-7 },
        { SCALAR_LONG, "-9223372036854775808", UINT64_C(1) << 63 },
        { SCALAR_FLOAT, ".5", 0x3f000000 },
        { SCALAR_FLOAT, "1.", 0x3f800000 },
        { SCALAR_FLOAT, "1.0f", 0x3f800000 },
        { SCALAR_FLOAT, "1E2", 0x42c80000 },
        { SCALAR_FLOAT, "0x10", 0x41800000 },
        { SCALAR_FLOAT, "-INFINITY", 0xff800000 },
        { SCALAR_HALF, "0.3", 0x34cd },
        { SCALAR_HALF, "2049", 0x6800 },
        { SCALAR_HALF, "2051", 0x6802 },
        { SCALAR_HALF, "6e-8", 1 },
        { SCALAR_HALF, "65519", 0x7bff },
        { SCALAR_HALF, "65520", 0x7c00 },
    };
    for (size_t i = 0; i < ARRAY_SIZE(rows); i++) {
        uint8_t bytes[8];
        assert_int_equal(scalar_parse(rows[i].type, rows[i].word, bytes), 0);
        assert_int_equal(scalar_bits(rows[i].type, bytes), rows[i].bits);
    }
}

static void config_gives_defaults_and_its_kernel_keeps_arguments(void **state)
{
    (void)state;
    AUTO_CASE *c = parse("// licence\n/*!\n[ config ]  # comment\nname: all\nkernel_name: k\n"
                         "dimensions: 2\nglobal_size: 8 4 0\nrequire_device_features: int64\n"
                         "[test]\narg_in: 1 int 5\narg_out: 0 buffer int[2] 1 \\ # more\n  2\n"
                         "[test]\nkernel_name: other\nlocal_size: NULL\nglobal_offset: 1 2 3\n"
                         "[test]\nname: third\narg_out: 0 buffer int[1] 9\n!*/\nint x;\n");
    assert_string_equal(c->name, "all");
    assert_string_equal(c->device_features, "int64");
    assert_string_equal(c->source, "// licence\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\nint x;\n");
    assert_int_equal(c->n_launches, 3);
    const struct launch *l = c->launches;
    assert_memory_equal(l[0].global, ((uint64_t[]){ 8, 4, 1 }), sizeof l->global);
    assert_memory_equal(l[0].local, ((uint64_t[]){ 1, 1, 1 }), sizeof l->local);
    assert_true(l[0].has_local && !l[1].has_local);
    assert_memory_equal(l[1].offset, ((uint64_t[]){ 1, 2, 0 }), sizeof l->offset);
    assert_data(&l[0].args[0].out, "int[2] 1 2");
    assert_null(l[0].args[0].in.bytes);
    assert_int_equal(l[1].n_args, 0);
    assert_data(&launch_arg(&l[2], 1)->in, "int[1] 5");
    assert_survives(c);
}

static void every_kind_of_argument_is_read(void **state)
{
    (void)state;
    AUTO_CASE *c = parse(LAUNCH(
        "arg_in: 0 buffer short3[3] repeat 1 2\narg_in: 1 buffer int[9] NULL\narg_in: 2 int16 "
        "NULL\n"
        "arg_out: 3 image uchar4 repeat 7 image_type 2d image_width 2 image_height 1 "
        "image_channel_order bgra image_channel_data_type UNORM_INT8 tolerance 1\n"
        "arg_in: 4 sampler normalized_coords 1 addressing_mode mirrored_repeat filter_mode LINEAR\n"
        "arg_out: 5 buffer float[1] 1 tolerance 0.001\narg_out: 6 buffer half[1] 1 tolerance 2 "
        "ulp"));
    const struct arg *a = c->launches[0].args;
    assert_data(&a[0].in, "short3[3] 1 2 1 2 1 2 1 2 1");
    assert_int_equal(a[0].size, 24);
    assert_int_equal(a[1].kind, ARG_NULL);
    assert_true(a[2].kind == ARG_LOCAL && a[2].size == 64);
    assert_true(a[3].image.channel_order == CL_BGRA && a[3].size == 8);
    assert_true(a[3].tolerance.absolute == 1);
    assert_int_equal(a[4].sampler.addressing, CL_ADDRESS_MIRRORED_REPEAT);
    assert_true(a[5].tolerance.absolute == 0.001 && a[5].tolerance.ulp == 0);
    assert_true(a[6].tolerance.absolute == 0 && a[6].tolerance.ulp == 2);
    assert_survives(c);
}

static void random_depends_on_seed_and_index_alone(void **state)
{
    (void)state;
    AUTO_CASE *a = parse(LAUNCH("arg_in: 0 buffer ulong[1] random\narg_in: 1 ulong random"));
    AUTO_CASE *b = parse(LAUNCH("arg_in: 0 buffer ulong[1] random\n#@ seed: 1"));
    /* SplitMix64's first number from a state of 0. */
    assert_data(&a->launches[0].args[0].in, "ulong[1] 0xe220a8397b1dcdaf");
    assert_memory_not_equal(a->launches[0].args[0].in.bytes, a->launches[0].args[1].in.bytes, 8);
    assert_memory_not_equal(a->launches[0].args[0].in.bytes, b->launches[0].args[0].in.bytes, 8);
}

static void extension_lines_say_what_piglit_cannot(void **state)
{
    (void)state;
    AUTO_CASE *c =
        parse(LAUNCH("#@ compare: 0, 1 stdout\n#@ layout: 0 struct { char a; int b[2]; }\n"
                     "arg_in: 0 buffer uchar[24] repeat 0\n#@ tolerance: 1 0.5 4 ulp\n"
                     "arg_in: 1 buffer float[8] repeat 1 #@ note: at the end\n"
                     "arg_in: 2 int NULL\n#@ local: 2 4096\n#@ alias: 3 of 1 offset 16\n"
                     "#@ timeout: 2.5\n#@ origin: a forum"));
    const struct arg *a = c->launches[0].args;
    assert_int_equal(c->launches[0].printed, OUTPUT_COMPARED);
    assert_true(a[0].output == OUTPUT_COMPARED && a[1].output == OUTPUT_COMPARED);
    assert_data(&a[1].out, "float[8]");
    assert_string_equal(a[0].padding, ".xxx........");
    assert_true(a[1].tolerance.absolute == 0.5 && a[1].tolerance.ulp == 4);
    assert_true(a[2].kind == ARG_LOCAL && a[2].size == 4096);
    assert_true(a[3].kind == ARG_ALIAS && a[3].alias_index == 1);
    assert_true(a[3].alias_offset == 16 && a[3].size == 16);
    assert_int_equal(c->time_limit_ms, 2500);
    assert_string_equal(c->notes.items[0], "at the end");
    assert_string_equal(c->notes.items[1], "origin: a forum");
    assert_survives(c);
}

static void other_spellings_mean_the_same(void **state)
{
    (void)state;
#define BUFFER "arg_in: 0 buffer float[4] repeat 0\n"
    static const char *const pairs[][2] = {
        { LAUNCH("#@ local: 1 256"), LAUNCH("#@Local-Memory: arg 1 size=256 bytes # scratch") },
        { LAUNCH("#@ local: 1 256"), LAUNCH("#@ local: 1 float[64]") },
        { LAUNCH("#@ local: 1 256"),
          LAUNCH("#@ local: 1 256\n#@ require_platform_extensions: cl_x_big_local") },
        { LAUNCH("#@ timeout: 60"), LAUNCH("#@ time_limit: 1 min") },
        { LAUNCH("#@ timeout: 0.5s"), LAUNCH("#@ timeout_ms: 500") },
        { LAUNCH("#@ expect_stdout: \"a#\\tA\\nb\\n\""),
          LAUNCH("#@ expect_stdout: \"a#\\11\" \"\\x41\\n\" # first\n#@ stdout: b") },
        { LAUNCH(BUFFER "#@ compare: 0 stdout"), LAUNCH(BUFFER "#@ compare: all") },
        { LAUNCH(BUFFER "#@ compare: 0\n#@ tolerance: 0 0.1"),
          LAUNCH(BUFFER "#@ abs_tolerance: 0.1\n#@ compare 0") },
        { LAUNCH(BUFFER "#@ compare: 0\n#@ layout: 0 ....xxxx"),
          LAUNCH(BUFFER "#@ compare: 0\n#@ layout: 0 float pad[4]") },
    };
    for (size_t i = 0; i < ARRAY_SIZE(pairs); i++) {
        AUTO_CASE *a = parse(pairs[i][0]);
        AUTO_CASE *b = parse(pairs[i][1]);
        AUTO_CASE *neither = parse(LAUNCH(BUFFER));
        assert_string_equal(case_digest(a).hex, case_digest(b).hex);
        assert_string_not_equal(case_digest(a).hex, case_digest(neither).hex);
    }
}

static void comments_that_only_resemble_a_header_are_source(void **state)
{
    (void)state;
    static const char text[] = "/*! \\brief Reads a[test]. */\n/*!!!!!!*/\n// /*! [config] !*/\n";
    AUTO_CASE *bare = parse(text);
    assert_true(bare->bare && bare->n_launches == 0);
    assert_string_equal(bare->source, text);
    AUTO_CASE *c = parse("/*! \\file a.cl */\n" LAUNCH(""));
    assert_true(!c->bare && c->n_launches == 1);
}

static void mistakes_are_refused_with_line_and_cause(void **state)
{
    (void)state;
    static const struct {
        const char *text, *place, *cause;
    } rows[] = {
        { "\n\n", ":1:", "empty" },
        { "\n/*!\n[config]\nname: a */ b\n!*/", ":2:", "must end with '!*/'" },
        { "/*!\nname: a\n!*/", ":2:", "must be in a [config]" },
        { "/*!\n[test]\n!*/", ":2:", "[config] must come before" },
        { CONFIG("") "/*!\n[test]\n!*/", ":6:", "a second header" },
        { CONFIG("[tests]"), ":3:", "unknown section [tests]" },
        { CONFIG("x_foo: 1"), ":3:", "unknown key 'x_foo'" },
        { CONFIG("arg_in: 0 int 1"), ":3:", "unknown key 'arg_in' in [config]" },
        { CONFIG("name:"), ":3:", "name has no value" },
        { CONFIG("clc_version_min: 1.2"), ":3:", "written as 12" },
        { CONFIG("device_regex: ("), ":3:", "regular expression" },
        { CONFIG("device_regex: (a{999}){999}"), ":3:", "too complex" },
        { CONFIG("program_binary_file: a.bin"), ":3:", "program binary" },
        { CONFIG("global_size: 4"), ":3:", "three numbers" },
        { CONFIG("[test]"), ":3:", "no kernel_name" },
        { CONFIG("expect_build_fail: true\n[test]"), ":2:", "cannot have a [test]" },
        { LAUNCH("dimensions: 2\nglobal_size: 4 0 0"), ":4:", "0 in dimension 2" },
        { LAUNCH("dimensions: 4"), ":5:", "1, 2 or 3" },
        { LAUNCH("arg_in: 0 buffer int[3] 1 \\\n 2"), ":5:", "needs 3 values, but has 2" },
        { LAUNCH("arg_in: 0 buffer int[0] repeat 1"), ":5:", "size of 0" },
        { LAUNCH("arg_in: 0 buffer long16[99999999999] repeat 0"), ":5:", "limit of 256 MiB" },
        { LAUNCH("arg_in: 0 int5 1"), ":5:", "'int5' is not a type" },
        { LAUNCH("arg_in: 0 int 09"), ":5:", "'09' is not a value of type int" },
        { LAUNCH("arg_in: 0 uint -1"), ":5:", "'-1' is not a value of type uint" },
        { LAUNCH("arg_in: 0 float 1,5"), ":5:", "write 1.5" },
        { LAUNCH("arg_in: 0 int 1\narg_in: 0 int 2"), ":6:", "second arg_in" },
        { LAUNCH("arg_out: 0 int 1"), ":5:", "must be a buffer" },
        { LAUNCH("arg_out: 0 buffer int[1] random"), ":5:", "cannot be random" },
        { LAUNCH("arg_out: 0 buffer int[1] 1 tolerance 1 ulp"), ":5:", "no ulp" },
        { LAUNCH("arg_in: 0 buffer int[1] 1\narg_out: 0 buffer long[1] 1"), ":6:", "but 8" },
        { LAUNCH("arg_in: 0 image uchar 1 image_type 2d image_width 1 image_height 1 "
                 "image_channel_order RGBA image_channel_data_type FLOAT"),
          ":5:", "has 16 bytes" },
        { LAUNCH("#@ compare: 3"), ":5:", "no buffer or image as argument 3" },
        { LAUNCH("#@ expect_stdout: \"a"), ":5:", "closing quote" },
        { LAUNCH("#@ timeout: soon"), ":5:", "number of seconds" },
        { LAUNCH("arg_in: 0 buffer int[1] 1\n#@ alias: 1 0 2 4"), ":6:", "above the limit of 2" },
        { LAUNCH("#@ file: 0 absent.bin"), ":5:", "cannot open absent.bin" },
    };
    for (size_t i = 0; i < ARRAY_SIZE(rows); i++) {
        put("bad.cl", rows[i].text);
        AUTO_FREE char *place = xasprintf("bad.cl%s", rows[i].place);
        assert_refused("bad.cl", place, rows[i].cause);
    }
}

static void removing_an_argument_renumbers_and_frees_its_aliases(void **state)
{
    (void)state;
    AUTO_CASE *c = parse(LAUNCH("arg_in: 0 buffer int[3] 1 2 3\n#@ alias: 1 0 4\n"
                                "arg_in: 2 buffer int[1] 9\n#@ alias: 3 2"));
    AUTO_CASE *copy = case_copy(c);
    assert_string_equal(case_digest(copy).hex, case_digest(c).hex);
    launch_remove_arg(&copy->launches[0], 0);
    AUTO_CASE *want =
        parse(LAUNCH("arg_in: 0 buffer int[2] 2 3\narg_in: 1 buffer int[1] 9\n#@ alias: 2 1"));
    assert_string_equal(case_digest(copy).hex, case_digest(want).hex);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(numbers_read_as_people_write_them),
        cmocka_unit_test(config_gives_defaults_and_its_kernel_keeps_arguments),
        cmocka_unit_test(every_kind_of_argument_is_read),
        cmocka_unit_test(random_depends_on_seed_and_index_alone),
        cmocka_unit_test(extension_lines_say_what_piglit_cannot),
        cmocka_unit_test(other_spellings_mean_the_same),
        cmocka_unit_test(comments_that_only_resemble_a_header_are_source),
        cmocka_unit_test(mistakes_are_refused_with_line_and_cause),
        cmocka_unit_test(removing_an_argument_renumbers_and_frees_its_aliases),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
