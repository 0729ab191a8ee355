/*
 * A case that ran on a build, and is not among its exceptions, passes on it. So only exceptions are
 * read, and matched up here: SQLite would look up each one on the other side, ten times as slowly.
 */
#include "store/compare.h"

#include "driver/outcome.h"
#include "store/view.h"

enum { BUGS_SHOWN = 50, BLOCK_CASES = 64 /* as in the table `coverage` */ };

#define SELECT_BUILDS                                                          \
    "SELECT " BUILD_COLUMNS ", b.description AS \"description:json\", b.id IN" \
    " (SELECT build_id FROM drivers WHERE present) AS \"present:bool\" FROM builds b"

enum change { BROKE, CHANGED, FIXED, N_CHANGES };

static const char *const change_names[N_CHANGES] = { "broke", "changed", "fixed" };

/* The rows of a query with two columns, in the order of the first, which is read just once. */
struct series {
    struct point {
        int64_t key, value;
    } * points;
    size_t count, at;
};

struct difference {
    int64_t case_id;
    enum outcome was, now;
};

struct comparison {
    struct series from, to; /* cases, and their outcomes */
    struct series both;     /* blocks, and a bit for each case that ran on both builds */
    struct difference *differences[N_CHANGES];
    size_t counts[N_CHANGES];
};

static void comparison_clear(struct comparison *c)
{
    free(c->from.points);
    free(c->to.points);
    free(c->both.points);
    for (enum change change = 0; change < N_CHANGES; change++)
        free(c->differences[change]);
}

static void take_block(void *context, const struct sql_cursor *row)
{
    struct series *s = context;
    *PUSH(s->points, s->count) = (struct point){ sql_column_int(row, 0), sql_column_int(row, 1) };
}

static void take_exception(void *context, const struct sql_cursor *row)
{
    struct series *s = context;
    enum outcome outcome = OUTCOME_PASS;
    outcome_parse(sql_column_text(row, 1), &outcome);
    *PUSH(s->points, s->count) = (struct point){ sql_column_int(row, 0), outcome };
}

#define EXCEPTIONS "SELECT case_id, outcome FROM exceptions WHERE build_id = ? ORDER BY case_id"

static void load(struct store *store, int64_t from, int64_t to, struct comparison *c)
{
    sql_each(store, SQL(EXCEPTIONS, SQL_INT(from)), take_exception, &c->from, NULL);
    sql_each(store, SQL(EXCEPTIONS, SQL_INT(to)), take_exception, &c->to, NULL);
    sql_each(store,
             SQL("SELECT block, a.bits & b.bits FROM coverage a JOIN coverage b USING (block)"
                 " WHERE a.build_id = ? AND b.build_id = ? ORDER BY block",
                 SQL_INT(from), SQL_INT(to)),
             take_block, &c->both, NULL);
}

/* The first key from `least` on; INT64_MAX if there is none. `least` never goes down. */
static int64_t seek(struct series *s, int64_t least)
{
    while (s->at < s->count && s->points[s->at].key < least)
        s->at++;
    return s->at < s->count ? s->points[s->at].key : INT64_MAX;
}

static int64_t value_at(struct series *s, int64_t key, int64_t absent)
{
    return seek(s, key) == key && s->at < s->count ? s->points[s->at].value : absent;
}

static enum change change_of(const struct difference *d)
{
    if (d->was == OUTCOME_PASS && d->now != OUTCOME_SKIP)
        return BROKE;
    return d->now == OUTCOME_PASS && d->was != OUTCOME_SKIP ? FIXED : CHANGED;
}

static void find_differences(struct comparison *c)
{
    for (int64_t id = 0;; id++) {
        const int64_t in_from = seek(&c->from, id), in_to = seek(&c->to, id);
        id = MIN(in_from, in_to);
        if (id == INT64_MAX)
            return;
        const struct difference d = { id, (enum outcome)value_at(&c->from, id, OUTCOME_PASS),
                                      (enum outcome)value_at(&c->to, id, OUTCOME_PASS) };
        const uint64_t ran = (uint64_t)value_at(&c->both, id / BLOCK_CASES, 0);
        const enum change change = change_of(&d);
        if (d.was != d.now && (ran >> id % BLOCK_CASES & 1))
            *PUSH(c->differences[change], c->counts[change]) = d;
    }
}

