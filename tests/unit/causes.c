/* How a blame joins and splits bugs. */
#include "store_fixture.h"

#include "store/blames.h"
#include "store/decisions.h"
#include "store/lists.h"
#include "store/outbox.h"
#include "store/retests.h"

/* What is left out is unknown. The stage is the optimiser. */
struct finding {
    const char *pass, *fixed, *last_bad, *shared_with;
    bool exposes;
};

static void blame(int64_t bug, const struct finding *f)
{
    AUTO_CULPRIT culprit = { .stage = "optimiser",
                             .pass = xstrdup(f->pass),
                             .exposes = f->exposes };
    if (f->shared_with)
        strings_add(&culprit.shared_with, f->shared_with);
    AUTO_BLAME found = { .culprit = culprit_json(&culprit),
                         .versions = json_pack("{ss? ss?}", "first_fixed", f->fixed, "last_bad",
                                               f->last_bad) };
    AUTO_SUSPECT s = { 0 };
    OK(blames_load(store, bug, &s, &error));
    OK(blames_save(store, &s, &found, &error));
}

#define BLAME(bug, ...) blame(bug, &(const struct finding){ __VA_ARGS__ })

/* Its reduced kernel is like no other. */
static int64_t open_about(const char *number, const char *construct)
{
    AUTO_FREE char *original = xasprintf("%s000", number);
    return reduce_about(RECORD(.number = original), number, number, construct);
}

static void send_all(void)
{
    OK(sql_do(store, SQL("UPDATE outbox SET state = 'sent', attempts = 1"), &error));
}

static void assert_told(const char *expected)
{
    AUTO_FREE char *told = NULL;
    OK(sql_string(store,
                  SQL("SELECT group_concat(kind || ' ' || bug_id, ', ')"
                      " FROM (SELECT * FROM messages ORDER BY id)"),
                  &told, &error));
    assert_string_equal(told, expected);
}

static void a_pass_and_a_construct_join_only_together(void **state)
{
    (void)state;
    add_tracker();
    BLAME(open_about("1", "rotate"), .pass = "gvn");
    BLAME(open_about("2", "hadd"), .pass = "gvn");
    BLAME(open_about("3", "rotate"), .pass = "licm");
    BLAME(open_about("4", "rotate"), .pass = "gvn", .exposes = true);
    assert_int_equal(number_of("SELECT count(*) FROM bugs WHERE status = 'open'"), 4);

    const int64_t twin = open_about("5", "rotate");
    send_all();
    BLAME(twin, .pass = "gvn");
    BLAME(twin, .pass = "gvn");
    assert_bug(1, BUG_OPEN, 2);
    assert_told("opened 1, opened 2, opened 3, opened 4, opened 5, joined 1");
}

static void the_fixing_release_is_the_strongest_key(void **state)
{
    (void)state;
    BLAME(open_about("1", "rotate"), .pass = "gvn", .fixed = "5.0");
    BLAME(open_about("2", "rotate"), .pass = "gvn", .fixed = "6.0");
    BLAME(open_about("3", "rotate"), .pass = "gvn", .last_bad = "7.1");
    BLAME(open_about("4", "hadd"), .pass = "gvn", .last_bad = "7.1");
    BLAME(open_about("5", "clz"), .pass = "gvn", .fixed = "6.0");
    assert_int_equal(number_of("SELECT count(*) FROM bugs WHERE status = 'open'"), 4);
    assert_bug(2, BUG_OPEN, 2);
}

static void bugs_that_other_releases_fix_are_split(void **state)
{
    (void)state;
    add_tracker();
    open_bug("1000", "1", "one kernel");
    open_bug("2000", "22", "one kernel");
    open_bug("3000", "33", "one kernel");
    OK(decide_duplicate(store, open_bug("4000", "44", "another"), 1, &error));
    send_all();
    BLAME(2, .pass = "gvn", .fixed = "6.0");
    BLAME(3, .pass = "gvn", .fixed = "6.0");
    BLAME(4, .pass = "licm", .fixed = "7.0");
    assert_bug(1, BUG_OPEN, 4);

    BLAME(1, .pass = "gvn", .fixed = "5.0");
    BLAME(1, .pass = "gvn", .fixed = "5.0");
    assert_bug(1, BUG_OPEN, 2);
    assert_bug(2, BUG_OPEN, 2);
    assert_told("opened 1, opened 4, split 1, opened 2");
}

static void a_new_blame_replaces_the_culprit_in_the_title(void **state)
{
    (void)state;
    BLAME(open_about("1", "rotate"), .pass = "gvn");
    BLAME(1, .pass = "licm", .exposes = true);
    AUTO_BUG *bug = NULL;
    OK(bug_load(store, 1, &bug, &error));
    assert_string_equal(bug->title, "reduced [optimiser, exposed by licm]");
    assert_int_equal(number_of("SELECT pass = 'licm' FROM bugs"), 1);
}

static void share_a_fault(void)
{
    install("gpu", "1");
    OK(sql_do(store, SQL("UPDATE builds SET description = '{\"stack\": \"one\"}'"), &error));
    BLAME(open_bug("1000", "111", "one kernel"), .shared_with = "gpu");
    reduce_to(RECORD(.number = "2000", .driver = "gpu"), "2", "one kernel");
    assert_bug(2, BUG_OPEN, 1);
    BLAME(2, .shared_with = "cpu");
    assert_bug(1, BUG_OPEN, 2);
}

static void a_fault_that_two_drivers_share_is_one_bug(void **state)
{
    (void)state;
    char *name = "gpu";
    const struct strings gpu = { &name, 1 };
    OK(outbox_register(
        store, &(struct recipient){ .name = "team", .drivers = &gpu, .daily_cap = 9 }, 1, &error));
    share_a_fault();
    assert_int_equal(RECORD(.number = "2000", .driver = "gpu"), 1);
    assert_reproducer(1, "111");
    assert_int_equal(number_of("SELECT count(*) FROM messages WHERE bug_id = 1 AND hold IS NULL"),
                     1);
    assert_int_equal(number_of("SELECT driver = 'cpu' FROM builds WHERE id ="
                               " (SELECT tested_on FROM bugs WHERE id = 1)"),
                     1);

    json_auto_t *rows = json_array();
    OK(bugs_each(store, &(struct filter){ .drivers = &gpu }, json_append_row, rows, &error));
    assert_int_equal(json_get_integer(json_array_get(rows, 0), "id"), 1);
}

static void a_shared_fault_outlives_one_drivers_fix(void **state)
{
    (void)state;
    share_a_fault();
    assert_true(passes_retest(1, install("cpu", "2")));
    AUTO(retest_plan_clear) struct retest_plan plan = { 0 };
    OK(retests_reduced_cases(store, "gpu", &plan, &error));
    assert_int_equal(plan.n_cases, 1);
    assert_int_equal(RECORD(.number = "2000", .driver = "gpu"), 1);
    assert_bug(1, BUG_FIXED, 2);

    install("gpu", "2");
    assert_int_equal(RECORD(.number = "2000", .driver = "gpu"), 2);
    assert_bug(1, BUG_FIXED, 1);
    assert_bug(2, BUG_OPEN, 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        STORE_TEST(a_pass_and_a_construct_join_only_together),
        STORE_TEST(the_fixing_release_is_the_strongest_key),
        STORE_TEST(bugs_that_other_releases_fix_are_split),
        STORE_TEST(a_new_blame_replaces_the_culprit_in_the_title),
        STORE_TEST(a_fault_that_two_drivers_share_is_one_bug),
        STORE_TEST(a_shared_fault_outlives_one_drivers_fix),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
