/* Merging: every row arrives once, whatever the order and the route. */
#include "merge_fixture.h"

#include "base/random.h"
#include "store/decisions.h"
#include "store/fuzzing.h"
#include "store/pending.h"

#define LISTED "SELECT status || ' ' || hits FROM bugs WHERE NOT absorbed ORDER BY 1"
#define OUTCOMES_BY_HOST \
    "SELECT name || count(*) FROM outcomes JOIN hosts h ON h.id = host_id GROUP BY name"

static int64_t tallied(void)
{
    return number_of("SELECT sum(count) FROM tallies");
}

static void neither_a_construct_nor_a_case_with_two_signatures_joins(void **state)
{
    (void)state;
    on('a');
    reduce_about(RECORD(.number = "1000"), "1", "a", "copy");
    RECORD(.number = "3000", .outcome = OUTCOME_CRASH, .signature = "one");
    on('b');
    reduce_about(RECORD(.number = "2000"), "2", "b", "copy");
    RECORD(.number = "3000", .outcome = OUTCOME_CRASH, .signature = "another");
    assert_int_equal(merge("a").new_bugs, 2);
    assert_query("SELECT status FROM bugs ORDER BY id", "open; new; open; new");
    assert_query("SELECT bug_id FROM keys WHERE kind = 'construct' ORDER BY 1", "1; 3");
    assert_no_news("a");
}

static void a_shared_key_makes_one_bug_that_knows_its_hosts(void **state)
{
    (void)state;
    on('a');
    open_bug("1000", "11", "key");
    on('b');
    open_bug("2000", "2", "key");
    on('c');
    add_tracker();
    const struct merge_counts counts = merge("ab");
    const struct merge_counts expected = {
        .hosts = 2, .cases = 4, .outcomes = 2, .new_bugs = 1, .updated_bugs = 1, .messages = 1
    };
    assert_memory_equal(&counts, &expected, sizeof expected);
    assert_query(LISTED, "open 2");
    assert_reproducer(1, "2");
    assert_history(1, "found opened");
    assert_query("SELECT h.name || ' ' || c.name FROM hits JOIN hosts h ON h.id = host_id"
                 " JOIN cases c ON c.id = case_id ORDER BY 1",
                 "a case 1000; b case 2000");
    assert_no_news("abbac");
    add_tracker();
    assert_int_equal(messages(), 1);
}

static void a_source_that_has_grown_gives_only_the_rest(void **state)
{
    (void)state;
    on('a');
    const int64_t bug = RECORD(.number = "1000", .signature = "assertion");
    on('c');
    add_tracker();
    merge("a");
    assert_query(LISTED, "new 1");
    assert_int_equal(messages(), 0);

    on('a');
    reduce_to(bug, "1", "key");
    RECORD(.number = "3000", .signature = "assertion");
    on('c');
    const struct merge_counts counts = merge("a");
    const struct merge_counts expected = {
        .cases = 2, .outcomes = 1, .updated_bugs = 1, .messages = 1
    };
    assert_memory_equal(&counts, &expected, sizeof expected);
    assert_query(LISTED, "open 2");
    assert_reproducer(1, "1");
}

static void a_row_that_comes_by_two_routes_or_back_home_counts_once(void **state)
{
    (void)state;
    on('a');
    add_tracker();
    open_bug("1000", "1", "key");
    on('b');
    open_bug("2000", "2", "key");
    merge("a");
    on('c');
    merge("b");
    assert_no_news("a");
    on('a');
    merge("bc");
    assert_int_equal(messages(), 1);
    for (const char *host = "abc"; *host; host++) {
        on(*host);
        assert_query(LISTED, "open 2");
        assert_query(OUTCOMES_BY_HOST, "a1; b1");
        assert_int_equal(tallied(), 2);
    }
}

