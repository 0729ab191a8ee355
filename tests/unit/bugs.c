/* One bug for each cause, and the life of a bug. */
#include "store_fixture.h"

#include "store/decisions.h"
#include "store/lists.h"
#include "store/outbox.h"
#include "store/pending.h"
#include "store/retests.h"

static size_t listed(const char *status)
{
    AUTO_STRINGS statuses = { 0 };
    strings_split(&statuses, status, " ");
    json_auto_t *list = json_array();
    OK(bugs_each(store, &(struct filter){ .statuses = &statuses }, json_append_row, list, &error));
    return json_array_size(list);
}

static size_t due_for_retest(int64_t build)
{
    AUTO_IDS due = { 0 };
    OK(retests_due(store, "cpu", build, &due, &error));
    return due.count;
}

static void a_hit_is_a_distinct_case(void **state)
{
    (void)state;
    const int64_t bug = RECORD(.number = "100", .signature = "assertion");
    assert_int_equal(RECORD(.number = "100", .signature = "assertion"), bug);
    assert_bug(bug, BUG_NEW, 1);
    assert_int_equal(RECORD(.number = "200", .signature = "assertion"), bug);
    assert_bug(bug, BUG_NEW, 2);
    assert_int_equal(number_of("SELECT count(*) FROM outcomes"), 3);
}

static void another_driver_outcome_or_signature_is_another_bug(void **state)
{
    (void)state;
    install("gpu", "1");
    RECORD(.number = "100");
    RECORD(.number = "100", .outcome = OUTCOME_CRASH, .signature = "a");
    RECORD(.number = "100", .outcome = OUTCOME_CRASH, .signature = "a", .driver = "gpu");
    RECORD(.number = "200", .outcome = OUTCOME_CRASH, .signature = "b");
    assert_int_equal(listed(NULL), 4);
}

static void only_a_driver_bug_starts_a_bug(void **state)
{
    (void)state;
    RECORD(.number = "1", .passes = true);
    RECORD(.number = "2", .verdict = VERDICT_INCONCLUSIVE);
    RECORD(.number = "3", .verdict = VERDICT_INVALID_KERNEL);
    assert_int_equal(number_of("SELECT count(*) FROM outcomes"), 3);
    assert_int_equal(listed(NULL), 0);
}

static void a_bug_is_filed_once_its_reduction_ends(void **state)
{
    (void)state;
    add_tracker();
    const int64_t bug = RECORD(.number = "1000");
    assert_int_equal(messages(), 0);
    reduce_to(bug, "1", "key");
    RECORD(.number = "1000");
    assert_history(bug, "found opened");
    assert_reproducer(bug, "1");
    assert_int_equal(messages(), 1);
}

static void a_reduction_to_a_known_key_files_and_lists_nothing(void **state)
{
    (void)state;
    add_tracker();
    const int64_t older = RECORD(.number = "2000");
    const int64_t filed = open_bug("1000", "11", "key");
    assert_int_equal(reduce_to(older, "2", "key"), filed);
    assert_bug(filed, BUG_OPEN, 2);
    assert_reproducer(filed, "2");
    assert_int_equal(RECORD(.number = "2000"), filed);
    assert_int_equal(listed(NULL), 1);
    assert_int_equal(listed("duplicate"), 1);
    assert_int_equal(messages(), 1);
}

static void a_shared_key_joins_two_filed_bugs(void **state)
{
    (void)state;
    const int64_t older = open_bug("1000", "1", "a"), younger = open_bug("2000", "22", "b");
    assert_int_equal(RECORD(.number = "2000", .signature = "a"), older);
    assert_bug(older, BUG_OPEN, 2);
    assert_bug(younger, BUG_DUPLICATE, 1);
    assert_reproducer(older, "1");
    assert_int_equal(RECORD(.number = "3000", .signature = "b"), older);
    assert_int_equal(listed(NULL), 2);
}

