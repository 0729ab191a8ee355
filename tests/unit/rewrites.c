/* The fuzzer's rewrites, against the checker and with no driver. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

#include "fuzz/rewrites/equivalents.h"
#include "fuzz/rewrites/grafts.h"
#include "fuzz/rewrites/mutations.h"
#include "fuzz/triggers.h"
#include "fuzz/vetting.h"

enum { TRIES = 24, VARIANTS_EACH = 3 };

#define HEADER(items)                                                                        \
    "/*!\n[config]\nkernel_name: k\nglobal_size: " items " 0 0\nlocal_size: 1 0 0\n[test]\n" \
    "arg_in: 0 buffer uint[4] 3 5 7 9\narg_in: 1 uint 6\n#@ compare: 0\n!*/\n"
#define SOURCE                                                                   \
    "uint twice(uint a) { return a * 2U; }\n"                                    \
    "kernel void k(global uint *out, uint n) {\n"                                \
    "    const size_t id = get_global_id(0);\n"                                  \
    "    uint parts[2] = { 1U, n };\n"                                           \
    "    uint sum = out[id] + 11U;\n"                                            \
    "    for (uint i = 0; i < 3U; i++) { sum += hadd(sum, n) ^ i; }\n"           \
    "    uint4 v = rotate((uint4)(sum, n, 1U, 2U), (uint4)(n)) + (uint4)(5U);\n" \
    "    if (n > 100U) { sum = 0U; }\n"                                          \
    "    uint last = convert_uint(v.y);\n"                                       \
    "    sum ^= twice(v.x) + last + parts[0] + parts[1];\n"                      \
    "    out[id] = sum;\n"                                                       \
    "}\n"

static const struct driver driver = {
    .clc_version = 12,
    .capabilities = { .version = 12,
                      .languages = { 10, 11, 12 },
                      .extensions = "",
                      .features = "",
                      .limits = { .group_size = 64, .item_sizes = { 64, 64, 64 } } },
};
static struct source_request request = { .driver = &driver };
static struct random dice;

static struct check *checked(const struct kernel_case *c)
{
    struct checker *checker = &request.helpers->checker;
    const struct check_options options = { .steps = 1000000, .trace = true };
    struct check *v = NULL;
    assert_int_equal(check_source(checker, c, NULL, &v, NULL), 0);
    assert_int_equal(check_launches(checker, c, &options, v, NULL), 0);
    return v;
}

static void open_draft(struct draft *d, const char *text)
{
    struct candidate *k = candidate_new(NULL);
    assert_int_equal(case_parse(text, "test", &k->c, NULL), 0);
    k->check = checked(k->c);
    assert_true(vetting_is_telling(k->check, k->c));
    *d = (struct draft){ .request = &request, .dice = &dice };
    assert_true(draft_adopt(d, k));
}

/* Leaves the draft as it was. */
static struct kernel_case *rewritten(struct draft *d, const struct rewrite *r)
{
    edits_free(&d->edits);
    if (r->pass)
        r->pass->propose(&d->s, &d->edits);
    return r->pass ? draft_apply_any(d) : r->make(d);
}

static void every_equivalent_keeps_the_results(void **state)
{
    (void)state;
    AUTO_DRAFT d;
    open_draft(&d, HEADER("4") SOURCE);
    for (const struct rewrite *r = equivalents; r->name; r++) {
        uint32_t made = 0;
        for (uint32_t i = 0; i < TRIES && made < VARIANTS_EACH; i++) {
            AUTO_CASE *c = rewritten(&d, r);
            AUTO_CHECK *v = c ? checked(c) : NULL;
            if (c && (!vetting_is_telling(v, c) || !vetting_agrees(v, c, d.k->check, d.k->c)))
                fail_msg("%s changes the results:\n%s", r->name, case_write(c));
            made += c && !str_eq(case_digest(c).hex, case_digest(d.k->c).hex);
        }
        if (made < VARIANTS_EACH)
            fail_msg("%s finds no place", r->name);
    }
}