static void a_bug_that_links_two_others_leaves_one_in_any_order(void **state)
{
    (void)state;
    on('a');
    open_bug("1000", "1", "left");
    on('b');
    open_bug("2000", "2", "right");
    on('c');
    reduce_to(RECORD(.number = "3000", .signature = "left"), "3", "right");
    const char *const orders[] = { "abc", "cab" };
    for (size_t i = 0; i < ARRAY_SIZE(orders); i++) {
        on((char)('x' + i));
        add_tracker();
        merge(orders[i]);
        assert_query(LISTED, "open 3");
        assert_int_equal(messages(), 1);
    }
}

static void a_bug_that_a_tracker_has_heard_of_stays_listed_as_a_duplicate(void **state)
{
    (void)state;
    on('a');
    open_bug("1000", "1", "left");
    open_bug("2000", "2", "right");
    on('b');
    reduce_to(RECORD(.number = "3000", .signature = "left"), "3", "right");
    on('c');
    add_tracker();
    merge("a");
    OK(sql_do(store, SQL("UPDATE outbox SET attempts = 1, state = 'sent'"), &error));
    merge("b");
    assert_query(LISTED, "duplicate 1; open 3");
    assert_int_equal(messages(), 3);
    assert_query("SELECT kind FROM messages WHERE state = 'pending'", "joined");
}

static void a_bug_with_many_duplicates_arrives_whole(void **state)
{
    (void)state;
    on('a');
    for (int i = 0; i < 40; i++) {
        AUTO_FREE char *number = xasprintf("%d", 1000 + i);
        open_bug(number, "1", "key");
    }
    on('b');
    add_tracker();
    assert_int_equal(merge("a").new_bugs, 1);
    assert_query(LISTED, "open 40");
    assert_int_equal(messages(), 1);
}

static void a_bug_that_both_sides_reduce_is_filed_once(void **state)
{
    (void)state;
    on('a');
    RECORD(.number = "1000");
    on('b');
    add_tracker();
    merge("a");
    reduce_to(1, "22", "key");
    on('a');
    reduce_to(1, "1", "key");
    on('b');
    merge("a");
    add_tracker();
    assert_query(LISTED, "open 1");
    assert_reproducer(1, "1");
    assert_int_equal(messages(), 1);
}

static void a_partial_reduction_can_resume_and_never_outlives_the_opening(void **state)
{
    (void)state;
    on('a');
    AUTO_PENDING *there = NULL;
    OK(pending_load(store, RECORD(.number = "1000"), &there, &error));
    OK(pending_save(store, there, "halfway", 99, &error));
    on('b');
    RECORD(.number = "1000");
    merge("a");
    AUTO_PENDING *here = NULL;
    assert_int_equal(pending_load(store, 1, &here, &error), 1);
    assert_string_equal(here->partial, "halfway");
    assert_int_equal(here->tokens, 99);

    OK(pending_open_unreduced(store, here, 1, "it cannot be reduced", &error));
    assert_no_news("a");
    on('a');
    merge("b");
    assert_query("SELECT status || ': ' || note FROM bugs WHERE id = 1",
                 "open: it cannot be reduced");
    assert_reproducer(1, "1000");
}

static void a_private_case_stays_so_until_it_is_approved_or_known_to_be_public(void **state)
{
    (void)state;
    on('a');
    reduce_to(RECORD(.number = "1000", .origin = ORIGIN_ADDED), "1", "approved");
    reduce_to(RECORD(.number = "2000", .origin = ORIGIN_ADDED), "2", "public");
    on('c');
    add_tracker();
    merge("a");
    assert_int_equal(number_of("SELECT count(*) FROM cases WHERE private"), 4);
    assert_int_equal(number_of("SELECT count(hold) FROM messages"), 2);

    on('a');
    OK(decide_approve(store, 1, &error));
    on('b');
    RECORD(.number = "2000", .passes = true);
    on('c');
    merge("a");
    assert_false(needs_approval(1));
    assert_true(needs_approval(2));
    merge("b");
    assert_false(needs_approval(2));
    assert_no_news("ab");
}

