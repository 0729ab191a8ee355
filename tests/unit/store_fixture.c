#include "store_fixture.h"

#include "base/file.h"
#include "store/builds.h"
#include "store/outbox.h"
#include "store/pending.h"
#include "store/retests.h"

struct store *store;
char *state_dir;
struct error error;

int fixture_open(void **state)
{
    (void)state;
    state_dir = xstrdup("/tmp/clbugd-store-XXXXXX");
    if (!mkdtemp(state_dir) || store_open(state_dir, STORE_CREATE, &store, &error) < 0)
        return -1;
    install("cpu", "1");
    return 0;
}

int fixture_close(void **state)
{
    (void)state;
    store_free(MOVE(store));
    const int r = dir_remove(state_dir);
    free(state_dir);
    return r;
}

int64_t install(const char *driver, const char *version)
{
    const struct driver d = { .name = (char *)driver,
                              .version = (char *)version,
                              .build = digest_of(version, strlen(version)) };
    struct build_record build = { 0 };
    OK(build_register(store, &d, &build, &error));
    return build.id;
}

static int64_t present_build(const char *driver)
{
    return sql_number(store, SQL("SELECT build_id FROM drivers WHERE name = ?", SQL_TEXT(driver)));
}

struct kernel_case *case_numbered(const char *number)
{
    AUTO_FREE char *text = xasprintf("/*!\n[config]\nname: case %s\n!*/\n"
                                     "kernel void k(global int *o) { *o = %s; }\n",
                                     number, number);
    struct kernel_case *c = NULL;
    OK(case_parse(text, "k.cl", &c, &error));
    return c;
}

int try_record(const struct run *run, struct filing *ret)
{
    const struct driver d = { .name = (char *)(run->driver ? run->driver : "cpu") };
    struct result result = {
        .driver = &d,
        .outcome = run->outcome || run->passes ? run->outcome : OUTCOME_WRONG,
        .phase = run->passes     ? PHASE_NONE
                 : run->in_build ? PHASE_BUILD
                                 : PHASE_RUN,
        .verdict = run->verdict || run->passes ? run->verdict : VERDICT_DRIVER_BUG,
        .detail = "some detail",
        .runs = run->runs ? run->runs : 2,
        .failures = run->runs || run->passes ? run->failures : 2,
        .duration_ms = run->duration_ms,
        .title = "provisional",
        .failure.signature = (char *)run->signature,
    };
    result.failure.outcome = result.outcome;
    result.failure.phase = result.phase;
    AUTO_CASE *c = case_numbered(run->number);
    struct case_record stored;
    const int r = cases_put(store, c, run->origin, 0, &stored, &error);
    if (r < 0)
        return r;
    const struct observation seen = { c, stored.id, present_build(d.name), &result,
                                      run->reproducer_id };
    return outcomes_record(store, &seen, ret, &error);
}

int64_t record(const struct run *run)
{
    struct filing filing = { 0 };
    OK(try_record(run, &filing));
    return filing.bug;
}

int64_t reduce_about(int64_t bug, const char *number, const char *key, const char *construct)
{
    AUTO_PENDING *p = NULL;
    assert_int_equal(pending_load(store, bug, &p, &error), 1);
    AUTO_CASE *reduced = case_numbered(number);
    json_auto_t *evidence = json_pack("{s:i, s:i}", "runs", 2, "failures", 2);
    struct reduction reduction = {
        .reduced = reduced, .complete = true, .title = "reduced", .evidence = evidence
    };
    keys_take(&reduction.keys, KEY_KERNEL, xstrdup(key));
    if (construct)
        keys_take(&reduction.keys, KEY_CONSTRUCT, xstrdup(construct));
    OK(pending_finish(store, p, present_build(p->driver), &reduction, &bug, &error));
    keys_free(&reduction.keys);
    return bug;
}

int64_t reduce_to(int64_t bug, const char *number, const char *key)
{
    return reduce_about(bug, number, key, NULL);
}

int64_t number_of(const char *query)
{
    int64_t number = 0;
    OK(sql_integer(store, SQL(query), &number, &error));
    return number;
}

void add_tracker(void)
{
    const struct strings all = { 0 };
    const struct recipient team = { .name = "team", .drivers = &all, .daily_cap = 10 };
    OK(outbox_register(store, &team, 1, &error));
}

int64_t messages(void)
{
    return number_of("SELECT count(*) FROM outbox");
}

int64_t open_bug(const char *original, const char *reduced, const char *key)
{
    return reduce_to(RECORD(.number = original), reduced, key);
}

bool passes_retest(int64_t bug, int64_t build)
{
    const int r = retests_finish(store, bug, build, RETEST_PASSES, NULL, &error);
    OK(r);
    return r;
}

bool needs_approval(int64_t id)
{
    AUTO_BUG *bug = NULL;
    OK(bug_load(store, id, &bug, &error));
    return bug->needs_approval;
}

void assert_history(int64_t id, const char *kinds)
{
    AUTO_BUG *bug = NULL;
    OK(bug_load(store, id, &bug, &error));
    AUTO_BUF history = { 0 };
    size_t i;
    const json_t *event;
    json_array_foreach (bug->events, i, event)
        buf_join(&history, " ", json_get_text(event, "kind"));
    assert_string_equal(buf_text(&history), kinds);
}

void assert_bug(int64_t id, enum bug_status status, uint32_t hits)
{
    AUTO_BUG *bug = NULL;
    OK(bug_load(store, id, &bug, &error));
    assert_string_equal(bug_status_name(bug->status), bug_status_name(status));
    assert_int_equal(bug->hits, hits);
}

void assert_reproducer(int64_t id, const char *number)
{
    AUTO_BUG *bug = NULL;
    OK(bug_load(store, id, &bug, &error));
    AUTO_FREE char *statement = xasprintf("*o = %s;", number);
    const char *text = bug->reduced ? bug->reduced : bug->original;
    if (!strstr(text, statement))
        fail_msg("no '%s' in %s", statement, text);
}
