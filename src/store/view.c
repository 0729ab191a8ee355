#include "store/view.h"

#include <inttypes.h>

struct view view_begin(struct store *store)
{
    return (struct view){ sql_begin_read(store), json_object() };
}

json_t *view_rows(struct view *view, const char *key, const struct sql *sql)
{
    json_t *rows = json_null();
    sql_rows(view->transaction.store, sql, &rows, NULL);
    json_object_set_new(view->object, key, rows);
    return rows;
}

bool view_columns(struct view *view, const struct sql *sql)
{
    json_auto_t *row = NULL;
    return sql_row(view->transaction.store, sql, &row, NULL) > 0 &&
           json_object_update(view->object, row) == 0;
}

int view_end(struct view *view, json_t **ret, struct error *error)
{
    const int r = sql_commit(&view->transaction, error);
    if (r < 0)
        return r;
    *ret = MOVE(view->object);
    return 0;
}

int view_missing(struct view *view, const char *what, int64_t id, struct error *error)
{
    const int r = sql_commit(&view->transaction, error);
    return r < 0 ? r : FAIL(error, ENOENT, "there is no %s %" PRId64, what, id);
}

void view_clear(struct view *view)
{
    sql_abandon(&view->transaction);
    json_decref(view->object);
}
