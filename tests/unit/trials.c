/* What the sweep of builtins tries. tests/e2e/builtins.sh runs it on drivers. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "check/bounds.h"
#include "check/check.h"
#include "fuzz/sources/builtins/edges.h"
#include "fuzz/sources/builtins/kernel.h"
#include "judge/helpers.h"

static struct driver plain_driver(void)
{
    return (struct driver){ .platform_extensions = "",
                            .clc_version = 12,
                            .capabilities = { .languages = { 10, 11, 12 },
                                              .compiler = true,
                                              .extensions = "",
                                              .features = "" } };
}

static struct driver full_driver(void)
{
    struct driver d = plain_driver();
    d.capabilities.languages[3] = 30;
    d.capabilities.extensions =
        "cl_khr_fp64 cl_khr_fp16 cl_khr_extended_bit_ops cl_khr_integer_dot_product";
    d.capabilities.features = "__opencl_c_integer_dot_product_input_4x8bit";
    return d;
}

static size_t count_trials(struct driver d, const char *name)
{
    AUTO_STRINGS names = { 0 };
    strings_add(&names, name);
    AUTO(trials_clear) struct trials trials;
    trials_list(&d, &names, &trials);
    return trials.count;
}

static void a_device_gets_each_type_and_width_that_it_has(void **state)
{
    (void)state;
    assert_int_equal(count_trials(plain_driver(), "sin"), 6 * 2);
    assert_int_equal(count_trials(full_driver(), "sin"), 3 * 6 * 2);
    assert_int_equal(count_trials(plain_driver(), "hadd"), 8 * (6 * 2 + 2));
    assert_int_equal(count_trials(plain_driver(), "convert"), 9 * (9 + 8) * 5 * 6 * 2);
    assert_int_equal(count_trials(plain_driver(), "ctz"), 0);
    assert_int_equal(count_trials(full_driver(), "ctz"), 8 * 6 * 2);
}

static void two_operands_meet_in_every_pair_of_edges(void **state)
{
    (void)state;
    const struct prototype *p = prototypes;
    while (!str_eq(p->name, "hadd"))
        p++;
    for (uint32_t width = 1; width <= 4; width++) {
        AUTO_OPERANDS o;
        operands_make(&(struct trial){ { p, { SCALAR_LONG, width }, 0 }, SUPPLY_INPUTS, 0 }, 0, &o);
        for (uint32_t pair = 0; pair < CORE_EDGES * CORE_EDGES; pair++) {
            uint8_t a[sizeof(int64_t)], b[sizeof(int64_t)];
            edges_get(SCALAR_LONG, pair % CORE_EDGES, a);
            edges_get(SCALAR_LONG, pair / CORE_EDGES, b);
            bool is_met = false;
            for (size_t i = 0; i < data_components(&o.values[1]); i++)
                is_met |= memcmp(operands_at(&o, 1, i), a, sizeof a) == 0 &&
                          memcmp(operands_at(&o, 2, i), b, sizeof b) == 0;
            assert_true(is_met);
        }
    }
}

/* Adds the counts of its results, and of those that are determined. */
static void check_pack(struct helpers *helpers, const struct trial *first, size_t count,
                       struct tally *sum)
{
    AUTO_FREE struct part *parts = xcalloc(count, sizeof *parts);
    for (size_t i = 0; i < count; i++) {
        parts[i].trial = &first[i];
        operands_make(&first[i], 1, &parts[i].operands);
    }
    AUTO_CASE *c = parts_case(parts, count);
    AUTO_CHECK *v = NULL;
    const struct check_options options = { .steps = STEPS_USUAL };
    assert_int_equal(check_source(&helpers->checker, c, NULL, &v, NULL), 0);
    assert_int_equal(check_launches(&helpers->checker, c, &options, v, NULL), 0);
    if (v->answer != CHECK_VALID)
        fail_msg("%s: %s", c->name, v->n_problems ? v->problems->message : v->why);
    for (size_t i = 0; i < count; i++) {
        const struct place p = { c, 0, launch_arg(c->launches, parts[i].outputs[0]) };
        const struct tally tally = bounds_tally(v, &p, place_actual(&p, v->execution));
        sum->total += tally.total;
        sum->determined += tally.determined;
        operands_clear(&parts[i].operands);
    }
}

/* EVERY_PACK checks them all, which takes a minute. */
static void the_packs_are_valid_and_mostly_determined(void **state)
{
    (void)state;
    const struct driver d = full_driver();
    AUTO(trials_clear) struct trials trials;
    trials_list(&d, &(struct strings){ 0 }, &trials);
    AUTO_HELPERS *helpers = helpers_for_checking(NULL, 0);
    struct tally sum = { 0 };
    for (size_t i = 0; i < trials.n_packs; i++) {
        const struct trial *first = &trials.items[trials.packs[i].first];
        const bool is_scalar_input =
            first->overload.type.width == 1 && first->supply == SUPPLY_INPUTS;
        if (is_scalar_input || i % 29 == 0 || getenv("EVERY_PACK"))
            check_pack(helpers, first, trials.packs[i].count, &sum);
    }
    print_message("%zu trials in %zu packs; %zu of %zu results are determined\n", trials.count,
                  trials.n_packs, sum.determined, sum.total);
    assert_true(sum.determined > sum.total / 100 * 95);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_device_gets_each_type_and_width_that_it_has),
        cmocka_unit_test(two_operands_meet_in_every_pair_of_edges),
        cmocka_unit_test(the_packs_are_valid_and_mostly_determined),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
