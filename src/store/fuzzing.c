#include "store/fuzzing.h"

#include "base/stop.h"
#include "culprit/keys.h"
#include "store/private.h"

enum { PRUNE_BATCH = 500, CORPUS_REDUCED_MAX = 1000 };

static void take_record(void *context, const struct sql_cursor *row)
{
    *(struct case_record *)context = (struct case_record){ .id = sql_column_int(row, 0),
                                                           .origin = ORIGIN_GENERATED,
                                                           .suspect = sql_column_int(row, 1) };
}

int fuzzing_find(struct store *store, const struct kernel_case *c, struct case_record *ret,
                 struct error *error)
{
    const struct digest digest = case_digest(c);
    return sql_each(store,
                    SQL("SELECT id, suspect FROM cases WHERE digest = ?", SQL_TEXT(digest.hex)),
                    take_record, ret, error);
}

int fuzzing_record(struct store *store, const struct kernel_case *c, uint64_t seed,
                   const char *switches, struct case_record *ret, struct error *error)
{
    const struct digest digest = case_digest(c);
    return sql_each(store,
                    SQL("INSERT INTO cases (digest, name, origin, private, size, seed, switches)"
                        " VALUES (?1, ?2, 'generated', false, ?3, ?4, ?5)"
                        " ON CONFLICT DO UPDATE SET seed = ?4, switches = ?5 RETURNING id, suspect",
                        SQL_TEXT(digest.hex), SQL_TEXT(c->name), SQL_INT(cases_size(c)),
                        SQL_INT(seed), SQL_TEXT(switches)),
                    take_record, ret, error);
}

int fuzzing_record_made(struct store *store, const struct kernel_case *c, bool private,
                        struct case_record *ret, struct error *error)
{
    const struct digest digest = case_digest(c);
    return sql_each(store,
                    SQL("INSERT INTO cases (digest, name, origin, private, size)"
                        " VALUES (?, ?, 'generated', ?, ?)"
                        " ON CONFLICT DO UPDATE SET size = size RETURNING id, suspect",
                        SQL_TEXT(digest.hex), SQL_TEXT(c->name), SQL_INT(private || c->captured),
                        SQL_INT(cases_size(c))),
                    take_record, ret, error);
}

int fuzzing_forget_text(struct store *store, int64_t id, struct error *error)
{
    return sql_do(
        store,
        SQL("UPDATE cases SET text = NULL WHERE id = ?1 AND origin IN ('generated', 'added')"
            " AND added_at IS NULL AND NOT EXISTS (SELECT 1 FROM hits WHERE case_id = ?1)"
            " AND NOT EXISTS (SELECT 1 FROM reproducers WHERE reduced_id = ?1)",
            SQL_INT(id)),
        error);
}

int fuzzing_set_source(struct store *store, int64_t id, const char *source, const char *equivalence,
                       struct error *error)
{
    return sql_do(
        store,
        SQL("UPDATE cases SET source = ?2, equivalence = ifnull(?3, equivalence) WHERE id = ?1",
            SQL_INT(id), SQL_TEXT(source), SQL_TEXT(equivalence)),
        error);
}

int fuzzing_source_of(struct store *store, int64_t id, char **ret, struct error *error)
{
    return sql_string(store, SQL("SELECT source FROM cases WHERE id = ?", SQL_INT(id)), ret, error);
}

/* A hang's neighbours would cost a deadline each. */
int fuzzing_corpus(struct store *store, const struct ids *files, json_t **ret, struct error *error)
{
    json_auto_t *ids = json_array();
    for (size_t i = 0; i < files->count; i++)
        json_array_append_new(ids, json_integer(files->items[i]));
    return sql_rows(store,
                    SQL("SELECT id, min(reduced) AS reduced FROM ("
                        " SELECT value AS id, 0 AS reduced FROM json_each(?)"
                        " UNION ALL SELECT id, 0 FROM cases WHERE added_at IS NOT NULL"
                        " UNION ALL SELECT * FROM (SELECT r.reduced_id, 1 FROM bugs b"
                        "  JOIN reproducers r ON r.id = b.reproducer_id WHERE r.reduced_id NOT NULL"
                        "  AND b.duplicate_of IS NULL AND NOT " IS_SLOW
                        " ORDER BY b.id DESC LIMIT ?))"
                        " GROUP BY id ORDER BY id",
                        SQL_JSON(ids), SQL_INT(CORPUS_REDUCED_MAX)),
                    ret, error);
}

static int ask(struct store *store, const struct sql *question, struct error *error)
{
    int64_t answer = 0;
    const int r = sql_integer(store, question, &answer, error);
    return r < 0 ? r : answer != 0;
}

/* An original may have been found private after it was reduced. */
int fuzzing_is_private(struct store *store, int64_t id, struct error *error)
{
    return ask(store,
               SQL("SELECT max(private) FROM cases WHERE id = ?1"
                   " OR id IN (SELECT original_id FROM reproducers WHERE reduced_id = ?1)",
                   SQL_INT(id)),
               error);
}

int fuzzing_has_failed(struct store *store, const char *driver, int64_t id,
                       const struct kernel_case *c, struct error *error)
{
    const struct digest digest = case_digest(c);
    return ask(store,
               SQL("SELECT EXISTS (SELECT 1 FROM reproducers r JOIN bugs b ON b.id = r.bug_id"
                   "  WHERE r.reduced_id = ?2 AND b.driver = ?1 AND b.status <> 'fixed')"
                   " OR EXISTS (SELECT 1 FROM exceptions JOIN drivers USING (build_id)"
                   "  WHERE name = ?1 AND outcome NOT IN ('pass', 'skip')"
                   "  AND case_id IN (?2, (SELECT id FROM cases WHERE digest = ?3)))",
                   SQL_TEXT(driver), SQL_INT(id), SQL_TEXT(digest.hex)),
               error);
}

