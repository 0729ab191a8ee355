/*
 * The status depends on the set of events alone, so on neither the order nor the route by which
 * they came. It is what one host would have reached that had seen them all as they happened.
 */
#include "store/history.h"

#include "store/life.h"

/* Picks one of a bug's events `e` that no later event `u` has undone. */
struct rule {
    const char *sort, *undoing, *order;
};

#define REOPENED "u.detail = '" BY_REOPEN "'"

static const struct rule first_ignoring = { "kind = 'ignored'", REOPENED, "at, id" };

static const struct rule first_good_fix = {
    "kind = 'fixed' AND at >= (SELECT last_seen FROM bugs WHERE id = ?1)"
    " AND build_id NOT IN (SELECT build_id FROM bad_builds WHERE bug_id IN " MEMBERS ")",
    "u.kind = 'regressed'",
    "at, id",
};

/* To be found afresh after the fix is to regress too. An undoing by hand has a detail. */
static const struct rule last_regression = {
    "kind IN ('regressed', 'found') AND detail IS NULL AND EXISTS (SELECT 1 FROM history f"
    " WHERE f.bug_id = ?1 AND f.kind = 'fixed' AND f.at < e.at + (e.kind = 'regressed')"
    " AND f.at >= (SELECT min(at) FROM history WHERE bug_id = ?1 AND kind = 'opened'))",
    REOPENED,
    "at DESC, id DESC",
};

/*
 * 0 if there is none. A bug that is joined to another gives up its status. Within a second, ids
 * give the order on one host, and between two hosts the undoing comes last.
 */
static int64_t standing_event(struct store *store, int64_t bug, const struct rule *rule)
{
    AUTO_FREE char *query =
        xasprintf("SELECT id FROM history e WHERE bug_id = ?1 AND %s AND NOT EXISTS"
                  " (SELECT 1 FROM history u WHERE u.bug_id = ?1"
                  "  AND (%s OR (u.kind = 'duplicate' AND u.member_id = e.member_id))"
                  "  AND (u.at > e.at"
                  "   OR (u.at = e.at AND (u.host_id <> e.host_id OR u.home_id > e.home_id))))"
                  " ORDER BY %s LIMIT 1",
                  rule->sort, rule->undoing, rule->order);
    return sql_number(store, SQL(query, SQL_INT(bug)));
}

/* Each is the id of an event, or 0. */
struct standing {
    int64_t ignored, fixed, regressed;
};

/* Makes the event count here: itself if it can be the bug's newest that does, or else a copy. */
static void heed(struct store *store, int64_t bug, int64_t event, const char *kind)
{
    const struct sql_value id = SQL_INT(bug), from = SQL_INT(event), as = SQL_TEXT(kind);
    if (!sql_run(store,
                 SQL("UPDATE events SET hearsay = false WHERE bug_id = ?1 AND id = ?2 AND kind = ?3"
                     " AND id > (SELECT ifnull(max(id), 0) FROM events"
                     "  WHERE bug_id = ?1 AND NOT hearsay)",
                     id, from, as),
                 NULL))
        sql_do(store,
               SQL("INSERT INTO events (bug_id, kind, derived, at, build_id, host_id, detail)"
                   " SELECT ?1, ?3, true, at, build_id, host_id, detail FROM events WHERE id = ?2",
                   id, from, as),
               NULL);
}

/* For a change that no one event stands for. */
static void conclude(struct store *store, int64_t bug, const char *kind, int64_t build)
{
    sql_do(store,
           SQL("INSERT INTO events (bug_id, kind, derived, at, build_id, detail)"
               " VALUES (?, ?, true, unixepoch(), ?, 'by bugctl merge')",
               SQL_INT(bug), SQL_TEXT(kind), SQL_ID(build)),
           NULL);
}

