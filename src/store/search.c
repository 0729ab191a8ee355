/* A search finds only the ids of its page; their rows come from bugs_list, like any list's. */
#include "store/search.h"

#include "store/life.h"
#include "store/outbox.h"
#include "store/private.h"
#include "store/view.h"

#define SORTS "id driver outcome status title hits first_seen last_seen"
#define SEARCHED                                                                           \
    "'#' || b.id || ' ' || b.driver || ' ' || b.title || ' ' || (SELECT name FROM cases c" \
    " JOIN reproducers r ON r.original_id = c.id WHERE r.id = b.reproducer_id)"

enum { RELATED_SHOWN = 50 };

void search_words(struct buf *query, const char *expression, const char *text)
{
    AUTO_STRINGS words = { 0 };
    strings_split(&words, text, " \t");
    for (size_t i = 0; i < words.count; i++) {
        buf_addf(query, " AND (%s) LIKE '%%", expression);
        for (const char *c = words.items[i]; *c; c++) {
            if (strchr("%_\\'", *c))
                buf_addc(query, *c == '\'' ? '\'' : '\\');
            buf_addc(query, *c);
        }
        buf_adds(query, "%' ESCAPE '\\'");
    }
}

/* The bugs that match, whatever their status, as the table `found`. */
static void add_found(struct buf *query, const struct search *search)
{
    buf_adds(query, "WITH found AS (SELECT * FROM bugs b WHERE true");
    filter_words(query, "b.driver", search->filter.drivers);
    filter_words(query, "b.outcome", search->filter.outcomes);
    filter_number(query, "b.first_seen >=", search->filter.since);
    filter_number(query, "b.first_seen <", search->filter.until);
    search_words(query, SEARCHED, search->text);
    buf_adds(query, " AND NOT b.absorbed) ");
}

static void add_counts(struct view *view, const struct search *search)
{
    AUTO_BUF query = { 0 };
    add_found(&query, search);
    buf_adds(&query, "SELECT status, count(*) AS count FROM found GROUP BY status");
    const json_t *counts = view_rows(view, "statuses", SQL(buf_text(&query)));

    const struct strings *wanted = search->filter.statuses;
    json_int_t total = 0;
    size_t i;
    const json_t *row;
    json_array_foreach (counts, i, row)
        if (!wanted || !wanted->count || strings_has(wanted, json_get_text(row, "status")))
            total += json_integer_value(json_object_get(row, "count"));
    json_object_set_new(view->object, "total", json_integer(total));
}

static json_t *page_of(struct store *store, const struct search *search, const char *column,
                       const char *direction)
{
    AUTO_BUF query = { 0 };
    add_found(&query, search);
    buf_adds(&query, "SELECT id FROM found WHERE true");
    filter_words(&query, "status", search->filter.statuses);
    buf_addf(&query, " ORDER BY %s %s, id DESC LIMIT ? OFFSET ?", column, direction);
    AUTO_IDS ids = { 0 };
    sql_ids(store,
            SQL(buf_text(&query), SQL_INT(search->filter.limit), SQL_INT(search->filter.offset)),
            &ids, NULL);

    json_t *rows = json_array();
    for (size_t i = 0; i < ids.count; i++) {
        json_auto_t *list = NULL;
        if (bugs_list(store, &(const struct filter){ .id = ids.items[i] }, &list, NULL) >= 0)
            json_array_extend(rows, json_object_get(list, "bugs"));
    }
    return rows;
}

int search_bugs(struct store *store, const struct search *search, json_t **ret, struct error *error)
{
    const char *sort = search->sort ? search->sort : "-id";
    const bool descending = sort[0] == '-';
    const char *column = sort + descending;
    if (!str_has_word(SORTS, column))
        return FAIL(error, EINVAL, "cannot sort by '%s'; choose from: " SORTS, column);

    AUTO_VIEW view = view_begin(store);
    json_object_set_new(view.object, "bugs",
                        page_of(store, search, column, descending ? "DESC" : "ASC"));
    add_counts(&view, search);
    view_rows(&view, "drivers", SQL("SELECT DISTINCT driver FROM builds ORDER BY driver"));
    return view_end(&view, ret, error);
}

/* A build that neither showed the bug nor is known to be free of it has no result. */
static void add_builds(struct view *view, int64_t bug)
{
    view_rows(view, "builds",
              SQL("SELECT " BUILD_COLUMNS ", CASE"
                  "  WHEN b.id IN (SELECT build_id FROM bad_builds WHERE bug_id IN " MEMBERS ")"
                  "   THEN 'fails'"
                  "  WHEN b.id IN (g.last_good, g.fixed_in) OR b.id IN"
                  "   (SELECT build_id FROM events WHERE bug_id = ?1 AND kind = 'fixed')"
                  "   THEN 'passes' END AS result,"
                  " b.id IN (SELECT build_id FROM drivers WHERE present) AS \"present:bool\""
                  " FROM bugs g JOIN builds b ON b.driver = g.driver WHERE g.id = ?1"
                  " ORDER BY b.first_seen DESC, b.id DESC LIMIT ?2",
                  SQL_INT(bug), SQL_INT(RELATED_SHOWN)));
}

int search_context(struct store *store, int64_t bug, json_t **ret, struct error *error)
{
    const struct sql_value id = SQL_INT(bug), most = SQL_INT(RELATED_SHOWN);
    AUTO_VIEW view = view_begin(store);
    if (!life_head(store, bug))
        return view_missing(&view, "bug", bug, error);
    add_builds(&view, bug);
    view_rows(&view, "cases",
              SQL("SELECT id AS \"case\", name, origin FROM cases WHERE id IN"
                  " (SELECT case_id FROM hits WHERE bug_id IN " MEMBERS ") ORDER BY id LIMIT ?2",
                  id, most));
    view_rows(&view, "duplicates",
              SQL("SELECT id, title FROM bugs WHERE duplicate_of = ? AND NOT absorbed"
                  " ORDER BY id LIMIT ?",
                  id, most));
    view_rows(&view, "events",
              SQL("SELECT kind AS event, at AS \"at:time\", version, detail FROM events e"
                  " LEFT JOIN builds b ON b.id = e.build_id WHERE bug_id = ?"
                  " ORDER BY e.id DESC LIMIT ?",
                  id, most));
    json_t *messages = json_null();
    outbox_list(store, &(const struct outbox_filter){ .bug_id = bug }, &messages, NULL);
    json_object_set_new(view.object, "messages", messages);
    return view_end(&view, ret, error);
}
