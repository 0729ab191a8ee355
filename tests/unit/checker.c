/*
 * Runs the kernels of tests/checker/ through the checker. There, "// # NAME" starts a kernel, and
 * comments end the lines on which something is to be found:
 *   // problem KIND: TEXT     undefined behaviour
 *   // warning KIND: TEXT
 *   // unsupported: TEXT
 *   // open KIND              some of `out` is not exact because of this line
 * Nothing else may be found, and without the last, all of `out` must be exact. The texts may be
 * left out. Lines that start with "// @" say more:
 *   options TEXT              the build options
 *   launch GLOBAL LOCAL       instead of 8 and 4; a sub-group has 4 work-items
 *   device WORD               denormals, embedded, 32-bit or 1.2
 *   image ORDER TYPE BYTES... of both images, and the bytes that repeat in `picture`
 *   more                      the same kind may be found on other lines too
 *   too-large
 *   gives N...                the first ints of `out`, in the checker's own execution
 *   free COUNT                how many of them are free
 *   allows INDEX N...         an int there; with a point or a letter other than x, a float's bits
 *   forbids INDEX N...
 *   prints TEXT               with \n for the end of a line
 */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

#include <cmocka.h>

#include "base/file.h"
#include "case/image.h"
#include "check/bounds.h"
#include "check/check.h"
#include "check/prepare.h"

#define STEPS 500000
#define PRELUDE_LINES 4
#define PRELUDE                                                                         \
    "#define G ((int)get_global_id(0))\n"                                               \
    "#define L ((int)get_local_id(0))\n"                                                \
    "#define K kernel void k(global int *out, global const int *in, global int *raw)\n" \
    "#define IMAGES kernel void k(global int *out, read_only image2d_t picture, "       \
    "write_only image2d_t canvas)\n"

static struct checker checker;

static int open_checker(void **state)
{
    (void)state;
    checker_init(&checker, parser_new(), NULL, 0);
    return checker.missing != NULL;
}

static int close_checker(void **state)
{
    (void)state;
    checker_clear(&checker);
    parser_free(checker.parser);
    return 0;
}

static char *rest_of_line(const char *text)
{
    return xmemdup(text, strcspn(text, "\n"));
}

/* What follows "// @ WORD"; NULL if the kernel has no such line. */
static char *setting(const char *kernel, const char *word)
{
    AUTO_FREE char *start = xasprintf("// @ %s", word);
    const char *at = strstr(kernel, start);
    return at ? rest_of_line(at + strlen(start) + (at[strlen(start)] == ' ')) : NULL;
}

static void add_images(const char *kernel, struct buf *text)
{
    AUTO_FREE char *given = setting(kernel, "image");
    AUTO_STRINGS words = { 0 };
    strings_split(&words, given ? given : "RGBA FLOAT", " ");
    AUTO_FREE char *layout =
        xasprintf("image_type 2d image_width 2 image_height 2 image_channel_order %s "
                  "image_channel_data_type %s",
                  words.items[0], words.items[1]);
    struct image image = { 0 };
    assert_int_equal(image_word_parse(CHANNEL_ORDER, words.items[0], &image.channel_order), 0);
    assert_int_equal(image_word_parse(CHANNEL_TYPE, words.items[1], &image.channel_type), 0);
    static const char *const pixels[] = { "uchar", "uchar2", "uchar4", "ushort4", "float4" };
    const char *pixel = pixels[__builtin_ctzll(image_pixel_size(&image))];
    buf_addf(text, "arg_in: 1 image %s repeat %s %s\n", pixel, given ? "1" : "1 2 3 4 5 6 7 8",
             layout);
    buf_addf(text, "arg_out: 2 image %s repeat 0 %s\n", pixel, layout);
}

