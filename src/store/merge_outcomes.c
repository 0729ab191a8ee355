/*
 * Old outcomes are deleted, on either side, while the tallies go on counting them. So each host has
 * a mark, below which a missing row has been counted, and its share of each tally only ever grows.
 */
#include "store/merge.h"
#include "store/merging.h"

enum { OUTCOMES_BATCH = 1000 };

#define IN_BATCH " FROM missing_outcomes WHERE theirs BETWEEN ?1 AND ?2"
#define COLUMNS                                                                               \
    "host_id, home_id, case_id, build_id, bug_id, at, outcome, phase, verdict, detail, runs," \
    " failures, duration_ms, previous"

static int take_batch(struct merging *m, int64_t first, int64_t last, struct error *error)
{
    AUTO_TRANSACTION t = sql_begin(m->store);
    const int64_t cases = merge_cases_among(m->store, "SELECT their_case" IN_BATCH, first, last);
    const int added = sql_run(m->store,
                              SQL("INSERT INTO outcomes (" COLUMNS ") SELECT " COLUMNS IN_BATCH
                                  " ORDER BY theirs",
                                  SQL_INT(first), SQL_INT(last)),
                              NULL);
    const int r = sql_commit(&t, error);
    if (r < 0)
        return r;
    m->counts->cases += cases;
    m->counts->outcomes += added;
    return 0;
}

/* Counts the outcomes whose rows the source no longer has. */
static int top_up_tallies(struct store *store, struct error *error)
{
    AUTO_TRANSACTION t = sql_begin(store);
    sql_do(store,
           SQL("INSERT INTO tallies SELECT build_id, day, outcome, verdict,"
               " s.count - ifnull(m.count, 0) AS lacking FROM their_tallies s"
               " LEFT JOIN host_tallies m USING (build_id, day, outcome, verdict, host_id)"
               " WHERE lacking > 0 ON CONFLICT DO UPDATE SET count = count + excluded.count"),
           NULL);
    sql_do(store,
           SQL("INSERT INTO shares SELECT * FROM their_tallies WHERE host_id <> 1 AND count"
               " ON CONFLICT DO UPDATE SET count = excluded.count WHERE excluded.count > count"),
           NULL);
    sql_do(store,
           SQL("UPDATE hosts SET merged_mark = mark FROM source.marks JOIN host_map"
               " ON theirs = host_id WHERE id = ours AND id <> 1 AND merged_mark < mark"),
           NULL);
    return sql_commit(&t, error);
}

int merge_outcomes(struct merging *m, struct error *error)
{
    /* The search for the next batch holds no lock. */
    for (int64_t first = 0;; first += OUTCOMES_BATCH) {
        int r = merging_yield(m, error);
        if (r >= 0)
            r = sql_integer(
                m->store,
                SQL("SELECT theirs FROM missing_outcomes WHERE theirs >= ? ORDER BY 1 LIMIT 1",
                    SQL_INT(first)),
                &first, error);
        if (r == 0)
            return top_up_tallies(m->store, error);
        if (r > 0)
            r = take_batch(m, first, first + OUTCOMES_BATCH - 1, error);
        if (r < 0)
            return r;
    }
}
