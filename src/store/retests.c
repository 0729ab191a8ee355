#include "store/retests.h"

#include "store/life.h"

/* The newest of the other cases that hit a bug. One of them failing would at once undo a fix. */
enum { OTHER_HITS_RETESTED = 50 };

int retests_due(struct store *store, const char *driver, int64_t build, struct ids *out,
                struct error *error)
{
    return sql_ids(
        store,
        SQL("SELECT id FROM bugs b WHERE driver = ?1"
            " AND status IN ('new', 'open', 'regressed', 'fixed')"
            " AND (tested_on IS NOT ?2 OR (status <> 'fixed' AND retested IS NOT 'passes'"
            "  AND NOT EXISTS"
            "  (SELECT 1 FROM bad_builds WHERE bug_id = b.id AND build_id = ?2)))"
            " ORDER BY outcome = 'hang', id",
            SQL_TEXT(driver), SQL_INT(build)),
        out, error);
}

int retests_ask(struct store *store, int64_t bug, struct error *error)
{
    return sql_do(store, SQL("UPDATE bugs SET retest_asked = true WHERE id = ?", SQL_INT(bug)),
                  error);
}

int retests_asked(struct store *store, struct ids *out, struct error *error)
{
    return sql_ids(store, SQL("SELECT id FROM bugs WHERE retest_asked"), out, error);
}

void retest_plan_clear(struct retest_plan *plan)
{
    free(plan->driver);
    free(plan->cases);
}

/* A case that comes up twice keeps its first role. */
static void take_case(void *context, const struct sql_cursor *row)
{
    struct retest_plan *plan = context;
    const struct retest_case c = { .case_id = sql_column_int(row, 0),
                                   .reproducer_id = sql_column_int(row, 1),
                                   .must_pass = sql_column_int(row, 2),
                                   .runs = (uint32_t)sql_column_int(row, 3),
                                   .failures = (uint32_t)sql_column_int(row, 4) };
    for (size_t i = 0; i < plan->n_cases; i++)
        if (plan->cases[i].case_id == c.case_id)
            return;
    *PUSH(plan->cases, plan->n_cases) = c;
}

static void take_rate(void *context, const struct sql_cursor *row)
{
    struct retest_case *c = context;
    const int64_t runs = sql_column_int(row, 0), failures = sql_column_int(row, 1);
    if (failures && failures * c->runs <= c->failures * runs) {
        c->runs = (uint32_t)runs;
        c->failures = (uint32_t)failures;
    }
}

/*
 * One lucky measurement can overstate a rate; all the runs on bad builds together seldom do. A
 * reduced case has few of its own, so the original's count for it too.
 */
static void lower_rate(struct store *store, int64_t bug, int64_t case_id, struct retest_case *c)
{
    sql_each(store,
             SQL("SELECT sum(runs), sum(failures) FROM outcomes WHERE case_id = ?2"
                 " AND build_id IN (SELECT build_id FROM bad_builds WHERE bug_id IN " MEMBERS ")",
                 SQL_INT(bug), SQL_INT(case_id)),
             take_rate, c, NULL);
}

#define OWN_AND_CHOSEN                                                             \
    " FROM reproducers WHERE (id = (SELECT reproducer_id FROM bugs WHERE id = ?1)" \
    " OR id = (SELECT min(id) FROM reproducers WHERE bug_id = ?1))"

static void plan_cases(struct store *store, struct retest_plan *plan)
{
    const struct sql_value bug = SQL_INT(plan->bug);
    sql_each(store,
             SQL("SELECT reduced_id, id, true, runs, failures" OWN_AND_CHOSEN
                 " AND reduced_id <> original_id",
                 bug),
             take_case, plan, NULL);
    sql_each(store, SQL("SELECT original_id, 0, true, runs, failures" OWN_AND_CHOSEN, bug),
             take_case, plan, NULL);
    for (size_t i = 0; i < plan->n_cases; i++)
        for (size_t from = 0; from < plan->n_cases; from++)
            lower_rate(store, plan->bug, plan->cases[from].case_id, &plan->cases[i]);
    sql_each(store,
             SQL("SELECT case_id, 0, false, 1, 1 FROM hits JOIN cases ON id = case_id"
                 " WHERE bug_id IN " MEMBERS " AND text IS NOT NULL ORDER BY at DESC LIMIT ?2",
                 bug, SQL_INT(OTHER_HITS_RETESTED)),
             take_case, plan, NULL);
}

int retests_plan(struct store *store, int64_t bug, struct retest_plan *plan, struct error *error)
{
    AUTO_TRANSACTION t = sql_begin_read(store);
    plan->bug = life_head(store, bug);
    const struct sql_value id = SQL_INT(plan->bug);
    sql_string(store, SQL("SELECT driver FROM bugs WHERE id = ?", id), &plan->driver, NULL);
    plan->tested_on = sql_number(store, SQL("SELECT tested_on FROM bugs WHERE id = ?", id));
    plan_cases(store, plan);
    const int r = sql_commit(&t, error);
    return r < 0 || plan->bug ? r : bug_missing(bug, error);
}

int retests_finish(struct store *store, int64_t bug, int64_t build, enum retest_result result,
                   const char *note, struct error *error)
{
    static const char *const names[] = {
        [RETEST_PASSES] = "passes",
        [RETEST_FAILS] = "fails",
        [RETEST_UNSETTLED] = "unsettled",
    };
    AUTO_TRANSACTION t = sql_begin(store);
    bug = life_head(store, bug);
    const bool fixed = result == RETEST_PASSES && life_passed(store, bug, build);
    const enum bug_status status = life_status(store, bug);
    if (result == RETEST_PASSES && status != BUG_FIXED && status != BUG_IGNORED)
        note = life_is_foreign(store, bug)
                   ? "passes here, but only a host that has had a bad driver build can fix it"
                   : "passed this time, but only a driver build that has never shown it can fix it";
    sql_do(store,
           SQL("UPDATE bugs SET tested_on = coalesce(?, tested_on), retested = ?, note = ?"
               " WHERE id = ?",
               SQL_ID(build), SQL_TEXT(names[result]), SQL_TEXT(note), SQL_INT(bug)),
           NULL);
    sql_do(store, SQL("UPDATE bugs SET retest_asked = false WHERE id IN " MEMBERS, SQL_INT(bug)),
           NULL);
    const int r = sql_commit(&t, error);
    return r < 0 ? r : fixed;
}

int retests_reduced_cases(struct store *store, const char *driver, struct retest_plan *plan,
                          struct error *error)
{
    return sql_each(
        store,
        SQL("SELECT r.reduced_id, r.id, false, 1, 1"
            " FROM bugs b JOIN reproducers r ON r.id = b.reproducer_id"
            " JOIN bugs h ON h.id = coalesce(b.duplicate_of, b.id)"
            " WHERE h.status IN ('open', 'regressed', 'fixed') AND b.driver = ?1"
            " AND (h.id = b.id OR h.driver <> ?1)"
            " AND r.reduced_id IS NOT NULL AND NOT (r.outcome = 'hang' AND EXISTS"
            " (SELECT 1 FROM bad_builds JOIN drivers USING (build_id) WHERE bug_id = b.id))"
            " ORDER BY b.id",
            SQL_TEXT(driver)),
        take_case, plan, error);
}
