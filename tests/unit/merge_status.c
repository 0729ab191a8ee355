/* Merging: the status that a bug gets from hosts that disagree, and what trackers hear of it. */
#include "merge_fixture.h"

#include "store/decisions.h"
#include "store/retests.h"

#define QUEUED "SELECT kind FROM messages ORDER BY id"

static void open_on(const char *hosts)
{
    for (; *hosts; hosts++) {
        on(*hosts);
        add_tracker();
        open_bug("1000", "1", "key");
    }
    let_time_pass();
}

static void fix_on(char host, const char *version)
{
    on(host);
    assert_true(passes_retest(bug_with("key"), install("cpu", version)));
    let_time_pass();
}

static void assert_status_in_both_orders(enum bug_status status)
{
    const char *const orders[] = { "ab", "ba" };
    for (size_t i = 0; i < ARRAY_SIZE(orders); i++) {
        on((char)('x' + i));
        merge(orders[i]);
        assert_bug(bug_with("key"), status, 1);
        assert_no_news("ab");
        add_tracker();
        assert_int_equal(messages(), status == BUG_OPEN);
    }
}

static void a_fix_holds_if_nobody_has_seen_the_bug_since(void **state)
{
    (void)state;
    open_on("ab");
    fix_on('a', "2");
    assert_status_in_both_orders(BUG_FIXED);
    on('b');
    merge("a");
    assert_query(QUEUED, "opened; fixed");
    assert_query("SELECT version FROM bugs JOIN builds b ON b.id = fixed_in", "2");
}

static void the_first_of_two_fixes_names_the_build(void **state)
{
    (void)state;
    open_on("ab");
    fix_on('a', "2");
    fix_on('b', "3");
    merge("a");
    assert_query("SELECT version FROM bugs JOIN builds b ON b.id = fixed_in", "2");
    assert_query(QUEUED, "opened; fixed");
}

static void a_host_that_lacks_the_fix_keeps_the_bug_open(void **state)
{
    (void)state;
    open_on("ab");
    fix_on('a', "2");
    on('b');
    RECORD(.number = "1000");
    merge("a");
    assert_bug(1, BUG_OPEN, 1);
    assert_query(QUEUED, "opened");
    on('c');
    merge("ba");
    assert_bug(1, BUG_OPEN, 1);
    on('a');
    merge("b");
    assert_bug(1, BUG_OPEN, 1);
    assert_query(QUEUED, "opened; fixed; regressed");
}

static void a_build_that_shows_the_bug_anywhere_is_no_fix(void **state)
{
    (void)state;
    on('b');
    install("cpu", "2");
    open_on("ab");
    fix_on('a', "2");
    assert_status_in_both_orders(BUG_OPEN);
}

static void a_bug_found_afresh_after_its_fix_has_regressed(void **state)
{
    (void)state;
    open_on("a");
    fix_on('a', "2");
    on('b');
    install("cpu", "3");
    open_on("b");
    on('a');
    merge("b");
    assert_bug(1, BUG_REGRESSED, 1);
    assert_query(
        "SELECT g.version || ' ' || f.version FROM bugs b JOIN builds g ON g.id = last_good"
        " JOIN builds f ON f.id = first_bad WHERE b.id = 1",
        "2 3");
    assert_query(QUEUED, "opened; fixed; regressed");
    on('b');
    merge("a");
    assert_bug(1, BUG_REGRESSED, 1);
    assert_query(QUEUED, "opened");
}

static void a_fix_and_a_regression_follow_the_source(void **state)
{
    (void)state;
    open_on("a");
    on('c');
    add_tracker();
    merge("a");
    fix_on('a', "2");
    on('c');
    merge("a");
    assert_bug(1, BUG_FIXED, 1);
    on('a');
    install("cpu", "3");
    RECORD(.number = "1000");
    on('c');
    merge("a");
    assert_bug(1, BUG_REGRESSED, 1);
    assert_history(1, "found opened fixed regressed");
    assert_query(QUEUED, "opened; fixed; regressed");
}

