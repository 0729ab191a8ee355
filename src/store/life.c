/*
 *     new -> open -> fixed <-> regressed
 *
 * A new bug that a driver update fixes goes to fixed, and back to new, with no tracker told.
 */
#include "store/life.h"

#include <inttypes.h>

#include "store/outbox.h"

int64_t life_head(struct store *store, int64_t bug)
{
    return sql_number(
        store, SQL("SELECT coalesce(duplicate_of, id) FROM bugs WHERE id = ?", SQL_INT(bug)));
}

int life_no_such_bug(int64_t bug, struct error *error)
{
    return FAIL(error, ENOENT, "there is no bug %" PRId64 "; `bugctl list` shows them all", bug);
}

enum bug_status life_status(struct store *store, int64_t bug)
{
    AUTO_FREE char *name = NULL;
    enum bug_status status = BUG_NEW;
    sql_string(store, SQL("SELECT status FROM bugs WHERE id = ?", SQL_INT(bug)), &name, NULL);
    bug_status_parse(name, &status);
    return status;
}

bool life_was_opened(struct store *store, int64_t bug)
{
    return sql_number(
        store, SQL("SELECT 1 FROM events WHERE bug_id = ? AND kind = 'opened'", SQL_INT(bug)));
}

void life_event(struct store *store, int64_t bug, const char *kind, int64_t build,
                const char *detail)
{
    const int64_t event =
        sql_number(store, SQL("INSERT INTO events (bug_id, kind, at, build_id, detail)"
                              " VALUES (?, ?, unixepoch(), ?, ?) RETURNING id",
                              SQL_INT(bug), SQL_TEXT(kind), SQL_ID(build), SQL_TEXT(detail)));
    if (str_has_word("opened fixed regressed", kind) && life_was_opened(store, bug))
        outbox_enqueue(store, event, NULL);
}

void life_move(struct store *store, int64_t bug, enum bug_status status, const char *kind,
               int64_t build, const char *detail)
{
    sql_do(store,
           SQL("UPDATE bugs SET status = ? WHERE id = ?", SQL_TEXT(bug_status_name(status)),
               SQL_INT(bug)),
           NULL);
    life_event(store, bug, kind, build, detail);
}

void life_refresh(struct store *store, int64_t bug)
{
    sql_do(store,
           SQL("UPDATE bugs SET (reproducer_id, outcome, phase, title, needs_approval) = ("
               "  SELECT r.id, r.outcome, r.phase, r.title,"
               "   o.private AND r.approved_at IS NULL AS held"
               "  FROM reproducers r JOIN cases o ON o.id = r.original_id"
               "  JOIN cases c ON c.id = coalesce(r.reduced_id, r.original_id)"
               "  WHERE r.bug_id IN " MEMBERS " ORDER BY held, c.size, r.id LIMIT 1),"
               " hits = (SELECT count(DISTINCT case_id) FROM hits WHERE bug_id IN " MEMBERS ")"
               " WHERE id = ?1",
               SQL_INT(bug)),
           NULL);
}

void life_duplicate(struct store *store, int64_t bug, int64_t head, const char *why)
{
    sql_do(store,
           SQL("UPDATE bugs SET duplicate_of = ?2 WHERE id = ?1 OR duplicate_of = ?1", SQL_INT(bug),
               SQL_INT(head)),
           NULL);
    sql_do(store,
           SQL("UPDATE bugs SET last_seen = (SELECT max(last_seen) FROM bugs WHERE id IN " MEMBERS
               ") WHERE id = ?1",
               SQL_INT(head)),
           NULL);
    AUTO_FREE char *detail = xasprintf("of bug %" PRId64 ": %s", head, why);
    life_move(store, bug, BUG_DUPLICATE, "duplicate", 0, detail);
    life_refresh(store, head);
}

/* The older one stays, unless only the younger has been filed or ignored. Returns that one. */
static int64_t join_two(struct store *store, int64_t a, int64_t b)
{
    const int64_t head = sql_number(
        store, SQL("SELECT id FROM bugs WHERE id IN (?, ?) ORDER BY status = 'ignored' OR EXISTS"
                   " (SELECT 1 FROM events WHERE bug_id = bugs.id AND kind = 'opened') DESC, id",
                   SQL_INT(a), SQL_INT(b)));
    const int64_t other = head == a ? b : a;
    sql_do(store,
           SQL("UPDATE bugs SET absorbed = ? WHERE id = ?", SQL_INT(!life_was_opened(store, other)),
               SQL_INT(other)),
           NULL);
    life_duplicate(store, other, head, "they share a key");
    return head;
}

int64_t life_join(struct store *store, int64_t bug, const char *driver, const struct strings *keys)
{
    int64_t head = life_head(store, bug);
    for (size_t i = 0; i < keys->count; i++) {
        const int64_t owner =
            sql_number(store, SQL("SELECT bug_id FROM keys WHERE driver = ? AND key = ?",
                                  SQL_TEXT(driver), SQL_TEXT(keys->items[i])));
        const int64_t other = life_head(store, owner);
        if (!bug) {
            bug = owner;
            head = other;
        } else if (other && other != head)
            head = join_two(store, head, other);
    }
    for (size_t i = 0; bug && i < keys->count; i++)
        sql_do(store,
               SQL("INSERT OR IGNORE INTO keys VALUES (?, ?, ?)", SQL_TEXT(driver),
                   SQL_TEXT(keys->items[i]), SQL_INT(bug)),
               NULL);
    return bug;
}

bool life_failed(struct store *store, int64_t bug, int64_t build)
{
    const struct sql_value id = SQL_INT(bug), on = SQL_INT(build);
    sql_do(store, SQL("INSERT OR IGNORE INTO bad_builds VALUES (?, ?)", id, on), NULL);
    sql_do(store,
           SQL("UPDATE bugs SET last_seen = unixepoch(), tested_on = ?2, stalled = 0 WHERE id = ?1",
               id, on),
           NULL);
    if (life_status(store, bug) != BUG_FIXED)
        return false;

    sql_do(store,
           SQL("UPDATE bugs SET last_good = fixed_in, first_bad = ?2"
               " WHERE id = ?1 AND fixed_in <> ?2",
               id, on),
           NULL);
    sql_do(store,
           SQL("UPDATE bugs SET fixed_in = NULL, retested = NULL, note = NULL WHERE id = ?", id),
           NULL);
    life_move(store, bug, life_was_opened(store, bug) ? BUG_REGRESSED : BUG_NEW, "regressed", build,
              NULL);
    return true;
}

bool life_passed(struct store *store, int64_t bug, int64_t build)
{
    const int fixed = sql_run(
        store,
        SQL("UPDATE bugs SET fixed_in = ?2 WHERE id = ?1 AND status IN ('new', 'open', 'regressed')"
            " AND NOT EXISTS (SELECT 1 FROM bad_builds WHERE build_id = ?2 AND bug_id IN " MEMBERS
            ")",
            SQL_INT(bug), SQL_INT(build)),
        NULL);
    if (fixed > 0)
        life_move(store, bug, BUG_FIXED, "fixed", build, NULL);
    return fixed > 0;
}
