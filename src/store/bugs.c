#include "store/bugs.h"

#include <inttypes.h>

#include "store/private.h"
#include "store/sql.h"

static const char *const status_names[] = {
    [BUG_NEW] = "new",
    [BUG_OPEN] = "open",
    [BUG_FIXED] = "fixed",
    [BUG_REGRESSED] = "regressed",
    [BUG_DUPLICATE] = "duplicate",
    [BUG_IGNORED] = "ignored",
};

const char *bug_status_name(enum bug_status status)
{
    return status_names[status];
}

int bug_status_parse(const char *name, enum bug_status *ret)
{
    for (size_t i = 0; i < ARRAY_SIZE(status_names); i++)
        if (str_eq(name, status_names[i])) {
            *ret = (enum bug_status)i;
            return 0;
        }
    return -EINVAL;
}

void bug_free(struct bug *bug)
{
    if (!bug)
        return;
    char *texts[] = { bug->driver,   bug->title,   bug->note,   bug->host_uid,   bug->original_name,
                      bug->original, bug->reduced, bug->source, bug->equivalence };
    for (size_t i = 0; i < ARRAY_SIZE(texts); i++)
        free(texts[i]);
    json_t *documents[] = { bug->evidence,  bug->summary,   bug->build,
                            bug->last_good, bug->first_bad, bug->fixed_in,
                            bug->machine,   bug->events,    bug->possible_duplicates,
                            bug->culprit,   bug->versions };
    for (size_t i = 0; i < ARRAY_SIZE(documents); i++)
        json_decref(documents[i]);
    keys_free(&bug->keys);
    free(bug);
}

enum phase phase_named(const char *name)
{
    if (!name)
        return PHASE_NONE;
    return str_eq(name, "build") ? PHASE_BUILD : PHASE_RUN;
}

#define BUG_COLUMNS                                                                    \
    "b.driver, b.outcome, b.phase, b.status, b.duplicate_of, b.title, b.note, b.hits," \
    " b.needs_approval, b.first_seen, b.last_seen, h.uid,"                             \
    " (SELECT description FROM builds WHERE id = b.last_good),"                        \
    " (SELECT description FROM builds WHERE id = b.first_bad),"                        \
    " (SELECT description FROM builds WHERE id = b.fixed_in)"

static void take_bug(void *context, const struct sql_cursor *row)
{
    struct bug *bug = context;
    int column = 0;
    bug->driver = xstrdup(sql_column_text(row, column++));
    outcome_parse(sql_column_text(row, column++), &bug->outcome);
    bug->phase = phase_named(sql_column_text(row, column++));
    bug_status_parse(sql_column_text(row, column++), &bug->status);
    bug->duplicate_of = sql_column_int(row, column++);
    bug->title = str_printable(sql_column_text(row, column++));
    bug->note = xstrdup(sql_column_text(row, column++));
    bug->hits = (uint32_t)sql_column_int(row, column++);
    bug->needs_approval = sql_column_int(row, column++);
    bug->first_seen = sql_column_int(row, column++);
    bug->last_seen = sql_column_int(row, column++);
    bug->host_uid = xstrdup(sql_column_text(row, column++));
    bug->last_good = sql_column_json(row, column++);
    bug->first_bad = sql_column_json(row, column++);
    bug->fixed_in = sql_column_json(row, column);
}

#define REPRODUCER_COLUMNS                                                              \
    "r.runs, r.failures, o.source, o.equivalence, o.name, coalesce(r.settled, o.text)," \
    " coalesce((SELECT text FROM cases WHERE id = r.reduced_id), r.partial),"           \
    " r.evidence, r.summary, r.culprit, r.versions,"                                    \
    " (SELECT description FROM builds WHERE id = r.build_id),"                          \
    " (SELECT description FROM machines WHERE build_id = r.build_id AND host_id = r.host_id)"

