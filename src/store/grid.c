/* Most outcomes are passes, so filters and comparisons start from the table of exceptions. */
#include "store/grid.h"

#include "store/private.h"
#include "store/search.h"
#include "store/view.h"

enum { OUTCOMES_SHOWN = 100, BUGS_SHOWN = 50 };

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

static bool has_words(const struct strings *words)
{
    return words && words->count;
}

static void add_cases_query(struct buf *query, const struct grid *grid, const char *origins)
{
    const struct filter *filter = &grid->filter;
    add_shown(query, filter);
    buf_adds(query, "SELECT c.id AS \"case\", c.name, c.origin FROM ");
    if (has_words(filter->outcomes) || has_words(filter->verdicts)) {
        buf_adds(query, "(SELECT DISTINCT case_id FROM exceptions WHERE build_id IN shown");
        filter_words(query, "outcome", filter->outcomes);
        filter_words(query, "verdict", filter->verdicts);
        buf_adds(query, " ORDER BY case_id) CROSS JOIN cases c ON c.id = case_id WHERE");
    } else {
        buf_adds(query, "cases c WHERE");
    }
    buf_addf(query, " c.origin IN (%s)", origins);
    search_words(query, "c.name", grid->text);
    buf_adds(query, " ORDER BY c.name, c.id LIMIT ? OFFSET ?");
}

