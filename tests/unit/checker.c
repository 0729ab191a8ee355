/*
 * Runs the kernels of tests/checker/ through the checker. There, "// # NAME" starts a kernel, and a
 * comment such as "// problem KIND: TEXT" ends the line on which that is to be found. Nothing else
 * may be found. Lines that start with "// @" say more:
 *   signed TOKEN              the request calls the operator that starts with TOKEN signed
 *   relaxed                   the request says so
 *   more                      the same kind may be found on other lines too
 *   ignore rounding           `depends rounding` does not count
 *   REQUEST changes|keeps     what `perturb` or `wobble SEED` does to the output
 */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

#include <cmocka.h>

#include "base/file.h"
#include "case/case.h"
#include "driver/pool.h"

#define STEPS "steps 50000\n"
#define PRELUDE                                                                         \
    "#define G ((int)get_global_id(0))\n"                                               \
    "#define L ((int)get_local_id(0))\n"                                                \
    "#define K kernel void k(global int *out, global const int *in, global int *raw)\n" \
    "#define IMAGES kernel void k(global int *out, read_only image2d_t picture, "       \
    "write_only image2d_t canvas)\n"

static struct pool *pool;

static int open_pool(void **state)
{
    (void)state;
    const struct driver_config unused[] = {
        { .name = "pocl", .disabled = true },
        { .name = "rusticl", .disabled = true },
        { .name = "clover", .disabled = true },
    };
    return pool_open(unused, ARRAY_SIZE(unused), &pool, NULL);
}

static int close_pool(void **state)
{
    (void)state;
    pool_free(pool);
    return 0;
}

/* Eight work-items in two groups. `out` is zeros, `in` counts up, and `raw` is never written. */
static struct kernel_case *make_case(bool with_images)
{
    AUTO_BUF text = { 0 };
    buf_adds(&text, "/*!\n[config]\nkernel_name: k\ndimensions: 1\nglobal_size: 8 0 0\n"
                    "local_size: 4 0 0\n[test]\narg_in: 0 buffer int[64] repeat 0\n"
                    "arg_out: 0 buffer int[64] repeat 0\n");
    if (with_images) {
        static const char layout[] =
            "image_type 2d image_width 2 image_height 2 image_channel_order RGBA "
            "image_channel_data_type FLOAT";
        buf_addf(&text, "arg_in: 1 image float4 repeat 1 2 3 4 %s\n", layout);
        buf_addf(&text, "arg_out: 2 image float4 repeat 0 %s\n", layout);
    } else {
        buf_adds(&text, "arg_in: 1 buffer int[64]");
        for (int i = 0; i < 64; i++)
            buf_addf(&text, " %d", i);
        buf_adds(&text, "\narg_out: 2 buffer int[64] repeat 0\n");
    }
    buf_adds(&text, "!*/\nkernel void k(void) {}\n");

    struct kernel_case *c;
    struct error error;
    if (case_parse(buf_text(&text), "test", &c, &error) < 0)
        fail_msg("%s", error.message);
    return c;
}

static struct execution *run(const char *kernel, const char *request)
{
    const struct driver *checker = pool_checker(pool, NULL);
    if (!checker)
        skip();
    AUTO_CASE *c = make_case(strstr(kernel, "\nIMAGES") != NULL);
    case_set_source(c, xstrdup(kernel));
    const struct job job = { .c = c, .request = request, .deadline_ms = DEADLINE_RETRY_MS };
    struct execution *e;
    struct error error;
    if (pool_run(pool, checker, &job, &e, &error) < 0)
        fail_msg("%s", error.message);
    if (e->outcome != OUTCOME_PASS)
        fail_msg("%s\n%s\n%s%s", kernel, e->detail, e->build_log, e->log);
    return e;
}

/* "LINE COLUMN" of the first `token` in the text. */
static char *place_of(const char *text, const char *token)
{
    const char *at = strstr(text, token), *start = text;
    assert_non_null(at);
    uint32_t line = 1;
    for (const char *p = text; p < at; p++) {
        if (*p == '\n') {
            line++;
            start = p + 1;
        }
    }
    return xasprintf("%u %td", line, at - start + 1);
}

static char *rest_of_line(const char *text)
{
    return xmemdup(text, strcspn(text, "\n"));
}

