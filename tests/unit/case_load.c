/* Cases in files: encodings, includes, files beside the case, other languages, folders. */
#include "case_support.h"

#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "base/secret.h"
#include "case/limits.h"
#include "case/source.h"
#include "lang/options.h"

static void assert_same_as(const struct kernel_case *clean, const char *bytes, size_t length)
{
    assert_int_equal(file_write("saved.CL", bytes, length, NULL), 0);
    AUTO_CASE *c = load("saved.CL");
    assert_string_equal(c->source, clean->source);
    assert_string_equal(case_digest(c).hex, case_digest(clean).hex);
}

static void files_read_the_same_however_they_were_saved(void **state)
{
    (void)state;
    static const char latin1[] = "/*!\r\n[config]\rclc_version_min:\xa0"
                                 "12\r\n!*/\rint\xa0x; // caf\xe9";
    static const char utf8[] = "\ufeff/*!\n[config]\nclc_version_min:\u00a012\n!*/\nint x; // café";
    AUTO_CASE *clean = parse("/*!\n[config]\nclc_version_min: 12\n!*/\nint x; // café");
    assert_same_as(clean, latin1, strlen(latin1));
    assert_same_as(clean, utf8, strlen(utf8));
    static const char mixed[] = "\ufeff/*!\n[config]\nclc_version_min: 12\n!*/\nint x; // caf\xe9";
    static const char typeset[] =
        "/*!\n[config]\nclc_version_min:\u200312\n!*/\nint\u3000x; // café";
    assert_same_as(clean, mixed, strlen(mixed));
    assert_same_as(clean, typeset, strlen(typeset));
    for (int big = 0; big < 2; big++) {
        AUTO_BUF wide = { 0 };
        buf_adds(&wide, big ? "\xfe\xff" : "\xff\xfe");
        for (const char *c = latin1; *c; c++)
            buf_add(&wide, (char[]){ big ? 0 : *c, big ? *c : 0 }, 2);
        assert_same_as(clean, wide.data, wide.length);
    }
    assert_int_equal(file_write("nul.cl", "a\n\0", 3, NULL), 0);
    assert_refused("nul.cl", "nul.cl:2:", "binary file");
    assert_refused("kernel.bin", "kernel.bin:1:", "program binary");
}

static void assert_secret(const char *bytes, size_t length, const char *expected)
{
    assert_int_equal(file_write("secret", bytes, length, NULL), 0);
    AUTO_FREE char *secret = NULL;
    assert_int_equal(secret_read("secret", NULL, &secret, NULL), expected ? 0 : -EINVAL);
    assert_true(str_eq(secret, expected));
}

static void a_secret_is_decoded_only_if_it_is_marked_as_text(void **state)
{
    (void)state;
    assert_secret("\ufeffkey\r\n", 8, "key");
    assert_secret("\xff\xfek\0e\0y\0\n\0", 10, "key");
    assert_secret("k\xe9\xa0y", 4, "k\xe9\xa0y");
    assert_secret("k\0y", 3, NULL);
}

static void only_opencls_own_language_versions_are_standard(void **state)
{
    (void)state;
    assert_false(options_have("-cl-std=CL1.1 -cl-std=CL3.0", OPTION_VENDOR));
    assert_true(options_have("-cl-std=CL1.0", OPTION_VENDOR));
    assert_true(options_have("-cl-std=cl1.2", OPTION_VENDOR));
}

static void assert_located(const struct kernel_case *c, const char *word, const char *file,
                           uint32_t line)
{
    const char *at = source_find_word(c->source, word), *found;
    assert_non_null(at);
    assert_int_equal(case_locate(c, source_line(c->source, at), &found), line);
    assert_string_equal(found ? found : "", file);
}

static size_t count_of(const char *source, const char *word)
{
    size_t count = 0;
    for (const char *at = source; (at = source_find_word(at, word)); at += strlen(word))
        count++;
    return count;
}

static void includes_are_copied_and_keep_their_places(void **state)
{
    (void)state;
    put("app/main.cl",
        CONFIG("build_options: -I lib -DA") "#include \"near.h\" /* a\n b */ int after;\n"
                                            " # include <cwd.h>\n#include <extra.h>\nint last;\n");
    put("app/near.h", "// near\n#include \"far.h\"\nint near;");
    put("app/lib/far.h", "\n\nint far;\n");
    put("lib/cwd.h", "int cwd;\n");
    put("my dir/extra.h", "int extra;\n");
    AUTO_CASE *c = NULL;
    assert_int_equal(case_load_with("app/main.cl", "-I\"my dir\" -DB", &c, NULL), 0);
    assert_null(strstr(c->source, "include"));
    assert_string_equal(c->options, "-DA -DB");
    assert_located(c, "k", "", 5);
    assert_located(c, "far", "app/lib/far.h", 3);
    assert_located(c, "after", "", 7);
    assert_located(c, "cwd", "lib/cwd.h", 1);
    assert_located(c, "extra", "my dir/extra.h", 1);
    assert_located(c, "last", "", 10);
}

