#include "store/decisions.h"

#include <inttypes.h>

#include "store/history.h"
#include "store/life.h"
#include "store/outbox.h"

/* Ends the transaction. A failure of the database comes before any refusal that it led to. */
static int conclude(struct transaction *t, int result, struct error *error)
{
    const int r = sql_commit(t, error);
    return r < 0 ? r : result;
}

static int check_is_head(struct store *store, int64_t bug, struct error *error)
{
    const int64_t head = life_head(store, bug);
    if (!head)
        return bug_missing(bug, error);
    if (head != bug)
        return FAIL(error, EINVAL,
                    "bug %" PRId64 " is a duplicate of bug %" PRId64
                    "; name that one, or `bugctl reopen %" PRId64 "` first",
                    bug, head, bug);
    return 0;
}

static int duplicate(struct store *store, int64_t bug, int64_t of, struct error *error)
{
    const int64_t head = life_head(store, of);
    if (!head)
        return bug_missing(of, error);
    if (head == bug || of == bug)
        return FAIL(error, EINVAL, "bug %" PRId64 " cannot be a duplicate of %s", bug,
                    of == bug ? "itself" : "its own duplicate");
    if (life_head(store, bug) == head)
        return 0;
    const int r = check_is_head(store, bug, error);
    if (r < 0)
        return r;
    if (sql_number(store, SQL("SELECT count(DISTINCT driver) FROM bugs WHERE id IN (?, ?)",
                              SQL_INT(bug), SQL_INT(head))) > 1)
        return FAIL(error, EINVAL,
                    "bugs %" PRId64 " and %" PRId64
                    " are in different drivers, and a bug is one cause in one driver",
                    bug, of);
    life_set_parted(store, bug, head, false);
    life_duplicate(store, bug, head, BY_DUP);
    return 1;
}

int decide_duplicate(struct store *store, int64_t bug, int64_t of, struct error *error)
{
    AUTO_TRANSACTION t = sql_begin(store);
    return conclude(&t, duplicate(store, bug, of, error), error);
}

static int ignore(struct store *store, int64_t bug, const char *reason, struct error *error)
{
    const int r = check_is_head(store, bug, error);
    if (r < 0 || life_status(store, bug) == BUG_IGNORED)
        return r;
    life_move(store, bug, BUG_IGNORED, "ignored", 0, reason);
    return 1;
}

int decide_ignore(struct store *store, int64_t bug, const char *reason, struct error *error)
{
    AUTO_TRANSACTION t = sql_begin(store);
    return conclude(&t, ignore(store, bug, reason, error), error);
}

static int reopen(struct store *store, int64_t bug, struct error *error)
{
    const int64_t head = life_head(store, bug);
    if (!head)
        return bug_missing(bug, error);
    const enum bug_status status = life_status(store, bug);
    if (status == BUG_NEW || status == BUG_OPEN || status == BUG_REGRESSED)
        return 0;

    if (head != bug) {
        life_detach(store, bug);
        life_set_parted(store, bug, head, true);
        history_take_opening(store, bug);
    }

    /* Trackers that heard of a fix must hear that it did not hold, and that build is no fix. */
    const int64_t fixed_in =
        sql_number(store, SQL("SELECT fixed_in FROM bugs WHERE id = ?", SQL_INT(bug)));
    life_forget_fix(store, bug, 0);
    sql_do(store, SQL("UPDATE bugs SET stalled = false WHERE id = ?", SQL_INT(bug)), NULL);
    if (fixed_in)
        sql_do(
            store,
            SQL("INSERT OR IGNORE INTO bad_builds VALUES (?, ?)", SQL_INT(bug), SQL_INT(fixed_in)),
            NULL);
    life_move(store, bug, life_was_opened(store, bug) ? BUG_OPEN : BUG_NEW,
              fixed_in ? "regressed" : "reopened", fixed_in, BY_REOPEN);
    outbox_catch_up(store, bug);
    return 1;
}

int decide_reopen(struct store *store, int64_t bug, struct error *error)
{
    AUTO_TRANSACTION t = sql_begin(store);
    return conclude(&t, reopen(store, bug, error), error);
}

static int approve(struct store *store, int64_t bug, struct error *error)
{
    const int r = check_is_head(store, bug, error);
    if (r < 0)
        return r;
    if (sql_run(store,
                SQL("UPDATE reproducers SET approved_at = unixepoch()"
                    " WHERE id = (SELECT reproducer_id FROM bugs WHERE id = ? AND needs_approval)",
                    SQL_INT(bug)),
                NULL) <= 0)
        return 0;
    life_refresh(store, bug);
    life_event(store, bug, "approved", 0, NULL);
    return 1;
}

int decide_approve(struct store *store, int64_t bug, struct error *error)
{
    AUTO_TRANSACTION t = sql_begin(store);
    return conclude(&t, approve(store, bug, error), error);
}