static void take_reproducer(void *context, const struct sql_cursor *row)
{
    struct bug *bug = context;
    int column = 0;
    bug->runs = (uint32_t)sql_column_int(row, column++);
    bug->failures = (uint32_t)sql_column_int(row, column++);
    bug->source = xstrdup(sql_column_text(row, column++));
    bug->equivalence = xstrdup(sql_column_text(row, column++));
    bug->original_name = str_printable(sql_column_text(row, column++));
    bug->original = xstrdup(sql_column_text(row, column++));
    bug->reduced = xstrdup(sql_column_text(row, column++));
    bug->evidence = sql_column_json(row, column++);
    bug->summary = sql_column_json(row, column++);
    bug->culprit = sql_column_json(row, column++);
    bug->versions = sql_column_json(row, column++);
    bug->build = sql_column_json(row, column++);
    bug->machine = sql_column_json(row, column);
}

void bug_take_key(void *keys, const struct sql_cursor *row)
{
    keys_take(keys, key_kind_named(sql_column_text(row, 0)), xstrdup(sql_column_text(row, 1)));
}

void bug_keys(struct store *store, int64_t bug, struct keys *out)
{
    sql_each(
        store,
        SQL("SELECT kind, key FROM keys WHERE bug_id IN " MEMBERS " ORDER BY rowid", SQL_INT(bug)),
        bug_take_key, out, NULL);
}

static void take_possible_duplicates(void *bug, const struct sql_cursor *row)
{
    ((struct bug *)bug)->possible_duplicates = sql_column_json(row, 0);
}

static void load_lists(struct store *store, struct bug *bug)
{
    const struct sql_value id = SQL_INT(bug->id);
    bug_keys(store, bug->id, &bug->keys);
    sql_each(store,
             SQL("SELECT json_group_array(other) FROM ("
                 " SELECT DISTINCT coalesce(o.duplicate_of, o.id) AS other FROM keys"
                 " JOIN bugs o ON o.id = bug_id WHERE (keys.driver, key) IN"
                 " (SELECT driver, key FROM keys WHERE bug_id IN " MEMBERS ")"
                 " AND other NOT IN (?1, ?2) ORDER BY other LIMIT 10)",
                 id, SQL_INT(bug->duplicate_of)),
             take_possible_duplicates, bug, NULL);
    sql_rows(store,
             SQL("SELECT e.id, e.kind, e.at AS \"at:time\", b.version, b.digest AS build,"
                 " h.name AS host, e.detail FROM events e JOIN hosts h ON h.id = e.host_id"
                 " LEFT JOIN builds b ON b.id = e.build_id WHERE e.bug_id = ? ORDER BY e.id",
                 id),
             &bug->events, NULL);
}

int bug_missing(int64_t bug, struct error *error)
{
    return FAIL(error, ENOENT, "there is no bug %" PRId64 "; `bugctl list` shows them all", bug);
}

int bug_load(struct store *store, int64_t id, struct bug **ret, struct error *error)
{
    AUTO_BUG *bug = xcalloc(1, sizeof *bug);
    bug->id = id;
    AUTO_TRANSACTION t = sql_begin_read(store);
    const int found = sql_each(store,
                               SQL("SELECT " BUG_COLUMNS
                                   " FROM bugs b JOIN hosts h ON h.id = b.host_id WHERE b.id = ?",
                                   SQL_INT(id)),
                               take_bug, bug, NULL);
    sql_each(store,
             SQL("SELECT " REPRODUCER_COLUMNS " FROM bugs b"
                 " JOIN reproducers r ON r.id = b.reproducer_id"
                 " JOIN cases o ON o.id = r.original_id WHERE b.id = ?",
                 SQL_INT(id)),
             take_reproducer, bug, NULL);
    load_lists(store, bug);
    const int r = sql_commit(&t, error);
    if (r < 0)
        return r;
    if (!found)
        return bug_missing(id, error);
    *ret = MOVE(bug);
    return 0;
}

int bug_hosts(struct store *store, int64_t id, json_t **ret, struct error *error)
{
    /* Several state directories may share a host's name. */
    return sql_rows(store,
                    SQL("SELECT name AS host, count(DISTINCT case_id) AS hits FROM hits"
                        " JOIN hosts ON id = host_id WHERE bug_id IN " MEMBERS
                        " GROUP BY name ORDER BY name",
                        SQL_INT(id)),
                    ret, error);
}
