/* Queues, hands out and settles messages. What holds one back is in the `messages` view. */
#include "store/outbox.h"

#include "store/sql.h"

#define TOLD "('opened', 'fixed', 'regressed')"

/* For read_message, after its first five columns, from an event `e` and its build `d`. */
#define EVENT_COLUMNS                                                                             \
    "e.bug_id, e.kind, strftime('%Y-%m-%dT%H:%M:%SZ', e.at, 'unixepoch'), ifnull(d.version, '')," \
    " ifnull(d.digest, ''), (SELECT count(*) FROM events p WHERE p.bug_id = e.bug_id"             \
    " AND p.id < e.id AND p.kind = e.kind AND p.build_id IS e.build_id AND NOT p.hearsay), "      \
    "e.detail"

#define FILTER \
    "(?1 IS NULL OR id = ?1) AND (?2 IS NULL OR bug_id = ?2) AND (?3 IS NULL OR tracker = ?3)"
#define FILTER_VALUES(f) SQL_ID((f)->id), SQL_ID((f)->bug_id), SQL_TEXT((f)->tracker)

static const char *const kind_names[] = { "opened", "fixed", "regressed", "joined", "split" };
static const char *const state_names[] = { "pending", "sent", "refused", "dropped" };

const char *event_kind_name(enum event_kind kind)
{
    return kind_names[kind];
}

void message_clear(struct message *m)
{
    free(m->uid);
    free(m->tracker);
    free(m->time);
    free(m->version);
    free(m->build);
    free(m->detail);
    *m = (struct message){ 0 };
}

void receipt_clear(struct receipt *r)
{
    free(r->detail);
    free(r->url);
    *r = (struct receipt){ 0 };
}

void outbox_enqueue(struct store *store, int64_t event_id)
{
    /* A tracker that never heard of the bug has no use for its fix, or a remark on it. */
    sql_do(store,
           SQL("INSERT OR IGNORE INTO outbox (event_id, bug_id, tracker)"
               " SELECT e.id, e.bug_id, a.tracker FROM events e"
               " JOIN audience a ON a.bug_id = e.bug_id"
               " WHERE e.id = ? AND (e.kind IN ('opened', 'regressed') OR EXISTS ("
               "  SELECT 1 FROM members m JOIN outbox o ON o.bug_id = m.member_id"
               "  WHERE m.bug_id = e.bug_id AND o.tracker = a.tracker))",
               SQL_INT(event_id)),
           NULL);
}

int outbox_catch_up(struct store *store, int64_t bug_id)
{
    const int r = sql_run(
        store,
        SQL("INSERT INTO outbox (event_id, bug_id, tracker)"
            " SELECT e.id, b.id, a.tracker FROM bugs b JOIN audience a ON a.bug_id = b.id"
            " JOIN events e ON e.bug_id = b.id AND e.kind IN " TOLD " AND NOT e.hearsay"
            " WHERE b.id BETWEEN ?1 AND ?2 AND e.id > ifnull("
            "  (SELECT max(event_id) FROM outbox WHERE bug_id = b.id AND tracker = a.tracker),"
            "  (SELECT max(id) - 1 FROM events WHERE bug_id = b.id AND NOT hearsay"
            "   AND kind IN ('opened', 'regressed') AND b.status IN ('open', 'regressed')))"
            " ORDER BY e.id, a.tracker",
            SQL_INT(bug_id), SQL_INT(bug_id ? bug_id : INT64_MAX)),
        NULL);
    return MAX(r, 0);
}

static void register_one(struct store *store, const struct recipient *t)
{
    json_auto_t *drivers = json_texts(t->drivers);
    sql_do(store,
           SQL("INSERT INTO trackers (name, configured, place, drivers, daily_cap, skips_approval)"
               " VALUES (?1, 1, ?2, ?3, ?4, ?5) ON CONFLICT (name) DO UPDATE SET configured = 1,"
               " paused_until = paused_until * (place = ?2), place = ?2, drivers = ?3,"
               " daily_cap = ?4, skips_approval = ?5",
               SQL_TEXT(t->name), SQL_TEXT(t->place.hex), SQL_JSON(drivers), SQL_INT(t->daily_cap),
               SQL_INT(t->skips_approval)),
           NULL);
}

