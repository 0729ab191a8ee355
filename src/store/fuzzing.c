#include "store/fuzzing.h"

#include "base/stop.h"
#include "culprit/keys.h"
#include "store/private.h"

enum { PRUNE_BATCH = 500 };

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
            " WHERE b.driver = ? AND b.status = 'new' AND b.outcome <> 'hang'"
            " AND NOT (b.attempts OR b.stalled OR c.suspect)",
            SQL_TEXT(driver)),
        ret, error);
}

bool fuzzing_knows_key(struct store *store, const char *driver, const char *key)
{
    return sql_number(store, SQL("SELECT 1 FROM keys WHERE driver = ? AND key = ?",
                                 SQL_TEXT(driver), SQL_TEXT(key)));
}

int fuzzing_reproducers(struct store *store, const char *driver, json_t **ret, struct error *error)
{
    return sql_rows(store,
                    SQL("SELECT min(r.id) AS id, r.summary -> 'cause' AS \"cause:json\","
                        " NOT EXISTS (SELECT 1 FROM keys WHERE bug_id = b.id AND kind = ?2)"
                        "  AS \"named:bool\""
                        " FROM reproducers r JOIN bugs m ON m.id = r.bug_id"
                        " JOIN bugs b ON b.id = coalesce(m.duplicate_of, m.id)"
                        " WHERE m.driver = ?1 AND b.status <> 'fixed' AND r.summary ->> 'complete'"
                        " GROUP BY b.id, 2",
                        SQL_TEXT(driver), SQL_TEXT(key_kind_name(KEY_KERNEL))),
                    ret, error);
}
