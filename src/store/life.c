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
        store, SQL("SELECT 1 FROM events WHERE bug_id = ? AND kind = 'opened' AND NOT hearsay",
                   SQL_INT(bug)));
}

bool life_was_filed(struct store *store, int64_t bug)
{
    return sql_number(store, SQL("SELECT 1 FROM outbox WHERE state = 'sent' AND bug_id IN " MEMBERS,
                                 SQL_INT(bug)));
}

static bool are_of_one_driver(struct store *store, int64_t a, int64_t b)
{
    return sql_number(store, SQL("SELECT count(DISTINCT driver) = 1 FROM bugs WHERE id IN (?, ?)",
                                 SQL_INT(a), SQL_INT(b)));
}

void life_event(struct store *store, int64_t bug, const char *kind, int64_t build,
                const char *detail)
{
    const int64_t event =
        sql_number(store, SQL("INSERT INTO events (bug_id, kind, at, build_id, detail)"
                              " VALUES (?, ?, unixepoch(), ?, ?) RETURNING id",
                              SQL_INT(bug), SQL_TEXT(kind), SQL_ID(build), SQL_TEXT(detail)));
    if (str_has_word("opened fixed regressed joined split", kind) && life_was_opened(store, bug))
        outbox_enqueue(store, event);
}

void life_set_status(struct store *store, int64_t bug, enum bug_status status)
{
    sql_do(store,
           SQL("UPDATE bugs SET status = ? WHERE id = ?", SQL_TEXT(bug_status_name(status)),
               SQL_INT(bug)),
           NULL);
}

void life_move(struct store *store, int64_t bug, enum bug_status status, const char *kind,
               int64_t build, const char *detail)
{
    life_set_status(store, bug, status);
    life_event(store, bug, kind, build, detail);
}

void life_refresh(struct store *store, int64_t bug)
{
    sql_do(store,
           SQL("UPDATE bugs SET (reproducer_id, outcome, phase, title, stage, pass, "
               "needs_approval) = ("
               "  SELECT r.id, r.outcome, r.phase, r.title, r.culprit ->> 'stage', r.culprit ->> "
               "'pass',"
               "   o.private AND r.approved_at IS NULL AS held"
               "  FROM reproducers r JOIN cases o ON o.id = r.original_id"
               "  JOIN cases c ON c.id = coalesce(r.reduced_id, r.original_id)"
               "  WHERE r.bug_id IN " MEMBERS
               "  AND (SELECT driver FROM bugs m WHERE m.id = r.bug_id) = bugs.driver"
               "  ORDER BY held, ifnull(json_array_length(r.evidence, '$.settings'), 0),"
               "   c.size, r.reduced_id IS NULL, r.partial IS NULL, c.digest,"
               "   o.digest, r.id LIMIT 1),"
               " hits = (SELECT count(DISTINCT case_id) FROM hits WHERE bug_id IN " MEMBERS ")"
               " WHERE id = ?1",
               SQL_INT(bug)),
           NULL);
}

void life_duplicate(struct store *store, int64_t bug, int64_t head, const char *why)
{
    const bool both_filed = life_was_filed(store, bug) && life_was_filed(store, head);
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
    /* A tracker may take only the duplicate's driver. */
    if (!are_of_one_driver(store, bug, head))
        outbox_catch_up(store, head);
    AUTO_FREE char *news = xasprintf("bug %" PRId64 " has the same cause: %s", bug, why);
    if (both_filed)
        life_event(store, head, "joined", 0, news);
}

void life_detach(struct store *store, int64_t bug)
{
    const int64_t head = life_head(store, bug);
    sql_do(store,
           SQL("UPDATE bugs SET duplicate_of = NULL, absorbed = false WHERE id = ?", SQL_INT(bug)),
           NULL);
    /* Failures have been counting for the head, and a lucky pass on that build must fix nothing. */
    sql_do(store,
           SQL("INSERT OR IGNORE INTO bad_builds SELECT id, first_bad FROM bugs WHERE id = ?",
               SQL_INT(bug)),
           NULL);
    life_refresh(store, head);
    life_refresh(store, bug);
}

/* The partings that keep the bugs ?1 and ?2 apart. */
#define PARTED                                                                                    \
    " WHERE turns % 2 AND (SELECT coalesce(a.duplicate_of, a.id), coalesce(b.duplicate_of, b.id)" \
    " FROM bugs a, bugs b WHERE a.id = bug_id AND b.id = other_id) IN (VALUES (?1, ?2), (?2, ?1))"

bool life_are_parted(struct store *store, int64_t a, int64_t b)
{
    return sql_number(store, SQL("SELECT 1 FROM partings" PARTED, SQL_INT(a), SQL_INT(b)));
}

void life_set_parted(struct store *store, int64_t a, int64_t b, bool parted)
{
    sql_do(store,
           SQL(parted ? "INSERT INTO partings VALUES (?, ?, 1)"
                        " ON CONFLICT DO UPDATE SET turns = turns | 1"
                      : "UPDATE partings SET turns = turns + 1" PARTED,
               SQL_INT(a), SQL_INT(b)),
           NULL);
}

/* A bug that a merge opened leaves no trace either, as long as no tracker can have heard of it. */
static void absorb_if_unheard_of(struct store *store, int64_t bug)
{
    if (sql_run(store,
                SQL("UPDATE bugs SET absorbed = true WHERE id = ?1"
                    " AND NOT EXISTS (SELECT 1 FROM events WHERE bug_id = ?1 AND kind = 'opened'"
                    "  AND home_id IS NULL AND NOT derived)"
                    " AND NOT EXISTS (SELECT 1 FROM outbox WHERE bug_id = ?1 AND attempts)",
                    SQL_INT(bug)),
                NULL) > 0)
        sql_do(store, SQL("DELETE FROM outbox WHERE bug_id = ?", SQL_INT(bug)), NULL);
}

