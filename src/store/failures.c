/* A failure has up to two keys: the judge's signature, and its case with its outcome. */
#include "store/failures.h"

#include "store/life.h"
#include "store/private.h"

static void failure_keys(const struct observation *seen, struct strings *out)
{
    if (seen->result->failure.signature)
        strings_add(out, seen->result->failure.signature);
    strings_take(out, xasprintf("case:%s:%s", case_digest(seen->c).hex,
                                outcome_name(seen->result->outcome)));
}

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

/* By the order of life_refresh. Any other case would never be chosen, and is only a hit. */
static bool improves(struct store *store, int64_t bug, int64_t case_id)
{
    return !sql_number(
        store,
        SQL("SELECT 1 FROM bugs b JOIN reproducers r ON r.id = b.reproducer_id"
            " JOIN cases old ON old.id = coalesce(r.reduced_id, r.original_id)"
            " JOIN cases c ON c.id = ?2 WHERE b.id = ?1"
            " AND (r.original_id = c.id OR (b.needs_approval, old.size) <= (c.private, c.size))",
            SQL_INT(bug), SQL_INT(case_id)));
}

static void add_reproducer(struct store *store, int64_t bug, const struct observation *seen)
{
    const struct result *result = seen->result;
    AUTO_FREE char *settled = result->settled ? case_write(result->settled) : NULL;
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

static struct filing file_original(struct store *store, const struct observation *seen)
{
    const char *driver = seen->result->driver->name;
    AUTO_STRINGS keys = { 0 };
    failure_keys(seen, &keys);
    int64_t member = life_join(store, 0, driver, &keys);
    const bool found = !member;
    if (found)
        member = life_join(store, start_bug(store, seen), driver, &keys);

    const int64_t bug = life_head(store, member);
    sql_do(store,
           SQL("INSERT OR IGNORE INTO hits (bug_id, case_id, at) VALUES (?, ?, unixepoch())",
               SQL_INT(member), SQL_INT(seen->case_id)),
           NULL);
    if (improves(store, bug, seen->case_id))
        add_reproducer(store, member, seen);
    life_refresh(store, bug);
    return (struct filing){ .bug = bug, .found = found };
}

/* A reduced case that fails in some other way says nothing about its bug. */
static struct filing file_reduced(struct store *store, const struct observation *seen)
{
    const int64_t member = sql_number(
        store, SQL("SELECT bug_id FROM reproducers WHERE id = ? AND outcome = ?",
                   SQL_INT(seen->reproducer_id), SQL_TEXT(outcome_name(seen->result->outcome))));
    return (struct filing){ .bug = life_head(store, member) };
}

struct filing failure_file(struct store *store, const struct observation *seen)
{
    struct filing filing =
        seen->reproducer_id ? file_reduced(store, seen) : file_original(store, seen);
    if (filing.bug)
        filing.regressed = life_failed(store, filing.bug, seen->build_id);
    return filing;
}
