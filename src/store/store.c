/* Opening a state directory. Nothing is written to a database until it is known to be ours. */
#include "store/store.h"

#include <limits.h>
#include <signal.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "base/stop.h"
#include "store/private.h"

enum { BUSY_POLL_US = 10000, BUSY_POLLS = 1500, BUSY_POLLS_WHEN_STOPPING = 100 };

static int on_busy(void *context, int polls)
{
    (void)context;
    usleep(BUSY_POLL_US);
    return polls < (stop_requested() ? BUSY_POLLS_WHEN_STOPPING : BUSY_POLLS);
}

static void on_size_limit(int number)
{
    (void)number;
}

/* The write then fails, as on a full disk. Unlike SIG_IGN, a handler is not passed to children. */
static void survive_size_limit(void)
{
    const struct sigaction action = { .sa_handler = on_size_limit, .sa_flags = SA_RESTART };
    sigaction(SIGXFSZ, &action, NULL);
}

/* A folder that already holds something keeps the mode that its owner gave it. */
static int make_state_dir(const char *dir, struct error *error)
{
    AUTO_STRINGS entries = { 0 };
    struct stat st;
    int r = dir_make(dir, 0770, error);
    if (r == 0)
        r = dir_list(dir, &entries, error);
    if (r < 0)
        return r;
    if (!entries.count && stat(dir, &st) == 0 && !(st.st_mode & S_ISVTX))
        (void)chmod(dir, S_ISGID | S_IRWXU | S_IRWXG); /* it may be another's to change */
    return 0;
}

/* Version 0.1.0 let everyone read them, private cases and all. Only their owner can mend that. */
static void shut_others_out(const struct store *store)
{
    static const char *const suffixes[] = { "", "-wal", "-shm" };
    struct stat st;
    for (size_t i = 0; i < ARRAY_SIZE(suffixes); i++) {
        AUTO_FREE char *path = xasprintf("%s%s", store->path, suffixes[i]);
        if (stat(path, &st) == 0 && st.st_mode & S_IRWXO)
            (void)chmod(path, st.st_mode & (S_IRWXU | S_IRWXG));
    }
    if (stat(store->dir, &st) == 0 && (st.st_mode & ALLPERMS) == (S_ISGID | 0775))
        (void)chmod(store->dir, S_ISGID | 0770);
}

static int no_database(const struct store *store, struct error *error)
{
    return FAIL(error, ENOENT, "no database in %s yet; run `clbugd --once`, or give --state-dir",
                store->dir);
}

static int find_or_create(struct store *store, enum store_mode mode, struct error *error)
{
    if (access(store->path, F_OK) == 0)
        return 0;
    if (errno != ENOENT)
        return FAIL(error, errno, "cannot open %s: %s", store->path, strerror(errno));
    if (mode < STORE_CREATE)
        return no_database(store, error);
    const int r = make_state_dir(store->dir, error);
    if (r < 0)
        return r;
    /* SQLite gives the WAL the mode of this file. */
    AUTO(fd_close) int fd = shared_file_open(store->path, error);
    return MIN(fd, 0);
}

char *database_uri(const char *path, const char *parameters)
{
    AUTO_BUF uri = { 0 };
    buf_adds(&uri, path[0] == '/' ? "file://" : "file:");
    for (const char *c = path; *c; c++)
        buf_addf(&uri, strchr("%?#", *c) ? "%%%02X" : "%c", *c);
    buf_addf(&uri, "?%s", parameters);
    return buf_take(&uri);
}

int store_connect(struct store *store, const char *path, const char *parameters,
                  struct error *error)
{
    AUTO_FREE char *uri = database_uri(path, parameters);
    survive_size_limit();
    if (sqlite3_open_v2(uri, &store->db,
                        SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE | SQLITE_OPEN_NOMUTEX |
                            SQLITE_OPEN_URI,
                        NULL) != SQLITE_OK)
        return sql_failure(store, error);
    /* One who may only read cannot create the WAL, so it has to stay. */
    int persist = 1;
    sqlite3_file_control(store->db, "main", SQLITE_FCNTL_PERSIST_WAL, &persist);
    sqlite3_db_config(store->db, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, NULL);
    sqlite3_busy_handler(store->db, on_busy, NULL);
    return store_check_length(store, path, error);
}