/* [[case, change, was, now], ...], by change and then by case. */
static json_t *page_of(const struct comparison *c, const struct filter *page)
{
    json_t *rows = json_array();
    size_t skip = page->offset;
    for (enum change change = 0; change < N_CHANGES; change++) {
        for (size_t i = skip; i < c->counts[change] && json_array_size(rows) < page->limit; i++) {
            const struct difference *d = &c->differences[change][i];
            json_array_append_new(rows,
                                  json_pack("[Isss]", (json_int_t)d->case_id, change_names[change],
                                            outcome_name(d->was), outcome_name(d->now)));
        }
        skip -= MIN(skip, c->counts[change]);
    }
    return rows;
}

/* The bug that the case `c` last showed on a build. */
#define BUG_ON(build)                                                                 \
    "(SELECT " BUG_OF_OUTCOME " FROM latest l JOIN outcomes o ON o.id = l.outcome_id" \
    " WHERE l.case_id = c.id AND l.build_id = " build ")"

static void add_cases(struct view *view, int64_t from, int64_t to, const struct filter *page)
{
    AUTO(comparison_clear) struct comparison c = { 0 };
    load(view->transaction.store, from, to, &c);
    find_differences(&c);
    json_t *counts = json_object();
    for (enum change change = 0; change < N_CHANGES; change++)
        json_object_set_new(counts, change_names[change],
                            json_integer((json_int_t)c.counts[change]));
    json_object_set_new(view->object, "counts", counts);

    json_auto_t *rows = page_of(&c, page);
    view_rows(
        view, "cases",
        SQL("SELECT c.id AS \"case\", c.name, value ->> 1 AS change, value ->> 2 AS \"from\","
            " value ->> 3 AS \"to\", o.detail, " BUG_OF_OUTCOME " AS bug,"
            " " BUG_ON("?1") " AS from_bug, " BUG_ON(
                "?2") " AS to_bug FROM json_each(?3)"
                      " CROSS JOIN cases c ON c.id = value ->> 0 CROSS JOIN latest l"
                      " ON l.case_id = c.id AND l.build_id = iif(value ->> 3 = 'pass', ?1, ?2)"
                      " CROSS JOIN outcomes o ON o.id = l.outcome_id ORDER BY key",
            SQL_INT(from), SQL_INT(to), SQL_JSON(rows)));
}

int compare_choices(struct store *store, json_t **ret, struct error *error)
{
    AUTO_VIEW view = view_begin(store);
    view_rows(&view, "builds", SQL(SELECT_BUILDS " ORDER BY b.driver, b.first_seen, b.id"));
    return view_end(&view, ret, error);
}

int compare_builds(struct store *store, int64_t from, int64_t to, const struct filter *page,
                   json_t **ret, struct error *error)
{
    AUTO_VIEW view = view_begin(store);
    const int64_t ids[] = { from, to };
    for (size_t i = 0; i < ARRAY_SIZE(ids); i++)
        if (!sql_number(store, SQL("SELECT 1 FROM builds WHERE id = ?", SQL_INT(ids[i]))))
            return view_missing(&view, "build", ids[i], error);
    view_rows(&view, "builds",
              SQL(SELECT_BUILDS " WHERE b.id IN (?1, ?2) ORDER BY b.id = ?2", SQL_INT(from),
                  SQL_INT(to)));
    add_cases(&view, from, to, page);
    view_rows(&view, "bugs",
              SQL("SELECT id, title, status, iif(first_bad = ?2, 'broke', 'fixed') AS change"
                  " FROM bugs b WHERE duplicate_of IS NULL AND (first_bad = ?2 AND last_good = ?1"
                  " OR ?2 IN (fixed_in, last_good)"
                  "  AND EXISTS (SELECT 1 FROM bad_builds WHERE bug_id = b.id AND build_id = ?1))"
                  " ORDER BY change, id LIMIT ?3",
                  SQL_INT(from), SQL_INT(to), SQL_INT(BUGS_SHOWN)));
    return view_end(&view, ret, error);
}