int64_t life_unite(struct store *store, int64_t a, int64_t b, const char *why)
{
    const int64_t head = sql_number(
        store, SQL("SELECT id FROM bugs WHERE id IN (?, ?) ORDER BY status = 'ignored' OR EXISTS"
                   " (SELECT 1 FROM events WHERE bug_id = bugs.id AND kind = 'opened'"
                   "  AND NOT hearsay) DESC, id",
                   SQL_INT(a), SQL_INT(b)));
    const int64_t other = head == a ? b : a;
    absorb_if_unheard_of(store, other);
    life_duplicate(store, other, head, why);
    return head;
}

void life_give_keys(struct store *store, int64_t bug, const char *driver, const struct keys *keys)
{
    for (size_t i = 0; i < keys->count; i++)
        sql_do(store,
               SQL("INSERT OR IGNORE INTO keys SELECT ?1, ?2, ?3, ?4"
                   " WHERE NOT (?5 AND EXISTS (SELECT 1 FROM keys WHERE driver = ?1 AND key = ?2))",
                   SQL_TEXT(driver), SQL_TEXT(keys->items[i].text), SQL_INT(bug),
                   SQL_TEXT(key_kind_name(keys->items[i].kind)),
                   SQL_INT(key_joins(&keys->items[i]))),
               NULL);
}

/* `more` are keys of `a` that may not be stored yet. */
static bool stay_apart(struct store *store, int64_t a, const struct keys *more, int64_t b,
                       enum key_kind shared)
{
    AUTO_KEYS of_a = { 0 };
    AUTO_KEYS of_b = { 0 };
    bug_keys(store, a, &of_a);
    bug_keys(store, b, &of_b);
    for (size_t i = 0; i < more->count; i++)
        keys_take(&of_a, more->items[i].kind, xstrdup(more->items[i].text));
    if (life_are_parted(store, a, b))
        return true;
    if (are_of_one_driver(store, a, b))
        return keys_part(&of_a, &of_b, shared);
    /* Each driver's signatures are its own, and so is its fix. */
    return keys_part(&of_a, &of_b, KEY_SIGNATURE) || life_status(store, a) == BUG_FIXED ||
           life_status(store, b) == BUG_FIXED;
}

/* A shared key has an owner in each driver. */
static void list_owners(struct store *store, const char *driver, const struct key *key,
                        struct ids *out)
{
    sql_ids(store,
            key->kind == KEY_SHARED
                ? SQL("SELECT bug_id FROM keys WHERE kind = 'shared' AND key = ? ORDER BY rowid",
                      SQL_TEXT(key->text))
                : SQL("SELECT bug_id FROM keys WHERE driver = ? AND key = ? LIMIT 1",
                      SQL_TEXT(driver), SQL_TEXT(key->text)),
            out, NULL);
}

int64_t life_join(struct store *store, int64_t bug, const char *driver, const struct keys *keys)
{
    int64_t head = life_head(store, bug);
    for (size_t i = 0; i < keys->count; i++) {
        const struct key *key = &keys->items[i];
        AUTO_IDS owners = { 0 };
        if (key_joins(key))
            list_owners(store, driver, key, &owners);
        for (size_t k = 0; k < owners.count; k++) {
            const int64_t other = life_head(store, owners.items[k]);
            if (!bug) {
                bug = owners.items[k];
                head = other;
            } else if (other != head && !stay_apart(store, head, keys, other, key->kind))
                head = life_unite(store, head, other, "they share a key");
        }
    }
    if (bug)
        life_give_keys(store, bug, driver, keys);
    return bug;
}

void life_forget_fix(struct store *store, int64_t bug, int64_t bad_build)
{
    sql_do(store,
           SQL("UPDATE bugs SET last_good = fixed_in, first_bad = ?2"
               " WHERE id = ?1 AND fixed_in <> ?2",
               SQL_INT(bug), SQL_ID(bad_build)),
           NULL);
    sql_do(store,
           SQL("UPDATE bugs SET fixed_in = NULL, retested = NULL, note = NULL WHERE id = ?",
               SQL_INT(bug)),
           NULL);
}

bool life_failed(struct store *store, int64_t bug, int64_t build)
{
    const struct sql_value id = SQL_INT(bug), on = SQL_INT(build);
    sql_do(store, SQL("INSERT OR IGNORE INTO bad_builds VALUES (?, ?)", id, on), NULL);
    /* Another driver that shares the fault says nothing of this one's build. */
    const int is_own =
        sql_run(store,
                SQL("UPDATE bugs SET last_seen = unixepoch(), tested_on = ?2, stalled = 0"
                    " WHERE id = ?1 AND driver = (SELECT driver FROM builds WHERE id = ?2)",
                    id, on),
                NULL);
    if (is_own <= 0 || life_status(store, bug) != BUG_FIXED)
        return false;

    life_forget_fix(store, bug, build);
    life_move(store, bug, life_was_opened(store, bug) ? BUG_REGRESSED : BUG_NEW, "regressed", build,
              NULL);
    return true;
}

bool life_is_foreign(struct store *store, int64_t bug)
{
    return !sql_number(store,
                       SQL("SELECT 1 FROM hosts WHERE name = (SELECT name FROM hosts WHERE id = 1)"
                           " AND id IN (SELECT host_id FROM hits WHERE bug_id IN " MEMBERS
                           "  UNION SELECT host_id FROM machines JOIN bad_builds USING (build_id)"
                           "  WHERE bug_id IN " MEMBERS ")",
                           SQL_INT(bug)));
}

bool life_passed(struct store *store, int64_t bug, int64_t build)
{
    if (life_is_foreign(store, bug))
        return false;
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