static void fill_picture(const char *kernel, struct arg *picture)
{
    AUTO_FREE char *given = setting(kernel, "image");
    AUTO_STRINGS words = { 0 };
    strings_split(&words, given, " ");
    for (size_t i = 0; words.count > 2 && i < data_size(&picture->in); i++)
        picture->in.bytes[i] = (uint8_t)strtoul(words.items[2 + i % (words.count - 2)], NULL, 0);
}

/* `out` is zeros, `in` counts up, and `raw` is never written. */
static struct kernel_case *make_case(const char *kernel)
{
    AUTO_FREE char *options = setting(kernel, "options"), *launch = setting(kernel, "launch");
    char *local;
    const unsigned long global = strtoul(launch ? launch : "8 4", &local, 10);
    AUTO_BUF text = { 0 };
    buf_addf(&text,
             "/*!\n[config]\nkernel_name: k\ndimensions: 1\nglobal_size: %lu 0 0\n"
             "local_size: %lu 0 0\n[test]\narg_in: 0 buffer int[64] repeat 0\n"
             "arg_out: 0 buffer int[64] repeat 0\n",
             global, strtoul(local, NULL, 10));
    const bool with_images = strstr(kernel, "\nIMAGES") || strstr(kernel, "read_write");
    if (with_images) {
        add_images(kernel, &text);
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
    case_set_source(c, xstrdup(kernel));
    case_add_options(c, options);
    case_forget_expectations(c);
    c->launches->printed = OUTPUT_COMPARED;
    if (with_images)
        fill_picture(kernel, &c->launches->args[1]);
    return c;
}

static struct check *run(const struct kernel_case *c, struct check_options options)
{
    AUTO_FREE char *device = setting(c->source, "device");
    const uint32_t embedded =
        str_eq(device, "embedded") ? FLOAT_EMBEDDED | FLOAT_TRUNCATES | FLOAT_FINITE : 0;
    struct launch_result sub_groups = { .sub_group_size = 4 };
    const struct target target = { .freedom = { embedded, embedded, embedded },
                                   .before_2_0 = str_eq(device, "1.2"),
                                   .keeps_denormals = str_eq(device, "denormals"),
                                   .narrow_addresses = str_eq(device, "32-bit"),
                                   .execution = &(struct execution){ .launches = &sub_groups,
                                                                     .n_launches = 1 } };
    options.target = &target;
    struct check *v;
    assert_int_equal(check_source(&checker, c, &target, &v, NULL), 0);
    assert_int_equal(check_launches(&checker, c, &options, v, NULL), 0);
    return v;
}

static uint32_t line_of(const char *text, const char *at)
{
    uint32_t line = 1;
    for (; text < at; text++)
        line += *text == '\n';
    return line;
}

/* Whether a line has "// WORD KIND", and any text after that is in the message. */
static bool is_marked(const char *kernel, const char *word, const struct problem *p, bool anywhere)
{
    AUTO_FREE char *mark = xasprintf("// %s%s%s", word, *word ? " " : "", p->kind);
    for (const char *at = kernel; (at = strstr(at, mark)); at++) {
        AUTO_FREE char *text = rest_of_line(at + strlen(mark));
        if (*text != ':')
            *text = '\0';
        if (anywhere ||
            (line_of(kernel, at) == p->line && (!*text || strstr(p->message, text + 2))))
            return true;
    }
    return false;
}

static size_t count_marks(const char *kernel, const char *mark)
{
    size_t count = 0;
    for (const char *at = kernel; (at = strstr(at, mark)); at++)
        count++;
    return count;
}

static bool problems_match(const char *kernel, const struct check *v)
{
    static const char *const words[] = { "problem", "warning", "" };
    size_t found = 0;
    for (const struct problem *p = v->problems; p && p < v->problems + v->n_problems; p++) {
        const bool follows = p->severity == SEVERITY_DOUBTFUL &&
                             (is_marked(kernel, "open", p, true) || v->answer != CHECK_VALID);
        if (is_marked(kernel, words[p->severity], p, false))
            found++;
        else if (!follows && p->severity != SEVERITY_NOTE &&
                 !(strstr(kernel, "// @ more") && is_marked(kernel, words[p->severity], p, true)))
            return false;
    }
    const enum check_answer answer = strstr(kernel, "// problem ")      ? CHECK_INVALID
                                     : strstr(kernel, "// unsupported") ? CHECK_UNSUPPORTED
                                     : strstr(kernel, "// @ too-large") ? CHECK_TOO_LARGE
                                                                        : CHECK_VALID;
    return v->answer == answer && found >= count_marks(kernel, "// problem ") +
                                               count_marks(kernel, "// warning ") +
                                               count_marks(kernel, "// unsupported");
}

static uint32_t bits_of(const char *word)
{
    uint32_t bits = (uint32_t)strtoll(word, NULL, 0);
    if (word[strspn(word, "-0123456789")] && (!strchr(word, 'x') || strchr(word, 'p')))
        scalar_set_real(SCALAR_FLOAT, strtod(word, NULL), (uint8_t *)&bits);
    return bits;
}

static bool setting_holds(const struct check *v, const struct place *out, const char *line)
{
    AUTO_STRINGS words = { 0 };
    strings_split(&words, line, " ");
    const uint32_t *ours = (const uint32_t *)place_actual(out, v->execution);
    const bool allows = str_eq(words.items[0], "allows");
    if (str_eq(words.items[0], "gives")) {
        for (size_t i = 1; i < words.count; i++)
            if (ours[i - 1] != bits_of(words.items[i]))
                return false;
    } else if (str_eq(words.items[0], "free")) {
        const struct tally t = bounds_tally(v, out, (const uint8_t *)ours);
        return t.total - t.determined == strtoul(words.items[1], NULL, 10);
    } else if (allows || str_eq(words.items[0], "forbids")) {
        const size_t index = strtoul(words.items[1], NULL, 10);
        for (size_t i = 2; i < words.count; i++) {
            uint32_t got[64] = { 0 };
            got[index] = bits_of(words.items[i]);
            if ((bounds_allow(v, out, index, (const uint8_t *)got) != FORBIDDEN) != allows)
                return false;
        }
    } else if (str_eq(words.items[0], "prints")) {
        AUTO_BUF shown = { 0 };
        for (const char *p = v->execution->launches->printed; *p; p++)
            *p == '\n' ? buf_adds(&shown, "\\n") : buf_addc(&shown, *p);
        return str_eq(buf_text(&shown), line + strlen("prints "));
    }
    return true;
}

/* The causes of what is not exact, in `out`, `canvas` or the printed text, are the marked ones. */
static bool causes_match(const char *kernel, const struct check *v, const struct place *places,
                         size_t count)
{
    bool any = false;
    for (const struct place *p = places; p < places + count; p++) {
        if (p->arg && p->arg->index != 0 && p->arg->kind != ARG_IMAGE)
            continue;
        for (size_t i = 0; i < place_components(p); i++) {
            const struct problem *cause = bounds_cause(v, p, i);
            if (cause && !is_marked(kernel, "open", cause, false))
                return false;
            any |= cause != NULL;
        }
    }
    return any == (strstr(kernel, "// open ") != NULL);
}

static void show(const char *kernel, const struct check *v, const struct place *places,
                 size_t count)
{
    fprintf(stderr, "%s\nanswer %d: %s\n", strstr(kernel, "// # "), v->answer,
            v->why ? v->why : "");
    for (const struct problem *p = v->problems; p && p < v->problems + v->n_problems; p++)
        fprintf(stderr, "  line %d: %s: %s\n", (int)p->line - PRELUDE_LINES, p->kind, p->message);
    for (const struct place *p = places; v->execution && p < places + count; p++) {
        const uint8_t *ours = place_actual(p, v->execution);
        for (size_t i = 0; i < MIN(place_components(p), 16); i++) {
            const struct problem *cause = bounds_cause(v, p, i);
            AUTO_FREE char *range = bounds_describe_range(v, p, i);
            if (p == places)
                fprintf(stderr, " %d", ((const int32_t *)ours)[i]);
            if (cause && (i == 0 || cause != bounds_cause(v, p, i - 1)))
                fprintf(stderr, " (%s: line %d: %s)", range ? range : "free",
                        (int)cause->line - PRELUDE_LINES, cause->kind);
        }
        fprintf(stderr, "%s\n", p->arg ? "" : (const char *)ours);
    }
}

static bool kernel_passes(const char *kernel)
{
    AUTO_CASE *given = make_case(kernel);
    AUTO_CHECK *v = run(given, (struct check_options){ .steps = STEPS });
    AUTO_CASE *c = prepare_padding(given, v->tree);
    size_t count;
    AUTO_FREE struct place *places = places_list(c, &count);
    bool passes = problems_match(kernel, v) &&
                  (v->answer != CHECK_VALID || causes_match(kernel, v, places, count));
    for (const char *p = kernel; passes && v->answer == CHECK_VALID && (p = strstr(p, "// @ "));
         p++) {
        AUTO_FREE char *line = rest_of_line(p + strlen("// @ "));
        passes = setting_holds(v, places, line);
        if (!passes)
            fprintf(stderr, "not so: %s\n", line);
    }
    if (!passes)
        show(kernel, v, places, count);
    return passes;
}

static void finds_what_the_table_says(void **state)
{
    AUTO_BUF table = { 0 };
    struct error error;
    if (file_read(*state, 1 << 20, &table, &error) < 0)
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

static const char traced[] =
    "struct s { int m; short a[2]; };\n"
    "char twice(int n) { return 2 * n; }\n"
    "kernel void k(global int *out, global const int *in, global int *raw) {\n"
    "    struct s v = { 5, { 6, 7 } }, *p = &v;\n"
    "    int x = get_global_id(0), grid[2][2] = { 1, 2, 3, 4 };\n"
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
        { "x + 10", "02000000" },
        { "+ 10", "0c000000" },
        { "c; r = tw", "03" },
        { "twice(x)", "04" },
        { "in[x]", "02000000" },
        { "grid[1][0]", "03000000" },
        { "m; r", "05000000" },
        { "p->a[1]", "0700" },
        { "*in;", "00000000" },
        { "-x", "feffffff" },
        { "<< 4", "20000000" },
        { "< 9", "01000000" },
        { "!x", "00000000" },
        { "&& c", "01000000" },
        { "(char)", "01" },
        { "(int3)", "02000000080000000900000000000000" },
        { "w.y", "02000000080000000900000000000000" },
        { "> 5", "00000000ffffffffffffffff00000000" },
        { "abs(", "07000000" },
        { "== 7", "00000000" },
        { "^ 1", "06000000" },
        { "++", "" },
        { "+= 1", "" },
        { "| 1", "" },
    };
    AUTO_CASE *c = make_case(traced);
    AUTO_CHECK *v =
        run(c, (struct check_options){ .steps = STEPS, .trace = true, .traced_item = 2 });
    for (size_t i = 0; i < ARRAY_SIZE(values); i++) {
        const char *at = strstr(traced, values[i][0]),
                   *start = memrchr(traced, '\n', (size_t)(at - traced));
        AUTO_BUF value = { 0 };
        bool ran = false;
        for (const struct traced_place *p = v->trace; p < v->trace + v->n_trace; p++) {
            const bool is_here = p->line == line_of(traced, at) && p->column == at - start;
            ran |= is_here;
            for (uint32_t k = 0; is_here && k < p->size; k++)
                buf_addf(&value, "%02x", p->bytes[k]);
        }
        if (!str_eq(buf_text(&value), values[i][1]))
            fail_msg("at '%s': '%s'", values[i][0], buf_text(&value));
        assert_int_equal(ran, !str_eq(values[i][0], "| 1"));
    }
}

