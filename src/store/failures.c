#include "store/failures.h"

#include "culprit/identity.h"
#include "store/life.h"
#include "store/private.h"
#include "store/splits.h"

/* The search for the bug that a case has shown before, and shows again. */
struct recurrence {
    struct store *store;
    const struct failure *now;
    int64_t bug;  /* may be a duplicate; 0 if there is none */
    bool reduced; /* the case is that bug's reduced one */
};

static void take_earlier(void *context, const struct sql_cursor *row)
{
    struct recurrence *r = context;
    const int64_t bug = sql_column_int(row, 0);
    struct failure before = { .phase = phase_named(sql_column_text(row, 2)) };
    outcome_parse(sql_column_text(row, 1), &before.outcome);
    AUTO_KEYS keys = { 0 };
    bug_keys(r->store, life_head(r->store, bug), &keys);
    if (!r->bug && identity_recurs(r->now, &before, &keys, sql_column_int(row, 4))) {
        r->bug = bug;
        r->reduced = sql_column_int(row, 3);
    }
}

/* A bug's reproducer from this very case says best how the case failed, and else its first. */
static const char earlier_failures[] =
    "SELECT b.id, r.outcome, r.phase, r.id = ?3 AS reduced,"
    " (r.id = ?3 AND r.build_id = ?2) OR EXISTS (SELECT 1 FROM outcomes o JOIN bugs h"
    "  ON h.id = o.bug_id WHERE o.case_id = ?1 AND +o.build_id = ?2"
    "  AND coalesce(h.duplicate_of, h.id) = coalesce(b.duplicate_of, b.id)) AS on_this_build"
    " FROM reproducers r JOIN bugs b ON b.id = r.bug_id WHERE b.driver = ?4 AND r.id IN ("
    "  SELECT ?3 UNION SELECT (SELECT coalesce(min(iif(original_id = ?1, id, NULL)), min(id))"
    "  FROM reproducers WHERE bug_id = hits.bug_id) FROM hits WHERE case_id = ?1)"
    " ORDER BY reduced DESC, on_this_build DESC, b.id";

static int64_t start_bug(struct store *store, const struct observation *seen)
{
    const struct result *result = seen->result;
    const int64_t bug = sql_number(
        store,
        SQL("INSERT INTO bugs (driver, status, first_seen, last_seen, first_bad, outcome, title,"
            " last_good) VALUES (?1, 'new', unixepoch(), unixepoch(), ?2, ?3, ?4, ("
            "  SELECT l.build_id FROM latest l JOIN builds b ON b.id = l.build_id"
            "  JOIN outcomes o ON o.id = l.outcome_id WHERE l.case_id = ?5 AND b.driver = ?1"
            "  AND b.id <> ?2 AND o.outcome = 'pass' AND o.verdict = 'ok'"
            "  ORDER BY o.id DESC LIMIT 1)) RETURNING id",
            SQL_TEXT(result->driver->name), SQL_INT(seen->build_id),
            SQL_TEXT(outcome_name(result->outcome)), SQL_TEXT(result->title),
            SQL_INT(seen->case_id)));
    life_event(store, bug, "found", seen->build_id, NULL);
    return bug;
}

/*
 * By the order of life_refresh. Any other case would never be chosen, and is only a hit. So is a
 * mutant that is a little smaller than a reduced case, which has a culprit and a twin.
 */
static bool improves(struct store *store, int64_t bug, int64_t case_id)
{
    return !sql_number(
        store,
        SQL("SELECT 1 FROM bugs b JOIN reproducers r ON r.id = b.reproducer_id"
            " JOIN cases old ON old.id = coalesce(r.reduced_id, r.original_id)"
            " JOIN cases c ON c.id = ?2 WHERE b.id = ?1"
            " AND (r.original_id = c.id OR (b.needs_approval, old.size) <= (c.private, c.size)"
            " OR (c.origin = 'generated' AND r.reduced_id AND b.needs_approval <= c.private))",
            SQL_INT(bug), SQL_INT(case_id)));
}

static void add_reproducer(struct store *store, int64_t bug, const struct observation *seen)
{
    const struct result *result = seen->result;
    AUTO_FREE char *settled = result->settled ? case_write_compact(result->settled) : NULL;
    sql_do(
        store,
        SQL("INSERT INTO reproducers (bug_id, build_id, original_id, outcome, phase, title, runs,"
            " failures, duration_ms, evidence, settled) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            SQL_INT(bug), SQL_INT(seen->build_id), SQL_INT(seen->case_id),
            SQL_TEXT(outcome_name(result->outcome)), SQL_TEXT(phase_name(result->phase)),
            SQL_TEXT(result->title), SQL_INT(result->runs), SQL_INT(result->failures),
            SQL_INT(result->duration_ms), SQL_JSON(result->evidence), SQL_TEXT(settled)),
        NULL);
}

/* `member` is the bug that the case shows again, or 0. The result may be a duplicate too. */
static struct filing file_hit(struct store *store, const struct observation *seen, int64_t member)
{
    const char *driver = seen->result->driver->name;
    AUTO_KEYS keys = { 0 };
    identity_signature_key(&seen->result->failure, &keys);
    member = life_join(store, member, driver, &keys);
    const bool found = !member;
    if (found)
        member = start_bug(store, seen);
    identity_case_key(&seen->result->failure, seen->c, &keys);
    life_give_keys(store, member, driver, &keys);

    const int64_t bug = life_head(store, member);
    sql_do(store,
           SQL("INSERT OR IGNORE INTO hits (bug_id, case_id, at) VALUES (?, ?, unixepoch())",
               SQL_INT(member), SQL_INT(seen->case_id)),
           NULL);
    /* The reproducer of a bug that two drivers share is that of the first. */
    const int64_t shown =
        sql_number(store, SQL("SELECT iif(driver = ?2, id, ?3) FROM bugs WHERE id = ?1",
                              SQL_INT(bug), SQL_TEXT(driver), SQL_INT(member)));
    if (improves(store, shown, seen->case_id))
        add_reproducer(store, member, seen);
    if (shown != bug)
        life_refresh(store, shown);
    life_refresh(store, bug);
    return (struct filing){ .bug = member, .found = found };
}

struct filing failure_file(struct store *store, const struct observation *seen)
{
    struct recurrence again = { .store = store, .now = &seen->result->failure };
    sql_each(store,
             SQL(earlier_failures, SQL_INT(seen->case_id), SQL_INT(seen->build_id),
                 SQL_INT(seen->reproducer_id), SQL_TEXT(seen->result->driver->name)),
             take_earlier, &again, NULL);
    /* A reduced case is no hit of its own bug. */
    struct filing filing =
        again.reduced ? (struct filing){ .bug = again.bug } : file_hit(store, seen, again.bug);
    splits_outlive_fix(store, filing.bug, seen->build_id);
    filing.bug = life_head(store, filing.bug);
    filing.regressed = life_failed(store, filing.bug, seen->build_id);
    return filing;
}
