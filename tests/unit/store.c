/* The database: opening, locking, transactions, failing writes, and staying bounded. */
#include "store_fixture.h"

#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "base/inputs.h"
#include "store/filter.h"
#include "store/snapshot.h"

static char *in_state(const char *name)
{
    return path_join(state_dir, name);
}

static struct digest digest_of_file(const char *name)
{
    AUTO_FREE char *path = in_state(name);
    AUTO_BUF bytes = { 0 };
    OK(file_read(path, 1 << 24, &bytes, &error));
    return digest_of(buf_text(&bytes), bytes.length);
}

static void assert_refused_untouched(enum store_mode first, const char *message)
{
    store_free(MOVE(store));
    const struct digest before = digest_of_file("clbugd.db");
    for (int mode = first; mode <= STORE_DAEMON; mode++) {
        assert_true(store_open(state_dir, mode, &store, &error) < 0);
        if (!strstr(error.message, message) || !strstr(error.message, state_dir))
            fail_msg("no path and '%s' in: %s", message, error.message);
        assert_string_equal(digest_of_file("clbugd.db").hex, before.hex);
    }
}

static void overwrite(long offset, size_t length)
{
    store_free(MOVE(store));
    AUTO_FREE char *path = in_state("clbugd.db");
    AUTO_BUF bytes = { 0 };
    OK(file_read(path, 1 << 24, &bytes, &error));
    memset(bytes.data + offset, 'x', length);
    inputs_exempt(path);
    OK(file_write(path, bytes.data, bytes.length, &error));
}

static void assert_only_the_group_shares(const char *dir, mode_t mask)
{
    AUTO_STORE *other = NULL;
    const mode_t before = umask(mask);
    OK(store_open(dir, STORE_DAEMON, &other, &error));
    umask(before);

    struct stat st;
    assert_int_equal(stat(dir, &st), 0);
    assert_int_equal(st.st_mode & 07777, 02770);
    AUTO_STRINGS files = { 0 };
    OK(dir_list(dir, &files, &error));
    assert_int_equal(files.count, 4);
    for (size_t i = 0; i < files.count; i++) {
        assert_int_equal(stat(files.items[i], &st), 0);
        assert_int_equal(st.st_mode & 0777, 0660);
    }
}

static void the_group_may_write_and_others_not_read_whatever_the_umask(void **state)
{
    (void)state;
    const mode_t masks[] = { 0, 022, 077 };
    for (size_t i = 0; i < ARRAY_SIZE(masks); i++) {
        AUTO_FREE char *dir = xasprintf("%s/%zu/b %%41?#", state_dir, i);
        assert_only_the_group_shares(dir, masks[i]);
    }
}

static void a_state_directory_that_all_could_read_is_closed(void **state)
{
    (void)state;
    store_free(MOVE(store));
    const char *const names[] = { "clbugd.db", "clbugd.db-wal", "clbugd.db-shm", "." };
    for (size_t i = 0; i < ARRAY_SIZE(names); i++) {
        AUTO_FREE char *path = in_state(names[i]);
        assert_int_equal(chmod(path, str_eq(names[i], ".") ? 02775 : 0664), 0);
    }
    assert_only_the_group_shares(state_dir, 022);
}

/* Returns the file's size. The reader is the last to close, so the WAL keeps what `change` wrote.
 */
static off_t close_with_wal(const char *change)
{
    store_free(MOVE(store));
    OK(store_open(state_dir, STORE_READ, &store, &error));
    OK(sql_script(store, change, &error));
    store_free(MOVE(store));
    AUTO_FREE char *path = in_state("clbugd.db");
    struct stat st;
    assert_int_equal(stat(path, &st), 0);
    return st.st_size;
}

static void cut_to(off_t size)
{
    AUTO_FREE char *path = in_state("clbugd.db");
    assert_int_equal(truncate(path, size), 0);
}

static void a_database_cut_short_is_refused(void **state)
{
    (void)state;
    const off_t size = close_with_wal("UPDATE hosts SET name = 'changed'");
    const off_t sizes[] = { size - 1, size - 1080, size - 4096, 4096, 50, 10 };
    for (size_t i = 0; i < ARRAY_SIZE(sizes); i++) {
        cut_to(sizes[i]);
        assert_refused_untouched(STORE_READ, "cut short");
        AUTO_SNAPSHOT *snapshot = NULL;
        assert_int_equal(snapshot_take(state_dir, &snapshot, &error), -EBADMSG);
    }
}

static void an_unfinished_checkpoint_is_no_loss(void **state)
{
    (void)state;
    RECORD(.number = "1");
    cut_to(close_with_wal("VACUUM") - 3 * 4096 - 1080);
    OK(store_open(state_dir, STORE_DAEMON, &store, &error));
    assert_reproducer(1, "1");
}