static void a_smaller_mutant_does_not_displace_a_reduced_case(void **state)
{
    (void)state;
    const int64_t bug = RECORD(.number = "1000", .signature = "s");
    reduce_to(bug, "100", "s");
    RECORD(.number = "2", .signature = "s", .origin = ORIGIN_GENERATED);
    assert_bug(bug, BUG_OPEN, 2);
    assert_reproducer(bug, "100");
}

static void the_smallest_hit_is_the_one_to_reduce(void **state)
{
    (void)state;
    const int64_t bug = RECORD(.number = "1000", .signature = "s");
    RECORD(.number = "20", .signature = "s");
    RECORD(.number = "300", .signature = "s");
    assert_reproducer(bug, "20");
}

static void the_cheapest_is_reduced_first_and_a_hang_last(void **state)
{
    (void)state;
    const int64_t hang = RECORD(.number = "1", .outcome = OUTCOME_HANG);
    const int64_t slow = RECORD(.number = "2", .duration_ms = 900);
    const int64_t quick = RECORD(.number = "3", .duration_ms = 30);
    install("gpu", "1");
    RECORD(.number = "4", .driver = "gpu");

    AUTO_STRINGS drivers = { 0 };
    AUTO_IDS order = { 0 };
    strings_add(&drivers, "cpu");
    OK(pending_bugs(store, &drivers, &order, &error));
    const int64_t expected[] = { quick, slow, hang };
    assert_int_equal(order.count, ARRAY_SIZE(expected));
    assert_memory_equal(order.items, expected, sizeof expected);
}

static void a_stalled_bug_waits_until_it_fails_again(void **state)
{
    (void)state;
    AUTO_PENDING *p = NULL;
    AUTO_STRINGS drivers = { 0 };
    AUTO_IDS waiting = { 0 };
    strings_add(&drivers, "cpu");
    OK(pending_load(store, RECORD(.number = "1"), &p, &error));
    OK(pending_stall(store, p, "it passes", &error));
    assert_int_equal(pending_bugs(store, &drivers, &waiting, &error), 0);
    RECORD(.number = "1");
    assert_int_equal(pending_bugs(store, &drivers, &waiting, &error), 1);
}

static void only_a_new_build_fixes_and_an_old_one_regresses(void **state)
{
    (void)state;
    add_tracker();
    const int64_t bug = open_bug("1000", "1", "key"), bad = install("cpu", "1");
    assert_int_equal(due_for_retest(bad), 0);
    assert_false(passes_retest(bug, bad));

    const int64_t good = install("cpu", "2");
    assert_int_equal(due_for_retest(good), 1);
    assert_true(passes_retest(bug, good));
    assert_int_equal(due_for_retest(good), 0);

    assert_int_equal(due_for_retest(install("cpu", "1")), 1);
    RECORD(.number = "1000");
    RECORD(.number = "1000");
    assert_bug(bug, BUG_REGRESSED, 1);
    assert_true(passes_retest(bug, install("cpu", "2")));
    assert_history(bug, "found opened fixed regressed fixed");
    assert_int_equal(messages(), 4);
}

static void a_build_that_failed_once_never_fixes(void **state)
{
    (void)state;
    const int64_t bug = open_bug("1000", "1", "key"), build = install("cpu", "2");
    RECORD(.number = "1000");
    assert_false(passes_retest(bug, build));
    assert_bug(bug, BUG_OPEN, 1);
}

static void the_last_good_and_first_bad_builds_are_kept(void **state)
{
    (void)state;
    RECORD(.number = "1", .passes = true);
    install("cpu", "2");
    RECORD(.number = "1", .passes = true);
    install("cpu", "3");
    const int64_t id = RECORD(.number = "1");
    install("cpu", "4");
    RECORD(.number = "1");
    AUTO_BUG *bug = NULL;
    OK(bug_load(store, id, &bug, &error));
    assert_string_equal(json_get_text(bug->last_good, "version"), "2");
    assert_string_equal(json_get_text(bug->first_bad, "version"), "3");
    assert_null(bug->fixed_in);
}

