#include "merge_fixture.h"

#include "base/file.h"

static struct store *hosts[26];

int hosts_open(void **state)
{
    (void)state;
    state_dir = xstrdup("/tmp/clbugd-hosts-XXXXXX");
    return mkdtemp(state_dir) ? 0 : -1;
}

int hosts_close(void **state)
{
    for (size_t i = 0; i < ARRAY_SIZE(hosts); i++)
        store_free(MOVE(hosts[i]));
    store = NULL;
    return fixture_close(state);
}

static char *dir_of(char host)
{
    return xasprintf("%s/%c", state_dir, host);
}

void on(char host)
{
    store = hosts[host - 'a'];
    if (store)
        return;
    AUTO_FREE char *dir = dir_of(host);
    OK(store_open(dir, STORE_CREATE, &store, &error));
    hosts[host - 'a'] = store;
    OK(sql_do(store, SQL("PRAGMA synchronous = OFF"), &error));
    OK(sql_do(store, SQL("UPDATE hosts SET name = char(?) WHERE id = 1", SQL_INT(host)), &error));
    install("cpu", "1");
}

void copy_to(char copy)
{
    AUTO_FREE char *dir = dir_of(copy);
    AUTO_FREE char *path = path_join(dir, "clbugd.db");
    OK(dir_make(dir, 0700, &error));
    OK(sql_do(store, SQL("VACUUM INTO ?", SQL_TEXT(path)), &error));
}

struct merge_counts merge(const char *sources)
{
    struct merge_counts counts = { 0 };
    for (const char *host = sources; *host; host++) {
        AUTO_FREE char *dir = dir_of(*host);
        AUTO_SNAPSHOT *source = NULL;
        OK(snapshot_take(dir, &source, &error));
        OK(merge_snapshot(store, source, &counts, &error));
    }
    return counts;
}

void let_time_pass(void)
{
    static const char *const statements[] = {
        "UPDATE events SET at = at - 60",
        "UPDATE outcomes SET at = at - 60",
        "UPDATE bugs SET first_seen = first_seen - 60, last_seen = last_seen - 60",
    };
    for (size_t i = 0; i < ARRAY_SIZE(hosts); i++)
        for (size_t j = 0; hosts[i] && j < ARRAY_SIZE(statements); j++)
            OK(sql_do(hosts[i], SQL(statements[j]), &error));
}

static char *lines_of(const char *query)
{
    AUTO_STRINGS lines = { 0 };
    OK(sql_strings(store, SQL(query), &lines, &error));
    return strings_join(&lines, "; ");
}

char *describe_bugs(void)
{
    return lines_of(
        "SELECT printf('%s, %d hits, %s, approval %d, %d..%d, fix %s, keys %s', status, hits,"
        " c.name, needs_approval, first_seen, last_seen,"
        " (SELECT version FROM builds WHERE id = fixed_in),"
        " (SELECT group_concat(substr(key, 1, 9)) FROM (SELECT key FROM keys JOIN members m"
        "  ON member_id = keys.bug_id WHERE m.bug_id = b.id ORDER BY key)))"
        " FROM bugs b JOIN reproducers r ON r.id = reproducer_id"
        " JOIN cases c ON c.id = coalesce(reduced_id, original_id)"
        " WHERE status <> 'duplicate' ORDER BY 1");
}

void assert_no_news(const char *sources)
{
    const int64_t changes = number_of("SELECT total_changes()");
    const struct merge_counts counts = merge(sources), none = { 0 };
    assert_memory_equal(&counts, &none, sizeof none);
    assert_int_equal(number_of("SELECT total_changes()"), changes);
}

int64_t bug_with(const char *key)
{
    return sql_number(store, SQL("SELECT coalesce(duplicate_of, id) FROM keys"
                                 " JOIN bugs ON id = bug_id WHERE key = ?",
                                 SQL_TEXT(key)));
}

void assert_query(const char *query, const char *expected)
{
    AUTO_FREE char *actual = lines_of(query);
    assert_string_equal(actual, expected);
}
