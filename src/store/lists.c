#include "store/lists.h"

#include "store/private.h"
#include "store/view.h"

int bugs_each(struct store *store, const struct filter *filter, json_row_fn *take, void *context,
              struct error *error)
{
    AUTO_BUF query = { 0 };
    buf_adds(&query, SELECT_BUG_ROWS " WHERE true");
    if (!filter->id && !(filter->statuses && strings_has(filter->statuses, "duplicate")))
        buf_adds(&query, " AND NOT b.absorbed");
    filter_bugs(&query, filter);
    filter_words(&query, "b.status", filter->statuses);
    filter_number(&query, "b.id =", filter->id);
    buf_adds(&query, " ORDER BY b.id");
    filter_page(&query, filter);
    return sql_each_object(store, SQL(buf_text(&query)), take, context, error);
}

static void add_choices(struct buf *query, const char *column, const struct strings *wanted,
                        const char *all)
{
    AUTO_STRINGS every = { 0 };
    strings_split(&every, all, " ");
    filter_words(query, column, filter_has(wanted) ? wanted : &every);
}

/*
 * With each build, outcome and verdict spelled out, SQLite reads just the newest few of each
 * combination from one index, however rare or old they are.
 */
static void add_kinds(struct buf *query, const struct filter *filter)
{
    buf_adds(query,
             " INDEXED BY outcomes_kind WHERE build_id IN (SELECT id FROM builds WHERE true");
    filter_words(query, "driver", filter->drivers);
    buf_addc(query, ')');
    add_choices(query, "outcome", filter->outcomes, OUTCOME_WORDS);
    add_choices(query, "verdict", filter->verdicts, VERDICT_WORDS);
}

int outcomes_each(struct store *store, const struct filter *filter, json_row_fn *take,
                  void *context, struct error *error)
{
    AUTO_BUF query = { 0 };
    buf_adds(&query,
             "SELECT o.id, o.at AS \"at:time\", c.name AS \"case\", b.driver, b.version,"
             " o.outcome, o.phase, o.verdict, o.detail, o.runs, o.failures, o.duration_ms,"
             " " BUG_OF_OUTCOME " AS bug, h.name AS host FROM (SELECT id, at FROM outcomes");
    if (filter_has(filter->drivers) || filter_has(filter->outcomes) || filter_has(filter->verdicts))
        add_kinds(&query, filter);
    else
        buf_adds(&query, " WHERE true");
    filter_number(&query, "at >=", filter->since);
    filter_number(&query, "at <", filter->until);
    buf_adds(&query, " ORDER BY at DESC, id DESC");
    filter_page(&query, filter);
    buf_adds(&query,
             ") page CROSS JOIN outcomes o ON o.id = page.id"
             " CROSS JOIN builds b ON b.id = o.build_id CROSS JOIN hosts h ON h.id = o.host_id"
             " CROSS JOIN cases c ON c.id = o.case_id ORDER BY page.at DESC, page.id DESC");
    return sql_each_object(store, SQL(buf_text(&query)), take, context, error);
}