int outbox_register(struct store *store, const struct recipient *recipients, size_t count,
                    struct error *error)
{
    AUTO_TRANSACTION t = sql_begin(store);
    sql_do(store, SQL("UPDATE trackers SET configured = 0"), NULL);
    for (size_t i = 0; i < count; i++)
        register_one(store, &recipients[i]);
    outbox_catch_up(store, 0);
    return sql_commit(&t, error);
}

static void read_message(void *context, const struct sql_cursor *row)
{
    struct message *m = context;
    *m = (struct message){
        .id = sql_column_int(row, 0),
        .uid = xstrdup(sql_column_text(row, 1)),
        .tracker = xstrdup(sql_column_text(row, 2)),
        .attempts = (uint32_t)sql_column_int(row, 3),
        .paused_until = sql_column_int(row, 4),
        .bug_id = sql_column_int(row, 5),
        .time = xstrdup(sql_column_text(row, 7)),
        .version = xstrdup(sql_column_text(row, 8)),
        .build = xstrdup(sql_column_text(row, 9)),
        .repeats = (uint32_t)sql_column_int(row, 10),
        .detail = xstrdup(sql_column_text(row, 11)),
    };
    for (size_t i = 0; i < ARRAY_SIZE(kind_names); i++)
        if (str_eq(sql_column_text(row, 6), kind_names[i]))
            m->kind = (enum event_kind)i;
}

int outbox_next(struct store *store, const struct outbox_cursor *cursor, struct message *ret,
                struct error *error)
{
    return sql_each(
        store,
        SQL("SELECT m.id, m.uid, m.tracker, m.attempts, m.paused_until, " EVENT_COLUMNS
            " FROM messages m JOIN events e ON e.id = m.event_id"
            " LEFT JOIN builds d ON d.id = e.build_id"
            " WHERE m.state = 'pending' AND m.id > ? AND m.due_at <= ? AND m.paused_until <= ?"
            " AND m.hold IS NULL ORDER BY m.id LIMIT 1",
            SQL_INT(cursor->after_id), SQL_INT(cursor->due_by), SQL_INT(cursor->unpaused_by)),
        read_message, ret, error);
}

int outbox_preview(struct store *store, int64_t bug_id, const char *tracker, struct message *ret,
                   struct error *error)
{
    return sql_each(store,
                    SQL("SELECT o.id, ifnull(o.uid, 'unqueued'), ?2, 0, 0, " EVENT_COLUMNS
                        " FROM events e LEFT JOIN builds d ON d.id = e.build_id LEFT JOIN outbox o"
                        " ON o.bug_id = e.bug_id AND o.tracker = ?2 AND o.event_id = e.id"
                        " WHERE e.bug_id = ?1 AND e.kind IN " TOLD " AND NOT e.hearsay"
                        " AND e.id >= (SELECT min(id) FROM events"
                        "  WHERE bug_id = ?1 AND kind = 'opened' AND NOT hearsay)"
                        " ORDER BY iif(o.state = 'pending', e.id, NULL) NULLS LAST, e.id DESC"
                        " LIMIT 1",
                        SQL_INT(bug_id), SQL_TEXT(tracker)),
                    read_message, ret, error);
}

int outbox_issues(struct store *store, const struct message *m, json_t **ret, struct error *error)
{
    return sql_rows(store,
                    SQL("SELECT o.issue AS issue, o.url AS url FROM members m"
                        " JOIN outbox o ON o.bug_id = m.member_id"
                        " JOIN trackers t ON t.name = o.tracker AND t.place = o.place"
                        " WHERE m.bug_id = ? AND t.name = ? AND o.issue IS NOT NULL"
                        " GROUP BY o.issue ORDER BY min(o.bug_id <> m.bug_id), o.issue",
                        SQL_INT(m->bug_id), SQL_TEXT(m->tracker)),
                    ret, error);
}