/* The + keeps SQLite on the range of ids, where few are left. */
#define OLD_GENERATED                                                                       \
    "+origin = 'generated' AND id <= (SELECT max(id) FROM cases) - ?1 AND added_at IS NULL" \
    " AND NOT suspect AND id NOT IN (SELECT original_id FROM reproducers)"                  \
    " AND id NOT IN (SELECT reduced_id FROM reproducers WHERE reduced_id IS NOT NULL)"
#define FORGOTTEN                                \
    "(SELECT id FROM cases WHERE " OLD_GENERATED \
    " AND NOT EXISTS (SELECT 1 FROM hits WHERE case_id = cases.id) ORDER BY id LIMIT ?2)"

static int prune_some(struct store *store, uint32_t kept, struct error *error)
{
    const struct sql_value newer = SQL_INT(kept), most = SQL_INT(PRUNE_BATCH);
    AUTO_TRANSACTION t = sql_begin(store);
    sql_do(store, SQL("DELETE FROM outcomes WHERE case_id IN " FORGOTTEN, newer, most), NULL);
    const int deleted =
        sql_run(store, SQL("DELETE FROM cases WHERE id IN " FORGOTTEN, newer, most), NULL);
    const int r = sql_commit(&t, error);
    return r < 0 ? r : deleted;
}

int fuzzing_prune(struct store *store, uint32_t kept, struct error *error)
{
    int r;
    do
        r = prune_some(store, kept, error);
    while (r == PRUNE_BATCH && !stop_requested());
    return r < 0 ? r
                 : sql_do(store,
                          SQL("UPDATE cases SET text = NULL WHERE text IS NOT NULL"
                              " AND seed IS NOT NULL AND " OLD_GENERATED,
                              SQL_INT(kept)),
                          error);
}

int fuzzing_next_variant(struct store *store, int64_t after, int64_t *ret, struct error *error)
{
    return sql_integer(store,
                       SQL("SELECT id FROM cases INDEXED BY cases_variant"
                           " WHERE origin = 'variant' AND id > ? AND NOT suspect"
                           " AND NOT EXISTS (SELECT 1 FROM latest WHERE case_id = id)"
                           " ORDER BY id LIMIT 1",
                           SQL_INT(after)),
                       ret, error);
}

int fuzzing_count_unreduced(struct store *store, const char *driver, int64_t *ret,
                            struct error *error)
{
    return sql_integer(
        store,
        SQL("SELECT count(*) FROM bugs b JOIN reproducers r ON r.id = b.reproducer_id"
            " JOIN cases c ON c.id = r.original_id"
            " WHERE b.driver = ? AND b.status = 'new' AND NOT " IS_SLOW
            " AND NOT (b.attempts OR b.stalled OR c.suspect)",
            SQL_TEXT(driver)),
        ret, error);
}

int64_t fuzzing_count_hits(struct store *store, const char *driver, const char *key)
{
    return sql_number(store, SQL("SELECT max(b.hits, 1) FROM keys k"
                                 " JOIN bugs m ON m.id = k.bug_id"
                                 " JOIN bugs b ON b.id = coalesce(m.duplicate_of, m.id)"
                                 " WHERE k.driver = ? AND k.key = ? AND b.status <> 'fixed'",
                                 SQL_TEXT(driver), SQL_TEXT(key)));
}

int fuzzing_reproducers(struct store *store, const char *driver, json_t **ret, struct error *error)
{
    return sql_rows(store,
                    SQL("SELECT min(r.id) AS id, r.summary -> 'cause' AS \"cause:json\","
                        " NOT EXISTS (SELECT 1 FROM keys WHERE bug_id = b.id AND kind = ?2)"
                        "  AS \"named:bool\", r.evidence -> 'settings' AS \"settings:json\","
                        " r.culprit ->> 'avoided_by' AS avoided_by, count(*) AS reduced,"
                        " r.summary ->> 'telling' AS telling,"
                        " r.summary -> 'hidden_by' AS \"hidden_by:json\""
                        " FROM reproducers r JOIN bugs m ON m.id = r.bug_id"
                        " JOIN bugs b ON b.id = coalesce(m.duplicate_of, m.id)"
                        " WHERE m.driver = ?1 AND b.status <> 'fixed' AND r.summary ->> 'complete'"
                        " GROUP BY 2, 3, 4, 5",
                        SQL_TEXT(driver), SQL_TEXT(key_kind_name(KEY_KERNEL))),
                    ret, error);
}

int fuzzing_is_new_cause(struct store *store, int64_t bug, struct error *error)
{
    return ask(store,
               SQL("SELECT status = 'open' AND (EXISTS (SELECT 1 FROM keys WHERE bug_id = b.id AND "
                   "kind = ?2)"
                   " OR NOT EXISTS (SELECT 1 FROM keys k JOIN keys same USING (driver, key)"
                   "  JOIN bugs o ON o.id = same.bug_id WHERE k.bug_id = b.id AND o.id <> b.id"
                   "  AND o.status <> 'fixed' AND o.stage IS b.stage)) FROM bugs b WHERE id = ?1",
                   SQL_INT(bug), SQL_TEXT(key_kind_name(KEY_SIGNATURE))),
               error);
}