static void a_host_that_never_had_the_bug_cannot_fix_it(void **state)
{
    (void)state;
    on('a');
    install("cpu", "for another device");
    open_on("a");
    on('c');
    merge("a");
    const int64_t build = install("cpu", "1");
    assert_false(passes_retest(1, build));
    AUTO_IDS due = { 0 };
    OK(retests_due(store, "cpu", build, &due, &error));
    assert_int_equal(due.count, 0);

    RECORD(.number = "1000");
    assert_true(passes_retest(1, install("cpu", "2")));
}

static void a_bug_ignored_anywhere_is_ignored_until_it_is_reopened(void **state)
{
    (void)state;
    open_on("ab");
    OK(decide_ignore(store, 1, "known", &error));
    assert_status_in_both_orders(BUG_IGNORED);
    OK(decide_reopen(store, 1, &error));
    assert_query(QUEUED, "opened");
    assert_no_news("ab");

    on('b');
    merge("y");
    assert_bug(1, BUG_OPEN, 1);
}

static void an_ignore_that_arrives_late_does_not_undo_a_reopening(void **state)
{
    (void)state;
    open_on("ab");
    OK(decide_ignore(store, 1, NULL, &error));
    on('c');
    merge("b");
    let_time_pass();
    on('b');
    OK(decide_reopen(store, 1, &error));
    let_time_pass();
    on('a');
    merge("c");
    assert_bug(1, BUG_IGNORED, 1);
    merge("b");
    assert_bug(1, BUG_OPEN, 1);
}

static void a_dup_and_its_undoing_travel(void **state)
{
    (void)state;
    on('a');
    open_bug("1000", "1", "first");
    open_bug("2000", "2", "second");
    on('c');
    merge("a");
    on('a');
    OK(decide_ignore(store, 1, NULL, &error));
    OK(decide_duplicate(store, 1, 2, &error));
    on('b');
    merge("a");
    on('c');
    merge("ab");
    assert_bug(1, BUG_DUPLICATE, 1);
    assert_bug(2, BUG_OPEN, 2);
    assert_int_equal(number_of("SELECT count(*) FROM bugs WHERE absorbed"), 0);

    OK(decide_reopen(store, 1, &error));
    assert_no_news("ab");
    on('a');
    merge("c");
    assert_bug(1, BUG_OPEN, 1);
    assert_bug(2, BUG_OPEN, 1);

    OK(decide_duplicate(store, 1, 2, &error));
    on('c');
    merge("a");
    assert_bug(2, BUG_OPEN, 2);
}

static void a_join_by_key_that_was_undone_stays_undone(void **state)
{
    (void)state;
    on('a');
    open_bug("1000", "1", "key");
    on('b');
    open_bug("2000", "2", "key");
    on('c');
    add_tracker();
    merge("ab");
    OK(decide_reopen(store, 2, &error));
    assert_no_news("ab");
    assert_bug(1, BUG_OPEN, 1);
    assert_bug(2, BUG_OPEN, 1);
    assert_query(QUEUED, "opened; opened");

    RECORD(.number = "2000", .signature = "key");
    assert_int_equal(number_of("SELECT count(*) FROM bugs WHERE status = 'open'"), 2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        MERGE_TEST(a_fix_holds_if_nobody_has_seen_the_bug_since),
        MERGE_TEST(the_first_of_two_fixes_names_the_build),
        MERGE_TEST(a_host_that_lacks_the_fix_keeps_the_bug_open),
        MERGE_TEST(a_build_that_shows_the_bug_anywhere_is_no_fix),
        MERGE_TEST(a_bug_found_afresh_after_its_fix_has_regressed),
        MERGE_TEST(a_fix_and_a_regression_follow_the_source),
        MERGE_TEST(a_host_that_never_had_the_bug_cannot_fix_it),
        MERGE_TEST(a_bug_ignored_anywhere_is_ignored_until_it_is_reopened),
        MERGE_TEST(an_ignore_that_arrives_late_does_not_undo_a_reopening),
        MERGE_TEST(a_dup_and_its_undoing_travel),
        MERGE_TEST(a_join_by_key_that_was_undone_stays_undone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
