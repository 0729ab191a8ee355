/* Assembly as text: settling, numbers, and every pass's edits on a real module. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>
#include <math.h>

#include "base/random.h"
#include "check/check.h"
#include "check/prepare.h"
#include "check/via.h"
#include "culprit/constructs.h"
#include "judge/helpers.h"
#include "lang/spirv/module.h"
#include "lang/spirv/settle.h"
#include "lang/spirv/tools.h"
#include "reduce/candidate.h"
#include "reduce/passes/list.h"

static const char sample[] =
    "/*!\n[config]\n[test]\nkernel_name: k\nglobal_size: 1 0 0\narg_in: 0 buffer int[2] 3 4\n"
    "#@ compare: 0\narg_in: 1 int 2\n!*/\n"
    "int helper(int x, int spare) { return x > 2 ? clz(x) : -x; }\n"
    "kernel void other(global int *a) { *a = 1; }\n"
    "kernel void k(global int *out, int n) {\n"
    "    int sum = 0;\n"
    "    for (int i = 0; i < n; i++) { sum += helper(out[i], i); if (sum > 99) out[1] = 0;\n"
    "        barrier(CLK_GLOBAL_MEM_FENCE); }\n"
    "    out[0] = sum * 3 + n;\n}\n";

static struct helpers *helpers;
static struct kernel_case *module_case;

static void assert_settles(const char *before, const char *after)
{
    AUTO_FREE char *got = spirv_settle(before, NULL);
    assert_string_equal(got, after);
}

static void settling_hoists_merges_and_forwards(void **state)
{
    (void)state;
    assert_settles("OpName %b \"b\" ; gone\n%t = OpTypeInt 32 0 %f = OpFunction %t None %ft "
                   "%l = OpLabel %u = OpTypeInt 32 0 %a = OpConstant %u 1 %b = OpSame %a "
                   "%v = OpVariable %p Function OpReturnValue %b OpFunctionEnd\n; Version: 1.2",
                   "; Version: 1.2\n%t = OpTypeInt 32 0\n%a = OpConstant %t 1\n"
                   "%f = OpFunction %t None %ft\n%l = OpLabel\n%v = OpVariable %p Function\n"
                   "OpReturnValue %a\nOpFunctionEnd\n");
}

static void settling_drops_blocks_that_nothing_reaches(void **state)
{
    (void)state;
    assert_settles("%x = OpUndef %t %f = OpFunction %t None %ft %a = OpLabel OpBranch %c "
                   "%b = OpLabel %y = OpNot %t %x OpBranch %c %c = OpLabel "
                   "%p = OpPhi %t %y %b %x %a OpReturnValue %p OpFunctionEnd",
                   "%x = OpUndef %t\n%f = OpFunction %t None %ft\n%a = OpLabel\nOpBranch %c\n"
                   "%c = OpLabel\nOpReturnValue %x\nOpFunctionEnd\n");
}

/* With words of the module put in the place of others. */
static void any_text_settles_to_no_more_tokens(void **state)
{
    (void)state;
    AUTO_STRINGS words = { 0 };
    strings_split(&words, module_case->source, " \n");
    strings_split(&words, "OpSame OpPhi = \" ; \\ %nothing", " ");
    for (uint64_t seed = 1; seed <= 300; seed++) {
        AUTO_BUF text = { 0 };
        for (size_t i = 0; i < words.count; i++) {
            const uint64_t draw = random_mix(seed << 32 | i);
            buf_join(&text, "\n",
                     words.items[draw % (2 + seed % 40) ? i : draw / 64 % words.count]);
        }
        const uint32_t count = spirv_count_tokens(text.data);
        AUTO_FREE uint32_t *marks = xcalloc(count + 1, sizeof *marks);
        AUTO_FREE char *settled = spirv_settle(text.data, marks);
        assert_true(spirv_count_tokens(settled) <= count);
    }
}