static void every_mutation_can_give_a_valid_case(void **state)
{
    (void)state;
    AUTO_DRAFT d;
    open_draft(&d, HEADER("1") SOURCE);
    AUTO_DRAFT wide;
    open_draft(&wide, HEADER("4") SOURCE);
    uint32_t changed = 0;
    for (const struct rewrite *r = mutations; r->name; r++) {
        bool valid = false;
        for (uint32_t i = 0; i < TRIES && !valid; i++) {
            struct draft *from = i % 2 ? &wide : &d;
            AUTO_CASE *c = rewritten(from, r);
            AUTO_CHECK *v = c ? checked(c) : NULL;
            valid = c && vetting_is_telling(v, c);
            changed += valid && !vetting_agrees(v, c, from->k->check, from->k->c);
        }
        if (!valid)
            fail_msg("%s gives nothing valid", r->name);
    }
    assert_true(changed >= 10);
}

static void a_grafted_kernel_brings_its_arguments(void **state)
{
    (void)state;
    bool valid = false;
    for (uint32_t i = 0; i < TRIES && !valid; i++) {
        AUTO_DRAFT host;
        open_draft(&host, HEADER("4") SOURCE);
        AUTO_DRAFT donor;
        open_draft(&donor,
                   HEADER("1") "kernel void k(global uint *p, uint q) { p[3] = mul_hi(q, ~q); }");
        donor.k->c->captured = true;
        AUTO_CASE *c = graft_kernel(&host, &donor);
        AUTO_CHECK *v = checked(c);
        assert_true(c->captured && c->n_launches == 1 && c->launches->n_args == 4);
        assert_true(strstr(c->source, "mul_hi") && strstr(c->source, "hadd"));
        valid = vetting_is_telling(v, c) && launch_items(c->launches) == 4;
    }
    assert_true(valid);
}

static void a_dimension_that_a_rewrite_has_dropped_is_not_checked_as_it_was(void **state)
{
    (void)state;
    AUTO_CASE *c = NULL;
    assert_int_equal(
        case_parse(
            HEADER("1") "kernel void k(global uint *p, uint q) { p[get_global_id(1) - 100] = q; }",
            "test", &c, NULL),
        0);
    c->launches->has_offset = true;
    c->launches->offset[1] = 100;
    AUTO_CHECK *dropped = checked(c);
    assert_int_equal(dropped->answer, CHECK_INVALID);
    c->launches->dimensions = 2;
    AUTO_CHECK *whole = checked(c);
    assert_int_equal(whole->answer, CHECK_VALID);
}

static void a_trigger_is_taken_out_wherever_it_is(void **state)
{
    (void)state;
    AUTO_DRAFT d;
    open_draft(&d, HEADER("1") "kernel void k(global uint *p, uint q) "
                               "{ p[0] = hadd(hadd(q + 5U, q), 1U) * clz(hadd(2U, q ^ 3U)); }");
    json_auto_t *cause = json_pack("[s]", "hadd"), *other = json_pack("[ss]", "hadd", "rotate");
    assert_true(triggers_can_go(d.s.tree, cause));
    assert_false(triggers_are_in(d.s.tree, other));
    struct candidate view = { .c = d.k->c, .check = d.k->check };
    AUTO_CASE *c = triggers_take_out(&view, cause);
    free(view.ids);
    assert_null(strstr(c->source, "hadd"));
    assert_true(strstr(c->source, "(q + 5U)") && strstr(c->source, "* clz((q ^ 3U));"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_equivalent_keeps_the_results),
        cmocka_unit_test(every_mutation_can_give_a_valid_case),
        cmocka_unit_test(a_grafted_kernel_brings_its_arguments),
        cmocka_unit_test(a_dimension_that_a_rewrite_has_dropped_is_not_checked_as_it_was),
        cmocka_unit_test(a_trigger_is_taken_out_wherever_it_is),
    };
    AUTO_HELPERS *helpers = request.helpers = helpers_for_checking(NULL, 0);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
