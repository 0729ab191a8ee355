/*
 * How the files of src/store talk to SQLite.
 *
 *     AUTO_TRANSACTION t = sql_begin(store);
 *     sql_run(store, SQL("UPDATE bugs SET note = ? WHERE id = ?", SQL_TEXT(s), SQL_INT(id)), NULL);
 *     ...
 *     return sql_commit(&t, error);
 *
 * Inside a transaction the first failure sticks: every later call returns it without running, and
 * so does sql_commit. A run of statements therefore needs one check, at its end.
 */
#pragma once

#include "base/error.h"
#include "base/json.h"
#include "store/ids.h"

struct store;

struct sql_value {
    enum { SQL_UNSET, SQL_IS_INT, SQL_IS_ID, SQL_IS_TEXT, SQL_IS_JSON } type;
    union {
        int64_t integer;
        const char *text;
        const json_t *json;
    };
};

#define SQL_INT(n) ((struct sql_value){ .type = SQL_IS_INT, .integer = (int64_t)(n) })
/* For these three, 0 or NULL is SQL's NULL. */
#define SQL_ID(n) ((struct sql_value){ .type = SQL_IS_ID, .integer = (n) })
#define SQL_TEXT(s) ((struct sql_value){ .type = SQL_IS_TEXT, .text = (s) })
#define SQL_JSON(j) ((struct sql_value){ .type = SQL_IS_JSON, .json = (j) })

/* One statement, and a value for each of its parameters. */
struct sql {
    const char *text;
    struct sql_value values[14];
};

#define SQL(statement, ...) (&(const struct sql){ .text = (statement), .values = { __VA_ARGS__ } })

int sql_do(struct store *store, const struct sql *sql, struct error *error);
/* The same, and returns how many rows it changed. */
int sql_run(struct store *store, const struct sql *sql, struct error *error);
/* The first column of the first row; also for RETURNING. Returns 1; or 0 and sets *ret to 0. */
int sql_integer(struct store *store, const struct sql *sql, int64_t *ret, struct error *error);
/* The same, or 0, for use in a transaction, whose end reports the failure. */
int64_t sql_number(struct store *store, const struct sql *sql);
/* As sql_integer for text, which the caller frees; NULL if there is none. */
int sql_string(struct store *store, const struct sql *sql, char **ret, struct error *error);
/*
 * An array with an object for each row, keyed by column name. A column named "x:json", "x:bool" or
 * "x:time" becomes "x", holding that JSON, a boolean, or the time as in 2026-01-31T12:00:00Z.
 */
int sql_rows(struct store *store, const struct sql *sql, json_t **ret, struct error *error);
/* Calls `take` with each such object instead. Returns how many there were. */
int sql_each_object(struct store *store, const struct sql *sql, json_row_fn *take, void *context,
                    struct error *error);
/* The first such object. Returns 1; or 0 and sets *ret to NULL. */
int sql_row(struct store *store, const struct sql *sql, json_t **ret, struct error *error);

/* These add the first column of each row. */
int sql_strings(struct store *store, const struct sql *sql, struct strings *out,
                struct error *error);
int sql_ids(struct store *store, const struct sql *sql, struct ids *out, struct error *error);

/* Calls `take` for each row. Returns how many there were. */
struct sql_cursor;
int sql_each(struct store *store, const struct sql *sql,
             void (*take)(void *context, const struct sql_cursor *row), void *context,
             struct error *error);
/* NULL gives 0 or NULL. The text lasts until `take` returns; the JSON is the caller's. */
int64_t sql_column_int(const struct sql_cursor *row, int column);
const char *sql_column_text(const struct sql_cursor *row, int column);
json_t *sql_column_json(const struct sql_cursor *row, int column);

/* Describes the connection's last error, and returns it as a negative errno value. */
int sql_failure(struct store *store, struct error *error);
/* Several statements, without parameters. */
int sql_script(struct store *store, const char *script, struct error *error);

/* Keeps other threads out of the store until it ends. One inside another is part of the outer. */
struct transaction {
    struct store *store;
};

/* BEGIN IMMEDIATE. A failure to begin sticks like any other. */
struct transaction sql_begin(struct store *store);
/* For several reads that must see one state. */
struct transaction sql_begin_read(struct store *store);
int sql_commit(struct transaction *t, struct error *error);
/* Rolls back, along with any outer transaction, unless it was committed. */
void sql_abandon(struct transaction *t);
#define AUTO_TRANSACTION AUTO(sql_abandon) struct transaction
