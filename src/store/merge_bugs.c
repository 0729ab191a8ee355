/*
 * Each bug of the source gets a row of its own here, as if this host had found it, and is then
 * joined to the bugs that share a key with it. One transaction takes a bug with some of its
 * duplicates, of which a large campaign leaves one for each task.
 */
#include "store/history.h"
#include "store/life.h"
#include "store/merge.h"
#include "store/merging.h"
#include "store/outbox.h"

enum { DUPLICATES_BATCH = 32 };

/* A hit that is here needs no text, and may have given it up. */
static const char their_cases[] =
    "SELECT case_id FROM source.hits WHERE bug_id = ?1"
    " AND NOT EXISTS (SELECT 1 FROM case_map WHERE theirs = case_id)"
    " UNION SELECT original_id FROM source.reproducers WHERE bug_id = ?1"
    " UNION SELECT reduced_id FROM source.reproducers WHERE bug_id = ?1";

/* Those that may keep the bug from being filed come first. */
static const char their_duplicates[] =
    "SELECT id FROM source.bugs b WHERE duplicate_of = ? ORDER BY NOT EXISTS"
    " (SELECT 1 FROM source.events WHERE bug_id = b.id AND kind IN ('ignored', 'fixed')), id";

/* One bug of the source, and a batch of its duplicates. */
struct family {
    struct ids theirs; /* the bug comes first */
    struct ids ours;   /* in the same order, and then any bug here that was parted from one */
};

static void family_clear(struct family *f)
{
    ids_free(&f->theirs);
    ids_free(&f->ours);
}

/* Undoes a join that was undone by hand elsewhere. Returns whether there was one. */
static bool part_next(struct store *store, int64_t member, struct family *f)
{
    const int64_t head = life_head(store, member);
    const int64_t bug =
        sql_number(store, SQL("SELECT iif(bug_id = ?1, other_id, bug_id) FROM partings"
                              " WHERE turns % 2 AND bug_id IN " MEMBERS " AND other_id IN " MEMBERS,
                              SQL_INT(head)));
    if (!bug)
        return false;
    life_detach(store, bug);
    *PUSH(f->ours.items, f->ours.count) = bug;
    *PUSH(f->ours.items, f->ours.count) = head;
    return true;
}

/* A duplicate that the source lists is listed here too, and stays on the same side if it can. */
static void join_as_there(struct store *store, const struct family *f, size_t i)
{
    const int64_t head = life_head(store, f->ours.items[0]);
    const int64_t other = life_head(store, f->ours.items[i]);
    if (head == other || life_are_parted(store, head, other))
        return;
    const char *why = "as in a merged state directory";
    if (sql_number(store, SQL("SELECT absorbed FROM source.bugs WHERE id = ?",
                              SQL_INT(f->theirs.items[i]))))
        life_unite(store, head, other, why);
    else if (life_was_opened(store, other) && !life_was_opened(store, head))
        life_duplicate(store, head, other, why);
    else
        life_duplicate(store, other, head, why);
}

static void join_by_keys(struct store *store, const struct family *f, size_t i)
{
    const struct sql_value theirs = SQL_INT(f->theirs.items[i]);
    AUTO_FREE char *driver = NULL;
    AUTO_KEYS keys = { 0 };
    sql_string(store, SQL("SELECT driver FROM source.bugs WHERE id = ?", theirs), &driver, NULL);
    sql_each(store,
             SQL("SELECT kind, key FROM source.keys WHERE bug_id = ? ORDER BY rowid", theirs),
             bug_take_key, &keys, NULL);
    life_join(store, f->ours.items[i], driver, &keys);
}

static void join(struct store *store, struct family *f)
{
    const int64_t last_event = sql_number(store, SQL("SELECT max(id) FROM events"));
    for (size_t i = 0; i < f->theirs.count; i++)
        while (part_next(store, f->ours.items[i], f))
            continue;
    for (size_t i = 1; i < f->theirs.count; i++)
        join_as_there(store, f, i);
    for (size_t i = 0; i < f->theirs.count; i++)
        join_by_keys(store, f, i);
    sql_do(store, SQL("UPDATE events SET derived = true WHERE id > ?", SQL_INT(last_event)), NULL);
}

