/* Every statement goes through sql_each, which holds the store's mutex and keeps the failure. */
#include "store/sql.h"

#include "store/connection.h"

struct sql_cursor {
    sqlite3_stmt *statement;
};

int sql_failure(struct store *store, struct error *error)
{
    const char *path = store->path;
    const char *what = sqlite3_errmsg(store->db);
    const int cause = sqlite3_system_errno(store->db);
    switch (sqlite3_errcode(store->db) & 0xff) {
    case SQLITE_FULL:
        return FAIL(error, ENOSPC, "%s: the disk is full; free some space (nothing stored is lost)",
                    path);
    case SQLITE_IOERR:
        return FAIL(error, EIO, "%s: %s%s%s; see whether the disk is full (nothing stored is lost)",
                    path, what, cause ? ": " : "", cause ? strerror(cause) : "");
    case SQLITE_NOTADB:
    case SQLITE_CORRUPT:
        return FAIL(error, EBADMSG, "%s: %s; restore it, or move it away to start afresh", path,
                    what);
    case SQLITE_READONLY:
    case SQLITE_CANTOPEN:
    case SQLITE_PERM:
        return FAIL(error, EACCES, "%s: %s; join the group that owns %s, or give --state-dir", path,
                    what, store->dir);
    case SQLITE_BUSY:
        return FAIL(error, EBUSY, "%s: another process keeps it locked; try again", path);
    default:
        return FAIL(error, EIO, "%s: %s", path, what);
    }
}

/* Takes the mutex. If the transaction has failed already, returns that failure. */
static int enter(struct store *store)
{
    pthread_mutex_lock(&store->mutex);
    return store->failure;
}

static int leave(struct store *store, int r, struct error *error)
{
    if (r < 0 && store->depth)
        store->failure = r;
    if (r < 0 && error)
        *error = store->failure_error;
    pthread_mutex_unlock(&store->mutex);
    return r;
}

static int bind_json(sqlite3_stmt *statement, int at, const json_t *json)
{
    if (!json)
        return SQLITE_OK;
    char *text = json_dumps(json, JSON_COMPACT | JSON_ENCODE_ANY);
    return text ? sqlite3_bind_text(statement, at, text, -1, free) : SQLITE_NOMEM;
}

/* A parameter that is left unbound is NULL. */
static int bind_value(sqlite3_stmt *statement, int at, const struct sql_value *value)
{
    switch (value->type) {
    case SQL_IS_INT:
        return sqlite3_bind_int64(statement, at, value->integer);
    case SQL_IS_ID:
        return value->integer ? sqlite3_bind_int64(statement, at, value->integer) : SQLITE_OK;
    case SQL_IS_TEXT:
        return sqlite3_bind_text(statement, at, value->text, -1, SQLITE_STATIC);
    case SQL_IS_JSON:
        return bind_json(statement, at, value->json);
    default:
        return SQLITE_RANGE;
    }
}

static int prepare(struct store *store, const struct sql *sql, struct sql_cursor *cursor)
{
    cursor->statement = statements_take(&store->statements, store->db, sql->text);
    if (!cursor->statement)
        return sql_failure(store, &store->failure_error);
    for (int i = 0; i < sqlite3_bind_parameter_count(cursor->statement); i++) {
        const int code = (size_t)i < ARRAY_SIZE(sql->values)
                             ? bind_value(cursor->statement, i + 1, &sql->values[i])
                             : SQLITE_RANGE;
        if (code != SQLITE_OK)
            return FAIL(&store->failure_error, EINVAL, "%s: parameter %d of '%.40s': %s",
                        store->path, i + 1, sql->text, sqlite3_errstr(code));
    }
    return 0;
}