static void other_includes_stay(void **state)
{
    (void)state;
    static const char text[] =
        "// #include \"here.h\"\n/*\n#include \"here.h\"\n*/\n"
        "#define X \\\n#include \"here.h\"\n#include \"absent.h\"\n#include X\n";
    put("here.h", "int here;\n");
    put("stay.cl", text);
    AUTO_CASE *c = NULL;
    assert_int_equal(case_load_with("stay.cl", "-I other", &c, NULL), 0);
    assert_string_equal(c->source, text);
    assert_string_equal(c->options, "-I other");

    put("absent.cl", "#ifdef __CUDACC__\n#include <cuda.h>\n#endif\n");
    AUTO_CASE *searched = NULL;
    assert_int_equal(case_load_with("absent.cl", "-I \"my dir\"", &searched, NULL), 0);
    assert_string_equal(searched->options, "");
}

static void guards_end_cycles_and_repeats(void **state)
{
    (void)state;
    put("a.h", "/* a */\n#ifndef A_H\n#define A_H\n#include \"b.h\"\nint a;\n#endif\n");
    put("b.h", "#pragma once\n#include \"a.h\"\nint b;\n");
    put("list.h", "int item;\n");
    put("twice.cl", "#include \"a.h\"\n#include \"./b.h\"\n#include \"a.h\"\n"
                    "#include \"list.h\"\n#include \"list.h\"\n");
    AUTO_CASE *c = load("twice.cl");
    assert_true(count_of(c->source, "a") == 2 && count_of(c->source, "b") == 1);
    assert_int_equal(count_of(c->source, "item"), 2);
    assert_null(strstr(c->source, "pragma"));

    /* The first copy may not be compiled, so the second is needed, and both need a guard. */
    put("once.h", "#pragma once\nint one;\n");
    put("maybe.cl", "#ifdef X\n#include \"once.h\"\n#endif\n#include \"once.h\"\n");
    AUTO_CASE *maybe = load("maybe.cl");
    assert_true(count_of(maybe->source, "one") == 2 && count_of(maybe->source, "ifndef") == 2);

    put("loop.h", "\n#include \"loop.h\"\n");
    put("loop.cl", "#include \"loop.h\"\n");
    assert_refused("loop.cl", "loop.h:2:", "includes itself");
}

static void a_program_test_has_its_source_in_a_section_or_a_file(void **state)
{
    (void)state;
    put("p/inline.program_test", "[program source]\n#define N 1\nint a\n[N]\n;\n[config]\n");
    AUTO_CASE *c = load("p/inline.program_test");
    assert_string_equal(c->source, "\n#define N 1\nint a\n[N]\n;\n");

    put("p/file.program_test", "[config]\nprogram_source_file: k.inc\n");
    assert_refused("p/file.program_test", "file.program_test:2:", "cannot open p/k.inc");
    put("p/k.inc", "\nint b;\n");
    AUTO_CASE *d = load("p/file.program_test");
    assert_located(d, "b", "p/k.inc", 2);
}

static void files_beside_the_case_are_read_at_load(void **state)
{
    (void)state;
    static const char text[] = LAUNCH("arg_in: 0 buffer uchar2[2] repeat 0\n#@ file: 0 in.dat\n"
                                      "#@ expect_file: 1 in.dat\narg_in: 2 uchar4 file in.dat");
    put("s/k.cl", text);
    put("s/in.dat", "ABCD");
    put("s/k.stdout", "one\r\n");
    AUTO_CASE *c = load("s/k.cl");
    const struct launch *l = &c->launches[0];
    assert_data(&l->args[0].in, "uchar2[2] 65 66 67 68");
    assert_data(&l->args[1].out, "uchar[4] 65 66 67 68");
    assert_data(&l->args[2].in, "uchar4[1] 65 66 67 68");
    assert_int_equal(l->printed, OUTPUT_EXPECTED);
    assert_string_equal(l->expected_stdout, "one\n");
    assert_survives(c);

    struct kernel_case *stored = NULL;
    assert_int_equal(case_parse(text, "s/k.cl", &stored, NULL), -EINVAL);
    put("s/in.dat", "ABC");
    assert_refused("s/k.cl", "k.cl:8:", "has 3 bytes, but the argument has 4");
}

