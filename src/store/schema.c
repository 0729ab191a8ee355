/* The schema's version is SQLite's user_version: the number of migrations that have run. */
#include <unistd.h>

#include "base/clock.h"
#include "store/private.h"
#include "store/store.h"

enum { APPLICATION_ID = 0x636c6267 /* "clbg" */ };
enum { MIGRATION_WAIT_MS = 10000, MIGRATION_POLL_US = 50000 };

int schema_version(struct store *store, struct error *error)
{
    AUTO_TRANSACTION t = sql_begin_read(store);
    const int64_t application = sql_number(store, SQL("PRAGMA application_id"));
    const int64_t version = sql_number(store, SQL("PRAGMA user_version"));
    const int64_t tables = sql_number(store, SQL("SELECT count(*) FROM sqlite_master"));
    const int r = sql_commit(&t, error);
    if (r < 0)
        return r;
    if (!application && !version && !tables)
        return 0;
    if (application != APPLICATION_ID || version <= 0)
        return FAIL(error, EBADMSG, "%s is not a clbugd database; move it away", store->path);
    if ((size_t)version > n_migrations)
        return FAIL(error, EPROTO,
                    "%s is from a newer clbugd (schema %d; this one knows %zu); upgrade clbugd",
                    store->path, (int)version, n_migrations);
    return (int)version;
}

/* All in one transaction, so that a failure leaves the old version. */
int schema_migrate_unshared(struct store *store, struct error *error)
{
    const int version = schema_version(store, error);
    if (version < 0 || (size_t)version == n_migrations)
        return MIN(version, 0);
    const int r = sql_script(store, "PRAGMA journal_mode = WAL", error);
    if (r < 0)
        return r;

    AUTO_TRANSACTION t = sql_begin(store);
    for (size_t i = (size_t)version; i < n_migrations; i++)
        sql_script(store, migrations[i], NULL);
    AUTO_FREE char *stamp = xasprintf("PRAGMA application_id = %d; PRAGMA user_version = %zu",
                                      APPLICATION_ID, n_migrations);
    sql_script(store, stamp, NULL);
    const int committed = sql_commit(&t, error);
    /* With no daemon running, every bugctl would read all of a long WAL. Failing loses nothing. */
    if (committed == 0 && version > 0)
        sql_script(store, "PRAGMA wal_checkpoint(TRUNCATE)", NULL);
    return committed;
}

int schema_migrate(struct store *store, struct error *error)
{
    if (store->locked)
        return schema_migrate_unshared(store, error);

    /* Whoever holds the lock may be migrating right now. */
    const uint64_t deadline = clock_ms() + MIGRATION_WAIT_MS;
    int r;
    while ((r = store_lock(store, error)) == -EBUSY) {
        if (schema_version(store, NULL) == (int)n_migrations)
            return 0;
        if (clock_ms() >= deadline)
            return FAIL(error, EBUSY, "%s needs an upgrade but is in use; restart clbugd",
                        store->path);
        usleep(MIGRATION_POLL_US);
    }
    if (r == 0)
        r = schema_migrate_unshared(store, error);
    lock_release(store);
    return r;
}
