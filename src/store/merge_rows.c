/* Copies one bug of the source with all that it owns. In each statement ?1 is ours, ?2 theirs. */
#include "store/merging.h"

#define BUG_COLUMNS                                                                         \
    "home_id, host_id, last_good, first_bad, driver, first_seen, last_seen, stalled, note," \
    " outcome, phase, title"

/* It starts as new and alone. Its joins and its history then decide what it is. */
static const char insert_bug[] =
    "INSERT INTO bugs (status, " BUG_COLUMNS ") SELECT 'new', " BUG_COLUMNS
    " FROM their_bugs WHERE theirs = ? RETURNING id";

/* What the end of a reduction changes. */
#define FINDINGS                                                                                   \
    "reduced_id, build_id, host_id, phase, title, runs, failures, duration_ms, evidence, summary," \
    " culprit, versions"
#define SAME_REPRODUCER " s.their_bug = ?2 AND r.bug_id = ?1 AND r.original_id = s.original_id"

static const char *const statements[] = {
    "UPDATE bugs AS b SET last_seen = s.last_seen FROM source.bugs s"
    " WHERE b.id = ?1 AND s.id = ?2 AND s.last_seen > b.last_seen",

    "INSERT INTO reproducers (bug_id, original_id, outcome, settled, " FINDINGS ")"
    " SELECT ?1, original_id, outcome, settled, " FINDINGS " FROM their_reproducers s"
    " WHERE their_bug = ?2 AND NOT EXISTS (SELECT 1 FROM reproducers r WHERE" SAME_REPRODUCER ")"
    " ORDER BY theirs",

    /* Both sides may have reduced it. */
    "UPDATE reproducers AS r SET partial = NULL, tokens = NULL, (" FINDINGS ") ="
    " (SELECT " FINDINGS " FROM their_reproducers t WHERE t.theirs = s.theirs)"
    " FROM their_reproducers s WHERE" SAME_REPRODUCER " AND s.reduced_id NOT NULL"
    " AND (r.reduced_id IS NULL OR (SELECT size, digest FROM cases WHERE id = s.reduced_id)"
    "  < (SELECT size, digest FROM cases WHERE id = r.reduced_id))",

    "UPDATE reproducers AS r SET title = s.title, culprit = s.culprit, versions = s.versions"
    " FROM their_reproducers s WHERE" SAME_REPRODUCER " AND r.reduced_id IS s.reduced_id"
    " AND r.culprit ->> 'stage' IS NULL AND s.culprit ->> 'stage' NOT NULL",

    "UPDATE reproducers AS r SET partial = s.partial, tokens = s.tokens FROM their_reproducers s"
    " WHERE" SAME_REPRODUCER " AND r.reduced_id IS NULL AND s.partial NOT NULL"
    " AND (r.partial IS NULL OR length(s.partial) < length(r.partial))"
    " AND NOT EXISTS (SELECT 1 FROM events WHERE kind = 'opened' AND bug_id ="
    "  (SELECT coalesce(duplicate_of, id) FROM bugs WHERE id = ?1))",

    "UPDATE reproducers AS r SET approved_at = s.approved_at FROM their_reproducers s"
    " WHERE" SAME_REPRODUCER " AND s.approved_at NOT NULL AND r.approved_at IS NULL",

    "INSERT OR IGNORE INTO hits SELECT ?1, case_id, host_id, at FROM their_hits"
    " WHERE their_bug = ?2",

    "INSERT OR IGNORE INTO bad_builds SELECT ?1, ours FROM source.bad_builds"
    " JOIN build_map ON theirs = build_id WHERE bug_id = ?2",

    "INSERT INTO events (bug_id, hearsay, home_id, host_id, build_id, kind, at, detail)"
    " SELECT ?1, true, home_id, host_id, build_id, kind, at, detail FROM their_events"
    " WHERE their_bug = ?2 AND (host_id, home_id, kind, at) NOT IN"
    " (SELECT host_id, coalesce(home_id, id), kind, at FROM events"
    "  WHERE bug_id = ?1 AND NOT derived) ORDER BY theirs",

    /* A parting comes with the second of its bugs to arrive. */
    "INSERT INTO partings SELECT bug_id, other_id, turns FROM their_partings"
    " WHERE ?2 IN (their_bug, their_other) AND bug_id NOT NULL AND other_id NOT NULL"
    " ON CONFLICT DO UPDATE SET turns = excluded.turns WHERE excluded.turns > turns",
};

int64_t merge_rows(struct store *store, int64_t theirs)
{
    int64_t ours =
        sql_number(store, SQL("SELECT ours FROM bug_map WHERE theirs = ?", SQL_INT(theirs)));
    if (!ours)
        ours = sql_number(store, SQL(insert_bug, SQL_INT(theirs)));
    for (size_t i = 0; i < ARRAY_SIZE(statements); i++)
        sql_do(store, SQL(statements[i], SQL_INT(ours), SQL_INT(theirs)), NULL);
    return ours;
}
