/*
 * Every row has a name that is the same in all state directories: a digest, or the host that wrote
 * it with its id there. A merge adds the rows whose names it lacks, and so can be repeated, and can
 * take a row by any route. A state directory's own affairs stay behind: which drivers it has now,
 * its sweeps and its outbox.
 */
#include <unistd.h>

#include "base/clock.h"
#include "base/stop.h"
#include "store/merge.h"
#include "store/merging.h"
#include "store/private.h"

/* The rest outlasts the pause between two tries of a writer that waits. */
enum { WORK_MS = 200, REST_US = 25000 };

int merging_yield(struct merging *m, struct error *error)
{
    if (stop_requested())
        return FAIL(error, ECANCELED, "stopped");
    if (clock_ms() - m->rested_ms >= WORK_MS) {
        usleep(REST_US);
        m->rested_ms = clock_ms();
    }
    return 0;
}

static int check_columns(struct store *store, const struct snapshot *source, struct error *error)
{
    AUTO_FREE char *missing = NULL;
    const int r = sql_string(
        store,
        SQL("SELECT t.name || '.' || c.name FROM main.sqlite_master t,"
            " pragma_table_info(t.name, 'main') c WHERE t.name NOT LIKE 'sqlite%'"
            " AND c.name NOT IN (SELECT name FROM pragma_table_info(t.name, 'source')) LIMIT 1"),
        &missing, error);
    if (r <= 0)
        return r;
    return FAIL(error, EBADMSG, "%s is malformed (it lacks %s); restore it", source->original,
                missing);
}

static void take_builds(struct store *store)
{
    sql_do(store,
           SQL("INSERT INTO builds (driver, digest, version, description, first_seen)"
               " SELECT driver, digest, version, description, first_seen FROM source.builds"
               " WHERE true ORDER BY id ON CONFLICT DO UPDATE SET first_seen = excluded.first_seen"
               " WHERE excluded.first_seen < first_seen"),
           NULL);
    sql_do(store, SQL("INSERT OR IGNORE INTO machines SELECT * FROM their_machines"), NULL);
}

static int merge_hosts(struct merging *m, struct error *error)
{
    AUTO_TRANSACTION t = sql_begin(m->store);
    const int added = sql_run(m->store,
                              SQL("INSERT OR IGNORE INTO hosts (uid, name)"
                                  " SELECT uid, name FROM source.hosts ORDER BY id"),
                              NULL);
    take_builds(m->store);
    const int r = sql_commit(&t, error);
    if (r >= 0)
        m->counts->hosts += added;
    return r;
}

static int merge_attached(struct merging *m, const struct snapshot *source, struct error *error)
{
    int r = check_columns(m->store, source, error);
    if (r >= 0)
        r = sql_script(m->store, merge_views[0], error);
    if (r >= 0)
        r = merge_hosts(m, error);
    if (r >= 0)
        r = merge_cases(m, error);
    if (r >= 0)
        r = merge_bugs(m, error);
    if (r >= 0)
        r = merge_outcomes(m, error);
    return r < 0 ? r : merge_release_bugs(m, error);
}

int merge_snapshot(struct store *store, const struct snapshot *source, struct merge_counts *counts,
                   struct error *error)
{
    AUTO_FREE char *uri = database_uri(source->path, "mode=ro&immutable=1");
    int r = sql_do(store, SQL("ATTACH ? AS source", SQL_TEXT(uri)), error);
    if (r < 0)
        return r;
    r = merge_attached(&(struct merging){ store, counts, clock_ms() }, source, error);
    const int detached = sql_do(store, SQL("DETACH source"), r < 0 ? NULL : error);
    return r < 0 ? r : detached;
}
