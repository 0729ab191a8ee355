/*
 * Builds a JSON object from queries that all see one state of the database.
 *
 *     AUTO_VIEW view = view_begin(store);
 *     view_rows(&view, "bugs", SQL("SELECT id, title FROM bugs"));
 *     return view_end(&view, ret, error);
 *
 * As in any transaction, the first failure sticks, and the end reports it.
 */
#pragma once

#include "store/sql.h"

/* The columns that name a build in every view, from `builds b`. */
#define BUILD_COLUMNS \
    "b.id AS build, b.driver, b.version, b.digest, b.first_seen AS \"first_seen:time\""
/* The bug that an outcome `o` counts for. */
#define BUG_OF_OUTCOME "(SELECT coalesce(duplicate_of, id) FROM bugs WHERE id = o.bug_id)"
/* The rows of bugs_each, from `bugs b`. */
#define SELECT_BUG_ROWS                                                                      \
    "SELECT b.id, b.driver, b.outcome, b.status, b.title, b.hits, b.phase, bad.version,"     \
    " b.first_seen AS \"first_seen:time\", b.last_seen AS \"last_seen:time\","               \
    " fix.version AS fixed_in, b.duplicate_of, b.needs_approval AS \"needs_approval:bool\"," \
    " b.retested, b.note, b.status = 'new' AND NOT b.stalled AS \"pending:bool\""            \
    " FROM bugs b JOIN builds bad ON bad.id = b.first_bad"                                   \
    " LEFT JOIN builds fix ON fix.id = b.fixed_in"

struct view {
    struct transaction transaction;
    json_t *object;
};

struct view view_begin(struct store *store);
/* Sets `key` to the rows, and returns them; the view keeps the reference. */
json_t *view_rows(struct view *view, const char *key, const struct sql *sql);
/* Sets a key for each column of the first row. Returns whether there was one. */
bool view_columns(struct view *view, const struct sql *sql);
int view_end(struct view *view, json_t **ret, struct error *error);
/* Ends it with the database's failure if there was one, else with -ENOENT. */
int view_missing(struct view *view, const char *what, int64_t id, struct error *error);

void view_clear(struct view *view);
#define AUTO_VIEW AUTO(view_clear) struct view
