#include "store/blames.h"

#include "culprit/identity.h"
#include "store/life.h"

void suspect_clear(struct suspect *s)
{
    free(s->driver);
    *s = (struct suspect){ 0 };
}

static void take_suspect(void *context, const struct sql_cursor *row)
{
    struct suspect *s = context;
    int column = 0;
    s->reproducer = sql_column_int(row, column++);
    s->case_id = sql_column_int(row, column++);
    s->driver = xstrdup(sql_column_text(row, column++));
    s->rate.runs = (uint32_t)sql_column_int(row, column++);
    s->rate.failures = (uint32_t)sql_column_int(row, column++);
    s->run_phase_hang = sql_column_int(row, column);
}

#define WITH_REPRODUCERS " FROM bugs b JOIN reproducers r ON r.id = b.reproducer_id"

int blames_load(struct store *store, int64_t bug, struct suspect *ret, struct error *error)
{
    ret->bug = bug;
    const int r =
        sql_each(store,
                 SQL("SELECT r.id, coalesce(r.reduced_id, r.original_id), b.driver, r.runs,"
                     " r.failures, r.outcome = 'hang' AND r.phase = 'run'" WITH_REPRODUCERS
                     " WHERE b.id = ?",
                     SQL_INT(bug)),
                 take_suspect, ret, error);
    return r == 0 ? bug_missing(bug, error) : MIN(r, 0);
}

int blames_due(struct store *store, const struct strings *drivers, struct ids *out,
               struct error *error)
{
    json_auto_t *names = json_texts(drivers);
    return sql_ids(store,
                   SQL("SELECT b.id" WITH_REPRODUCERS " JOIN cases c ON c.id = r.original_id"
                       " WHERE b.status IN ('open', 'regressed') AND r.culprit IS NULL"
                       " AND NOT c.suspect AND b.driver IN (SELECT value FROM json_each(?))"
                       " ORDER BY b.outcome = 'hang', b.id",
                       SQL_JSON(names)),
                   out, error);
}

/* Gives the reproducer's own bug the keys that follow, in place of those from an earlier blame. */
static void renew_keys(struct store *store, const struct suspect *s, const json_t *row,
                       const struct blame *blame)
{
    const int64_t bug = json_get_integer(row, "bug");
    AUTO_KEYS keys = { 0 };
    sql_do(store, SQL("DELETE FROM keys WHERE bug_id = ? AND kind = 'fix'", SQL_INT(bug)), NULL);
    sql_each(store, SQL("SELECT kind, key FROM keys WHERE bug_id = ? ORDER BY rowid", SQL_INT(bug)),
             bug_take_key, &keys, NULL);
    identity_blamed_keys(json_get_text(row, "stack") ?: s->driver, json_object_get(row, "summary"),
                         blame->culprit, blame->versions, &keys);
    life_join(store, bug, s->driver, &keys);
}

int blames_save(struct store *store, const struct suspect *s, const struct blame *blame,
                struct error *error)
{
    AUTO_TRANSACTION t = sql_begin(store);
    json_auto_t *row = NULL;
    if (sql_row(store,
                SQL("SELECT bug_id AS bug, title, summary AS \"summary:json\","
                    " culprit AS \"culprit:json\", description ->> 'stack' AS stack"
                    " FROM reproducers r JOIN builds b ON b.id = build_id WHERE r.id = ?",
                    SQL_INT(s->reproducer)),
                &row, NULL) <= 0)
        return sql_commit(&t, error);
    AUTO_FREE char *title =
        culprit_title(json_get_text(row, "title"), json_object_get(row, "culprit"), blame->culprit);
    sql_do(store,
           SQL("UPDATE reproducers SET title = ?, culprit = ?, versions = ? WHERE id = ?",
               SQL_TEXT(title), SQL_JSON(blame->culprit), SQL_JSON(blame->versions),
               SQL_INT(s->reproducer)),
           NULL);
    renew_keys(store, s, row, blame);
    life_refresh(store, s->bug);
    life_refresh(store, life_head(store, s->bug));
    return sql_commit(&t, error);
}
