/* The read queries that keep copies or take short cuts, against what the plain way gives. */
#include "store_fixture.h"

#include "store/compare.h"
#include "store/grid.h"
#include "store/lists.h"

static void assert_written_as_its_tree(const struct filter *filter)
{
    AUTO_BUF lines = { 0 };
    json_auto_t *rows = json_array();
    OK(bugs_each(store, filter, json_write_row, &lines, &error));
    OK(bugs_each(store, filter, json_append_row, rows, &error));
    AUTO_FREE char *text = json_list_text("bugs", &lines);
    json_auto_t *read = json_loads(text, 0, NULL);
    assert_true(json_equal(json_object_get(read, "bugs"), rows));
}

static void a_list_is_written_as_its_tree_would_be(void **state)
{
    (void)state;
    const char *const titles[] = { "a/b",  "\"", "\\", "\x1f\n", "\x7f", "核\xf0\x9f\x90\x9b",
                                   "\xff", "" };
    for (size_t i = 0; i < ARRAY_SIZE(titles); i++) {
        AUTO_FREE char *number = xasprintf("%zu", i);
        const int64_t bug = RECORD(.number = number, .signature = number);
        OK(sql_do(store,
                  SQL("UPDATE bugs SET title = ? WHERE id = ?", SQL_TEXT(titles[i]), SQL_INT(bug)),
                  &error));
    }
    assert_int_equal(number_of("SELECT count(*) FROM bugs"), ARRAY_SIZE(titles));
    const struct filter filters[] = { { 0 }, { .limit = 1 }, { .id = 99 } };
    for (size_t i = 0; i < ARRAY_SIZE(filters); i++)
        assert_written_as_its_tree(&filters[i]);
}

static void take_id(void *context, json_t *row)
{
    buf_addf(context, "%lld", json_get_integer(row, "id"));
}

static void assert_outcomes(const char *name, const char *value, uint32_t limit, const char *ids)
{
    AUTO_GIVEN_FILTER given = { .filter.limit = limit };
    AUTO_BUF found = { 0 };
    OK(filter_read(&given, name, value, &error));
    OK(outcomes_each(store, &given.filter, take_id, &found, &error));
    assert_string_equal(buf_text(&found), ids);
}

static void outcomes_of_any_kinds_come_newest_first(void **state)
{
    (void)state;
    install("gpu", "1");
    RECORD(.number = "1", .passes = true);
    RECORD(.number = "1", .driver = "gpu");
    RECORD(.number = "2", .outcome = OUTCOME_CRASH, .verdict = VERDICT_INCONCLUSIVE);
    install("cpu", "2");
    RECORD(.number = "2");
    RECORD(.number = "1", .passes = true);
    /* As after a merge, the last one stored is the oldest. */
    OK(sql_do(store, SQL("UPDATE outcomes SET at = iif(id = 5, 86400, 10 * 86400)"), &error));
    assert_outcomes("driver", "", 0, "43215");
    assert_outcomes("driver", "cpu", 0, "4315");
    assert_outcomes("driver", "cpu", 3, "431");
    assert_outcomes("outcome", "wrong,crash", 2, "43");
    assert_outcomes("verdict", "ok,inconclusive", 0, "315");
    assert_outcomes("until", "1970-01-03", 0, "5");
    assert_outcomes("driver", "none", 0, "");
}

static size_t count_wrong(const char *set, const char *text)
{
    AUTO_GIVEN_FILTER given = { .filter.limit = 10 };
    json_auto_t *page = NULL;
    OK(filter_read(&given, "outcome", "wrong", &error));
    OK(grid_load(store, &(struct grid){ set, text, given.filter }, &page, &error));
    return json_array_size(json_object_get(page, "cases"));
}

static void the_grid_follows_a_case_to_its_new_origin_and_name(void **state)
{
    (void)state;
    RECORD(.number = "1", .origin = ORIGIN_GENERATED);
    assert_int_equal(count_wrong("generated", "case 1"), 1);
    assert_int_equal(count_wrong("swept", NULL), 0);

    AUTO_CASE *c = case_numbered("1");
    free(c->name);
    c->name = xstrdup("kept");
    struct case_record stored;
    OK(cases_put(store, c, ORIGIN_SHIPPED, 0, &stored, &error));
    assert_int_equal(count_wrong("generated", NULL), 0);
    assert_int_equal(count_wrong("swept", "kept"), 1);
    RECORD(.number = "1", .passes = true);
    assert_int_equal(count_wrong("swept", NULL), 0);
}

static void assert_compared(int64_t from, int64_t to, struct filter page, const char *expected)
{
    json_auto_t *answer = NULL;
    OK(compare_builds(store, from, to, &page, &answer, &error));
    AUTO_BUF found = { 0 };
    size_t i;
    const json_t *row;
    json_array_foreach (json_object_get(answer, "cases"), i, row)
        buf_addf(&found, "%s %s;", json_get_text(row, "name"), json_get_text(row, "change"));
    assert_string_equal(buf_text(&found), expected);
}

static void a_comparison_has_the_cases_that_ran_on_both_and_differ(void **state)
{
    (void)state;
    const struct filter all = { .limit = 9 };
    /* The cases then lie on both sides of the end of a block. */
    OK(sql_do(store, SQL("INSERT INTO sqlite_sequence VALUES ('cases', 61)"), &error));
    const int64_t old = install("cpu", "1");
    RECORD(.number = "1");
    RECORD(.number = "2", .passes = true);
    RECORD(.number = "3", .passes = true, .outcome = OUTCOME_SKIP);
    RECORD(.number = "4");
    RECORD(.number = "5");
    const int64_t new = install("cpu", "2");
    RECORD(.number = "1", .passes = true);
    RECORD(.number = "2");
    RECORD(.number = "3", .passes = true);
    RECORD(.number = "4");
    RECORD(.number = "6");
    assert_compared(old, new, all, "case 2 broke;case 3 changed;case 1 fixed;");
    assert_compared(new, old, all, "case 1 broke;case 3 changed;case 2 fixed;");
    assert_compared(old, new, (struct filter){ .limit = 1, .offset = 1 }, "case 3 changed;");
    assert_compared(old, old, all, "");
    OK(sql_do(store, SQL("DELETE FROM outcomes WHERE case_id = 63 AND outcome = 'pass'"), &error));
    assert_compared(old, new, all, "case 3 changed;case 1 fixed;");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        STORE_TEST(a_list_is_written_as_its_tree_would_be),
        STORE_TEST(outcomes_of_any_kinds_come_newest_first),
        STORE_TEST(the_grid_follows_a_case_to_its_new_origin_and_name),
        STORE_TEST(a_comparison_has_the_cases_that_ran_on_both_and_differ),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
