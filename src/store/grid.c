/* Most outcomes are passes, so a filtered grid starts from the exceptions. */
#include "store/grid.h"

#include "store/private.h"
#include "store/search.h"
#include "store/view.h"

enum { OUTCOMES_SHOWN = 100 };

/*
 * A reduced case has no outcome until a sweep runs it, and then only on its bug's driver. But the
 * evidence says what each driver did when the reduction ended. This is those results as a table,
 * for the reproducers `r` that meet the condition. A reference that failed has no verdict.
 */
#define CONFIRMED(condition)                                                                     \
    "(SELECT case_id, build_id, at, outcome, verdict, detail, runs, failures, max(bug_id) AS "   \
    "bug_id"                                                                                     \
    " FROM (WITH ended AS (SELECT r.*, (SELECT max(at) FROM events WHERE bug_id = r.bug_id"      \
    "   AND kind IN ('found', 'opened', 'duplicate')) AS at FROM reproducers r WHERE " condition \
    ")"                                                                                          \
    "  SELECT reduced_id AS case_id, build_id, at, outcome, 'driver-bug' AS verdict,"            \
    "   evidence ->> 'detail' AS detail, runs, failures, bug_id FROM ended UNION ALL"            \
    "  SELECT reduced_id, (SELECT max(id) FROM builds WHERE driver = value ->> 'driver'"         \
    "    AND version = value ->> 'version' AND first_seen <= at), at, value ->> 'outcome',"      \
    "   iif(value ->> 'outcome' IN ('pass', 'skip'), 'ok', NULL), value ->> 'detail', 1,"        \
    "   value ->> 'outcome' NOT IN ('pass', 'skip'), NULL"                                       \
    "  FROM ended, json_each(evidence, '$.others')) c WHERE NOT EXISTS"                          \
    " (SELECT 1 FROM latest WHERE case_id = c.case_id AND build_id = c.build_id) GROUP BY 1, 2)"

static int origins_of(const char *set, const char **ret, struct error *error)
{
    if (!set || str_eq(set, "swept"))
        *ret = "'shipped', 'given', 'added'";
    else if (str_eq(set, "generated"))
        *ret = "'generated'";
    else if (str_eq(set, "reduced"))
        *ret = "'reduced', 'variant'";
    else
        return FAIL(error, EINVAL, "'%s' is no set; choose from: swept generated reduced", set);
    return 0;
}

/* The builds that the grid shows, as the table `shown`. */
static void add_shown(struct buf *query, const struct filter *filter)
{
    buf_adds(query, "WITH shown AS (SELECT build_id FROM drivers WHERE true");
    filter_words(query, "name", filter->drivers);
    buf_adds(query, ") ");
}

/* As filter_words. For a long walk, this takes half the time of IN, which looks in a table. */
static void add_any_of(struct buf *query, const char *column, const struct strings *words)
{
    for (size_t i = 0; words && i < words->count; i++) {
        buf_addf(query, "%s+%s = ", i ? " OR " : " AND (", column);
        filter_quote(query, words->items[i]);
        buf_adds(query, i + 1 < words->count ? "" : ")");
    }
}

static void add_cases_query(struct store *store, struct buf *query, const struct grid *grid,
                            const char *origins)
{
    static const char with_confirmed[] =
        "(SELECT * FROM named_exceptions UNION ALL SELECT origin, name, id, build_id, outcome,"
        " verdict FROM " CONFIRMED("r.reduced_id NOT NULL") " JOIN cases ON id = case_id)";
    const struct filter *filter = &grid->filter;
    add_shown(query, filter);
    const bool by_cell = filter_has(filter->outcomes) || filter_has(filter->verdicts);
    if (by_cell) {
        buf_addf(query, "SELECT case_id AS \"case\", name, origin FROM %s WHERE +build_id IN shown",
                 str_eq(grid->set, "reduced") ? with_confirmed : "named_exceptions");
        add_any_of(query, "outcome", filter->outcomes);
        add_any_of(query, "verdict", filter->verdicts);
    } else {
        buf_adds(query, "SELECT id AS \"case\", name, origin FROM cases WHERE true");
    }
    buf_addf(query, " AND origin IN (%s)", origins);
    search_cases(store, query, by_cell ? "case_id" : "id", grid->text);
    if (by_cell)
        buf_adds(query, " GROUP BY name, case_id");
    buf_adds(query, " ORDER BY name, \"case\" LIMIT ? OFFSET ?");
}