static void a_bug_fixed_before_it_was_opened_tells_no_tracker(void **state)
{
    (void)state;
    add_tracker();
    const int64_t bug = RECORD(.number = "1000");
    assert_true(passes_retest(bug, install("cpu", "2")));
    install("cpu", "3");
    RECORD(.number = "1000");
    assert_bug(bug, BUG_NEW, 1);
    assert_int_equal(messages(), 0);
}

static void a_reduced_case_is_no_hit_of_its_own_bug(void **state)
{
    (void)state;
    const int64_t bug = open_bug("1000", "1", "key");
    const int64_t reproducer = number_of("SELECT reproducer_id FROM bugs");
    assert_true(passes_retest(bug, install("cpu", "2")));
    assert_int_equal(RECORD(.number = "1", .reproducer_id = reproducer), bug);
    assert_bug(bug, BUG_REGRESSED, 1);
    assert_int_equal(listed(NULL), 1);
}

static void a_reduced_case_that_fails_in_another_way_is_another_bug(void **state)
{
    (void)state;
    const int64_t bug = open_bug("1000", "1", "key");
    const int64_t reproducer = number_of("SELECT reproducer_id FROM bugs");
    assert_true(passes_retest(bug, install("cpu", "2")));
    for (int i = 0; i < 2; i++)
        assert_int_equal(
            RECORD(.number = "1", .reproducer_id = reproducer, .outcome = OUTCOME_CRASH), bug + 1);
    assert_bug(bug, BUG_FIXED, 1);
    assert_bug(bug + 1, BUG_NEW, 1);
}

#define CRASH(...) RECORD(.number = "1000", .outcome = OUTCOME_CRASH, __VA_ARGS__)

static void after_an_update_another_signature_or_phase_parts_what_a_case_joins(void **state)
{
    (void)state;
    const int64_t first = CRASH(.signature = "a < lib+0x1f");
    assert_int_equal(CRASH(.signature = "anywhere"), first);
    install("cpu", "2");
    assert_int_equal(CRASH(.signature = "a < lib+0x2e0"), first);
    install("cpu", "3");
    assert_int_equal(CRASH(.signature = "b < lib+0x1"), first + 1);
    install("cpu", "4");
    assert_int_equal(CRASH(.signature = "b < lib+0x2"), first + 1);
    assert_int_equal(CRASH(.in_build = true), first + 2);
    assert_int_equal(listed(NULL), 3);
}

static void another_sample_of_a_hang_is_the_same_bug(void **state)
{
    (void)state;
    const int64_t bug = RECORD(.number = "1", .outcome = OUTCOME_HANG, .signature = "here");
    install("cpu", "2");
    assert_int_equal(RECORD(.number = "1", .outcome = OUTCOME_HANG, .signature = "there"), bug);
}

static void assert_possible_duplicates(int64_t id, const char *expected)
{
    AUTO_BUG *bug = NULL;
    OK(bug_load(store, id, &bug, &error));
    AUTO_FREE char *text = json_dumps(bug->possible_duplicates, JSON_COMPACT);
    assert_string_equal(text, expected);
}

static void a_shared_construct_only_suggests_a_duplicate(void **state)
{
    (void)state;
    add_tracker();
    assert_int_equal(reduce_about(RECORD(.number = "1000"), "1", "a", "copy"), 1);
    assert_true(passes_retest(1, install("cpu", "2")));
    assert_int_equal(reduce_about(RECORD(.number = "2000"), "2", "b", "copy"), 2);
    assert_int_equal(reduce_about(RECORD(.number = "3000"), "3", "c", "loop"), 3);
    assert_history(1, "found opened fixed");
    assert_history(2, "found opened");
    assert_int_equal(messages(), 4);
    assert_possible_duplicates(1, "[2]");
    assert_possible_duplicates(2, "[1]");
    assert_possible_duplicates(3, "[]");
    assert_int_equal(decide_duplicate(store, 2, 1, &error), 1);
    assert_possible_duplicates(1, "[]");
    assert_possible_duplicates(2, "[]");
}

