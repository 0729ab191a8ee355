#include "store/pending.h"

#include "store/cases.h"
#include "store/life.h"
#include "store/private.h"

void pending_free(struct pending *p)
{
    if (!p)
        return;
    free(p->driver);
    free(p->title);
    free(p->partial);
    free(p);
}

#define NEW_BUGS " FROM bugs b JOIN reproducers r ON r.id = b.reproducer_id"

int pending_bugs(struct store *store, const struct strings *drivers, struct ids *out,
                 struct error *error)
{
    /* A reduction costs one run for each candidate, and has more candidates the larger the case. */
    json_auto_t *names = json_texts(drivers);
    return sql_ids(store,
                   SQL("SELECT b.id" NEW_BUGS " JOIN cases c ON c.id = r.original_id"
                       " WHERE b.status = 'new' AND NOT b.stalled AND NOT c.suspect"
                       " AND b.driver IN (SELECT value FROM json_each(?))"
                       " ORDER BY b.attempts, b.outcome = 'hang',"
                       " (r.duration_ms + 20) * (c.size + 500), b.id",
                       SQL_JSON(names)),
                   out, error);
}

static void take_pending(void *context, const struct sql_cursor *row)
{
    struct pending *p = context;
    int column = 0;
    p->reproducer = sql_column_int(row, column++);
    p->original = sql_column_int(row, column++);
    p->driver = xstrdup(sql_column_text(row, column++));
    p->title = xstrdup(sql_column_text(row, column++));
    p->slow = sql_column_int(row, column++);
    p->hang = sql_column_int(row, column++);
    p->run_phase_hang = sql_column_int(row, column++);
    p->runs = (uint32_t)sql_column_int(row, column++);
    p->failures = (uint32_t)sql_column_int(row, column++);
    p->duration_ms = (uint32_t)sql_column_int(row, column++);
    p->attempts = (uint32_t)sql_column_int(row, column++);
    p->partial = xstrdup(sql_column_text(row, column++));
    p->tokens = (uint32_t)sql_column_int(row, column);
}

int pending_load(struct store *store, int64_t bug, struct pending **ret, struct error *error)
{
    AUTO_PENDING *p = xcalloc(1, sizeof *p);
    p->bug = bug;
    const int r = sql_each(
        store,
        SQL("SELECT r.id, r.original_id, b.driver, b.title, " IS_SLOW ", b.outcome = 'hang',"
            " b.outcome = 'hang' AND b.phase = 'run', r.runs,"
            " r.failures, r.duration_ms, b.attempts, r.partial, r.tokens" NEW_BUGS
            " WHERE b.id = ? AND b.status = 'new'",
            SQL_INT(bug)),
        take_pending, p, error);
    if (r > 0)
        *ret = MOVE(p);
    return r;
}

bool pending_key_is_known(struct store *store, const char *driver, const char *key)
{
    /* If the question fails, "no" only costs the reducer some work. */
    return sql_number(store, SQL("SELECT 1 FROM keys k JOIN bugs m ON m.id = k.bug_id"
                                 " JOIN bugs b ON b.id = coalesce(m.duplicate_of, m.id)"
                                 " WHERE k.driver = ? AND k.key = ? AND b.status <> 'new'",
                                 SQL_TEXT(driver), SQL_TEXT(key)));
}

int pending_save(struct store *store, const struct pending *p, const char *partial, uint32_t tokens,
                 struct error *error)
{
    return sql_do(store,
                  SQL("UPDATE reproducers SET partial = ?, tokens = ? WHERE id = ?",
                      SQL_TEXT(partial), SQL_ID(tokens), SQL_INT(p->reproducer)),
                  error);
}

int pending_count_attempt(struct store *store, const struct pending *p, const char *why,
                          struct error *error)
{
    return sql_do(store,
                  SQL("UPDATE bugs SET attempts = attempts + 1, note = ? WHERE id = ?",
                      SQL_TEXT(why), SQL_INT(p->bug)),
                  error);
}

int pending_stall(struct store *store, const struct pending *p, const char *why,
                  struct error *error)
{
    return sql_do(store,
                  SQL("UPDATE bugs SET stalled = true, attempts = 0, note = ? WHERE id = ?",
                      SQL_TEXT(why), SQL_INT(p->bug)),
                  error);
}

/* Someone may have ignored the bug while it was being reduced. */
static void open_if_new(struct store *store, int64_t bug, int64_t build, const char *note)
{
    if (life_status(store, bug) != BUG_NEW)
        return;
    sql_do(store,
           SQL("UPDATE bugs SET attempts = 0, note = ? WHERE id = ?", SQL_TEXT(note), SQL_INT(bug)),
           NULL);
    life_move(store, bug, BUG_OPEN, "opened", build, note);
}

static void save_reduction(struct store *store, const struct pending *p, int64_t build,
                           const struct reduction *reduction)
{
    struct case_record reduced = { 0 };
    cases_put(store, reduction->reduced, ORIGIN_REDUCED, p->original, &reduced, NULL);
    sql_do(store,
           SQL("UPDATE reproducers SET reduced_id = ?1, build_id = ?2, host_id = 1, title = ?3,"
               " evidence = ?4, summary = json_remove(?5, '$.culprit', '$.versions'),"
               " culprit = ?5 ->> 'culprit', versions = ?5 ->> 'versions', partial = NULL, tokens "
               "= NULL,"
               " phase = coalesce(?4 ->> 'phase', phase) WHERE id = ?6",
               SQL_INT(reduced.id), SQL_INT(build), SQL_TEXT(reduction->title),
               SQL_JSON(reduction->evidence), SQL_JSON(reduction->summary), SQL_INT(p->reproducer)),
           NULL);
    /* Confirming a reduced case takes few runs, which say less of a rate than the original's. */
    sql_do(
        store,
        SQL("UPDATE reproducers SET runs = evidence ->> 'runs', failures = evidence ->> 'failures'"
            " WHERE id = ? AND evidence ->> 'runs' >= iif(runs = failures, 1, runs)",
            SQL_INT(p->reproducer)),
        NULL);
}

int pending_finish(struct store *store, const struct pending *p, int64_t build,
                   const struct reduction *reduction, int64_t *ret_bug, struct error *error)
{
    AUTO_TRANSACTION t = sql_begin(store);
    save_reduction(store, p, build, reduction);
    life_refresh(store, p->bug);
    const int64_t bug = life_head(store, life_join(store, p->bug, p->driver, &reduction->keys));
    life_refresh(store, bug);
    life_failed(store, bug, build);
    open_if_new(store, bug, build, NULL);
    const int r = sql_commit(&t, error);
    if (r < 0)
        return r;
    *ret_bug = bug;
    return 0;
}

int pending_open_unreduced(struct store *store, const struct pending *p, int64_t build,
                           const char *why, struct error *error)
{
    AUTO_TRANSACTION t = sql_begin(store);
    pending_save(store, p, NULL, 0, NULL);
    open_if_new(store, life_head(store, p->bug), build, why);
    return sql_commit(&t, error);
}