static void prune(void)
{
    OK(fuzzing_prune(store, 0, &error));
}

static void pruned_outcomes_are_counted_once_and_stay_away(void **state)
{
    (void)state;
    on('a');
    RECORD(.number = "1", .passes = true, .origin = ORIGIN_GENERATED);
    RECORD(.number = "2", .verdict = VERDICT_INCONCLUSIVE, .origin = ORIGIN_GENERATED);
    OK(sql_do(store,
              SQL("UPDATE cases SET text = iif(id = 2, text, NULL), seed = id, switches = ''"),
              &error));
    on('b');
    merge("a");
    assert_query("SELECT seed FROM cases", "1; 2");
    prune();
    assert_no_news("a");
    on('c');
    merge("b");
    assert_int_equal(tallied(), 2);
    assert_no_news("a");

    on('a');
    RECORD(.number = "3", .passes = true, .origin = ORIGIN_GENERATED);
    on('b');
    merge("a");
    on('a');
    prune();
    merge("b");
    assert_int_equal(tallied(), 3);
    assert_query(OUTCOMES_BY_HOST, "");
    on('c');
    merge("ab");
    assert_int_equal(tallied(), 3);
}

static void an_older_outcome_does_not_become_the_latest(void **state)
{
    (void)state;
    on('a');
    RECORD(.number = "1");
    RECORD(.number = "2", .passes = true);
    let_time_pass();
    on('b');
    RECORD(.number = "1", .passes = true);
    RECORD(.number = "2");
    merge("a");
    on('a');
    merge("b");
    for (const char *host = "ab"; *host; host++) {
        on(*host);
        assert_query("SELECT name || ' ' || outcome FROM latest l JOIN cases c ON c.id = l.case_id"
                     " JOIN outcomes o ON o.id = outcome_id ORDER BY 1",
                     "case 1 pass; case 2 wrong");
        assert_query("SELECT c.name FROM exceptions JOIN cases c ON c.id = case_id", "case 2");
    }
}

static void copies_of_one_state_directory_that_went_on_lose_nothing(void **state)
{
    (void)state;
    on('a');
    open_bug("1000", "1", "common");
    copy_to('b');
    open_bug("2000", "2", "in the original");
    on('b');
    open_bug("3000", "3", "in the copy");
    for (const char *host = "ca"; *host; host++) {
        on(*host);
        merge("ab");
        assert_query(LISTED, "open 1; open 1; open 1");
        assert_int_equal(number_of("SELECT count(*) FROM outcomes"), 3);
        assert_int_equal(tallied(), 3);
        assert_no_news("ab");
    }
}

static void many_outcomes_survive_a_merge_that_fails_halfway(void **state)
{
    (void)state;
    on('a');
    RECORD(.number = "1", .passes = true);
    OK(sql_do(store,
              SQL("WITH RECURSIVE n(i) AS (SELECT 2 UNION SELECT i + 1 FROM n WHERE i < 2500)"
                  " INSERT INTO outcomes (case_id, build_id, at, outcome, verdict, detail, runs,"
                  " failures, duration_ms) SELECT 1, 1, i, 'pass', 'ok', '', 1, 0, 1 FROM n"),
              &error));
    AUTO_SNAPSHOT *source = NULL;
    OK(snapshot_take(store_dir(store), &source, &error));
    on('b');
    OK(sql_do(store,
              SQL("CREATE TRIGGER mishap AFTER INSERT ON outcomes WHEN new.at = 1500"
                  " BEGIN SELECT raise(FAIL, 'mishap'); END"),
              &error));
    struct merge_counts counts = { 0 };
    assert_true(merge_snapshot(store, source, &counts, &error) < 0);
    assert_in_range(counts.outcomes, 1, 1499);
    assert_int_equal(tallied(), counts.outcomes);

    OK(sql_do(store, SQL("DROP TRIGGER mishap"), &error));
    assert_int_equal(merge("a").outcomes, 2500 - counts.outcomes);
    assert_int_equal(tallied(), 2500);
}

