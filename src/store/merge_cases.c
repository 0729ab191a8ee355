/* A case that both sides have ends up as if it had arrived here in both ways: see cases_put. */
#include "store/life.h"
#include "store/merge.h"
#include "store/merging.h"

#define ORIGINS "'shipped given added generated reduced variant'"
#define EARLIER_ORIGIN "instr(" ORIGINS ", s.origin) < instr(" ORIGINS ", c.origin)"
/* A private case's name and notes are private too, so they give way to a public copy's. */
#define BETTER_TEXT                                                \
    "s.text NOT NULL AND (c.text IS NULL OR s.private < c.private" \
    " OR (s.private = c.private AND " EARLIER_ORIGIN "))"

#define NEWLY_ADDED "(c.added_at IS NULL AND s.added_at > ifnull(c.removed_at, 0))"

static const char update_known[] =
    "UPDATE cases AS c SET name = iif(" BETTER_TEXT ", s.name, c.name),"
    " text = iif(" BETTER_TEXT ", s.text, c.text), private = c.private AND s.private,"
    " origin = iif(" EARLIER_ORIGIN ", s.origin, c.origin),"
    " added_at = iif(" NEWLY_ADDED ", s.added_at, c.added_at), seed = ifnull(c.seed, s.seed),"
    " switches = ifnull(c.switches, s.switches)"
    " FROM source.cases s WHERE s.digest = c.digest AND (" BETTER_TEXT " OR " EARLIER_ORIGIN
    " OR s.private < c.private OR " NEWLY_ADDED " OR (s.seed NOT NULL AND c.seed IS NULL))";

#define COLUMNS                                                                                 \
    "digest, name, origin, private, size, added_at, suspect, seed, switches, text, file, flaw," \
    " source, equivalence"

static const char insert_unknown[] =
    "INSERT INTO cases (" COLUMNS ") SELECT " COLUMNS " FROM source.cases s"
    " WHERE NOT EXISTS (SELECT 1 FROM main.cases WHERE digest = s.digest)";

static int run_among(struct store *store, const char *statement, const char *ids, int64_t first,
                     int64_t last)
{
    AUTO_FREE char *text = xasprintf("%s AND s.id IN (%s)", statement, ids);
    return sql_run(store, SQL(text, SQL_INT(first), SQL_INT(last)), NULL);
}

int64_t merge_cases_among(struct store *store, const char *ids, int64_t first, int64_t last)
{
    run_among(store, update_known, ids, first, last);
    return run_among(store, insert_unknown, ids, first, last);
}

/* The others come only with their outcomes and bugs; else a merge would undo their pruning. */
#define LASTING "SELECT id FROM source.cases WHERE (origin <> 'generated' OR added_at NOT NULL)"

enum { CASES_BATCH = 100 };

static int take_batch(struct merging *m, int64_t first, int64_t last, struct error *error)
{
    AUTO_TRANSACTION t = sql_begin(m->store);
    const int64_t added =
        merge_cases_among(m->store, LASTING " AND id BETWEEN ?1 AND ?2", first, last);
    const int r = sql_commit(&t, error);
    if (r >= 0)
        m->counts->cases += added;
    return r;
}

int merge_cases(struct merging *m, struct error *error)
{
    AUTO_IDS ids = { 0 };
    int r = sql_ids(m->store, SQL(LASTING " ORDER BY id"), &ids, error);
    for (size_t i = 0; r >= 0 && i < ids.count; i += CASES_BATCH) {
        r = merging_yield(m, error);
        if (r >= 0)
            r = take_batch(m, ids.items[i], ids.items[MIN(i + CASES_BATCH, ids.count) - 1], error);
    }
    return MIN(r, 0);
}

int merge_release_bugs(struct merging *m, struct error *error)
{
    AUTO_IDS bugs = { 0 };
    AUTO_TRANSACTION t = sql_begin(m->store);
    sql_ids(m->store,
            SQL("SELECT id FROM bugs b WHERE needs_approval AND EXISTS (SELECT 1 FROM bugs m"
                " JOIN reproducers r ON r.bug_id = m.id JOIN cases c ON c.id = r.original_id"
                " WHERE (m.id = b.id OR m.duplicate_of = b.id) AND NOT c.private)"),
            &bugs, NULL);
    for (size_t i = 0; i < bugs.count; i++)
        life_refresh(m->store, bugs.items[i]);
    return sql_commit(&t, error);
}
