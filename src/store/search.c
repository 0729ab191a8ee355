/* The words of a search are looked for once; the page and the counts start from the ids found. */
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

static bool has_word(const char *text, const char *word, size_t length)
{
    /* This bit is all that tells the cases of a letter apart. */
    for (; *text; text++)
        if ((*text | ' ') == (*word | ' ') && sqlite3_strnicmp(text, word, (int)length) == 0)
            return true;
    return false;
}

/* has_words(text, words), for SQL. With a LIKE for each word, the text would be made each time. */
static void has_words(sqlite3_context *context, int count, sqlite3_value **values)
{
    (void)count;
    const char *text = (const char *)sqlite3_value_text(values[0]);
    const char *word = (const char *)sqlite3_value_text(values[1]);
    bool found = text && word;
    while (found && *word) {
        const char *end = strchrnul(word, ' ');
        found = has_word(text, word, (size_t)(end - word));
        word = end + (*end != '\0');
    }
    sqlite3_result_int(context, found);
}

static bool is_blank(const char *text)
{
    return !text || !text[strspn(text, " \t")];
}

/* Adds the condition that each word of `text` occurs in the expression. */
static void add_words(struct store *store, struct buf *query, const char *expression,
                      const char *text)
{
    AUTO_STRINGS words = { 0 };
    strings_split(&words, text, " \t");
    /* If this fails, so does the query. */
    sqlite3_create_function(store->db, "has_words", 2, SQLITE_UTF8, NULL, has_words, NULL, NULL);
    AUTO_FREE char *line = strings_join(&words, " ");
    buf_addf(query, "has_words(%s, ", expression);
    filter_quote(query, line);
    buf_addc(query, ')');
}

void search_cases(struct store *store, struct buf *query, const char *id, const char *text)
{
    if (is_blank(text))
        return;
    buf_adds(query, " AND (");
    add_words(store, query, "name", text);
    buf_addf(query, " OR +%s IN (SELECT id FROM cases WHERE file NOT NULL AND ", id);
    add_words(store, query, "file", text);
    buf_adds(query, "))");
}

/* There are too many generated cases to read all their names, so one must be named in full. */
static void add_bug_words(struct store *store, struct buf *query, const char *text)
{
    buf_adds(query, " AND (");
    add_words(store, query, SEARCHED, text);
    buf_adds(query, " OR +b.id IN (SELECT bug_id FROM members WHERE member_id IN"
                    " (SELECT bug_id FROM hits WHERE case_id IN"
                    " (SELECT id FROM cases WHERE origin = 'generated' AND name = trim(");
    filter_quote(query, text);
    buf_adds(query, ") UNION ALL SELECT id FROM cases"
                    " WHERE origin IN ('shipped', 'given', 'added', 'variant')");
    search_cases(store, query, "id", text);
    buf_adds(query, "))))");
}

/*
 * Fuzzing makes many duplicates that nobody ever saw as bugs. As in `bugctl list`, they show only
 * when they are asked for.
 */
static bool shows_absorbed(const struct search *search)
{
    return !is_blank(search->text) ||
           (search->filter.statuses && strings_has(search->filter.statuses, "duplicate"));
}

static void add_culprit(struct buf *query, const char *column, const char *wanted)
{
    if (!wanted)
        return;
    buf_addf(query, " AND ifnull(%s, 'unknown') = ", column);
    filter_quote(query, wanted);
}

#define FOUND " b.id IN (SELECT value FROM json_each(?1))"

/* The ids of the bugs that match, whatever their status, for FOUND. The caller frees them. */
static char *find_bugs(struct store *store, const struct search *search)
{
    AUTO_BUF query = { 0 };
    buf_adds(&query, "SELECT json_group_array(b.id) FROM bugs b WHERE true");
    filter_bugs(&query, &search->filter);
    add_culprit(&query, "b.stage", search->stage);
    add_culprit(&query, "b.pass", search->pass);
    if (!is_blank(search->text))
        add_bug_words(store, &query, search->text);
    char *found = NULL;
    sql_string(store, SQL(buf_text(&query)), &found, NULL);
    return found;
}