int outbox_attempt(struct store *store, const struct message *m, int64_t next_due_at,
                   struct error *error)
{
    return sql_do(store,
                  SQL("UPDATE outbox SET attempts = attempts + 1, due_at = ? WHERE id = ?",
                      SQL_INT(next_due_at), SQL_INT(m->id)),
                  error);
}

int outbox_settle(struct store *store, const struct message *m, const struct receipt *receipt,
                  struct error *error)
{
    AUTO_TRANSACTION t = sql_begin(store);
    sql_do(store,
           SQL("UPDATE outbox SET state = ?1, detail = ?2, issue = ?3, url = ?4, due_at = ?5,"
               " settled_at = iif(?1 = 'pending', NULL, unixepoch()),"
               " place = (SELECT place FROM trackers WHERE name = tracker) WHERE id = ?6",
               SQL_TEXT(state_names[receipt->state]), SQL_TEXT(receipt->detail),
               SQL_ID(receipt->issue), SQL_TEXT(receipt->url), SQL_INT(receipt->due_at),
               SQL_INT(m->id)),
           NULL);
    sql_do(store,
           SQL("UPDATE trackers SET paused_until = ? WHERE name = ?",
               SQL_INT(receipt->paused_until), SQL_TEXT(m->tracker)),
           NULL);
    return sql_commit(&t, error);
}

int outbox_list(struct store *store, const struct outbox_filter *filter, json_t **ret,
                struct error *error)
{
    return sql_rows(store,
                    SQL("SELECT id, bug_id AS bug, tracker, kind AS event,"
                        " iif(hold IS NULL, state, 'held') AS state, attempts,"
                        " at AS \"queued_at:time\", iif(state = 'pending' AND hold IS NULL,"
                        "  max(at, due_at, paused_until), NULL) AS \"next_attempt:time\","
                        " settled_at AS \"settled_at:time\", ifnull(hold, detail) AS detail, url"
                        " FROM messages WHERE " FILTER
                        " AND (NOT ?4 OR state IN ('pending', 'refused')) ORDER BY id",
                        FILTER_VALUES(filter), SQL_INT(filter->unsettled)),
                    ret, error);
}

int outbox_retry(struct store *store, const struct outbox_filter *filter, struct error *error)
{
    AUTO_TRANSACTION t = sql_begin(store);
    const int count = sql_run(
        store,
        SQL("UPDATE outbox AS o SET state = 'pending', due_at = 0, settled_at = NULL"
            " WHERE state IN ('pending', 'refused') AND " FILTER " AND NOT EXISTS ("
            "  SELECT 1 FROM outbox l JOIN events e ON e.id = l.event_id AND e.kind IN " TOLD
            "  WHERE l.bug_id = o.bug_id AND l.tracker = o.tracker"
            "  AND l.event_id > o.event_id AND l.state IN ('sent', 'dropped'))",
            FILTER_VALUES(filter)),
        NULL);
    sql_do(store,
           SQL("UPDATE trackers SET paused_until = 0"
               " WHERE name IN (SELECT tracker FROM outbox WHERE " FILTER ")",
               FILTER_VALUES(filter)),
           NULL);
    const int r = sql_commit(&t, error);
    return r < 0 ? r : count;
}

int outbox_counts(struct store *store, json_t **ret, struct error *error)
{
    const int r = sql_row(store,
                          SQL("SELECT count(*) - count(hold) AS pending, count(hold) AS held,"
                              " (SELECT count(*) FROM outbox WHERE state = 'refused') AS refused,"
                              " (SELECT count(*) FROM outbox WHERE state = 'sent') AS sent"
                              " FROM messages WHERE state = 'pending'"),
                          ret, error);
    return MIN(r, 0);
}
