#include "store/outcomes.h"

#include "base/stop.h"
#include "store/cases.h"
#include "store/failures.h"
#include "store/private.h"

/* Rows per transaction, so that a roll-up keeps no other writer waiting. */
enum { ROLL_UP_BATCH = 2000 };

int outcomes_record(struct store *store, const struct observation *seen, struct filing *ret,
                    struct error *error)
{
    const struct result *result = seen->result;
    struct filing filing = { 0 };
    AUTO_TRANSACTION t = sql_begin(store);
    if (result->verdict == VERDICT_DRIVER_BUG)
        filing = failure_file(store, seen);
    if (result->verdict == VERDICT_INVALID_KERNEL)
        cases_set_flaw(store, seen->case_id, seen->c, result, NULL);
    sql_do(store,
           SQL("INSERT INTO outcomes (case_id, build_id, outcome, phase, verdict, detail, runs,"
               " failures, duration_ms, bug_id, at, previous)"
               " VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, unixepoch(), nullif(("
               "  SELECT o.outcome FROM latest l JOIN builds b ON b.id = l.build_id"
               "  JOIN outcomes o ON o.id = l.outcome_id WHERE l.case_id = ?1 AND b.driver = ?11"
               "  ORDER BY l.outcome_id DESC LIMIT 1), ?3))",
               SQL_INT(seen->case_id), SQL_INT(seen->build_id),
               SQL_TEXT(outcome_name(result->outcome)), SQL_TEXT(phase_name(result->phase)),
               SQL_TEXT(verdict_name(result->verdict)), SQL_TEXT(result->detail),
               SQL_INT(result->runs), SQL_INT(result->failures), SQL_INT(result->duration_ms),
               SQL_ID(filing.bug), SQL_TEXT(result->driver->name)),
           NULL);
    const int r = sql_commit(&t, error);
    if (r < 0)
        return r;
    *ret = filing;
    return 0;
}

static void take_latest(void *context, const struct sql_cursor *row)
{
    struct latest_outcome *latest = context;
    latest->id = sql_column_int(row, 0);
    outcome_parse(sql_column_text(row, 1), &latest->outcome);
    latest->bug = sql_column_int(row, 2);
    latest->known_hang = sql_column_int(row, 3);
}

int outcomes_latest(struct store *store, int64_t case_id, int64_t build_id,
                    struct latest_outcome *ret, struct error *error)
{
    struct latest_outcome latest = { 0 };
    const int r =
        sql_each(store,
                 SQL("SELECT o.id, o.outcome, o.bug_id,"
                     " o.outcome = 'hang' AND (o.failures > 1 OR o.verdict = 'invalid-kernel')"
                     " FROM latest l"
                     " JOIN outcomes o ON o.id = l.outcome_id"
                     " WHERE l.case_id = ? AND l.build_id = ?",
                     SQL_INT(case_id), SQL_INT(build_id)),
                 take_latest, &latest, error);
    if (r < 0)
        return r;
    *ret = latest;
    return 0;
}

int outcomes_mark(struct store *store, uint32_t age_s, int64_t *ret, struct error *error)
{
    /* Asking for all of them must work even if the clock has been set back. */
    return sql_integer(store,
                       SQL("SELECT id FROM outcomes WHERE ?1 = 0 OR at <= unixepoch() - ?1"
                           " ORDER BY id DESC LIMIT 1",
                           SQL_INT(age_s)),
                       ret, error);
}

/* A failure that comes and goes changes the outcome for ever, so old changes go too, later. */
enum { CHANGES_KEPT_TIMES_LONGER = 12 };

int outcomes_roll_up(struct store *store, uint32_t age_s, struct error *error)
{
    int deleted;
    do
        deleted =
            sql_run(store,
                    SQL("DELETE FROM outcomes WHERE id IN (SELECT id FROM outcomes o"
                        " WHERE at < unixepoch() - ?1"
                        " AND (previous IS NULL OR at < unixepoch() - ?1 * ?2)"
                        " AND NOT EXISTS (SELECT 1 FROM latest WHERE outcome_id = o.id)"
                        " LIMIT ?3)",
                        SQL_INT(age_s), SQL_INT(CHANGES_KEPT_TIMES_LONGER), SQL_INT(ROLL_UP_BATCH)),
                    error);
    while (deleted == ROLL_UP_BATCH && !stop_requested());
    return MIN(deleted, 0);
}
