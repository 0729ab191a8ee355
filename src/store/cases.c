#include "store/cases.h"

#include <ctype.h>
#include <inttypes.h>

#include "base/file.h"
#include "case/source.h"
#include "store/life.h"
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

#define SELECT_CASE(text) "SELECT id, origin, suspect, private, name, " text " FROM cases"

/* A private case's name and notes are private too, so they are replaced along with its text. */
static int64_t write_case(struct store *store, const struct kernel_case *c, const char *digest,
                          enum origin origin, bool private)
{
    AUTO_FREE char *text = case_write_compact(c);
    return sql_number(store,
                      SQL("INSERT INTO cases (digest, name, origin, private, size, text)"
                          " VALUES (?1, ?2, ?3, ?4, ?5, ?6) ON CONFLICT DO UPDATE"
                          " SET name = ?2, origin = ?3, private = ?4, text = ?6 RETURNING id",
                          SQL_TEXT(digest), SQL_TEXT(c->name), SQL_TEXT(origin_names[origin]),
                          SQL_INT(private), SQL_INT(cases_size(c)), SQL_TEXT(text)));
}

static int put(struct store *store, const struct kernel_case *c, enum origin origin, bool private,
               struct case_record *ret, struct error *error)
{
    const struct digest digest = case_digest(c);
    AUTO(stored_case_clear) struct stored_case old = { .record.origin = origin, .private = true };
    AUTO_TRANSACTION t = sql_begin(store);
    sql_each(
        store,
        SQL(SELECT_CASE("nullif(typeof(text), 'null')") " WHERE digest = ?", SQL_TEXT(digest.hex)),
        take_record, &old, NULL);

    struct case_record record = old.record;
    record.origin = MIN(origin, old.record.origin);
    const bool promoted = record.origin != old.record.origin && private == old.private;
    /* Adding a case again renews its name and notes, and its spelling. */
    const bool renewed = origin == ORIGIN_ADDED && old.private;
    if (!old.text || promoted || renewed || (old.private && !private))
        record.id = write_case(store, c, digest.hex, record.origin, private && old.private);
    const int r = sql_commit(&t, error);
    if (r < 0)
        return r;
    *ret = record;
    return 0;
}

int cases_put(struct store *store, const struct kernel_case *c, enum origin origin, int64_t parent,
              struct case_record *ret, struct error *error)
{
    int64_t inherited = 0;
    const int r = sql_integer(store, SQL("SELECT private FROM cases WHERE id = ?", SQL_INT(parent)),
                              &inherited, error);
    return r < 0 ? r
                 : put(store, c, origin, origin == ORIGIN_ADDED || c->captured || inherited, ret,
                       error);
}

int cases_put_file(struct store *store, const struct kernel_case *c, const struct strings *folders,
                   struct case_record *ret, struct error *error)
{
    if (!folders->count || case_is_within(c, folders))
        return cases_put(store, c, folders->count ? ORIGIN_GIVEN : ORIGIN_SHIPPED, 0, ret, error);
    AUTO_IDS bugs = { 0 };
    AUTO_TRANSACTION t = sql_begin(store);
    put(store, c, ORIGIN_GIVEN, true, ret, NULL);
    /* Version 0.1.0 took such a case for a public one. */
    const struct sql_value id = SQL_INT(ret->id);
    if (sql_run(
            store,
            SQL("UPDATE cases SET private = true WHERE id = ? AND origin = 'given' AND NOT private",
                id),
            NULL) > 0)
        sql_ids(store, SQL("SELECT bug_id FROM reproducers WHERE original_id = ?", id), &bugs,
                NULL);
    for (size_t i = 0; i < bugs.count; i++)
        life_refresh(store, life_head(store, bugs.items[i]));
    return sql_commit(&t, error);
}

int cases_set_file(struct store *store, int64_t id, const char *path, struct error *error)
{
    return sql_do(store,
                  SQL("UPDATE cases SET file = ?2 WHERE id = ?1 AND ?2 NOT NULL AND file IS NOT ?2",
                      SQL_INT(id), SQL_TEXT(path ? path_base(path) : NULL)),
                  error);
}

/* Its own file and those that it includes may all have a line of that number. */
static bool is_flaw(const struct kernel_case *c, uint32_t line, const struct result *result)
{
    const char *file;
    if (case_locate(c, line, &file) != result->line)
        return false;
    AUTO_FREE char *place = line_describe(line, c);
    return str_starts(result->detail, place) && result->detail[strlen(place)] == ':';
}

