#include "store/cases.h"

#include <ctype.h>
#include <inttypes.h>

#include "store/private.h"

static const char *const origin_names[] = {
    [ORIGIN_SHIPPED] = "shipped",     [ORIGIN_GIVEN] = "given",     [ORIGIN_ADDED] = "added",
    [ORIGIN_GENERATED] = "generated", [ORIGIN_REDUCED] = "reduced", [ORIGIN_VARIANT] = "variant",
};

enum provenance origin_provenance(enum origin origin)
{
    if (origin == ORIGIN_SHIPPED)
        return CASE_VERIFIED;
    return origin <= ORIGIN_ADDED ? CASE_GIVEN : CASE_DERIVED;
}

size_t cases_size(const struct kernel_case *c)
{
    size_t size = 0;
    for (const char *s = c->source; *s; s++)
        size += !isspace((unsigned char)*s);
    return size;
}

struct stored_case {
    struct case_record record;
    bool private;
    char *name, *text;
};

static void stored_case_clear(struct stored_case *stored)
{
    free(stored->name);
    free(stored->text);
}

static void take_record(void *context, const struct sql_cursor *row)
{
    struct stored_case *stored = context;
    stored->record.id = sql_column_int(row, 0);
    for (size_t i = 0; i < ARRAY_SIZE(origin_names); i++)
        if (str_eq(sql_column_text(row, 1), origin_names[i]))
            stored->record.origin = (enum origin)i;
    stored->record.suspect = sql_column_int(row, 2);
    stored->private = sql_column_int(row, 3);
    stored->name = xstrdup(sql_column_text(row, 4));
    stored->text = xstrdup(sql_column_text(row, 5));
}

#define SELECT_CASE "SELECT id, origin, suspect, private, name, text FROM cases"

/* A private case's name and notes are private too, so they are replaced along with its text. */
static int64_t write_case(struct store *store, const struct kernel_case *c, const char *digest,
                          enum origin origin, bool private)
{
    AUTO_FREE char *text = case_write(c);
    return sql_number(store,
                      SQL("INSERT INTO cases (digest, name, origin, private, size, text)"
                          " VALUES (?1, ?2, ?3, ?4, ?5, ?6) ON CONFLICT DO UPDATE"
                          " SET name = ?2, origin = ?3, private = ?4, text = ?6 RETURNING id",
                          SQL_TEXT(digest), SQL_TEXT(c->name), SQL_TEXT(origin_names[origin]),
                          SQL_INT(private), SQL_INT(cases_size(c)), SQL_TEXT(text)));
}

int cases_put(struct store *store, const struct kernel_case *c, enum origin origin, int64_t parent,
              struct case_record *ret, struct error *error)
{
    const struct digest digest = case_digest(c);
    AUTO(stored_case_clear) struct stored_case old = { .record.origin = origin, .private = true };
    AUTO_TRANSACTION t = sql_begin(store);
    sql_each(store, SQL(SELECT_CASE " WHERE digest = ?", SQL_TEXT(digest.hex)), take_record, &old,
             NULL);
    const bool private =
        origin == ORIGIN_ADDED || c->captured ||
        sql_number(store, SQL("SELECT private FROM cases WHERE id = ?", SQL_INT(parent)));

    struct case_record record = old.record;
    record.origin = MIN(origin, old.record.origin);
    const bool promoted = record.origin != old.record.origin && private == old.private;
    if (!old.text || promoted || (old.private && !private))
        record.id = write_case(store, c, digest.hex, record.origin, private && old.private);
    const int r = sql_commit(&t, error);
    if (r < 0)
        return r;
    *ret = record;
    return 0;
}

int cases_get(struct store *store, int64_t id, struct kernel_case **ret,
              struct case_record *ret_record, struct error *error)
{
    AUTO(stored_case_clear) struct stored_case stored = { 0 };
    int r =
        sql_each(store, SQL(SELECT_CASE " WHERE id = ?", SQL_INT(id)), take_record, &stored, error);
    if (r < 0)
        return r;
    if (!stored.text || case_parse(stored.text, stored.name, ret, error) < 0)
        return FAIL(error, ENOEXEC, "cannot read case %" PRId64 " of %s: %s", id, store->path,
                    stored.text ? error->message : "it has no text");
    *ret_record = stored.record;
    return 0;
}

int cases_add(struct store *store, const struct kernel_case *c, int64_t *ret_id,
              struct error *error)
{
    struct case_record record = { 0 };
    AUTO_TRANSACTION t = sql_begin(store);
    cases_put(store, c, ORIGIN_ADDED, 0, &record, NULL);
    const int added =
        sql_run(store,
                SQL("UPDATE cases SET added_at = unixepoch() WHERE id = ? AND added_at IS NULL",
                    SQL_INT(record.id)),
                NULL);
    const int r = sql_commit(&t, error);
    if (r < 0)
        return r;
    *ret_id = record.id;
    return added;
}

int cases_added(struct store *store, struct ids *out, struct error *error)
{
    return sql_ids(store, SQL("SELECT id FROM cases WHERE added_at IS NOT NULL ORDER BY added_at"),
                   out, error);
}

int cases_set_unreadable(struct store *store, const char *path, const char *message,
                         struct error *error)
{
    return sql_do(store,
                  SQL(message ? "REPLACE INTO unreadable VALUES (?, ?, unixepoch())"
                              : "DELETE FROM unreadable WHERE path = ?",
                      SQL_TEXT(path), SQL_TEXT(message)),
                  error);
}

int cases_keep_unreadable(struct store *store, const struct strings *paths, struct error *error)
{
    AUTO_STRINGS known = { 0 };
    AUTO_TRANSACTION t = sql_begin(store);
    sql_strings(store, SQL("SELECT path FROM unreadable"), &known, NULL);
    for (size_t i = 0; i < known.count; i++)
        if (!strings_has(paths, known.items[i]))
            cases_set_unreadable(store, known.items[i], NULL, NULL);
    return sql_commit(&t, error);
}

int cases_set_running(struct store *store, int64_t id, const char *boot_id, struct error *error)
{
    return sql_do(store,
                  SQL(boot_id ? "REPLACE INTO running VALUES (?, ?)"
                              : "DELETE FROM running WHERE case_id = ?",
                      SQL_INT(id), SQL_TEXT(boot_id)),
                  error);
}

int cases_find_suspects(struct store *store, const char *boot_id, struct strings *out,
                        struct error *error)
{
    AUTO_TRANSACTION t = sql_begin(store);
    sql_strings(store,
                SQL("UPDATE cases SET suspect = true"
                    " WHERE id IN (SELECT case_id FROM running WHERE boot_id <> ?) RETURNING name",
                    SQL_TEXT(boot_id)),
                out, NULL);
    sql_do(store, SQL("DELETE FROM running"), NULL);
    return sql_commit(&t, error);
}

int cases_clear_suspects(struct store *store, struct error *error)
{
    return sql_run(store, SQL("UPDATE cases SET suspect = false WHERE suspect"), error);
}