static void act_at_random(struct random *random)
{
    static const char *const numbers[] = { "100", "2000", "30000", "400", "5000", "60000", "700" };
    static const char *const keys[] = { "1", "2", "3", "44", "55", "66", "777", "888", "999" };
    const char *key = keys[random_below(random, ARRAY_SIZE(keys))];
    const char *number = numbers[random_below(random, ARRAY_SIZE(numbers))];
    const int64_t bug = sql_number(
        store, SQL("SELECT id FROM bugs WHERE status <> 'duplicate' ORDER BY (id * ?) % 11",
                   SQL_INT(random_below(random, 11))));
    const int64_t new_bug = number_of("SELECT id FROM bugs WHERE status = 'new'");
    const uint32_t choice = random_below(random, 12);
    if (choice < 4 || !bug)
        RECORD(.number = number, .origin = choice % 2 ? ORIGIN_ADDED : ORIGIN_GIVEN);
    else if (choice < 7 && new_bug)
        reduce_to(new_bug, key, key);
    else if (choice < 8)
        passes_retest(bug, install("cpu", key));
    else if (choice < 9)
        OK(decide_ignore(store, bug, NULL, &error));
    else if (choice < 10)
        OK(decide_reopen(store, bug, &error));
    else
        merge((const char[]){ (char)('a' + random_below(random, 3)), 0 });
}

/* ROUNDS in the environment asks for more than one. */
static void hosts_that_work_and_merge_at_random_come_to_agree(void **state)
{
    const char *asked = getenv("ROUNDS");
    uint64_t rounds = 1;
    assert_true(!asked || str_to_u64(asked, UINT32_MAX, &rounds) == 0);
    for (uint64_t seed = 1; seed <= rounds; seed++) {
        struct random random = { seed };
        for (int step = 0; step < 45; step++) {
            on((char)('a' + step % 3));
            act_at_random(&random);
            let_time_pass();
        }
        on('x');
        merge("abc");
        assert_no_news("cba");
        AUTO_FREE char *expected = describe_bugs();
        const int64_t outcomes = tallied();
        for (const char *host = "yab"; *host; host++) {
            on(*host);
            merge("cba");
            AUTO_FREE char *actual = describe_bugs();
            assert_string_equal(actual, expected);
            assert_int_equal(tallied(), outcomes);
        }
        assert_int_equal(hosts_close(state), 0);
        assert_int_equal(hosts_open(state), 0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        MERGE_TEST(neither_a_construct_nor_a_case_with_two_signatures_joins),
        MERGE_TEST(a_shared_key_makes_one_bug_that_knows_its_hosts),
        MERGE_TEST(a_source_that_has_grown_gives_only_the_rest),
        MERGE_TEST(a_row_that_comes_by_two_routes_or_back_home_counts_once),
        MERGE_TEST(a_bug_that_links_two_others_leaves_one_in_any_order),
        MERGE_TEST(a_bug_that_a_tracker_has_heard_of_stays_listed_as_a_duplicate),
        MERGE_TEST(a_bug_with_many_duplicates_arrives_whole),
        MERGE_TEST(a_bug_that_both_sides_reduce_is_filed_once),
        MERGE_TEST(a_partial_reduction_can_resume_and_never_outlives_the_opening),
        MERGE_TEST(a_private_case_stays_so_until_it_is_approved_or_known_to_be_public),
        MERGE_TEST(pruned_outcomes_are_counted_once_and_stay_away),
        MERGE_TEST(an_older_outcome_does_not_become_the_latest),
        MERGE_TEST(copies_of_one_state_directory_that_went_on_lose_nothing),
        MERGE_TEST(many_outcomes_survive_a_merge_that_fails_halfway),
        MERGE_TEST(hosts_that_work_and_merge_at_random_come_to_agree),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