static void reading_creates_nothing(void **state)
{
    (void)state;
    AUTO_FREE char *dir = in_state("none");
    struct store *other = NULL;
    assert_int_equal(store_open(dir, STORE_READ, &other, &error), -ENOENT);
    assert_int_equal(store_open(dir, STORE_WRITE, &other, &error), -ENOENT);
    assert_false(dir_exists(dir));
}

static void the_wal_outlives_the_last_connection(void **state)
{
    (void)state;
    store_free(MOVE(store));
    AUTO_FREE char *wal = in_state("clbugd.db-wal");
    assert_int_equal(access(wal, F_OK), 0);
}

static void only_a_daemon_renames_the_host(void **state)
{
    (void)state;
    assert_int_equal(number_of("SELECT name <> '' FROM hosts"), 1);
    OK(sql_do(store, SQL("UPDATE hosts SET name = 'some other'"), &error));
    for (int mode = STORE_CREATE; mode <= STORE_DAEMON; mode++) {
        store_free(MOVE(store));
        OK(store_open(state_dir, mode, &store, &error));
        assert_int_equal(number_of("SELECT name = 'some other' FROM hosts"), mode == STORE_CREATE);
    }
}

static void a_newer_database_is_refused(void **state)
{
    (void)state;
    OK(sql_do(store, SQL("PRAGMA user_version = 999"), &error));
    assert_refused_untouched(STORE_READ, "newer clbugd");
}

static void another_programs_database_is_refused(void **state)
{
    (void)state;
    OK(sql_do(store, SQL("PRAGMA application_id = 0"), &error));
    assert_refused_untouched(STORE_READ, "not a clbugd database");
}

static void a_file_that_is_no_database_is_refused(void **state)
{
    (void)state;
    overwrite(0, 100);
    assert_refused_untouched(STORE_READ, "not a database");
}

static void the_daemon_refuses_a_damaged_page(void **state)
{
    (void)state;
    const int64_t page = number_of("SELECT rootpage FROM sqlite_master WHERE name = 'tallies'");
    overwrite((page - 1) * number_of("PRAGMA page_size"), 64);
    assert_refused_untouched(STORE_DAEMON, "malformed");
}

static void there_is_one_daemon_and_one_lock_holder(void **state)
{
    (void)state;
    struct store *daemon = NULL, *second = NULL;
    assert_false(store_daemon_runs(store));
    OK(store_open(state_dir, STORE_DAEMON, &daemon, &error));
    assert_true(store_daemon_runs(store));
    assert_int_equal(store_open(state_dir, STORE_DAEMON, &second, &error), -EBUSY);
    assert_int_equal(store_lock(store, &error), -EBUSY);
    store_free(daemon);
    OK(store_lock(store, &error));
    assert_false(store_daemon_runs(store));
}

static void the_first_failure_undoes_a_whole_transaction(void **state)
{
    (void)state;
    struct transaction outer = sql_begin(store);
    OK(sql_do(store, SQL("INSERT INTO unreadable VALUES ('a', '', 0)"), &error));
    struct transaction inner = sql_begin(store);
    assert_true(sql_do(store, SQL("INSERT INTO nowhere VALUES (1)"), NULL) < 0);
    assert_true(sql_commit(&inner, NULL) < 0);
    assert_true(sql_do(store, SQL("INSERT INTO unreadable VALUES ('b', '', 0)"), NULL) < 0);
    assert_true(sql_commit(&outer, &error) < 0);
    assert_non_null(strstr(error.message, "nowhere"));
    assert_int_equal(number_of("SELECT count(*) FROM unreadable"), 0);
}

static void a_transaction_that_is_left_is_undone(void **state)
{
    (void)state;
    {
        AUTO_TRANSACTION t = sql_begin(store);
        OK(sql_do(store, SQL("INSERT INTO unreadable VALUES ('a', '', 0)"), &error));
    }
    assert_int_equal(number_of("SELECT count(*) FROM unreadable"), 0);
}

static void rows_become_json_whatever_their_bytes(void **state)
{
    (void)state;
    json_auto_t *row = NULL;
    OK(sql_row(store,
               SQL("SELECT ? AS text, 1 AS \"b:bool\", 86399 AS \"t:time\", '[1]' AS \"j:json\","
                   " ? AS none",
                   SQL_TEXT("a\xff"), SQL_ID(0)),
               &row, &error));
    AUTO_FREE char *text = json_dumps(row, JSON_COMPACT | JSON_ENSURE_ASCII);
    assert_string_equal(text, "{\"text\":\"a\\uFFFD\",\"b\":true,\"t\":\"1970-01-01T23:59:59Z\","
                              "\"j\":[1],\"none\":null}");
    assert_int_equal(sql_do(store, SQL("SELECT ?, ?", SQL_INT(1)), &error), -EINVAL);
}

