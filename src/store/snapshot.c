/*
 * An ordinary reader of a database in WAL mode creates or rewrites the files beside it. So how the
 * original is opened depends on which of them it has.
 */
#include "store/snapshot.h"

#include <unistd.h>

#include "base/file.h"
#include "store/private.h"
#include "store/store.h"

/* Copies that a writer may spoil by starting in the middle of them. */
enum { COPY_TRIES = 3 };

static bool has_file(const struct store *store, const char *suffix)
{
    AUTO_FREE char *path = xasprintf("%s%s", store->path, suffix);
    return access(path, F_OK) == 0;
}

/* Whoever has the database open has both files, and the locks that keep a copy whole are there. */
static bool may_be_in_use(const struct store *store)
{
    return has_file(store, "-wal") && has_file(store, "-shm");
}

static int open_untouched(struct store *store, bool in_use, struct error *error)
{
    if (in_use)
        return store_connect(store, store->path, "mode=ro&readonly_shm=1", error);
    if (!has_file(store, "-wal"))
        return store_connect(store, store->path, "mode=ro&immutable=1", error);
    /* A connection that believes itself alone keeps the WAL's index in memory. */
    const int r = store_connect(store, store->path, "mode=ro&vfs=unix-none", error);
    return r < 0 ? r : sql_script(store, "PRAGMA locking_mode = EXCLUSIVE", error);
}

static int back_up(struct store *original, struct store *copy, struct error *error)
{
    sqlite3_backup *backup = sqlite3_backup_init(copy->db, "main", original->db, "main");
    if (!backup)
        return sql_failure(copy, error);
    const int code = sqlite3_backup_step(backup, -1);
    sqlite3_backup_finish(backup);
    if (code == SQLITE_DONE)
        return 0;
    return FAIL(error, EIO, "cannot copy %s to %s: %s%s", original->path,
                sqlite3_db_filename(copy->db, "main"), sqlite3_errstr(code),
                code == SQLITE_FULL ? "; set TMPDIR to a folder with more room" : "");
}

/* Returns 1; or 0 if a writer has started meanwhile. */
static int try_copy(struct store *copy, struct error *error)
{
    AUTO_STORE *original = store_new(copy->dir);
    const bool in_use = may_be_in_use(original);
    int r = open_untouched(original, in_use, error);
    if (r >= 0)
        r = schema_version(original, error);
    if (r == 0)
        r = FAIL(error, ENOENT, "%s is empty", original->path);
    if (r >= 0)
        r = back_up(original, copy, error);
    if (in_use != may_be_in_use(original))
        return 0;
    return r < 0 ? r : 1;
}

static int copy_whole(struct store *copy, struct error *error)
{
    for (int i = 0; i < COPY_TRIES; i++) {
        const int r = try_copy(copy, error);
        if (r != 0)
            return MIN(r, 0);
    }
    return FAIL(error, EBUSY, "%s keeps changing; try again", copy->path);
}

/* What a merge relies on, and the schema cannot enforce. Each query finds a breach. */
static const struct {
    const char *flaw, *query;
} rules[] = {
    { "a row refers to one that is missing", "SELECT 1 FROM pragma_foreign_key_check" },
    { "it does not say whose it is", "SELECT 1 WHERE 1 NOT IN (SELECT id FROM hosts)" },
    { "a bug has no case", "SELECT 1 FROM bugs WHERE id NOT IN (SELECT bug_id FROM reproducers)" },
    { "a bug is a duplicate of a duplicate, or of another driver's bug",
      "SELECT 1 FROM bugs b JOIN bugs h ON h.id = b.duplicate_of"
      " WHERE h.duplicate_of IS NOT NULL OR h.driver <> b.driver" },
    { "a driver build is not described in JSON",
      "SELECT 1 FROM builds WHERE NOT json_valid(description)" },
};

static int check_rules(struct store *copy, struct error *error)
{
    for (size_t i = 0; i < ARRAY_SIZE(rules); i++) {
        const int r = sql_each(copy, SQL(rules[i].query), NULL, NULL, error);
        if (r != 0)
            return r < 0 ? r : store_malformed(copy, rules[i].flaw, error);
    }
    return 0;
}

static int check_is_there(const struct store *store, struct error *error)
{
    if (access(store->path, R_OK) == 0)
        return 0;
    if (errno == ENOTDIR)
        return FAIL(error, ENOTDIR, "%s is not a folder; name the state directory", store->dir);
    if (errno == ENOENT && dir_exists(store->dir))
        return FAIL(error, ENOENT, "%s is not a state directory: it has no %s", store->dir,
                    path_base(store->path));
    return FAIL(error, errno, "cannot read %s: %s", store->path, strerror(errno));
}

static int make_scratch(struct snapshot *snapshot, struct error *error)
{
    const char *root = getenv("TMPDIR");
    AUTO_FREE char *scratch = path_join(root && *root ? root : "/tmp", "clbugd-merge-XXXXXX");
    if (!mkdtemp(scratch))
        return FAIL(error, errno, "cannot make %s: %s; set TMPDIR", scratch, strerror(errno));
    snapshot->scratch = MOVE(scratch);
    return 0;
}

/* The copy goes by the original's name, which is the one that a message must give. */
static int fill(struct store *copy, const char *path, struct error *error)
{
    int r = store_connect(copy, path, "mode=rwc", error);
    if (r >= 0)
        r = sql_script(copy, "PRAGMA synchronous = OFF", error);
    if (r >= 0)
        r = copy_whole(copy, error);
    if (r >= 0)
        r = store_check_integrity(copy, error);
    if (r >= 0)
        r = schema_migrate_unshared(copy, error);
    if (r >= 0)
        r = check_rules(copy, error);
    return r < 0 ? r : sql_script(copy, "PRAGMA journal_mode = DELETE", error);
}

int snapshot_take(const char *state_dir, struct snapshot **ret, struct error *error)
{
    AUTO_SNAPSHOT *snapshot = xcalloc(1, sizeof *snapshot);
    AUTO_STORE *copy = store_new(state_dir);
    int r = check_is_there(copy, error);
    if (r >= 0)
        r = make_scratch(snapshot, error);
    if (r < 0)
        return r;
    snapshot->original = xstrdup(copy->path);
    snapshot->path = path_join(snapshot->scratch, path_base(copy->path));
    r = fill(copy, snapshot->path, error);
    if (r < 0)
        return r;
    *ret = MOVE(snapshot);
    return 0;
}

void snapshot_free(struct snapshot *snapshot)
{
    if (!snapshot)
        return;
    if (snapshot->scratch)
        (void)dir_remove(snapshot->scratch); /* nothing depends on it */
    free(snapshot->original);
    free(snapshot->scratch);
    free(snapshot->path);
    free(snapshot);
}
