#include "store/blames.h"

#include "store/life.h"
#include "store/splits.h"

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
    s->original_id = sql_column_int(row, column++);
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
                 SQL("SELECT r.id, coalesce(r.reduced_id, r.original_id), (SELECT id FROM cases"
                     "  WHERE id = r.original_id AND id <> r.reduced_id AND text NOT NULL"
                     "  AND NOT suspect), b.driver, r.runs,"
                     " r.failures, r.outcome = 'hang' AND r.phase = 'run'" WITH_REPRODUCERS
                     " WHERE b.id = ?",
                     SQL_INT(bug)),
                 take_suspect, ret, error);
    return r == 0 ? bug_missing(bug, error) : MIN(r, 0);
}

int blames_due(struct store *store, const json_t *drivers, struct ids *out, struct error *error)
{
    return sql_ids(store,
                   SQL("SELECT b.id" WITH_REPRODUCERS
                       " JOIN cases c ON c.id = coalesce(r.reduced_id, r.original_id)"
                       " JOIN drivers d ON d.name = b.driver"
                       " JOIN bad_builds x ON x.bug_id = b.id AND x.build_id = d.build_id"
                       " JOIN json_each(?) t ON t.key = b.driver"
                       " WHERE b.status IN ('open', 'regressed') AND NOT c.suspect"
                       " AND (r.culprit IS NULL OR EXISTS (SELECT 1 FROM json_each(t.value) n"
                       "  WHERE r.versions NOT NULL AND n.value NOT IN"
                       "  (SELECT value ->> 'name' FROM json_each(r.versions, '$.releases'))))"
                       " ORDER BY b.outcome = 'hang', b.id",
                       SQL_JSON(drivers)),
                   out, error);
}

static void retitle(struct store *store, const struct suspect *s, const struct blame *blame)
{
    json_auto_t *old = NULL;
    if (sql_row(store,
                SQL("SELECT title, culprit AS \"culprit:json\" FROM reproducers WHERE id = ?",
                    SQL_INT(s->reproducer)),
                &old, NULL) <= 0)
        return;
    AUTO_FREE char *title =
        culprit_title(json_get_text(old, "title"), json_object_get(old, "culprit"), blame->culprit);
    sql_do(store,
           SQL("UPDATE reproducers SET title = ? WHERE id = ?", SQL_TEXT(title),
               SQL_INT(s->reproducer)),
           NULL);
}

int blames_save(struct store *store, const struct suspect *s, const struct blame *blame,
                struct error *error)
{
    AUTO_TRANSACTION t = sql_begin(store);
    retitle(store, s, blame);
    const int64_t owner = sql_number(
        store, SQL("UPDATE reproducers SET culprit = ?, versions = ? WHERE id = ?"
                   " RETURNING bug_id",
                   SQL_JSON(blame->culprit), SQL_JSON(blame->versions), SQL_INT(s->reproducer)));
    life_refresh(store, owner);
    life_refresh(store, life_head(store, owner));
    splits_reconsider(store, owner);
    return sql_commit(&t, error);
}