int sql_each(struct store *store, const struct sql *sql,
             void (*take)(void *context, const struct sql_cursor *row), void *context,
             struct error *error)
{
    struct sql_cursor cursor = { 0 };
    int r = enter(store);
    if (r == 0)
        r = prepare(store, sql, &cursor);
    while (r >= 0) {
        const int code = sqlite3_step(cursor.statement);
        if (code == SQLITE_DONE)
            break;
        if (code == SQLITE_ROW && take)
            take(context, &cursor);
        r = code == SQLITE_ROW ? r + 1 : sql_failure(store, &store->failure_error);
    }
    statements_give_back(&store->statements, cursor.statement);
    return leave(store, r, error);
}

int sql_do(struct store *store, const struct sql *sql, struct error *error)
{
    const int r = sql_each(store, sql, NULL, NULL, error);
    return MIN(r, 0);
}

int sql_run(struct store *store, const struct sql *sql, struct error *error)
{
    pthread_mutex_lock(&store->mutex);
    const int r = sql_do(store, sql, error);
    const int changed = sqlite3_changes(store->db);
    pthread_mutex_unlock(&store->mutex);
    return r < 0 ? r : changed;
}

int sql_script(struct store *store, const char *script, struct error *error)
{
    int r = enter(store);
    if (r == 0 && sqlite3_exec(store->db, script, NULL, NULL, NULL) != SQLITE_OK)
        r = sql_failure(store, &store->failure_error);
    return leave(store, r, error);
}

int64_t sql_column_int(const struct sql_cursor *row, int column)
{
    return sqlite3_column_int64(row->statement, column);
}

const char *sql_column_text(const struct sql_cursor *row, int column)
{
    return (const char *)sqlite3_column_text(row->statement, column);
}

json_t *sql_column_json(const struct sql_cursor *row, int column)
{
    const char *text = sql_column_text(row, column);
    return text ? json_loads(text, JSON_DECODE_ANY, NULL) : NULL;
}

enum form { FORM_PLAIN, FORM_JSON, FORM_BOOL, FORM_TIME };

static enum form form_of(const char *suffix)
{
    static const char *const suffixes[] = { "", ":json", ":bool", ":time" };
    for (size_t i = 0; i < ARRAY_SIZE(suffixes); i++)
        if (str_eq(suffix, suffixes[i]))
            return (enum form)i;
    return FORM_PLAIN;
}

static json_t *column_value(const struct sql_cursor *row, int column, enum form form)
{
    const int type = sqlite3_column_type(row->statement, column);
    if (type == SQLITE_NULL)
        return NULL;
    if (form == FORM_JSON)
        return sql_column_json(row, column);
    if (form == FORM_BOOL)
        return json_boolean(sql_column_int(row, column));
    if (form == FORM_TIME)
        return json_time(sql_column_int(row, column));
    if (type == SQLITE_INTEGER)
        return json_integer(sql_column_int(row, column));
    if (type == SQLITE_FLOAT)
        return json_real(sqlite3_column_double(row->statement, column));
    json_t *clean = json_string(sql_column_text(row, column));
    return clean ? clean : json_text(sql_column_text(row, column));
}

struct field {
    void *place; /* in the object, as jansson's iterator */
    enum form form;
};

/* One object serves every row, so the names of the columns are read only once. */
struct object_reader {
    json_row_fn *take;
    void *context;
    json_t *object;
    struct field *fields;
    size_t n_fields;
};

static void add_field(struct object_reader *reader, const char *name)
{
    const size_t length = strcspn(name, ":");
    AUTO_FREE char *key = xmemdup(name, length);
    json_object_set_new_nocheck(reader->object, key, json_null());
    *PUSH(reader->fields, reader->n_fields) =
        (struct field){ json_object_iter_at(reader->object, key), form_of(name + length) };
}

static void take_object(void *context, const struct sql_cursor *row)
{
    struct object_reader *reader = context;
    for (int i = (int)reader->n_fields; i < sqlite3_column_count(row->statement); i++)
        add_field(reader, sqlite3_column_name(row->statement, i));
    for (size_t i = 0; i < reader->n_fields; i++) {
        const struct field *field = &reader->fields[i];
        json_t *value = column_value(row, (int)i, field->form);
        json_object_iter_set_new(reader->object, field->place, value ? value : json_null());
    }
    reader->take(reader->context, reader->object);
}