static void add_cells(struct store *store, json_t *cases, const struct filter *filter)
{
    AUTO_BUF query = { 0 };
    add_shown(&query, filter);
    buf_adds(&query, "SELECT page.key AS row, o.build_id AS build, o.outcome, o.verdict, o.detail,"
                     " " BUG_OF_OUTCOME " AS bug FROM json_each(?) page CROSS JOIN latest l"
                     " ON l.case_id = page.value ->> 'case' AND l.build_id IN shown"
                     " CROSS JOIN outcomes o ON o.id = l.outcome_id");
    json_auto_t *cells = NULL;
    sql_rows(store, SQL(buf_text(&query), SQL_JSON(cases)), &cells, NULL);

    size_t i;
    json_t *item;
    json_array_foreach (cases, i, item)
        json_object_set_new(item, "outcomes", json_array());
    json_array_foreach (cells, i, item) {
        const size_t row = (size_t)json_integer_value(json_object_get(item, "row"));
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
    add_cases_query(&query, grid, origins);
    json_t *cases = view_rows(
        &view, "cases", SQL(buf_text(&query), SQL_INT(filter->limit + 1), SQL_INT(filter->offset)));
    const bool more = json_array_remove(cases, filter->limit) == 0;
    json_object_set_new(view.object, "more", json_boolean(more));
    add_cells(store, cases, filter);
    return view_end(&view, ret, error);
}

int grid_case(struct store *store, int64_t id, json_t **ret, struct error *error)
{
    AUTO_VIEW view = view_begin(store);
    if (!view_columns(&view, SQL("SELECT id AS \"case\", name, origin, seed, text,"
                                 " suspect AS \"suspect:bool\" FROM cases WHERE id = ?",
                                 SQL_INT(id))))
        return view_missing(&view, "case", id, error);
    view_rows(&view, "outcomes",
              SQL("SELECT " BUILD_COLUMNS ", o.at AS \"at:time\", o.outcome, o.verdict, o.detail,"
                  " o.runs, o.failures, o.duration_ms, " BUG_OF_OUTCOME " AS bug"
                  " FROM latest l JOIN outcomes o ON o.id = l.outcome_id"
                  " JOIN builds b ON b.id = l.build_id WHERE l.case_id = ?"
                  " ORDER BY b.driver, o.id DESC LIMIT ?",
                  SQL_INT(id), SQL_INT(OUTCOMES_SHOWN)));
    return view_end(&view, ret, error);
}

#define SELECT_BUILDS                                                          \
    "SELECT " BUILD_COLUMNS ", b.description AS \"description:json\", b.id IN" \
    " (SELECT build_id FROM drivers WHERE present) AS \"present:bool\" FROM builds b"

int grid_builds(struct store *store, json_t **ret, struct error *error)
{
    AUTO_VIEW view = view_begin(store);
    view_rows(&view, "builds", SQL(SELECT_BUILDS " ORDER BY b.driver, b.first_seen, b.id"));
    return view_end(&view, ret, error);
}

/* A case that is in `latest` for a build, and not in `exceptions`, passes on it. */
#define DIFFERENCES                                                                                \
    "WITH pairs AS ("                                                                              \
    "  SELECT a.case_id, a.outcome AS was, ifnull(b.outcome, 'pass') AS now FROM exceptions a"     \
    "  CROSS JOIN latest l ON l.case_id = a.case_id AND l.build_id = ?2"                           \
    "  LEFT JOIN exceptions b ON b.build_id = ?2 AND b.case_id = a.case_id"                        \
    "  WHERE a.build_id = ?1"                                                                      \
    "  UNION ALL SELECT b.case_id, 'pass', b.outcome FROM exceptions b"                            \
    "  CROSS JOIN latest l ON l.case_id = b.case_id AND l.build_id = ?1 WHERE b.build_id = ?2"     \
    "  AND NOT EXISTS (SELECT 1 FROM exceptions WHERE build_id = ?1 AND case_id = b.case_id)),"    \
    " differences AS MATERIALIZED (SELECT *, CASE WHEN 'skip' IN (was, now) THEN 'changed'"        \
    "  WHEN was = 'pass' THEN 'broke' WHEN now = 'pass' THEN 'fixed' ELSE 'changed' END AS change" \
    "  FROM pairs WHERE was <> now) "

/* One statement gives the counts and the page, so that the differences are found once. */
static void add_differences(struct view *view, int64_t from, int64_t to, const struct filter *page)
{
    view_columns(
        view,
        SQL(DIFFERENCES
            "SELECT json_object('broke', count(*) FILTER (WHERE change = 'broke'),"
            "  'changed', count(*) FILTER (WHERE change = 'changed'),"
            "  'fixed', count(*) FILTER (WHERE change = 'fixed')) AS \"counts:json\","
            " (SELECT json_group_array(json_object('case', case_id, 'change', change, 'from', was,"
            "   'to', now)) FROM (SELECT * FROM differences ORDER BY change, case_id"
            "   LIMIT ?3 OFFSET ?4)) AS \"page:json\" FROM differences",
            SQL_INT(from), SQL_INT(to), SQL_INT(page->limit), SQL_INT(page->offset)));
    view_rows(view, "cases",
              SQL("SELECT c.id AS \"case\", c.name, value ->> 'change' AS change,"
                  " value ->> 'from' AS \"from\", value ->> 'to' AS \"to\", o.detail,"
                  " " BUG_OF_OUTCOME " AS bug FROM json_each(?3)"
                  " CROSS JOIN cases c ON c.id = value ->> 'case' CROSS JOIN latest l"
                  " ON l.case_id = c.id AND l.build_id = iif(value ->> 'to' = 'pass', ?1, ?2)"
                  " CROSS JOIN outcomes o ON o.id = l.outcome_id ORDER BY key",
                  SQL_INT(from), SQL_INT(to), SQL_JSON(json_object_get(view->object, "page"))));
    json_object_del(view->object, "page");
}

int grid_compare(struct store *store, int64_t from, int64_t to, const struct filter *page,
                 json_t **ret, struct error *error)
{
    AUTO_VIEW view = view_begin(store);
    const int64_t ids[] = { from, to };
    for (size_t i = 0; i < ARRAY_SIZE(ids); i++)
        if (!sql_number(store, SQL("SELECT 1 FROM builds WHERE id = ?", SQL_INT(ids[i]))))
            return view_missing(&view, "build", ids[i], error);
    view_rows(&view, "builds",
              SQL(SELECT_BUILDS " WHERE b.id IN (?1, ?2) ORDER BY b.id = ?2", SQL_INT(from),
                  SQL_INT(to)));
    add_differences(&view, from, to, page);
    view_rows(&view, "bugs",
              SQL("SELECT id, title, status, iif(first_bad = ?2, 'broke', 'fixed') AS change"
                  " FROM bugs b WHERE duplicate_of IS NULL AND (first_bad = ?2 AND last_good = ?1"
                  " OR ?2 IN (fixed_in, last_good)"
                  "  AND EXISTS (SELECT 1 FROM bad_builds WHERE bug_id = b.id AND build_id = ?1))"
                  " ORDER BY change, id LIMIT ?3",
                  SQL_INT(from), SQL_INT(to), SQL_INT(BUGS_SHOWN)));
    return view_end(&view, ret, error);
}