static void add_counts(struct view *view, const struct search *search, const char *found)
{
    const json_t *counts =
        view_rows(view, "statuses",
                  SQL("SELECT status, count(*) AS count FROM bugs b WHERE" FOUND " GROUP BY status",
                      SQL_TEXT(found)));
    const struct strings *wanted = search->filter.statuses;
    json_int_t total = 0;
    size_t i;
    const json_t *row;
    json_array_foreach (counts, i, row)
        if (filter_has(wanted) && strings_has(wanted, json_get_text(row, "status")))
            total += json_get_integer(row, "count");
    const json_int_t all =
        sql_number(view->transaction.store,
                   SQL("SELECT count(*) FROM bugs b WHERE" FOUND " AND (?2 OR NOT absorbed)",
                       SQL_TEXT(found), SQL_INT(!is_blank(search->text))));
    json_object_set_new(view->object, "all", json_integer(all));
    json_object_set_new(view->object, "total", json_integer(filter_has(wanted) ? total : all));
}

static void add_page(struct view *view, const struct search *search, const char *found,
                     const char *order)
{
    AUTO_BUF query = { 0 };
    buf_adds(&query, SELECT_BUG_ROWS " WHERE b.id IN (SELECT id FROM bugs b WHERE" FOUND);
    filter_words(&query, "b.status", search->filter.statuses);
    buf_adds(&query, shows_absorbed(search) ? "" : " AND NOT b.absorbed");
    buf_adds(&query, order);
    filter_page(&query, &search->filter);
    buf_addf(&query, ")%s", order);
    view_rows(view, "bugs", SQL(buf_text(&query), SQL_TEXT(found)));
}

int search_bugs(struct store *store, const struct search *search, json_t **ret, struct error *error)
{
    const char *sort = search->sort ? search->sort : "-id";
    const bool descending = sort[0] == '-';
    const char *column = sort + descending;
    if (!str_has_word(SORTS, column))
        return FAIL(error, EINVAL, "cannot sort by '%s'; choose from: " SORTS, column);

    AUTO_VIEW view = view_begin(store);
    AUTO_FREE char *found = find_bugs(store, search);
    AUTO_FREE char *order =
        xasprintf(" ORDER BY b.%s %s, b.id DESC", column, descending ? "DESC" : "ASC");
    add_page(&view, search, found, order);
    add_counts(&view, search, found);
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
              SQL("SELECT id AS \"case\", name, file, origin FROM cases WHERE id IN"
                  " (SELECT case_id FROM hits WHERE bug_id IN " MEMBERS ") ORDER BY id LIMIT ?2",
                  id, most));
    view_rows(&view, "duplicates",
              SQL("SELECT id, title FROM bugs WHERE duplicate_of = ? ORDER BY absorbed, id LIMIT ?",
                  id, most));
    view_columns(
        &view, SQL("SELECT status = 'new' AND NOT stalled AS \"pending:bool\","
                   " (SELECT count(*) FROM bugs WHERE duplicate_of = ?1) AS n_duplicates,"
                   " (SELECT json_group_object(name, description ->> 'stack') FROM drivers"
                   "  JOIN builds b ON b.id = build_id) AS \"stacks:json\" FROM bugs WHERE id = ?1",
                   id));
    view_rows(&view, "events",
              SQL("SELECT kind AS event, at AS \"at:time\", version, detail FROM events e"
                  " LEFT JOIN builds b ON b.id = e.build_id WHERE bug_id = ?"
                  " ORDER BY e.id DESC LIMIT ?",
                  id, most));
    json_t *hosts = json_null(), *messages = json_null();
    bug_hosts(store, bug, &hosts, NULL);
    json_object_set_new(view.object, "hosts", hosts);
    outbox_list(store, &(const struct outbox_filter){ .bug_id = bug }, &messages, NULL);
    json_object_set_new(view.object, "messages", messages);
    return view_end(&view, ret, error);
}
