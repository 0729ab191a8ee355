/* The writer: what piglit sees, and that we read back what we wrote. */
#include "case_support.h"

#include <CL/cl.h>

#include "base/file.h"

#define GUARD "cl_clbugd_case"

static void a_small_case_is_short(void **state)
{
    (void)state;
    AUTO_CASE *c =
        parse(LAUNCH("global_size: 8 0 0\narg_in: 0 buffer int[8] 0 0 0 0 0 0 0 0\n"
                     "arg_out: 0 buffer int[8] 1 -2 1 -2 1 -2 1 -2\narg_in: 1 float .1"));
    AUTO_FREE char *text = case_write(c);
    assert_string_equal(text, "/*!\n[config]\nname: a.cl\n\n[test]\nkernel_name: k\ndimensions: 1\n"
                              "global_size: 8 0 0\nlocal_size: 1 0 0\n"
                              "arg_in: 0 buffer int[8] repeat 0\n"
                              "arg_out: 0 buffer int[8] repeat 1 -2\n"
                              "arg_in: 1 float 0.1\n!*/\n\nkernel void k() {}\n");
}

static void piglit_gets_what_it_reads_rightly_or_skips(void **state)
{
    (void)state;
    static const struct {
        const char *text, *line;
        bool skips;
    } rows[] = {
        { LAUNCH("arg_out: 0 buffer float[1] inf"), "0 buffer uint[1] 0x7f800000\n", false },
        { LAUNCH("arg_out: 0 buffer float[1] 1 tolerance 0.5"), "tolerance 4194304 ulp\n", false },
        { LAUNCH("arg_out: 0 buffer int[1] 0"), "\narg_in: 0 buffer int[1] repeat 0x4d\n", false },
        { LAUNCH("arg_in: 0 half 0.1"), "\narg_in: 0 half 0.0999755859375\n", false },
        { LAUNCH("arg_in: 0 half inf"), "\narg_in: 0 ushort 31744\n", false },
        { LAUNCH("arg_in: 0 half 6e-8"), "\narg_in: 0 ushort 1\n", false },
        { LAUNCH("arg_in: 0 uchar[8] repeat 0"), "\narg_in: 0 uint2 0 0\n", false },
        { LAUNCH("arg_in: 0 int[3] 1 2 3"), "#@ arg_in: 0 int[3] 1 2 3\n", true },
        { LAUNCH("#@ local: 0 100"), "\narg_in: 0 ulong16 NULL\n", false },
        { LAUNCH("#@ local: 0 129"), "#@ local: 0 129\n", true },
        { LAUNCH("arg_in: 0 sampler normalized_coords 1 addressing_mode repeat filter_mode linear"),
          "#@ arg_in: 0 sampler", true },
        { LAUNCH("name: 50% of a/b"), "\nname: 50_ of a_b\n", false },
        { CONFIG("require_device_features: int64"), "#@ require_device_features: int64\n", false },
        { CONFIG("#@ build_options: -DHASH=#"), "#@ build_options: -DHASH=#\n", true },
    };
    for (size_t i = 0; i < ARRAY_SIZE(rows); i++) {
        AUTO_CASE *c = parse(rows[i].text);
        AUTO_FREE char *text = case_write(c);
        assert_holds(text, rows[i].line);
        assert_int_equal(strstr(text, GUARD) != NULL, rows[i].skips);
        assert_survives(c);
    }
}

static void source_cannot_end_the_header_again(void **state)
{
    (void)state;
    AUTO_CASE *c = case_new("a");
    case_set_source(c, xstrdup("\n \n  /*! so !*/ x = !*/**/p; s = \"!*/\";"));
    AUTO_FREE char *text = case_write(c);
    assert_holds(text, "!*/\n\n  /*! so ! */ x = ! */**/p; s = \"!*\\057\";\n");
    assert_survives(c);
}