static void a_stored_case_remembers_that_its_guess_was_poor(void **state)
{
    (void)state;
    AUTO_CASE *c = parse(LAUNCH(""));
    c->launches[0].misguessed = true;
    AUTO_FREE char *text = case_write_compact(c);
    AUTO_CASE *stored = parse(text);
    assert_true(stored->launches[0].misguessed);
}

static void other_languages_are_named(void **state)
{
    (void)state;
    static const char *const foreign[][2] = {
        { "\n#include <metal_stdlib>\n", "Metal" },
        { "\nkernel void add(device float *a [[ buffer(0) ]]) {}", "Metal" },
        { "\nkernel void add(uint i [[thread_position_in_grid]]) {}", "Metal" },
        { "\n__global__ void add(float *a) { a[threadIdx.x] = 0; }", "CUDA" },
        { "\n__device__ float twice(float x) { return 2 * x; }", "CUDA" },
        { "\nkernel void sum(float a<>, out float b<>) { b = a; }", "Brook+" },
    };
    for (size_t i = 0; i < ARRAY_SIZE(foreign); i++) {
        put("paste.txt", foreign[i][0]);
        assert_refused("paste.txt", "paste.txt:2:", foreign[i][1]);
    }
    static const char *const opencl[] = {
        "// was __global__, float a<>,\nkernel void k() { printf(\"[[buffer(0)]]\"); }",
        "#define __global__ kernel\n__global__ void k() {}",
        "#ifdef __CUDACC__\n__global__\n#else\nkernel\n#endif\nvoid k() {}",
        "kernel void k(global int *buffer, int metal) { buffer[buffer[0]] = metal; }",
        "__global__ void k(__global int *a) { a[get_global_id(0)] = 0; }",
    };
    for (size_t i = 0; i < ARRAY_SIZE(opencl); i++) {
        put("paste.txt", opencl[i]);
        case_free(load("paste.txt"));
    }
}

static void source_beyond_the_limits_is_refused(void **state)
{
    (void)state;
    AUTO_FREE char *text = xcalloc(CASE_SOURCE_MAX + 2, 1);
    put("deep.cl", memset(text, '(', CASE_BRACKET_DEPTH_MAX));
    case_free(load("deep.cl"));
    put("deep.cl", memset(text, '(', CASE_BRACKET_DEPTH_MAX + 1));
    assert_refused("deep.cl", "deep.cl:1:", "deeper than the limit of 1024");
    put("long.cl", memset(text, ';', CASE_SOURCE_MAX + 1));
    assert_refused("long.cl", "long.cl:1:", "limit of 8 MiB");
}

static void a_folder_gives_its_cases_and_not_their_parts(void **state)
{
    (void)state;
    put("f/B.CL", "#include \"helpers.cl\"\n");
    put("f/helpers.cl", "int helper;\n");
    put("f/notes.txt", "not a case\n");
    put("f/sub/a.program_test", "[config]\nprogram_source_file: source.cl\n");
    put("f/sub/source.cl", "int a;\n");
    put("f/v.sim", "# add\nv.cl\n");
    put("f/v.cl", "int v;\n");
    assert_int_equal(symlink("..", "f/sub/up"), 0);
    assert_int_equal(symlink("absent", "f/broken.cl"), 0);
    assert_int_equal(mkfifo("f/pipe.cl", 0600), 0);
    AUTO_STRINGS files = { 0 };
    assert_int_equal(case_find("f", &files, NULL), 0);
    assert_int_equal(case_find("f/notes.txt", &files, NULL), 0);
    AUTO_FREE char *all = strings_join(&files, " ");
    assert_string_equal(all, "f/B.CL f/broken.cl f/sub/a.program_test f/v.sim f/notes.txt");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(files_read_the_same_however_they_were_saved),
        cmocka_unit_test(a_secret_is_decoded_only_if_it_is_marked_as_text),
        cmocka_unit_test(only_opencls_own_language_versions_are_standard),
        cmocka_unit_test(includes_are_copied_and_keep_their_places),
        cmocka_unit_test(other_includes_stay),
        cmocka_unit_test(guards_end_cycles_and_repeats),
        cmocka_unit_test(a_program_test_has_its_source_in_a_section_or_a_file),
        cmocka_unit_test(files_beside_the_case_are_read_at_load),
        cmocka_unit_test(a_stored_case_remembers_that_its_guess_was_poor),
        cmocka_unit_test(other_languages_are_named),
        cmocka_unit_test(source_beyond_the_limits_is_refused),
        cmocka_unit_test(a_folder_gives_its_cases_and_not_their_parts),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