static void add_cells(struct store *store, json_t *cases, const struct grid *grid)
{
    AUTO_BUF query = { 0 };
    add_shown(&query, &grid->filter);
    buf_adds(&query, "SELECT page.key AS row, o.build_id AS build, o.outcome, o.verdict, o.detail,"
                     " " BUG_OF_OUTCOME " AS bug FROM json_each(?1) page CROSS JOIN latest l"
                     " ON l.case_id = page.value ->> 'case' AND l.build_id IN shown"
                     " CROSS JOIN outcomes o ON o.id = l.outcome_id");
    if (str_eq(grid->set, "reduced"))
        buf_adds(&query, " UNION ALL SELECT page.key, o.build_id, o.outcome, o.verdict, "
                         "o.detail, " BUG_OF_OUTCOME
                         " FROM " CONFIRMED("r.reduced_id IN (SELECT value ->> 'case' FROM "
                                            "json_each(?1))") " o"
                                                              " JOIN json_each(?1) page ON "
                                                              "o.case_id = page.value ->> 'case' "
                                                              "AND o.build_id IN shown");
    json_auto_t *cells = NULL;
    sql_rows(store, SQL(buf_text(&query), SQL_JSON(cases)), &cells, NULL);

    size_t i;
    json_t *item;
    json_array_foreach (cases, i, item)
        json_object_set_new(item, "outcomes", json_array());
    json_array_foreach (cells, i, item) {
        const size_t row = (size_t)json_get_integer(item, "row");
        json_object_del(item, "row");
        json_array_append(json_object_get(json_array_get(cases, row), "outcomes"), item);
    }
}

int grid_load(struct store *store, const struct grid *grid, json_t **ret, struct error *error)
{
    const struct filter *filter = &grid->filter;
    const char *origins = NULL;
    const int r = origins_of(grid->set, &origins, error);
    if (r < 0)
        return r;
    if (filter->outcomes && strings_has(filter->outcomes, "pass"))
        return FAIL(error, EINVAL, "the grid filters by any outcome but pass");
    if (filter->verdicts && strings_has(filter->verdicts, "ok"))
        return FAIL(error, EINVAL, "the grid filters by any verdict but ok");

    AUTO_VIEW view = view_begin(store);
    AUTO_BUF builds = { 0 };
    add_shown(&builds, filter);
    buf_adds(&builds, "SELECT " BUILD_COLUMNS " FROM builds b WHERE b.id IN shown ORDER BY driver");
    view_rows(&view, "builds", SQL(buf_text(&builds)));

    /* One row too many tells whether there are more, which is far cheaper than a count. */
    AUTO_BUF query = { 0 };
    add_cases_query(store, &query, grid, origins);
    json_t *cases = view_rows(
        &view, "cases", SQL(buf_text(&query), SQL_INT(filter->limit + 1), SQL_INT(filter->offset)));
    const bool more = json_array_remove(cases, filter->limit) == 0;
    json_object_set_new(view.object, "more", json_boolean(more));
    add_cells(store, cases, grid);
    return view_end(&view, ret, error);
}

int grid_case(struct store *store, int64_t id, json_t **ret, struct error *error)
{
    AUTO_VIEW view = view_begin(store);
    if (!view_columns(
            &view,
            SQL("SELECT id AS \"case\", name, file, origin, seed, switches AS features, text,"
                " length(text) - length(replace(text, char(10), '')) + 1 - flaw AS invalid_line,"
                " suspect AS \"suspect:bool\" FROM cases WHERE id = ?",
                SQL_INT(id))))
        return view_missing(&view, "case", id, error);
    view_rows(&view, "outcomes",
              SQL("SELECT " BUILD_COLUMNS ", o.at AS \"at:time\", o.outcome, o.verdict, o.detail,"
                  " o.runs, o.failures, o.duration_ms, " BUG_OF_OUTCOME " AS bug"
                  " FROM (SELECT o.build_id, at, outcome, verdict, detail, runs, failures, bug_id,"
                  "  duration_ms, o.id FROM latest l JOIN outcomes o ON o.id = l.outcome_id"
                  "  WHERE l.case_id = ?1 UNION ALL SELECT build_id, at, outcome, verdict, detail,"
                  "  runs, failures, bug_id, NULL, 0 FROM " CONFIRMED(
                      "r.reduced_id = ?1") ") o"
                                           " JOIN builds b ON b.id = o.build_id ORDER BY b.driver, "
                                           "o.id DESC LIMIT ?2",
                  SQL_INT(id), SQL_INT(OUTCOMES_SHOWN)));
    return view_end(&view, ret, error);
}
