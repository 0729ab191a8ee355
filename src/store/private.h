/* What the files of src/store share, and nothing outside it needs. */
#pragma once

#include <pthread.h>
#include <sqlite3.h>

#include "store/filter.h"
#include "store/sql.h"
#include "store/statements.h"

#define STATUS_WORDS "new open regressed fixed duplicate ignored"
#define FAILED_VERDICT_WORDS "driver-bug invalid-kernel inconclusive"
#define VERDICT_WORDS "ok " FAILED_VERDICT_WORDS
#define OUTCOME_WORDS "pass wrong crash hang build-error api-error skip"

struct store {
    sqlite3 *db;
    char *dir, *path;
    int lock_fd;
    bool locked;
    pthread_mutex_t mutex; /* recursive; guards `db` and what follows */
    struct statements statements;
    uint32_t depth; /* of transactions */
    int failure;    /* the first in this transaction */
    struct error failure_error;
};

/* The parts of store_open. `parameters` are those of SQLite's URIs, as in "mode=ro". */
struct store *store_new(const char *state_dir);
char *database_uri(const char *path, const char *parameters);
int store_connect(struct store *store, const char *path, const char *parameters,
                  struct error *error);
int store_check_integrity(struct store *store, struct error *error);
/* Returns -EBADMSG. */
int store_malformed(const struct store *store, const char *flaw, struct error *error);

/* Describes the connection's last error, and returns it as a negative errno value. */
int sql_failure(struct store *store, struct error *error);
/* Several statements, without parameters. */
int sql_script(struct store *store, const char *script, struct error *error);

/* Opens a file of the state directory for writing, creating it so that the group may write too. */
int shared_file_open(const char *path, struct error *error);
/* Takes the daemon's mark, then waits for the state lock. */
int lock_as_daemon(struct store *store, struct error *error);
void lock_release(struct store *store);

/* The files of db/, in order. */
extern const char *const migrations[];
extern const size_t n_migrations;
/* Holds merge.sql. */
extern const char *const merge_views[];

/* 0 for an empty database. One that is newer, or not ours, is an error. */
int schema_version(struct store *store, struct error *error);
/* Takes the state lock meanwhile, unless the store holds it. */
int schema_migrate(struct store *store, struct error *error);
/* For a database that nobody else can be migrating. */
int schema_migrate_unshared(struct store *store, struct error *error);

/* Adds the text as an SQL string. */
void filter_quote(struct buf *query, const char *text);
/* These add " AND ..." to a query, unless the filter's field is empty. */
void filter_words(struct buf *query, const char *column, const struct strings *words);
void filter_number(struct buf *query, const char *comparison, int64_t number);
/* The same for all that a filter asks of `bugs b`, but its statuses and its id. */
void filter_bugs(struct buf *query, const struct filter *filter);
/* Adds LIMIT and OFFSET. */
void filter_page(struct buf *query, const struct filter *filter);