/* Adds the bug that stands for `member`, and returns it; or 0 if it was among them already. */
static int64_t add_head(struct store *store, int64_t member, struct ids *heads)
{
    const int64_t head = life_head(store, member);
    if (ids_have(heads, head))
        return 0;
    *PUSH(heads->items, heads->count) = head;
    return head;
}

/* Returns how many messages that queued. */
static int64_t settle(struct store *store, const struct ids *members)
{
    AUTO_IDS heads = { 0 };
    int64_t queued = 0;
    for (size_t i = 0; i < members->count; i++) {
        const int64_t head = add_head(store, members->items[i], &heads);
        if (!head)
            continue;
        history_settle(store, head);
        life_refresh(store, head);
        queued += outbox_catch_up(store, head);
    }
    return queued;
}

static int64_t changes(struct store *store)
{
    return sql_number(store, SQL("SELECT total_changes()"));
}

/* Adds the bug to `touched`, by its id here, if there was news. */
static int take_family(struct merging *m, struct family *f, struct ids *touched,
                       struct error *error)
{
    struct store *store = m->store;
    AUTO_TRANSACTION t = sql_begin(store);
    const int64_t before = changes(store);
    int64_t cases = 0;
    for (size_t i = 0; i < f->theirs.count; i++) {
        cases += merge_cases_among(store, their_cases, f->theirs.items[i], 0);
        *PUSH(f->ours.items, f->ours.count) = merge_rows(store, f->theirs.items[i]);
    }
    join(store, f);
    const bool news = changes(store) != before;
    const int64_t queued = news ? settle(store, &f->ours) : 0;
    const int r = sql_commit(&t, error);
    if (r < 0)
        return r;
    m->counts->cases += cases;
    m->counts->messages += queued;
    if (news && f->ours.count)
        *PUSH(touched->items, touched->count) = f->ours.items[0];
    return 0;
}

static int take_bug(struct merging *m, int64_t bug, struct ids *touched, struct error *error)
{
    AUTO_IDS duplicates = { 0 };
    int r = sql_ids(m->store, SQL(their_duplicates, SQL_INT(bug)), &duplicates, error);
    for (size_t from = 0; r >= 0 && (!from || from < duplicates.count); from += DUPLICATES_BATCH) {
        AUTO(family_clear) struct family f = { 0 };
        *PUSH(f.theirs.items, f.theirs.count) = bug;
        for (size_t i = from; i < MIN(from + DUPLICATES_BATCH, duplicates.count); i++)
            *PUSH(f.theirs.items, f.theirs.count) = duplicates.items[i];
        r = merging_yield(m, error);
        if (r >= 0)
            r = take_family(m, &f, touched, error);
    }
    return r;
}

/* At the end, because a later bug of the source may join two earlier ones. */
static void count_bugs(struct merging *m, const struct ids *touched, int64_t last_known)
{
    AUTO_IDS heads = { 0 };
    for (size_t i = 0; i < touched->count; i++) {
        const int64_t head = add_head(m->store, touched->items[i], &heads);
        m->counts->new_bugs += head > last_known;
        m->counts->updated_bugs += head && head <= last_known;
    }
}

int merge_bugs(struct merging *m, struct error *error)
{
    AUTO_IDS bugs = { 0 };
    AUTO_IDS touched = { 0 };
    int64_t last_known = 0;
    int r = sql_integer(m->store, SQL("SELECT max(id) FROM bugs"), &last_known, error);
    if (r >= 0)
        r = sql_ids(m->store,
                    SQL("SELECT id FROM source.bugs WHERE duplicate_of IS NULL ORDER BY id"), &bugs,
                    error);
    for (size_t i = 0; r >= 0 && i < bugs.count; i++)
        r = take_bug(m, bugs.items[i], &touched, error);
    count_bugs(m, &touched, last_known);
    return MIN(r, 0);
}
