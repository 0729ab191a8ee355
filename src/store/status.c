#include "store/status.h"

#include "store/outbox.h"
#include "store/private.h"
#include "store/view.h"

enum { SWEEPS_KEPT = 1000 };

int status_set_activity(struct store *store, const json_t *activity, struct error *error)
{
    return sql_do(
        store, SQL("REPLACE INTO activity VALUES (1, unixepoch(), ?)", SQL_JSON(activity)), error);
}

int status_add_sweep(struct store *store, int64_t started_at, size_t n_cases, struct error *error)
{
    AUTO_TRANSACTION t = sql_begin(store);
    const int64_t id = sql_number(store, SQL("INSERT INTO sweeps (started_at, ended_at, cases)"
                                             " VALUES (?, unixepoch(), ?) RETURNING id",
                                             SQL_INT(started_at), SQL_INT(n_cases)));
    sql_do(store, SQL("DELETE FROM sweeps WHERE id <= ?", SQL_INT(id - SWEEPS_KEPT)), NULL);
    return sql_commit(&t, error);
}

/* After a failure it gives JSON's null, and the end of the transaction reports it. */
static json_t *row_of(struct store *store, const char *query)
{
    json_t *row = NULL;
    sql_row(store, SQL(query), &row, NULL);
    return row ? row : json_null();
}

static void take_count(void *context, const struct sql_cursor *row)
{
    json_object_set_new(context, sql_column_text(row, 0), json_integer(sql_column_int(row, 1)));
}

/* Each of the blank-separated `words` has a count, if only 0. */
static json_t *counts_of(struct store *store, const char *words, const char *query)
{
    AUTO_STRINGS keys = { 0 };
    strings_split(&keys, words, " ");
    json_t *counts = json_object();
    for (size_t i = 0; i < keys.count; i++)
        json_object_set_new(counts, keys.items[i], json_integer(0));
    sql_each(store, SQL(query), take_count, counts, NULL);
    return counts;
}

static json_t *activity_of(struct store *store)
{
    json_auto_t *row =
        row_of(store, "SELECT at AS \"at:time\", description AS \"is:json\" FROM activity");
    json_t *activity = json_object_get(row, "is");
    if (!json_is_object(activity))
        return json_null();
    json_object_set(activity, "at", json_object_get(row, "at"));
    return json_incref(activity);
}

static void add_progress(struct store *store, struct view *view)
{
    const bool running = store_daemon_runs(store);
    json_object_set_new(view->object, "running", json_boolean(running));
    json_object_set_new(view->object, "activity", running ? activity_of(store) : json_null());
    view_rows(
        view, "in_hand",
        SQL("SELECT id, name FROM running JOIN cases ON id = case_id WHERE ?", SQL_INT(running)));
    json_object_set_new(view->object, "last_sweep",
                        row_of(store, "SELECT started_at AS \"started_at:time\","
                                      " ended_at AS \"ended_at:time\", cases"
                                      " FROM sweeps ORDER BY id DESC LIMIT 1"));
    view_rows(view, "drivers",
              SQL("SELECT d.name, b.version, d.present AS \"present:bool\","
                  " b.first_seen AS \"since:time\", (SELECT count(*) FROM bugs"
                  "  WHERE status IN ('open', 'regressed') AND driver = d.name) AS open_bugs"
                  " FROM drivers d JOIN builds b ON b.id = d.build_id ORDER BY d.name"));
}

static void add_findings(struct store *store, struct view *view)
{
    json_object_set_new(
        view->object, "bugs",
        counts_of(store, STATUS_WORDS,
                  "SELECT status, count(*) FROM bugs WHERE NOT absorbed GROUP BY status"));
    view_columns(view, SQL("SELECT count(*) AS awaiting_approval FROM bugs WHERE needs_approval"
                           " AND status IN ('open', 'regressed')"));
    json_object_set_new(
        view->object, "verdicts",
        counts_of(store, FAILED_VERDICT_WORDS,
                  "SELECT verdict, count(*) FROM exceptions WHERE verdict <> 'ok'"
                  " AND +build_id IN (SELECT build_id FROM drivers WHERE present) GROUP BY 1"));
    view_rows(view, "unreadable",
              SQL("SELECT path, message, at AS \"at:time\" FROM unreadable ORDER BY path"));
    view_rows(view, "suspect", SQL("SELECT id, name FROM cases WHERE suspect"));
}

int status_load(struct store *store, json_t **ret, struct error *error)
{
    AUTO_VIEW view = view_begin(store);
    add_progress(store, &view);
    add_findings(store, &view);
    json_t *outbox = json_null();
    outbox_counts(store, &outbox, NULL);
    json_object_set_new(view.object, "outbox", outbox);
    return view_end(&view, ret, error);
}