void history_take_opening(struct store *store, int64_t bug)
{
    const struct sql_value id = SQL_INT(bug);
    const int64_t opened = sql_number(
        store,
        SQL("SELECT id FROM history WHERE bug_id = ? AND kind = 'opened' ORDER BY at, id", id));
    if (!opened)
        return;
    /* A report would take what a reduction left unconfirmed for the reduced case. */
    sql_do(store,
           SQL("UPDATE reproducers SET partial = NULL, tokens = NULL WHERE bug_id IN " MEMBERS, id),
           NULL);
    if (life_was_opened(store, bug))
        return;
    heed(store, bug, opened, "opened");
    sql_do(store,
           SQL("UPDATE bugs SET attempts = 0, note = (SELECT detail FROM events WHERE id = ?2)"
               " WHERE id = ?1",
               id, SQL_INT(opened)),
           NULL);
}

static void settle_sightings(struct store *store, int64_t bug)
{
    sql_do(store,
           SQL("UPDATE bugs AS b SET first_seen = f.first_seen, first_bad = f.first_bad,"
               " last_good = f.last_good FROM (SELECT min(first_seen) AS first_seen, first_bad,"
               " last_good FROM bugs WHERE id IN " MEMBERS
               " AND driver = (SELECT driver FROM bugs WHERE id = ?1)) f"
               " WHERE b.id = ?1 AND f.first_seen < b.first_seen",
               SQL_INT(bug)),
           NULL);
    sql_do(store,
           SQL("UPDATE bugs SET (last_seen, stalled) = (SELECT max(last_seen), min(stalled)"
               " FROM bugs WHERE id IN " MEMBERS ") WHERE id = ?1",
               SQL_INT(bug)),
           NULL);
}

/* The bug has failed since its fix: in a regression, or on a host that never had the fix. */
static void undo_fix(struct store *store, int64_t bug, int64_t regressed)
{
    const struct sql_value id = SQL_INT(bug);
    const int64_t brought_back_by =
        sql_number(store, SQL("SELECT build_id FROM events WHERE id = ?2 AND at >= (SELECT max(at)"
                              " FROM events WHERE bug_id = ?1 AND kind = 'fixed' AND NOT hearsay)",
                              id, SQL_INT(regressed)));
    life_forget_fix(store, bug, brought_back_by);
    if (brought_back_by) {
        heed(store, bug, regressed, "regressed");
        return;
    }
    const int64_t last_bad =
        sql_number(store, SQL("SELECT build_id FROM bad_builds JOIN bugs b ON b.id = bug_id"
                              " WHERE b.id IN " MEMBERS
                              " ORDER BY b.last_seen DESC, b.id DESC, build_id DESC LIMIT 1",
                              id));
    conclude(store, bug, "regressed", last_bad);
}

static void settle_fix(struct store *store, int64_t bug, const struct standing *s)
{
    const bool was_fixed =
        sql_number(store, SQL("SELECT fixed_in FROM bugs WHERE id = ?", SQL_INT(bug)));
    if (was_fixed && !s->fixed)
        undo_fix(store, bug, s->regressed);
    if (!was_fixed && s->fixed)
        heed(store, bug, s->fixed, "fixed");
    sql_do(store,
           SQL("UPDATE bugs SET fixed_in = (SELECT build_id FROM events WHERE id = ?) WHERE id = ?",
               SQL_INT(s->fixed), SQL_INT(bug)),
           NULL);
}

static enum bug_status status_of(const struct standing *s, bool opened)
{
    if (s->ignored)
        return BUG_IGNORED;
    if (s->fixed)
        return BUG_FIXED;
    if (!opened)
        return BUG_NEW;
    return s->regressed ? BUG_REGRESSED : BUG_OPEN;
}

void history_settle(struct store *store, int64_t bug)
{
    settle_sightings(store, bug);
    history_take_opening(store, bug);
    const struct standing s = {
        .ignored = standing_event(store, bug, &first_ignoring),
        .fixed = standing_event(store, bug, &first_good_fix),
        .regressed = standing_event(store, bug, &last_regression),
    };
    settle_fix(store, bug, &s);

    const bool was_ignored = life_status(store, bug) == BUG_IGNORED;
    if (s.ignored && !was_ignored)
        heed(store, bug, s.ignored, "ignored");
    if (!s.ignored && was_ignored)
        conclude(store, bug, "reopened", 0);
    life_set_status(store, bug, status_of(&s, life_was_opened(store, bug)));
}