static void digest_ignores_spelling_and_is_stable(void **state)
{
    (void)state;
    AUTO_CASE *a = parse(LAUNCH("arg_in: 0 buffer int[2] 1 1"));
    AUTO_CASE *b = parse("\n" LAUNCH("name: b\n#@ note: c\narg_in: 0 buffer uint[2] repeat 0x1"));
    AUTO_CASE *other = parse(LAUNCH("arg_in: 0 buffer int[2] 1 2"));
    assert_string_equal(case_digest(a).hex, case_digest(b).hex);
    assert_string_not_equal(case_digest(a).hex, case_digest(other).hex);
    /* Databases hold digests: a change here makes every known case look new. */
    assert_string_equal(case_digest(a).hex, "91a25cf2cac535eb75f073221eb917e9");
}

static uint32_t pick(uint64_t *seed, uint32_t count)
{
    *seed = *seed * UINT64_C(6364136223846793005) + 1442695040888963407;
    return (uint32_t)(*seed >> 33) % count;
}

static char *awkward_text(uint64_t *seed)
{
    static const char *const pieces[] = { "a", " ",  "/*!", "!*/", "*/", "#",  "#@",
                                          "/", "%d", "\\",  "\"",  "\n", "\t", "é" };
    struct buf text = { 0 };
    for (uint32_t n = 1 + pick(seed, 5); n > 0; n--)
        buf_adds(&text, pieces[pick(seed, ARRAY_SIZE(pieces))]);
    return buf_take(&text);
}

/* Bytes of all ones and zeros make NaNs, infinities, subnormals and repeats likely. */
static struct data any_data(uint64_t *seed, size_t size, bool filled)
{
    static const uint32_t widths[] = { 1, 2, 3, 4, 8, 16 };
    static const uint8_t edges[] = { 0, 0, 0, 0xff, 0x7f, 0x80, 0x7c, 0xf0 };
    struct data d = { 0 };
    do
        d.type = (struct value_type){ pick(seed, SCALAR_DOUBLE + 1), widths[pick(seed, 6)] };
    while (size % value_type_size(d.type) != 0);
    d.count = size / value_type_size(d.type);
    d.bytes = filled ? xcalloc(size, 1) : NULL;
    const uint32_t style = pick(seed, 3), period = style == 2 ? 1 + pick(seed, 8) : size;
    for (size_t i = 0; filled && i < size; i++)
        d.bytes[i] = i >= period ? d.bytes[i - period]
                     : style     ? edges[pick(seed, ARRAY_SIZE(edges))]
                                 : pick(seed, 256);
    return d;
}

static void any_output(uint64_t *seed, struct arg *a)
{
    a->output = pick(seed, 3);
    if (a->output == OUTPUT_NONE)
        return;
    a->out = any_data(seed, a->size, a->output == OUTPUT_EXPECTED);
    if (pick(seed, 2))
        a->tolerance = (struct tolerance){ true, pick(seed, 3), pick(seed, 4) * 0.3 };
    a->padding = pick(seed, 4) ? NULL : xstrdup(a->size > 1 ? ".x" : "x");
}

static void any_image(uint64_t *seed, struct arg *a)
{
    a->image = (struct image){ 1 + pick(seed, 3), 2, CL_RGBA, CL_FLOAT };
    a->size = (size_t)a->image.width * 32;
    a->in = any_data(seed, a->size, pick(seed, 2));
    any_output(seed, a);
    a->in.type = a->out.type = (struct value_type){ SCALAR_FLOAT, 4 };
    a->in.count = a->out.count = a->size / 16;
}