#define MANY "// @ launch 1048576 64\n"

static void threads_find_a_race_between_distant_work_groups(void **state)
{
    (void)state;
    AUTO_CASE *c = make_case(
        PRELUDE MANY "K { if (G == 300000) out[0] = 1; if (G == 900000) out[1] = out[0]; }");
    AUTO_CHECK *v = run(c, (struct check_options){ .steps = STEPS_USUAL, .threads = 4 });
    assert_int_equal(v->answer, CHECK_INVALID);
    assert_string_equal(v->problems[0].kind, "data-race");
    assert_non_null(strstr(v->problems[0].message, "work-item 300000"));
    assert_non_null(strstr(v->problems[0].message, "work-item 900000"));
}

static void threads_lose_no_update_and_see_no_race_that_is_not_there(void **state)
{
    (void)state;
    AUTO_CASE *c = make_case(PRELUDE MANY "K { atomic_inc(out + G % 4); out[4] = 7; }");
    AUTO_CHECK *v = run(c, (struct check_options){ .steps = STEPS_USUAL, .threads = 4 });
    assert_int_equal(v->answer, CHECK_VALID);
    const int32_t sums[] = { 262144, 262144, 262144, 262144, 7 };
    assert_memory_equal(v->execution->launches->outputs->bytes, sums, sizeof sums);
    assert_null(v->launches->outputs->why);
}

