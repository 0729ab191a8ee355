/* Most outcomes are passes, so a filtered grid starts from the exceptions. */
#include "store/grid.h"

#include "store/private.h"
#include "store/search.h"
#include "store/view.h"

enum { OUTCOMES_SHOWN = 100 };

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
    const struct filter *filter = &grid->filter;
    add_shown(query, filter);
    const bool by_cell = filter_has(filter->outcomes) || filter_has(filter->verdicts);
    if (by_cell) {
        buf_adds(query, "SELECT case_id AS \"case\", name, origin"
                        " FROM named_exceptions WHERE +build_id IN shown");
        add_any_of(query, "outcome", filter->outcomes);
        add_any_of(query, "verdict", filter->verdicts);
    } else {
        buf_adds(query, "SELECT id AS \"case\", name, origin FROM cases WHERE true");
    }
    buf_addf(query, " AND origin IN (%s)", origins);
    search_words(store, query, "name", grid->text);
    if (by_cell)
        buf_adds(query, " GROUP BY name, case_id");
    buf_adds(query, " ORDER BY name, \"case\" LIMIT ? OFFSET ?");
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
