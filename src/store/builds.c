#include "store/builds.h"

#include "store/private.h"

int build_register(struct store *store, const struct driver *d, struct build_record *ret,
                   struct error *error)
{
    json_auto_t *description = driver_json(d);
    const struct sql_value name = SQL_TEXT(d->name);
    AUTO_TRANSACTION t = sql_begin(store);
    const int64_t id = sql_number(
        store, SQL("INSERT INTO builds (driver, digest, version, description, first_seen)"
                   " VALUES (?, ?, ?, ?4, unixepoch())"
                   " ON CONFLICT DO UPDATE SET description = ?4 RETURNING id",
                   name, SQL_TEXT(d->build.hex), SQL_TEXT(d->version), SQL_JSON(description)));
    const int64_t before =
        sql_number(store, SQL("SELECT build_id FROM drivers WHERE name = ?", name));
    sql_do(store, SQL("REPLACE INTO drivers VALUES (?, ?, true)", name, SQL_INT(id)), NULL);
    const bool has_machine = sql_number(
        store, SQL("SELECT 1 FROM machines WHERE build_id = ? AND host_id = 1", SQL_INT(id)));
    const int r = sql_commit(&t, error);
    if (r < 0)
        return r;
    *ret = (struct build_record){ id, before && before != id, !has_machine };
    return 0;
}

int build_set_machine(struct store *store, int64_t build, const json_t *machine,
                      struct error *error)
{
    return sql_do(store,
                  SQL("REPLACE INTO machines VALUES (?, 1, ?)", SQL_INT(build), SQL_JSON(machine)),
                  error);
}

int builds_keep_present(struct store *store, const struct strings *names, struct error *error)
{
    json_auto_t *list = json_texts(names);
    return sql_do(store,
                  SQL("UPDATE drivers SET present = false"
                      " WHERE present AND name NOT IN (SELECT value FROM json_each(?))",
                      SQL_JSON(list)),
                  error);
}

int builds_drivers(struct store *store, struct strings *out, struct error *error)
{
    return sql_strings(store, SQL("SELECT DISTINCT driver FROM builds"), out, error);
}