static void a_launch_that_is_too_large_is_sampled_and_any_group_runs_alone(void **state)
{
    (void)state;
    AUTO_CASE *last = make_case(PRELUDE MANY "K { if (G == 1048575) out[64] = 1; }");
    AUTO_CHECK *sampled = run(last, (struct check_options){ .steps = 2000000 });
    assert_int_equal(sampled->answer, CHECK_INVALID);

    AUTO_CASE *c = make_case(PRELUDE MANY "K { if (G == 6400) out[64] = 1; }");
    AUTO_CHECK *cut = run(c, (struct check_options){ .steps = 20000 });
    assert_int_equal(cut->answer, CHECK_TOO_LARGE);
    assert_non_null(strstr(cut->why, "of its 16384 work-groups"));
    AUTO_CHECK *other =
        run(c, (struct check_options){ .steps = 20000, .has_only_group = true, .only_group = 99 });
    assert_non_null(strstr(other->why, "the 1 of its 16384 work-groups"));
    AUTO_CHECK *own =
        run(c, (struct check_options){ .steps = 20000, .has_only_group = true, .only_group = 100 });
    assert_int_equal(own->answer, CHECK_INVALID);
}

/* An argument chooses the tables whose names contain it. */
int main(int argc, char **argv)
{
    const char *root = getenv("SOURCE_DIR");
    AUTO_FREE char *folder = xasprintf("%s/tests/checker", root ? root : "..");
    AUTO_STRINGS tables = { 0 };
    if (dir_list(folder, &tables, NULL) < 0)
        return 1;
    struct CMUnitTest tests[64] = {
        cmocka_unit_test(traces_each_expression_at_its_token),
        cmocka_unit_test(threads_find_a_race_between_distant_work_groups),
        cmocka_unit_test(threads_lose_no_update_and_see_no_race_that_is_not_there),
        cmocka_unit_test(a_launch_that_is_too_large_is_sampled_and_any_group_runs_alone),
    };
    size_t count = 0;
    while (argc == 1 && tests[count].name)
        count++;
    for (size_t i = 0; i < tables.count; i++)
        if (argc == 1 || strstr(tables.items[i], argv[1]))
            tests[count++] =
                (struct CMUnitTest){ path_base(tables.items[i]), finds_what_the_table_says, NULL,
                                     NULL, tables.items[i] };
    return _cmocka_run_group_tests("checker", tests, count, open_checker, close_checker);
}
