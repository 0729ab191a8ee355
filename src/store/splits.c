#include "store/splits.h"

#include <inttypes.h>

#include "culprit/identity.h"
#include "store/history.h"
#include "store/life.h"
#include "store/outbox.h"

/* Without those of its duplicates, and with all that follow from its newest blame. */
static void own_keys(struct store *store, int64_t bug, struct keys *out)
{
    sql_each(store,
             SQL("SELECT kind, key FROM keys WHERE bug_id = ? AND kind <> 'fix' ORDER BY rowid",
                 SQL_INT(bug)),
             bug_take_key, out, NULL);
    json_auto_t *row = NULL;
    if (sql_row(
            store,
            SQL("SELECT ifnull(description ->> 'stack', driver) AS stack,"
                " summary AS \"summary:json\", culprit AS \"culprit:json\","
                " versions AS \"versions:json\" FROM reproducers r JOIN builds b ON b.id = build_id"
                " WHERE bug_id = ? AND culprit NOT NULL ORDER BY r.id DESC",
                SQL_INT(bug)),
            &row, NULL) > 0)
        identity_blamed_keys(json_get_text(row, "stack"), json_object_get(row, "summary"),
                             json_object_get(row, "culprit"), json_object_get(row, "versions"),
                             out);
}

static void join_by_own_keys(struct store *store, int64_t bug)
{
    AUTO_KEYS keys = { 0 };
    AUTO_FREE char *driver = NULL;
    own_keys(store, bug, &keys);
    sql_string(store, SQL("SELECT driver FROM bugs WHERE id = ?", SQL_INT(bug)), &driver, NULL);
    life_join(store, bug, driver, &keys);
}

/* It goes on as it would have if it had never been joined. */
static void set_apart(struct store *store, int64_t bug, const char *kind, const char *why)
{
    const int64_t head = life_head(store, bug);
    life_detach(store, bug);
    life_set_parted(store, bug, head, true);
    history_take_opening(store, bug);
    life_move(store, bug, life_was_opened(store, bug) ? BUG_OPEN : BUG_NEW, kind, 0, why);
}

/* One that has not been reduced is opened when it has. */
static void announce(struct store *store, int64_t bug)
{
    const int64_t build = sql_number(
        store, SQL("SELECT build_id FROM bugs b JOIN reproducers r ON r.id = b.reproducer_id"
                   " WHERE b.id = ? AND b.status = 'new' AND reduced_id NOT NULL",
                   SQL_INT(bug)));
    if (build)
        life_move(store, bug, BUG_OPEN, "opened", build, NULL);
    outbox_catch_up(store, bug);
}

static char *reason(const char *bugs, int64_t head)
{
    return xasprintf("%s counted as bug %" PRId64 ", but the releases that fix them differ", bugs,
                     head);
}

/*
 * The comment goes to the issue that the split makes wrong: a bug's own, or else the one that it
 * was under.
 */
static void split(struct store *store, int64_t head, const struct ids *leaving)
{
    AUTO_BUF unfiled = { 0 };
    for (size_t i = 0; i < leaving->count; i++) {
        const int64_t bug = leaving->items[i];
        AUTO_FREE char *name = xasprintf("bug %" PRId64, bug);
        AUTO_FREE char *why = reason(name, head);
        set_apart(store, bug, "parted", why);
        if (life_was_filed(store, bug))
            life_event(store, bug, "split", 0, why);
        else
            buf_join(&unfiled, ", ", name);
    }
    AUTO_FREE char *why = reason(buf_text(&unfiled), head);
    if (unfiled.length > 0)
        life_event(store, head, "split", 0, why);
}

/* A person's join stands. */
static void list_split(struct store *store, int64_t head, struct ids *out)
{
    AUTO_KEYS of_head = { 0 };
    AUTO_IDS members = { 0 };
    own_keys(store, head, &of_head);
    sql_ids(store,
            SQL("SELECT id FROM bugs b WHERE duplicate_of = ? AND (SELECT detail FROM events"
                " WHERE bug_id = b.id AND kind = 'duplicate' ORDER BY id DESC) NOT LIKE '%" BY_DUP
                "'"
                " ORDER BY id",
                SQL_INT(head)),
            &members, NULL);
    for (size_t i = 0; i < members.count; i++) {
        AUTO_KEYS keys = { 0 };
        own_keys(store, members.items[i], &keys);
        if (keys_part(&keys, &of_head, KEY_SIGNATURE))
            *PUSH(out->items, out->count) = members.items[i];
    }
}

void splits_reconsider(struct store *store, int64_t bug)
{
    const int64_t head = life_head(store, bug);
    AUTO_IDS leaving = { 0 };
    sql_do(store, SQL("DELETE FROM keys WHERE bug_id = ? AND kind = 'fix'", SQL_INT(bug)), NULL);
    list_split(store, head, &leaving);
    split(store, head, &leaving);
    join_by_own_keys(store, bug);
    /* They may be one bug among themselves, or part of another. */
    for (size_t i = 0; i < leaving.count; i++)
        join_by_own_keys(store, leaving.items[i]);
    for (size_t i = 0; i < leaving.count; i++)
        announce(store, leaving.items[i]);
}

void splits_outlive_fix(struct store *store, int64_t member, int64_t build)
{
    /* A build from before the fix has only not been updated yet. */
    AUTO_IDS stranded = { 0 };
    sql_ids(store,
            SQL("SELECT o.id FROM bugs m JOIN bugs h ON h.id = m.duplicate_of"
                " JOIN bugs o ON o.duplicate_of = h.id AND o.driver = m.driver"
                " WHERE m.id = ?1 AND h.status = 'fixed' AND h.driver <> m.driver AND ("
                "  NOT EXISTS (SELECT 1 FROM bad_builds WHERE bug_id IN (h.id, m.id) AND build_id "
                "= ?2) OR"
                "  (SELECT count(DISTINCT version) FROM builds WHERE id IN (?2, h.fixed_in)) = 1)"
                " ORDER BY o.id",
                SQL_INT(member), SQL_INT(build)),
            &stranded, NULL);
    for (size_t i = 0; i < stranded.count; i++) {
        set_apart(store, stranded.items[i], "reopened",
                  "the other driver's fix has not reached it");
        if (i > 0)
            life_unite(store, life_head(store, stranded.items[0]), stranded.items[i], "as before");
    }
    if (stranded.count > 0)
        announce(store, life_head(store, member));
}