/*
 * Another program, such as the sqlite3 shell, removes the WAL when it is the last to close. One who
 * cannot make a new one then reads the file as it is: no WAL also means no writer.
 */
static int connect_database(struct store *store, struct error *error)
{
    AUTO_FREE char *wal = xasprintf("%s-wal", store->path);
    const bool frozen = access(wal, F_OK) < 0 && access(store->dir, W_OK) < 0;
    /* Without the right to write, SQLite falls back to reading. */
    const int r =
        store_connect(store, store->path, frozen ? "mode=rw&immutable=1" : "mode=rw", error);
    if (r < 0)
        return r;
    return sql_script(store,
                      "PRAGMA foreign_keys = ON; PRAGMA synchronous = FULL;"
                      "PRAGMA journal_size_limit = 8388608; PRAGMA temp_store = MEMORY",
                      error);
}

int store_malformed(const struct store *store, const char *flaw, struct error *error)
{
    return FAIL(error, EBADMSG, "%s is malformed (%s); restore it, or move it away to start afresh",
                store->path, flaw);
}

int store_check_integrity(struct store *store, struct error *error)
{
    AUTO_FREE char *finding = NULL;
    const int r = sql_string(store, SQL("PRAGMA quick_check(1)"), &finding, error);
    if (r < 0 || str_eq(finding, "ok"))
        return MIN(r, 0);
    const char *last_line = finding ? strrchr(finding, '\n') : NULL;
    return store_malformed(store, last_line ? last_line + 1 : finding, error);
}

/* Only a daemon renames it: a copy that is opened elsewhere must still say who saw its bugs. */
static int name_host(struct store *store, bool rename, struct error *error)
{
    char name[HOST_NAME_MAX + 1] = "";
    if (gethostname(name, sizeof name - 1) < 0)
        return FAIL(error, errno, "cannot get the host's name: %s", strerror(errno));
    return sql_do(
        store,
        SQL("UPDATE hosts SET name = ?1 WHERE id = 1 AND name <> ?1 AND (name = '' OR ?2)",
            SQL_TEXT(name), SQL_INT(rename)),
        error);
}

static int make_ready(struct store *store, enum store_mode mode, struct error *error)
{
    const int version = schema_version(store, error);
    if (version < 0)
        return version;
    if (version == 0 && mode < STORE_CREATE)
        return no_database(store, error);

    int r = mode == STORE_DAEMON ? store_check_integrity(store, error) : 0;
    if (r == 0 && (size_t)version < n_migrations)
        r = schema_migrate(store, error);
    if (r == 0 && mode >= STORE_CREATE)
        r = name_host(store, mode == STORE_DAEMON, error);
    if (r == 0 && mode != STORE_READ)
        sqlite3_db_config(store->db, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 0, NULL);
    return r;
}

struct store *store_new(const char *state_dir)
{
    struct store *store = xcalloc(1, sizeof *store);
    store->dir = xstrdup(state_dir);
    store->path = path_join(state_dir, "clbugd.db");
    store->lock_fd = -1;
    pthread_mutexattr_t recursive;
    pthread_mutexattr_init(&recursive);
    pthread_mutexattr_settype(&recursive, PTHREAD_MUTEX_RECURSIVE);
    pthread_mutex_init(&store->mutex, &recursive);
    pthread_mutexattr_destroy(&recursive);
    return store;
}

int store_open(const char *state_dir, enum store_mode mode, struct store **ret, struct error *error)
{
    AUTO_STORE *store = store_new(state_dir);
    int r = find_or_create(store, mode, error);
    if (r == 0 && mode == STORE_DAEMON)
        r = lock_as_daemon(store, error);
    if (r == 0)
        r = connect_database(store, error);
    if (r == 0)
        r = make_ready(store, mode, error);
    if (r < 0)
        return r;
    shut_others_out(store);
    *ret = MOVE(store);
    return 0;
}

void store_free(struct store *store)
{
    if (!store)
        return;
    statements_clear(&store->statements);
    sqlite3_close(store->db);
    lock_release(store);
    pthread_mutex_destroy(&store->mutex);
    free(store->dir);
    free(store->path);
    free(store);
}

void store_rest(struct store *store)
{
    pthread_mutex_lock(&store->mutex);
    sqlite3_db_release_memory(store->db);
    pthread_mutex_unlock(&store->mutex);
}

const char *store_dir(const struct store *store)
{
    return store->dir;
}