int cases_set_flaw(struct store *store, int64_t id, const struct kernel_case *c,
                   const struct result *result, struct error *error)
{
    const char *end = c->source + strlen(c->source);
    while (end > c->source && strchr(" \t\n", end[-1]))
        end--;
    const uint32_t last = source_line(c->source, end);
    uint32_t line = last;
    while (line > 0 && !is_flaw(c, line, result))
        line--;
    return sql_do(store,
                  SQL("UPDATE cases SET flaw = ?2 WHERE id = ?1 AND flaw IS NOT ?2", SQL_INT(id),
                      SQL_ID(line ? last - line + 1 : 0)),
                  error);
}

int cases_get(struct store *store, int64_t id, struct kernel_case **ret,
              struct case_record *ret_record, struct error *error)
{
    AUTO(stored_case_clear) struct stored_case stored = { 0 };
    int r = sql_each(store, SQL(SELECT_CASE("text") " WHERE id = ?", SQL_INT(id)), take_record,
                     &stored, error);
    if (r < 0)
        return r;
    if (!stored.text || case_parse(stored.text, stored.name, ret, error) < 0)
        return FAIL(error, ENOEXEC, "cannot read case %" PRId64 " of %s: %s", id, store->path,
                    stored.text ? error->message : "it has no text");
    *ret_record = stored.record;
    return 0;
}

#define UNSWEEP "UPDATE cases SET added_at = NULL, removed_at = unixepoch()"
#define NOT_FROM_A_FILE "id NOT IN (SELECT case_id FROM additions)"

int cases_add(struct store *store, const struct kernel_case *c, struct addition *addition,
              struct error *error)
{
    const struct sql_value path = SQL_TEXT(addition->path), flags = SQL_TEXT(addition->flags);
    struct case_record record = { 0 };
    AUTO_TRANSACTION t = sql_begin(store);
    cases_put(store, c, ORIGIN_ADDED, 0, &record, NULL);
    cases_set_file(store, record.id, addition->path, NULL);
    const int added =
        sql_run(store,
                SQL("UPDATE cases SET added_at = unixepoch() WHERE id = ? AND added_at IS NULL",
                    SQL_INT(record.id)),
                NULL);
    const int64_t before = sql_number(
        store, SQL("SELECT case_id FROM additions WHERE path = ? AND flags = ?", path, flags));
    if (addition->path)
        sql_do(store,
               SQL("REPLACE INTO additions VALUES (?, ?, ?)", path, flags, SQL_INT(record.id)),
               NULL);
    /* It keeps its text: the file no longer has it, and nobody asked for that to go. */
    addition->replaced = sql_number(
        store, SQL(UNSWEEP " WHERE id = ? AND " NOT_FROM_A_FILE " RETURNING id", SQL_INT(before)));
    addition->id = record.id;
    const int r = sql_commit(&t, error);
    return r < 0 ? r : added;
}

int cases_remove(struct store *store, int64_t id, const char *path, struct ids *out,
                 struct error *error)
{
    AUTO_IDS named = { 0 };
    AUTO_TRANSACTION t = sql_begin(store);
    sql_ids(store,
            SQL("SELECT id FROM cases WHERE id = ? AND (added_at OR removed_at)", SQL_INT(id)),
            &named, NULL);
    sql_ids(store,
            SQL("DELETE FROM additions WHERE case_id = ? OR instr(path || '/', rtrim(?, '/') || "
                "'/') = 1"
                " RETURNING case_id",
                SQL_INT(id), SQL_TEXT(path)),
            &named, NULL);
    for (size_t i = 0; i < named.count; i++) {
        if (!ids_have(out, named.items[i]))
            sql_ids(
                store,
                SQL(UNSWEEP
                    ", text = iif(origin = 'added' AND id NOT IN (SELECT case_id FROM running)"
                    " AND id NOT IN (SELECT case_id FROM hits WHERE case_id = ?1)"
                    " AND NOT EXISTS (SELECT 1 FROM reproducers WHERE reduced_id = ?1), NULL, text)"
                    " WHERE id = ?1 AND " NOT_FROM_A_FILE " RETURNING id",
                    SQL_INT(named.items[i])),
                out, NULL);
    }
    const int r = sql_commit(&t, error);
    return r < 0 ? r : named.count > 0;
}

int cases_list(struct store *store, json_t **ret, struct error *error)
{
    return sql_rows(store,
                    SQL("SELECT id, name, added_at AS \"added_at:time\", path, flags FROM cases"
                        " LEFT JOIN additions ON case_id = id WHERE added_at NOT NULL ORDER BY id"),
                    ret, error);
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
