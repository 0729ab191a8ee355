#include "store/yields.h"

#include "store/view.h"

int yields_add(struct store *store, const char *driver, const char *source,
               const struct yield *more, const json_t *summary, struct error *error)
{
    AUTO_TRANSACTION t = sql_begin(store);
    sql_do(
        store,
        SQL("INSERT INTO yields VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, iif(?7, unixepoch(), NULL))"
            " ON CONFLICT DO UPDATE SET kernels = kernels + ?3, discarded = discarded + ?4,"
            " failures = failures + ?5, repeats = repeats + ?6, causes = causes + ?7,"
            " ms = ms + ?8, cause_at = iif(?7, unixepoch(), cause_at)",
            SQL_TEXT(driver), SQL_TEXT(source), SQL_INT(more->kernels), SQL_INT(more->discarded),
            SQL_INT(more->failures), SQL_INT(more->repeats), SQL_INT(more->causes),
            SQL_INT(more->ms)),
        NULL);
    if (summary)
        sql_do(store, SQL("REPLACE INTO fuzzing VALUES (1, unixepoch(), ?)", SQL_JSON(summary)),
               NULL);
    return sql_commit(&t, error);
}

int yields_load(struct store *store, json_t **ret, struct error *error)
{
    AUTO_VIEW view = view_begin(store);
    view_columns(&view, SQL("SELECT (SELECT json_set(summary, '$.at',"
                            "  strftime('%Y-%m-%dT%H:%M:%SZ', at, 'unixepoch')) FROM fuzzing)"
                            "  AS \"latest:json\","
                            " (SELECT max(cause_at) FROM yields) AS \"last_cause_at:time\""));
    view_rows(&view, "sources",
              SQL("SELECT driver, source AS name, kernels, discarded, failures, repeats, causes,"
                  " (ms + 500) / 1000 AS seconds, cause_at AS \"last_cause_at:time\" FROM yields"
                  " ORDER BY driver, source"));
    return view_end(&view, ret, error);
}
