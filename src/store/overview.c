/* Totals come from the daily tallies, so no query here grows with the number of outcomes. */
#include "store/overview.h"

#include "store/view.h"

enum { DAYS_SHOWN = 30, CHANGES_SHOWN = 20, REASONS_SHOWN = 20 };

int overview_health(struct store *store, json_t **ret, struct error *error)
{
    AUTO_VIEW view = view_begin(store);
    view_columns(&view, SQL("WITH failure AS (SELECT description ->> 'line' AS line FROM activity"
                            "  WHERE ?1 AND description ->> 'state' = 'failing')"
                            " SELECT iif(count(*), 'failing', 'ok') AS status,"
                            " ?1 AS \"running:bool\", line AS error FROM failure",
                            SQL_INT(store_daemon_runs(store))));
    return view_end(&view, ret, error);
}

static void add_history(struct store *store, json_t *driver)
{
    const struct sql_value name = SQL_TEXT(json_get_text(driver, "driver"));
    json_t *days = json_null();
    /* Neither a skip nor an invalid kernel says anything about the driver. */
    sql_rows(store,
             SQL("SELECT day AS \"day:time\", sum(count) AS ran,"
                 " sum(count * (outcome = 'pass')) AS passed,"
                 " max(b.first_seen / 86400 * 86400 = day) AS \"new_build:bool\""
                 " FROM builds b CROSS JOIN tallies ON build_id = b.id"
                 " WHERE b.driver = ? AND day > unixepoch() - ? * 86400"
                 " AND outcome <> 'skip' AND verdict <> 'invalid-kernel' GROUP BY day ORDER BY day",
                 name, SQL_INT(DAYS_SHOWN)),
             &days, NULL);
    json_object_set_new(driver, "days", days);
}

int overview_drivers(struct store *store, json_t **ret, struct error *error)
{
    AUTO_VIEW view = view_begin(store);
    /* A driver that only another host has is in no row of `drivers`. */
    const json_t *drivers = view_rows(
        &view, "drivers",
        SQL("SELECT " BUILD_COLUMNS ", b.description ->> 'device' AS device,"
            " coalesce(d.present, false) AS \"present:bool\","
            " (SELECT count(*) FROM bugs WHERE status IN ('open', 'regressed')"
            "  AND driver = b.driver) AS open_bugs,"
            " (SELECT count(*) FROM bugs WHERE status = 'new' AND driver = b.driver) AS new_bugs"
            " FROM (SELECT driver, max(id) AS id FROM builds GROUP BY driver) newest"
            " LEFT JOIN drivers d ON d.name = newest.driver"
            " JOIN builds b ON b.id = coalesce(d.build_id, newest.id) ORDER BY b.driver"));
    for (size_t i = 0; i < json_array_size(drivers); i++)
        add_history(store, json_array_get(drivers, i));
    return view_end(&view, ret, error);
}

#define CHANGED_BUGS \
    " FROM events e CROSS JOIN bugs b ON b.id = e.bug_id WHERE e.at >= ?1 AND NOT b.absorbed"
#define CHANGED_OUTCOMES " WHERE o.previous IS NOT NULL AND o.at >= ?1"

int overview_changes(struct store *store, int64_t since, json_t **ret, struct error *error)
{
    AUTO_VIEW view = view_begin(store);
    if (!since)
        since =
            sql_number(store, SQL("SELECT ended_at FROM sweeps ORDER BY id DESC LIMIT 1 OFFSET 1"));
    const struct sql_value from = SQL_INT(since), most = SQL_INT(CHANGES_SHOWN);
    view_columns(&view, SQL("SELECT nullif(?1, 0) AS \"since:time\","
                            " (SELECT count(DISTINCT b.id)" CHANGED_BUGS ") AS n_bugs,"
                            " (SELECT count(*) FROM outcomes o" CHANGED_OUTCOMES ") AS n_outcomes",
                            from));
    view_rows(&view, "builds",
              SQL("SELECT * FROM (SELECT " BUILD_COLUMNS ", lag(b.id) OVER w AS previous,"
                  "  lag(b.version) OVER w AS previous_version FROM builds b"
                  "  WINDOW w AS (PARTITION BY b.driver ORDER BY b.first_seen, b.id))"
                  " WHERE previous AND \"first_seen:time\" >= ?1 ORDER BY build DESC LIMIT ?2",
                  from, most));
    view_rows(&view, "bugs",
              SQL("SELECT b.id, b.driver, b.title, b.status, e.kind AS event, e.at AS \"at:time\""
                  " FROM events e JOIN bugs b ON b.id = e.bug_id WHERE e.id IN"
                  " (SELECT max(e.id)" CHANGED_BUGS " GROUP BY b.id ORDER BY 1 DESC LIMIT ?2)"
                  " ORDER BY e.id DESC",
                  from, most));
    view_rows(&view, "outcomes",
              SQL("SELECT o.case_id AS \"case\", c.name, b.driver, o.previous, o.outcome,"
                  " o.at AS \"at:time\" FROM outcomes o CROSS JOIN cases c ON c.id = o.case_id"
                  " CROSS JOIN builds b ON b.id = o.build_id" CHANGED_OUTCOMES
                  " ORDER BY o.at DESC LIMIT ?2",
                  from, most));
    return view_end(&view, ret, error);
}