static char *request_for(const char *kernel)
{
    AUTO_BUF request = { 0 };
    buf_adds(&request, STEPS);
    const char *is_signed = strstr(kernel, "// @ signed ");
    if (is_signed) {
        AUTO_FREE char *token = rest_of_line(is_signed + strlen("// @ signed "));
        AUTO_FREE char *place = place_of(kernel, token);
        buf_addf(&request, "signed %s\n", place);
    }
    if (strstr(kernel, "// @ relaxed"))
        buf_adds(&request, "relaxed\n");
    return buf_take(&request);
}

/* Whether the findings are the one that the kernel names, if any, and then the end. */
static bool findings_match(const char *kernel, const char *findings)
{
    const char *mark = strstr(kernel, "// problem ");
    mark = mark ? mark : strstr(kernel, "// depends ");
    mark = mark ? mark : strstr(kernel, "// gave-up");
    mark = mark ? mark : strstr(kernel, "// out-of-steps");
    AUTO_FREE char *kind = rest_of_line(mark ? mark + strlen("// ") : "nothing");
    AUTO_FREE char *place = place_of(kernel, mark ? mark : "");
    char *text = strchrnul(kind, ':');
    if (*text)
        *text++ = '\0';
    AUTO_FREE char *start = xasprintf("%s %.*s ", kind, (int)strcspn(place, " "), place);

    AUTO_STRINGS lines = { 0 };
    strings_split(&lines, findings, "\n");
    bool found = !mark;
    for (size_t i = 0; i + 1 < lines.count; i++) {
        const char *line = lines.items[i];
        if (str_starts(line, start))
            found |= strstr(line, text) != NULL;
        else if (!(str_starts(line, kind) && strstr(kernel, "// @ more")) &&
                 !(str_starts(line, "depends rounding") && strstr(kernel, "// @ ignore rounding")))
            return false;
    }
    return found && lines.count > 0 && str_starts(lines.items[lines.count - 1], "end ");
}

static const struct output *output_of(const struct execution *e)
{
    return launch_result_output(&e->launches[0], 0);
}

/* `line` is "perturb changes", or "wobble 1 keeps". */
static bool rerun_matches(const char *kernel, const char *request, const struct execution *first,
                          const char *line)
{
    const bool changes = str_ends(line, " changes");
    if (!changes && !str_ends(line, " keeps"))
        return true;
    AUTO_FREE char *longer = xasprintf("%s%.*s%s\n", request, (int)(strrchr(line, ' ') - line),
                                       line, str_starts(line, "wobble") ? " 1" : "");
    AUTO_EXECUTION *second = run(kernel, longer);
    const struct output *a = output_of(first), *b = output_of(second);
    if ((memcmp(a->bytes, b->bytes, a->size) != 0) == changes &&
        !strstr(second->findings, "problem"))
        return true;
    print_error("%s\nnot so: %s\n%s\n", kernel, line, second->findings);
    return false;
}

static bool kernel_passes(const char *kernel)
{
    AUTO_FREE char *request = request_for(kernel);
    AUTO_EXECUTION *e = run(kernel, request);
    bool passes = findings_match(kernel, e->findings);
    if (!passes)
        print_error("%s\nfound:\n%s\n", kernel, e->findings);
    for (const char *p = kernel; (p = strstr(p, "// @ ")); p++) {
        AUTO_FREE char *line = rest_of_line(p + strlen("// @ "));
        passes &= rerun_matches(kernel, request, e, line);
    }
    return passes;
}

static void finds_what_the_table_says(void **state)
{
    const char *root = getenv("SOURCE_DIR");
    AUTO_FREE char *path = xasprintf("%s/tests/checker/%s", root ? root : "..", (char *)*state);
    AUTO_BUF table = { 0 };
    struct error error;
    if (file_read(path, 1 << 20, &table, &error) < 0)
        fail_msg("%s", error.message);

    size_t count = 0, failures = 0;
    for (const char *start = buf_text(&table), *end; start; start = end, count++) {
        end = strstr(start + 1, "// # ");
        const size_t length = end ? (size_t)(end - start) : strlen(start);
        AUTO_FREE char *kernel = xasprintf(PRELUDE "%.*s", (int)length, start);
        failures += !kernel_passes(kernel);
    }
    assert_true(count > 1);
    assert_int_equal(failures, 0);
}