/* Each limit lets one more page be written, until the failure and its bug fit. */
static void a_full_disk_stores_all_of_a_failure_or_none(void **state)
{
    (void)state;
    RECORD(.number = "1", .passes = true);
    OK(sql_do(store, SQL("PRAGMA wal_checkpoint(TRUNCATE)"), &error));
    struct rlimit unlimited;
    assert_int_equal(getrlimit(RLIMIT_FSIZE, &unlimited), 0);
    unsigned failures = 0;
    for (rlim_t bytes = 0;; bytes += 4096, failures++) {
        struct filing filing;
        setrlimit(RLIMIT_FSIZE, &(struct rlimit){ bytes, unlimited.rlim_max });
        const int r = try_record(&(struct run){ .number = "1" }, &filing);
        setrlimit(RLIMIT_FSIZE, &unlimited);
        assert_int_equal(number_of("SELECT count(*) FROM outcomes"), 1 + (r >= 0));
        assert_int_equal(number_of("SELECT count(*) FROM bugs"), r >= 0);
        if (r >= 0)
            break;
        assert_non_null(strstr(error.message, "disk is full"));
    }
    assert_true(failures > 10);
    assert_int_equal(number_of("SELECT integrity_check = 'ok' FROM pragma_integrity_check"), 1);
}

static void old_repeats_are_rolled_up_and_still_counted(void **state)
{
    (void)state;
    for (int i = 0; i < 5; i++) {
        RECORD(.number = "1", .passes = true);
        RECORD(.number = "2", .passes = i < 2);
    }
    OK(outcomes_roll_up(store, 3600, &error));
    assert_int_equal(number_of("SELECT count(*) FROM outcomes"), 10);
    OK(sql_do(store, SQL("UPDATE outcomes SET at = at - 7200"), &error));
    OK(outcomes_roll_up(store, 3600, &error));
    /* The newest of each case, and the change from pass to wrong. */
    assert_int_equal(number_of("SELECT group_concat(id) = '6,9,10'"
                               " FROM (SELECT id FROM outcomes ORDER BY id)"),
                     1);
    assert_int_equal(number_of("SELECT sum(count) FROM tallies WHERE outcome = 'pass'"), 7);
}

static void only_a_case_from_another_boot_is_suspect(void **state)
{
    (void)state;
    RECORD(.number = "1", .passes = true);
    RECORD(.number = "2", .passes = true);
    OK(cases_set_running(store, 1, "this", &error));
    OK(cases_set_running(store, 2, "earlier", &error));
    AUTO_STRINGS names = { 0 };
    OK(cases_find_suspects(store, "this", &names, &error));
    OK(cases_find_suspects(store, "next", &names, &error));
    assert_int_equal(names.count, 1);
    assert_string_equal(names.items[0], "case 2");
}

static int64_t time_of(const char *text, bool is_end)
{
    AUTO_GIVEN_FILTER given = { 0 };
    if (filter_read(&given, is_end ? "until" : "since", text, &error) < 0)
        return -1;
    return is_end ? given.filter.until : given.filter.since;
}

static void times_are_read_as_people_write_them(void **state)
{
    (void)state;
    assert_int_equal(time_of("1970-01-02", false), 86400);
    assert_int_equal(time_of("1970-01-02", true), 2 * 86400);
    assert_int_equal(time_of("1970-01-01T01:00", false), 3600);
    assert_int_equal(time_of("1970-01-01T01:00:05Z", true), 3606);
    assert_in_range(time_of("0s", false) - time_of("2d", false), 2 * 86400 - 60, 2 * 86400 + 60);
    const char *const bad[] = { "",         "2026", "2026-02-31", "2026-13-01", "2026-01-01x",
                                "31-01-26", "soon" };
    for (size_t i = 0; i < ARRAY_SIZE(bad); i++)
        assert_int_equal(time_of(bad[i], false), -1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        STORE_TEST(the_group_may_write_and_others_not_read_whatever_the_umask),
        STORE_TEST(a_state_directory_that_all_could_read_is_closed),
        STORE_TEST(a_database_cut_short_is_refused),
        STORE_TEST(an_unfinished_checkpoint_is_no_loss),
        STORE_TEST(reading_creates_nothing),
        STORE_TEST(the_wal_outlives_the_last_connection),
        STORE_TEST(only_a_daemon_renames_the_host),
        STORE_TEST(a_newer_database_is_refused),
        STORE_TEST(another_programs_database_is_refused),
        STORE_TEST(a_file_that_is_no_database_is_refused),
        STORE_TEST(the_daemon_refuses_a_damaged_page),
        STORE_TEST(there_is_one_daemon_and_one_lock_holder),
        STORE_TEST(the_first_failure_undoes_a_whole_transaction),
        STORE_TEST(a_transaction_that_is_left_is_undone),
        STORE_TEST(rows_become_json_whatever_their_bytes),
        STORE_TEST(a_full_disk_stores_all_of_a_failure_or_none),
        STORE_TEST(old_repeats_are_rolled_up_and_still_counted),
        STORE_TEST(only_a_case_from_another_boot_is_suspect),
        STORE_TEST(times_are_read_as_people_write_them),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