static void a_reduced_hang_is_swept_only_on_another_build(void **state)
{
    (void)state;
    reduce_to(RECORD(.number = "1000", .outcome = OUTCOME_HANG), "1", "key");
    AUTO_RETEST_PLAN plan = { 0 };
    assert_int_equal(retests_reduced_cases(store, "cpu", &plan, &error), 0);
    install("cpu", "2");
    assert_int_equal(retests_reduced_cases(store, "cpu", &plan, &error), 1);
}

static void a_retest_has_both_cases_and_the_lowest_rate(void **state)
{
    (void)state;
    const int64_t bug = reduce_to(RECORD(.number = "1000", .signature = "s"), "1", "key");
    RECORD(.number = "1000", .runs = 18, .failures = 4);
    RECORD(.number = "2000", .signature = "s");
    AUTO_RETEST_PLAN plan = { 0 };
    OK(retests_plan(store, bug, &plan, &error));
    assert_int_equal(plan.n_cases, 3);
    assert_true(plan.cases[0].reproducer_id && plan.cases[0].must_pass);
    assert_true(!plan.cases[1].reproducer_id && plan.cases[1].must_pass);
    assert_false(plan.cases[2].must_pass);
    for (size_t i = 0; i < 2; i++) {
        assert_int_equal(plan.cases[i].runs, 20);
        assert_int_equal(plan.cases[i].failures, 6);
    }
}

static void a_short_confirmation_does_not_replace_a_measured_rate(void **state)
{
    (void)state;
    const int64_t id = reduce_to(RECORD(.number = "1000", .runs = 80, .failures = 24), "1", "key");
    AUTO_BUG *bug = NULL;
    OK(bug_load(store, id, &bug, &error));
    assert_int_equal(bug->runs, 80);
    assert_int_equal(bug->failures, 24);
}

static void an_ignored_bug_is_never_filed(void **state)
{
    (void)state;
    add_tracker();
    const int64_t bug = RECORD(.number = "1000", .signature = "s");
    assert_int_equal(decide_ignore(store, bug, NULL, &error), 1);
    assert_int_equal(decide_ignore(store, bug, NULL, &error), 0);
    assert_int_equal(reduce_to(RECORD(.number = "2000"), "2", "s"), bug);
    assert_false(passes_retest(bug, install("cpu", "2")));
    assert_bug(bug, BUG_IGNORED, 2);
    assert_int_equal(messages(), 0);
    assert_int_equal(decide_reopen(store, bug, &error), 1);
    assert_bug(bug, BUG_NEW, 2);
}

static void reopening_undoes_a_dup(void **state)
{
    (void)state;
    const int64_t a = open_bug("1000", "11", "a"), b = open_bug("2000", "2", "b");
    assert_int_equal(decide_duplicate(store, b, a, &error), 1);
    assert_bug(a, BUG_OPEN, 2);
    assert_reproducer(a, "2");
    assert_int_equal(decide_duplicate(store, a, b, &error), -EINVAL);

    assert_int_equal(decide_reopen(store, b, &error), 1);
    assert_bug(a, BUG_OPEN, 1);
    assert_bug(b, BUG_OPEN, 1);
    assert_reproducer(a, "11");
    assert_int_equal(RECORD(.number = "3000", .signature = "b"), b);
}

static void dup_refuses_itself_another_driver_and_no_bug(void **state)
{
    (void)state;
    install("gpu", "1");
    const int64_t a = RECORD(.number = "1"), b = RECORD(.number = "1", .driver = "gpu");
    assert_int_equal(decide_duplicate(store, a, a, &error), -EINVAL);
    assert_int_equal(decide_duplicate(store, a, b, &error), -EINVAL);
    assert_int_equal(decide_duplicate(store, a, 99, &error), -ENOENT);
    assert_int_equal(decide_duplicate(store, 99, a, &error), -ENOENT);
    assert_bug(a, BUG_NEW, 1);
}

