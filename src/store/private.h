/* What the files of src/store share, and nothing outside it needs. */
#pragma once

#include "store/connection.h"
#include "store/filter.h"
#include "store/sql.h"

/* Whether each run of bug `b`'s reproducer `r` takes seconds, though its reduction is not urgent.
 */
#define IS_SLOW "(b.outcome = 'hang' OR (b.outcome = 'crash' AND r.duration_ms >= 2500))"

/* The parts of store_open. `parameters` are those of SQLite's URIs, as in "mode=ro". */
struct store *store_new(const char *state_dir);
char *database_uri(const char *path, const char *parameters);
int store_connect(struct store *store, const char *path, const char *parameters,
                  struct error *error);
/* Before the first query, which may write. */
int store_check_length(struct store *store, const char *path, struct error *error);
int store_check_integrity(struct store *store, struct error *error);
/* Returns -EBADMSG. */
int store_malformed(const struct store *store, const char *flaw, struct error *error);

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
