/* How fuzzing turns away from known bugs, on made-up traits. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

#include "base/random.h"
#include "fuzz/steering.h"

static double chance_of(struct steering *s, uint64_t features)
{
    return steering_chance(s, &(struct traits){ { features } });
}

static void a_cause_turns_down_only_kernels_with_all_its_traits(void **state)
{
    (void)state;
    AUTO(steering_freep) struct steering *s = steering_new();
    assert_false(steering_knows(s, 7));
    steering_add_cause(s, 7, &(struct traits){ { 0x3 } }, WASTE_UNNAMED);
    assert_true(steering_knows(s, 7));
    assert_true(chance_of(s, 0x13) < 0.05);
    assert_true(chance_of(s, 0x13) > 0);
    assert_true(chance_of(s, 0x11) == 1);
}

static void a_cause_without_traits_turns_down_nothing(void **state)
{
    (void)state;
    AUTO(steering_freep) struct steering *s = steering_new();
    steering_add_cause(s, 1, &(struct traits){ { 0 } }, WASTE_UNNAMED);
    assert_true(chance_of(s, 0x13) == 1);
}

static void a_cause_that_is_seldom_hit_loses_its_hold(void **state)
{
    (void)state;
    AUTO(steering_freep) struct steering *s = steering_new();
    steering_add_cause(s, 1, &(struct traits){ { 0x1 } }, WASTE_UNNAMED);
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
        steering_learn(s, &(struct traits){ { features } }, fails ? WASTE_NAMED : WASTE_NONE);
    }
    assert_true(chance_of(s, trigger) < 0.2);
    assert_true(chance_of(s, UINT32_MAX & ~trigger) == 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_cause_turns_down_only_kernels_with_all_its_traits),
        cmocka_unit_test(a_cause_without_traits_turns_down_nothing),
        cmocka_unit_test(a_cause_that_is_seldom_hit_loses_its_hold),
        cmocka_unit_test(a_trigger_that_no_cause_names_is_learnt),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