static void reopening_a_fixed_bug_tells_the_trackers(void **state)
{
    (void)state;
    add_tracker();
    const int64_t bug = open_bug("1000", "1", "key"), build = install("cpu", "2");
    assert_true(passes_retest(bug, build));
    assert_int_equal(decide_reopen(store, bug, &error), 1);
    assert_false(passes_retest(bug, build));
    assert_history(bug, "found opened fixed regressed");
    assert_int_equal(messages(), 3);
}

static void an_added_case_stays_private_through_its_reduction(void **state)
{
    (void)state;
    const int64_t bug = reduce_to(RECORD(.number = "1000", .origin = ORIGIN_ADDED), "11", "key");
    assert_true(needs_approval(bug));
    assert_int_equal(number_of("SELECT count(*) FROM cases WHERE private"), 2);
    assert_int_equal(decide_approve(store, bug, &error), 1);
    assert_false(needs_approval(bug));

    /* The approval was for that case alone. */
    reduce_to(RECORD(.number = "2000", .origin = ORIGIN_ADDED), "2", "key");
    assert_false(needs_approval(bug));
    assert_reproducer(bug, "11");
}

static void a_public_case_takes_the_place_of_a_private_one(void **state)
{
    (void)state;
    const int64_t bug = RECORD(.number = "1", .origin = ORIGIN_ADDED, .signature = "s");
    RECORD(.number = "2000", .origin = ORIGIN_GIVEN, .signature = "s");
    RECORD(.number = "3", .origin = ORIGIN_ADDED, .signature = "s");
    assert_false(needs_approval(bug));
    assert_reproducer(bug, "2000");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        STORE_TEST(a_hit_is_a_distinct_case),
        STORE_TEST(another_driver_outcome_or_signature_is_another_bug),
        STORE_TEST(only_a_driver_bug_starts_a_bug),
        STORE_TEST(a_bug_is_filed_once_its_reduction_ends),
        STORE_TEST(a_reduction_to_a_known_key_files_and_lists_nothing),
        STORE_TEST(a_shared_key_joins_two_filed_bugs),
        STORE_TEST(a_smaller_mutant_does_not_displace_a_reduced_case),
        STORE_TEST(the_smallest_hit_is_the_one_to_reduce),
        STORE_TEST(the_cheapest_is_reduced_first_and_a_hang_last),
        STORE_TEST(a_stalled_bug_waits_until_it_fails_again),
        STORE_TEST(only_a_new_build_fixes_and_an_old_one_regresses),
        STORE_TEST(a_build_that_failed_once_never_fixes),
        STORE_TEST(the_last_good_and_first_bad_builds_are_kept),
        STORE_TEST(a_bug_fixed_before_it_was_opened_tells_no_tracker),
        STORE_TEST(a_reduced_case_is_no_hit_of_its_own_bug),
        STORE_TEST(a_reduced_case_that_fails_in_another_way_is_another_bug),
        STORE_TEST(after_an_update_another_signature_or_phase_parts_what_a_case_joins),
        STORE_TEST(another_sample_of_a_hang_is_the_same_bug),
        STORE_TEST(a_shared_construct_only_suggests_a_duplicate),
        STORE_TEST(a_reduced_hang_is_swept_only_on_another_build),
        STORE_TEST(a_retest_has_both_cases_and_the_lowest_rate),
        STORE_TEST(a_short_confirmation_does_not_replace_a_measured_rate),
        STORE_TEST(an_ignored_bug_is_never_filed),
        STORE_TEST(reopening_undoes_a_dup),
        STORE_TEST(dup_refuses_itself_another_driver_and_no_bug),
        STORE_TEST(reopening_a_fixed_bug_tells_the_trackers),
        STORE_TEST(an_added_case_stays_private_through_its_reduction),
        STORE_TEST(a_public_case_takes_the_place_of_a_private_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
