/* How fuzzing turns away from known bugs, on made-up traits. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

#include "base/random.h"
#include "fuzz/shares.h"
#include "fuzz/steering.h"

static const struct traits nothing;

static double chance_of(struct steering *s, uint64_t features)
{
    return steering_chance(s, &(struct traits){ { features } });
}

static void a_cause_turns_down_only_kernels_with_all_its_traits(void **state)
{
    (void)state;
    AUTO(steering_freep) struct steering *s = steering_new();
    assert_false(steering_knows(s, 7));
    steering_add_cause(s, 7, &(struct traits){ { 0x3 } }, &nothing, WASTE_SLOW);
    assert_true(steering_knows(s, 7));
    assert_true(chance_of(s, 0x13) < 0.05);
    assert_true(chance_of(s, 0x13) > 0);
    assert_true(chance_of(s, 0x11) == 1);
}

static void a_cause_without_traits_turns_down_nothing(void **state)
{
    (void)state;
    AUTO(steering_freep) struct steering *s = steering_new();
    steering_add_cause(s, 1, &(struct traits){ { 0 } }, &nothing, WASTE_SLOW);
    assert_true(chance_of(s, 0x13) == 1);
}

static void a_cause_that_is_seldom_hit_loses_its_hold(void **state)
{
    (void)state;
    AUTO(steering_freep) struct steering *s = steering_new();
    steering_add_cause(s, 1, &(struct traits){ { 0x1 } }, &nothing, WASTE_SLOW);
    for (uint32_t i = 0; i < 300; i++)
        steering_learn(s, &(struct traits){ { 0x1 } }, WASTE_NONE);
    assert_true(chance_of(s, 0x1) > 0.7);
}

/* One feature in 32 fails half of its kernels. The others come along at random. */
static void a_trigger_that_no_cause_names_is_learnt(void **state)
{
    (void)state;
    const uint64_t trigger = 1 << 9;
    AUTO(steering_freep) struct steering *s = steering_new();
    struct random random = { 1 };
    for (uint32_t i = 0; i < 200; i++) {
        const uint64_t some = random_next(&random), features = some & some >> 32;
        const bool fails = features & trigger && random_below(&random, 2);
        steering_learn(s, &(struct traits){ { features } }, fails ? WASTE_QUICK : WASTE_NONE);
    }
    assert_true(chance_of(s, trigger) < 0.2);
    assert_true(chance_of(s, UINT32_MAX & ~trigger) == 1);
}

static void a_setting_that_hides_a_cause_lets_its_kernels_by(void **state)
{
    (void)state;
    AUTO(steering_freep) struct steering *s = steering_new();
    struct traits cause = { { 0x1 } }, hiding = nothing, hidden = cause, other = cause;
    traits_add_words(&hiding, "METHOD=cbs -cl-opt-disable");
    traits_add_words(&hidden, "METHOD=cbs");
    traits_add_words(&other, "METHOD=loops");
    steering_add_cause(s, 1, &cause, &hiding, WASTE_SLOW);
    assert_true(steering_chance(s, &hidden) == 1);
    assert_true(steering_chance(s, &other) < 0.05);
}

/* Of `turns` of a second each, those that go to the first, which finds a cause in every `period`.
 */
static uint32_t turns_of_first(struct share *shares, size_t count, uint32_t turns, uint32_t period)
{
    uint32_t taken = 0;
    for (; turns > 0; turns--) {
        const size_t which = shares_choose(shares, count);
        taken += which == 0;
        shares_charge(shares, count, which, 1000, 0);
        if (which == 0 && period && taken % period == 0)
            shares_charge(shares, count, which, 5000, 1);
    }
    return taken;
}

static void time_follows_the_recent_yield(void **state)
{
    (void)state;
    struct share shares[] = { { .weight = 1 }, { .weight = 1 }, { .weight = 0 } };
    assert_in_range(turns_of_first(shares, 3, 100, 0), 49, 51);
    assert_in_range(turns_of_first(shares, 3, 600, 30), 420, 570);
    turns_of_first(shares, 3, 6000, 0);
    assert_in_range(turns_of_first(shares, 3, 100, 0), 45, 55);
    assert_true(shares[2].ms == 0);
}

static void a_dry_source_is_owed_nothing(void **state)
{
    (void)state;
    struct share shares[] = { { .weight = 1, .is_dry = true }, { .weight = 1 } };
    assert_int_equal(turns_of_first(shares, 2, 20, 0), 0);
    shares_refill(shares, 2);
    assert_in_range(turns_of_first(shares, 2, 20, 0), 9, 13);
    shares[0].is_dry = shares[1].is_dry = true;
    assert_int_equal(shares_choose(shares, 2), 2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_cause_turns_down_only_kernels_with_all_its_traits),
        cmocka_unit_test(a_cause_without_traits_turns_down_nothing),
        cmocka_unit_test(a_cause_that_is_seldom_hit_loses_its_hold),
        cmocka_unit_test(a_trigger_that_no_cause_names_is_learnt),
        cmocka_unit_test(a_setting_that_hides_a_cause_lets_its_kernels_by),
        cmocka_unit_test(time_follows_the_recent_yield),
        cmocka_unit_test(a_dry_source_is_owed_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