int sql_each_object(struct store *store, const struct sql *sql, json_row_fn *take, void *context,
                    struct error *error)
{
    struct object_reader reader = { .take = take, .context = context, .object = json_object() };
    const int r = sql_each(store, sql, take_object, &reader, error);
    json_decref(reader.object);
    free(reader.fields);
    return r;
}

int sql_rows(struct store *store, const struct sql *sql, json_t **ret, struct error *error)
{
    json_auto_t *rows = json_array();
    const int r = sql_each_object(store, sql, json_append_row, rows, error);
    if (r < 0)
        return r;
    *ret = MOVE(rows);
    return 0;
}

int sql_row(struct store *store, const struct sql *sql, json_t **ret, struct error *error)
{
    json_auto_t *rows = NULL;
    const int r = sql_rows(store, sql, &rows, error);
    if (r < 0)
        return r;
    *ret = json_incref(json_array_get(rows, 0));
    return *ret != NULL;
}

struct first_value {
    bool taken, wants_text;
    int64_t integer;
    char *text;
};

static void take_first(void *context, const struct sql_cursor *row)
{
    struct first_value *first = context;
    if (first->taken)
        return;
    first->taken = true;
    if (first->wants_text)
        first->text = xstrdup(sql_column_text(row, 0));
    else
        first->integer = sql_column_int(row, 0);
}

int sql_integer(struct store *store, const struct sql *sql, int64_t *ret, struct error *error)
{
    struct first_value first = { 0 };
    const int r = sql_each(store, sql, take_first, &first, error);
    if (r < 0)
        return r;
    *ret = first.integer;
    return first.taken;
}

int sql_string(struct store *store, const struct sql *sql, char **ret, struct error *error)
{
    struct first_value first = { .wants_text = true };
    const int r = sql_each(store, sql, take_first, &first, error);
    if (r < 0) {
        free(first.text);
        return r;
    }
    *ret = first.text;
    return first.taken;
}

int64_t sql_number(struct store *store, const struct sql *sql)
{
    int64_t value = 0;
    sql_integer(store, sql, &value, NULL);
    return value;
}

static void take_text(void *context, const struct sql_cursor *row)
{
    strings_add(context, sql_column_text(row, 0));
}

int sql_strings(struct store *store, const struct sql *sql, struct strings *out,
                struct error *error)
{
    return sql_each(store, sql, take_text, out, error);
}

static void take_id(void *context, const struct sql_cursor *row)
{
    struct ids *ids = context;
    *PUSH(ids->items, ids->count) = sql_column_int(row, 0);
}

int sql_ids(struct store *store, const struct sql *sql, struct ids *out, struct error *error)
{
    return sql_each(store, sql, take_id, out, error);
}

static struct transaction begin(struct store *store, const char *statement)
{
    pthread_mutex_lock(&store->mutex);
    if (store->depth++ == 0)
        sql_script(store, statement, NULL);
    return (struct transaction){ store };
}

struct transaction sql_begin(struct store *store)
{
    return begin(store, "BEGIN IMMEDIATE");
}

struct transaction sql_begin_read(struct store *store)
{
    return begin(store, "BEGIN");
}

int sql_commit(struct transaction *t, struct error *error)
{
    struct store *store = MOVE(t->store);
    if (store->depth == 1)
        sql_script(store, "COMMIT", NULL);
    const int r = store->failure;
    if (--store->depth == 0) {
        /* After some errors, such as a full disk, SQLite has rolled back by itself. */
        if (!sqlite3_get_autocommit(store->db))
            sqlite3_exec(store->db, "ROLLBACK", NULL, NULL, NULL);
        store->failure = 0;
    }
    return leave(store, r, error);
}

void sql_abandon(struct transaction *t)
{
    struct store *store = t->store;
    if (!store)
        return;
    if (!store->failure)
        store->failure = FAIL(&store->failure_error, ECANCELED, "%s: a change was given up halfway",
                              store->path);
    sql_commit(t, NULL);
}