static void the_assembler_reads_numbers_back_bit_for_bit(void **state)
{
    (void)state;
    static const enum scalar scalars[] = { SCALAR_HALF, SCALAR_FLOAT, SCALAR_DOUBLE };
    for (size_t s = 0; s < ARRAY_SIZE(scalars); s++) {
        const size_t size = scalar_size(scalars[s]), words = (size + 3) / 4;
        const uint64_t sign = UINT64_C(1) << (8 * size - 1);
        uint64_t values[200] = { 0, sign, 1, sign - 1, sign | (sign - 1) };
        scalar_set_real(scalars[s], INFINITY, (uint8_t *)&values[5]);
        AUTO_BUF text = { 0 };
        buf_addf(
            &text,
            "OpCapability Addresses OpCapability Kernel OpCapability Linkage OpCapability "
            "Float16 OpCapability Float64 OpMemoryModel Physical32 OpenCL %%t = OpTypeFloat %zu",
            8 * size);
        for (size_t i = 0; i < ARRAY_SIZE(values); i++) {
            values[i] = i < 6 ? values[i] : random_mix(i) & (sign | (sign - 1));
            buf_addf(&text, "\n%%c%zu = OpConstant %%t ", i);
            spirv_write_number(scalars[s], (const uint8_t *)&values[i], &text);
        }
        AUTO_BUF binary = { 0 };
        assert_int_equal(spirv_assemble(text.data, &binary, NULL, NULL), 0);
        for (size_t i = 0; i < ARRAY_SIZE(values); i++) {
            const size_t after = (ARRAY_SIZE(values) - 1 - i) * (3 + words) + words;
            assert_memory_equal(binary.data + binary.length - 4 * after, &values[i], size);
        }
    }
}

static struct candidate *traced(struct kernel_case *c)
{
    struct candidate *k = candidate_new(c);
    const struct check_options options = { .steps = 100000, .trace = true };
    assert_int_equal(check_source(&helpers->checker, c, NULL, &k->check, NULL), 0);
    assert_int_equal(check_launches(&helpers->checker, c, &options, k->check, NULL), 0);
    k->spot.in_argument = true;
    candidate_number(k);
    return k;
}

static void its_tree_has_the_constructs_of_the_source(void **state)
{
    (void)state;
    AUTO_CANDIDATE *k = traced(case_copy(module_case));
    AUTO_CONSTRUCTS found = { 0 };
    AUTO_STRINGS names = { 0 };
    constructs_find(k->check->tree, &found);
    constructs_names(&found, &names);
    assert_string_equal(names.items[0], "a barrier in a loop");
    assert_true(strings_has(&names, "clz") && strings_has(&names, "a helper call"));
}

/* The first of the pass's edits that gives another valid case; or NULL. */
static struct candidate *first_valid(const struct candidate *k, const struct pass *pass)
{
    AUTO(analysis_clear) struct analysis analysis;
    candidate_analysis(k, &k->check->tree->tokens, &analysis);
    AUTO_EDITS edits = { .analysis = &analysis };
    edits_propose(&edits, pass);
    for (const struct edit *e = edits.items; e && e < edits.items + edits.count; e++) {
        atomic_uint ids = 0;
        AUTO_CANDIDATE *next = traced(edits_apply(&analysis, &e, 1, &ids, NULL));
        if (next->check->answer == CHECK_VALID && !str_eq(next->c->source, k->c->source))
            return MOVE(next);
    }
    return NULL;
}

/* Each goes on from what the one before has made, which gives some of them their work. */
static void every_pass_has_a_valid_edit(void **state)
{
    (void)state;
    static const struct pass *const passes[] = {
        &pass_spirv_entries,  &pass_spirv_notes,     &pass_spirv_loads,    &pass_spirv_untaken,
        &pass_spirv_blocks,   &pass_spirv_optimiser, &pass_spirv_unused,   &pass_spirv_parameters,
        &pass_spirv_inline,   &pass_spirv_inline,    &pass_spirv_inputs,   &pass_spirv_constants,
        &pass_spirv_operands, &pass_spirv_effects,   &pass_spirv_branches, &pass_spirv_observe,
    };
    AUTO_CANDIDATE *k = traced(language_spirv.make_plain(helpers, NULL, module_case));
    for (size_t i = 0; i < ARRAY_SIZE(passes); i++) {
        struct candidate *next = first_valid(k, passes[i]);
        if (!next) {
            fail_msg("%s has none for:\n%s", passes[i]->name, k->c->source);
            return;
        }
        candidate_free(k);
        k = next;
    }
}

static int set_up(void **state)
{
    (void)state;
    helpers = helpers_for_checking(NULL, 0);
    AUTO_CASE *c = NULL;
    return case_parse(sample, "sample", &c, NULL) < 0 ||
           via_translate(&helpers->checker, &language_spirv, c, NULL, &module_case, NULL) < 0 ||
           module_case->obstacle;
}

static int tear_down(void **state)
{
    (void)state;
    case_free(module_case);
    helpers_free(helpers);
    return 0;
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(settling_hoists_merges_and_forwards),
        cmocka_unit_test(settling_drops_blocks_that_nothing_reaches),
        cmocka_unit_test(any_text_settles_to_no_more_tokens),
        cmocka_unit_test(the_assembler_reads_numbers_back_bit_for_bit),
        cmocka_unit_test(its_tree_has_the_constructs_of_the_source),
        cmocka_unit_test(every_pass_has_a_valid_edit),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