static const char traced[] = PRELUDE "struct s { int m; short a[2]; };\n"
                                     "char twice(int n) { return 2 * n; }\n"
                                     "K {\n"
                                     "    struct s v = { 5, { 6, 7 } }, *p = &v;\n"
                                     "    int x = G, grid[2][2] = { 1, 2, 3, 4 };\n"
                                     "    char c = 3;\n"
                                     "    int3 w = (int3)(x, 8, 9) & 15;\n"
                                     "    long r = x + 10;\n"
                                     "    r = c; r = twice(x); r = in[x]; r = grid[1][0];\n"
                                     "    r = v.m; r = p->a[1]; r = *in; r = -x; r = x << 4;\n"
                                     "    r = x < 9; r = !x; r = x && c; r = (char)(x + 255);\n"
                                     "    r = w.y; r = (w > 5).y; r = abs(x - 9);\n"
                                     "    r++; r += 1;\n"
                                     "    if (x == 7)\n"
                                     "        r = x ^ 1;\n"
                                     "    if (x == 8)\n"
                                     "        r = x | 1;\n"
                                     "}\n";

static void traces_each_expression_at_its_token(void **state)
{
    (void)state;
    static const char *const values[][2] = {
        { "x + 10", "0 02000000" },
        { "+ 10", "0 0c000000" },
        { "c; r = tw", "1 03" },
        { "twice(x)", "0 04" },
        { "in[x]", "0 02000000" },
        { "grid[1][0]", "1 03000000" },
        { "m; r", "1 05000000" },
        { "p->a[1]", "1 0700" },
        { "*in;", "1 00000000" },
        { "-x", "0 feffffff" },
        { "<< 4", "0 20000000" },
        { "< 9", "1 01000000" },
        { "!x", "0 00000000" },
        { "&& c", "0 01000000" },
        { "(char)", "0 01" },
        { "(int3)", "0 02000000080000000900000000000000" },
        { "w.y", "0 02000000080000000900000000000000" },
        { "> 5", "0 00000000ffffffffffffffff00000000" },
        { "abs(", "0 07000000" },
        { "== 7", "0 00000000" },
        { "^ 1", "1 06000000" },
        { "++", NULL },
        { "+= 1", NULL },
        { "| 1", NULL },
    };
    AUTO_EXECUTION *e = run(traced, STEPS "trace 2\n");
    for (size_t i = 0; i < ARRAY_SIZE(values); i++) {
        AUTO_FREE char *place = place_of(traced, values[i][0]);
        AUTO_FREE char *start = xasprintf("\nvalue %s ", place),
                       *ran = xasprintf("ran %s\n", place);
        const char *line = strstr(e->findings, start);
        AUTO_FREE char *value = line ? rest_of_line(line + strlen(start)) : NULL;
        if (!str_eq(value, values[i][1]))
            fail_msg("at '%s': %s", values[i][0], value ? value : "no value");
        assert_int_equal(strstr(e->findings, ran) == NULL, str_eq(values[i][0], "| 1"));
    }
}

static void gives_up_on_a_request_that_it_cannot_read(void **state)
{
    (void)state;
    AUTO_EXECUTION *e = run(PRELUDE "K {}", "steps many\n");
    assert_true(str_starts(e->findings, "gave-up 0 0 cannot read"));
}

static void gives_up_on_a_constant_that_oclgrind_cannot_initialise(void **state)
{
    (void)state;
    AUTO_EXECUTION *e = run(PRELUDE "constant int one = 1;\n"
                                    "constant int *constant table[1] = { &one };\n"
                                    "K { out[G] = *table[0]; }",
                            STEPS);
    assert_true(str_starts(e->findings, "gave-up 0 0 Oclgrind cannot initialise"));
}

#define TABLE(file)                                       \
    {                                                     \
        file, finds_what_the_table_says, NULL, NULL, file \
    }

int main(void)
{
    const struct CMUnitTest tests[] = {
        TABLE("arithmetic.cl"),
        TABLE("concurrency.cl"),
        TABLE("memory.cl"),
        TABLE("uninitialised.cl"),
        cmocka_unit_test(traces_each_expression_at_its_token),
        cmocka_unit_test(gives_up_on_a_request_that_it_cannot_read),
        cmocka_unit_test(gives_up_on_a_constant_that_oclgrind_cannot_initialise),
    };
    return cmocka_run_group_tests(tests, open_pool, close_pool);
}
