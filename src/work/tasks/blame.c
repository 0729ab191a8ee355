/*
 * A reduction ends with a blame. This is for the open bugs that had none: those that could not be
 * reduced, that have a new reproducer, or that are from an older database. A new release in the
 * configuration has them all blamed again.
 */
#include <inttypes.h>

#include "base/clock.h"
#include "base/log.h"
#include "store/blames.h"
#include "versions/releases.h"
#include "work/work.h"

struct blames {
    uint64_t deadline_ms; /* by clock_ms, or 0 */
    struct ids
        taken; /* reproducers; one whose driver would not start waits for the next discovery */
};

static int find_culprit(struct tester *tester, const struct suspect *s, uint32_t jobs,
                        struct blame *ret, struct error *error)
{
    struct blame_options options = { .rate = s->rate, .jobs = jobs };
    AUTO_CASE *c = NULL;
    AUTO_CASE *original = NULL;
    struct case_record record;
    int r = pool_find(tester->helpers->pool, s->driver, &options.driver, error);
    if (r >= 0 && s->original_id)
        r = cases_get(tester->store, s->original_id, &original, &record, error);
    if (r >= 0)
        r = cases_get(tester->store, s->case_id, &c, &record, error);
    if (r >= 0 && s->run_phase_hang && options.driver->hardware &&
        !tester->config->daemon.reduce_hardware_hangs)
        r = FAIL(error, EDOM, "it hangs a hardware device");
    if (r >= 0)
        r = cases_set_running(tester->store, s->case_id, tester->boot_id, error);
    if (r < 0)
        return r;
    options.original = original;
    options.provenance = origin_provenance(record.origin);
    const int blamed = blame_case(tester->helpers, c, &options, ret, error);
    r = cases_set_running(tester->store, s->case_id, NULL, error);
    return r < 0 ? r : blamed;
}

static int run(struct work *work, void *state, const struct task *task, struct error *error)
{
    (void)state;
    AUTO_SUSPECT s = { 0 };
    AUTO_BLAME blame = { 0 };
    int r = blames_load(work->store, task->bug, &s, error);
    if (r < 0)
        return r;
    work_tell_blaming(work, s.bug);
    r = find_culprit(work->tester, &s, task->cores, &blame, error);
    if (r == -ENODEV) {
        log_warning("cannot blame bug %" PRId64 " now: %s", s.bug, error->message);
        return 0;
    }
    if (r == -EDOM || r == -ENOEXEC)
        blame_nothing(error->message, &blame);
    else if (r < 0)
        return r;
    r = tester_check_fresh(work->tester, error);
    if (r >= 0)
        r = blames_save(work->store, &s, &blame, error);
    AUTO_FREE char *name = culprit_name(blame.culprit);
    if (r >= 0)
        log_info("the culprit of bug %" PRId64 " is %s", s.bug, name ? name : "unknown");
    return r;
}

static void clear(void *state)
{
    ids_free(&((struct blames *)state)->taken);
}

static int start(struct work *work, void *state, struct error *error)
{
    (void)work;
    (void)error;
    clear(state);
    ((struct blames *)state)->taken = (struct ids){ 0 };
    return 0;
}

static json_t *releases_under_test(const struct tester *tester)
{
    const struct helpers *helpers = tester->helpers;
    json_t *drivers = json_object();
    for (size_t i = 0; i < pool_count(helpers->pool); i++) {
        const struct driver *d = pool_driver(helpers->pool, i);
        if (strings_has(&tester->under_test, d->name))
            json_object_set_new(drivers, d->name, releases_names(&helpers->releases, d));
    }
    return drivers;
}

static int next(struct work *work, void *state, struct task *task, struct error *error)
{
    struct blames *all = state;
    if (!all->deadline_ms && work->plan.purpose == FOR_ONCE && work->plan.reduce_ms != UINT64_MAX)
        all->deadline_ms = clock_ms() + work->plan.reduce_ms;
    if (all->deadline_ms && clock_ms() >= all->deadline_ms)
        return 0;
    AUTO_IDS bugs = { 0 };
    json_auto_t *drivers = releases_under_test(work->tester);
    int r = blames_due(work->store, drivers, &bugs, error);
    for (size_t i = 0; r >= 0 && i < bugs.count; i++) {
        AUTO_SUSPECT s = { 0 };
        r = blames_load(work->store, bugs.items[i], &s, error);
        if (r < 0 || ids_have(&all->taken, s.reproducer) || work_has(work, s.bug, s.case_id))
            continue;
        *PUSH(all->taken.items, all->taken.count) = s.reproducer;
        task->case_id = s.case_id;
        task->bug = s.bug;
        return 1;
    }
    return MIN(r, 0);
}

const struct task_kind task_blame = { sizeof(struct blames), clear, start, next, run, CORES_SPARE };