int overview_deliveries(struct store *store, json_t **ret, struct error *error)
{
    AUTO_VIEW view = view_begin(store);
    view_rows(&view, "stuck",
              SQL("WITH unsent AS MATERIALIZED (SELECT tracker, state, hold, detail, attempts, at,"
                  "  bug_id FROM messages WHERE state IN ('pending', 'refused'))"
                  " SELECT tracker, iif(hold IS NULL, state, 'held') AS state,"
                  " ifnull(hold, detail) AS detail, count(*) AS count, bug_id AS bug, attempts,"
                  " min(at) AS \"queued_at:time\" FROM unsent WHERE ifnull(hold, detail) NOT NULL"
                  " GROUP BY 1, 2, 3 ORDER BY hold NOT NULL, 7 LIMIT ?",
                  SQL_INT(REASONS_SHOWN)));
    return view_end(&view, ret, error);
}

/* A count that is 0 has its row too: an alert on a rise needs the value before it. */
#define EACH_DRIVER_AND(words) \
    " FROM (SELECT DISTINCT driver FROM builds) d, (SELECT column1 AS word FROM (VALUES " words "))"
#define OF_EACH_SOURCE " AS value, driver, source FROM yields"
#define LAST_SWEEP " AS value FROM sweeps ORDER BY id DESC LIMIT 1"

static const struct {
    const char *name, *query;
} figures[] = {
    { "driver_info", "SELECT driver, version, digest AS build, 1 AS value"
                     " FROM drivers JOIN builds ON id = build_id" },
    { "driver_present", "SELECT name AS driver, present AS value FROM drivers" },
    { "outcomes_total", "SELECT driver, outcome, verdict, sum(count) AS value"
                        " FROM builds CROSS JOIN tallies ON build_id = id GROUP BY 1, 2, 3" },
    { "bugs", "SELECT driver, word AS status, (SELECT count(*) FROM bugs WHERE status = word"
              " AND driver = d.driver AND NOT absorbed) AS value" EACH_DRIVER_AND(
                  "('new'), ('open'), ('regressed'), ('fixed'), ('duplicate'), ('ignored')") },
    { "bug_events_total",
      "WITH seen AS MATERIALIZED (SELECT driver, kind, count(*) AS n FROM events"
      "  JOIN bugs b ON b.id = bug_id WHERE kind IN ('opened', 'fixed', 'regressed')"
      "  AND NOT hearsay GROUP BY 1, 2)"
      " SELECT driver, word AS event, (SELECT ifnull(sum(n), 0) FROM seen WHERE kind = word"
      "  AND driver = d.driver) AS value" EACH_DRIVER_AND("('opened'), ('fixed'), ('regressed')") },
    { "bugs_awaiting_approval", "SELECT count(*) AS value FROM bugs WHERE needs_approval AND "
                                "status IN ('open', 'regressed')" },
    { "last_sweep_timestamp_seconds", "SELECT ended_at" LAST_SWEEP },
    { "last_sweep_duration_seconds", "SELECT ended_at - started_at" LAST_SWEEP },
    { "last_sweep_cases", "SELECT cases" LAST_SWEEP },
    { "fuzz_kernels_total", "SELECT kernels" OF_EACH_SOURCE },
    { "fuzz_failures_total", "SELECT failures" OF_EACH_SOURCE },
    { "fuzz_repeats_total", "SELECT repeats" OF_EACH_SOURCE },
    { "fuzz_causes_total", "SELECT causes" OF_EACH_SOURCE },
    { "fuzz_seconds_total", "SELECT ms / 1000" OF_EACH_SOURCE },
    { "fuzz_last_cause_timestamp_seconds",
      "SELECT driver, max(cause_at) AS value FROM yields WHERE cause_at NOT NULL GROUP BY driver" },
    { "unreadable_cases", "SELECT count(*) AS value FROM unreadable" },
    { "suspect_cases", "SELECT count(*) AS value FROM cases WHERE suspect" },
    { "messages", "SELECT tracker, iif(hold IS NULL, state, 'held') AS state, count(*) AS value"
                  " FROM messages GROUP BY 1, 2" },
};

int overview_figures(struct store *store, json_t **ret, struct error *error)
{
    AUTO_VIEW view = view_begin(store);
    const struct sql_value running = SQL_INT(store_daemon_runs(store));
    view_rows(&view, "running", SQL("SELECT ? AS value", running));
    view_rows(
        &view, "activity",
        SQL("SELECT description ->> 'state' AS state, 1 AS value FROM activity WHERE ?", running));
    for (size_t i = 0; i < ARRAY_SIZE(figures); i++)
        view_rows(&view, figures[i].name, SQL(figures[i].query));
    return view_end(&view, ret, error);
}