static void any_arg(uint64_t *seed, struct launch *l)
{
    struct arg *a = launch_put_arg(l, (uint32_t)l->n_args);
    a->kind = l->n_args == 1 ? ARG_BUFFER : pick(seed, ARG_ALIAS + 1);
    a->size = (size_t)(1 + pick(seed, 3)) << pick(seed, 8);
    if (a->kind == ARG_ALIAS) {
        a->alias_offset = pick(seed, (uint32_t)l->args[0].size);
        a->size = l->args[0].size - a->alias_offset;
    }
    if (a->kind == ARG_VALUE || a->kind == ARG_BUFFER)
        a->in = any_data(seed, a->size, a->kind == ARG_VALUE || pick(seed, 4));
    if (a->kind == ARG_BUFFER || a->kind == ARG_ALIAS)
        any_output(seed, a);
    if (a->kind == ARG_IMAGE)
        any_image(seed, a);
    if (a->kind == ARG_SAMPLER)
        a->sampler = (struct sampler){ pick(seed, 2), CL_ADDRESS_NONE + pick(seed, 5),
                                       CL_FILTER_NEAREST + pick(seed, 2) };
}

static void any_launch(uint64_t *seed, struct launch *l)
{
    l->name = awkward_text(seed);
    l->kernel = xstrdup("null_check");
    l->dimensions = 1 + pick(seed, 3);
    l->has_local = pick(seed, 2);
    l->has_offset = pick(seed, 2);
    l->expect_fail = pick(seed, 2);
    for (uint32_t d = 0; d < l->dimensions; d++) {
        l->local[d] = 1 + pick(seed, 4);
        l->global[d] = l->local[d] * (1 + pick(seed, 4));
        l->offset[d] = pick(seed, 4);
    }
    l->printed = pick(seed, 3);
    l->expected_stdout = l->printed == OUTPUT_EXPECTED ? awkward_text(seed) : NULL;
    for (uint32_t n = pick(seed, 6); n > 0; n--)
        any_arg(seed, l);
}

static void any_case_survives_writing(void **state)
{
    (void)state;
    for (uint64_t i = 0; i < 1500; i++) {
        uint64_t seed = i;
        AUTO_FREE char *name = awkward_text(&seed);
        AUTO_CASE *c = case_new(name);
        case_set_source(c, awkward_text(&seed));
        free(c->options);
        c->options = awkward_text(&seed);
        strings_take(&c->notes, awkward_text(&seed));
        c->time_limit_ms = pick(&seed, 100000);
        for (uint32_t n = pick(&seed, 3); n > 0; n--)
            any_launch(&seed, PUSH(c->launches, c->n_launches));
        assert_survives(c);

        AUTO_FREE char *text = case_write(c);
        const char *end = strstr(text, "!*/");
        assert_ptr_equal(strstr(text, "*/"), end + 1);
        assert_null(strstr(end + 1, "!*/"));
    }
}

static size_t count_surviving(const char *root, const char *folder)
{
    AUTO_FREE char *path = path_join(root, folder);
    AUTO_STRINGS files = { 0 };
    assert_int_equal(case_find(path, &files, NULL), 0);
    for (size_t i = 0; i < files.count; i++) {
        AUTO_CASE *c = load(files.items[i]);
        AUTO_FREE char *text = case_write(c);
        /* piglit would take a sub-buffer for a buffer of its own. */
        assert_int_equal(strstr(text, GUARD) != NULL, strstr(text, "#@ alias") != NULL);
        assert_survives(c);
    }
    return files.count;
}

static void our_own_cases_survive_writing(void **state)
{
    (void)state;
    const char *root = getenv("SOURCE_DIR");
    assert_non_null(root);
    assert_true(count_surviving(root, "kernels") >= 29);
    assert_true(count_surviving(root, "tests/cases") >= 17);
}

static void piglits_cases_survive_writing(void **state)
{
    (void)state;
    const char *root = getenv("PIGLIT_ROOT");
    if (!root)
        skip();
    assert_true(count_surviving(root, "tests/cl/program") >= 223);
    assert_true(count_surviving(root, "generated_tests/cl") >= 438);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_small_case_is_short),
        cmocka_unit_test(piglit_gets_what_it_reads_rightly_or_skips),
        cmocka_unit_test(source_cannot_end_the_header_again),
        cmocka_unit_test(digest_ignores_spelling_and_is_stable),
        cmocka_unit_test(any_case_survives_writing),
        cmocka_unit_test(our_own_cases_survive_writing),
        cmocka_unit_test(piglits_cases_survive_writing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
