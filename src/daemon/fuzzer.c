#include "daemon/fuzzer.h"

#include "base/clock.h"
#include "base/parallel.h"
#include "store/fuzzing.h"

/* Hangs, at a minute or more each, get one part in this many of the time. */
#define HANG_SHARE 8

struct fuzzer *fuzzer_new(void)
{
    struct fuzzer *f = xcalloc(1, sizeof *f);
    pthread_mutex_init(&f->lock, NULL);
    return f;
}

static void free_lanes(struct lane *lanes, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        free(lanes[i].name);
        steering_free(lanes[i].steering);
    }
    free(lanes);
}

void fuzzer_free(struct fuzzer *f)
{
    if (!f)
        return;
    free_lanes(f->lanes, f->n_lanes);
    ids_free(&f->bugs);
    ids_free(&f->taken);
    pthread_mutex_destroy(&f->lock);
    free(f);
}

/* What was learnt of another build may no longer hold. */
static void inherit(struct lane *lane, struct lane *old, size_t n_old)
{
    for (struct lane *was = old; was && was < old + n_old; was++) {
        if (!str_eq(was->name, lane->name))
            continue;
        lane->kernels = was->kernels;
        lane->failures = was->failures;
        lane->steering = was->build == lane->build ? MOVE(was->steering) : NULL;
    }
    lane->steering = lane->steering ? lane->steering : steering_new();
}

int fuzzer_use_rig(struct fuzzer *f, struct rig *rig, struct error *error)
{
    const char *why_missing;
    const struct driver *checker = pool_checker(rig->helpers->pool, &why_missing);
    if (!checker)
        return FAIL(error, ENOPKG, "fuzzing needs the checker: %s", why_missing);
    if (!rig->under_test.count)
        return FAIL(error, ENOPKG, "there is no driver to fuzz; `bugctl doctor` says why");

    struct lane *old = MOVE(f->lanes);
    const size_t n_old = f->n_lanes;
    f->n_lanes = 0;
    for (size_t i = 0; i < pool_count(rig->helpers->pool); i++) {
        const struct driver *d = pool_driver(rig->helpers->pool, i);
        if (!strings_has(&rig->under_test, d->name))
            continue;
        struct lane *lane = PUSH(f->lanes, f->n_lanes);
        *lane = (struct lane){ .name = xstrdup(d->name),
                               .screen.driver = d,
                               .build = rig->builds[i],
                               .rides_along = drivers_share_stack(d, checker) };
        inherit(lane, old, n_old);
    }
    free_lanes(old, n_old);
    f->rig = rig;
    f->jobs = rig->config->daemon.jobs ? rig->config->daemon.jobs : parallel_cores();
    return 0;
}

bool fuzzer_is_over(const struct fuzzer *f)
{
    return f->plan.end_ms && clock_ms() >= f->plan.end_ms;
}

uint64_t fuzzer_elapsed_ms(const struct fuzzer *f)
{
    return f->earlier_ms + (f->started_ms ? clock_ms() - f->started_ms : 0);
}

bool fuzzer_affords_hang(const struct fuzzer *f, uint64_t cost_ms)
{
    if (f->plan.end_ms && clock_ms() + cost_ms > f->plan.end_ms)
        return false;
    return f->plan.has_seeds ||
           (f->hang_ms + cost_ms) * HANG_SHARE <= fuzzer_elapsed_ms(f) * f->jobs;
}

void fuzzer_note_bug(struct fuzzer *f, int64_t bug)
{
    pthread_mutex_lock(&f->lock);
    if (bug && !ids_have(&f->bugs, bug))
        *PUSH(f->bugs.items, f->bugs.count) = bug;
    pthread_mutex_unlock(&f->lock);
}

int fuzzer_judge(struct fuzzer *f, const struct rig_job *job, struct rig_answer *answer,
                 struct error *error)
{
    const int r = rig_judge(f->rig, job, answer, error);
    for (size_t i = 0; i < answer->bugs.count; i++)
        fuzzer_note_bug(f, answer->bugs.items[i]);
    return r;
}

const struct ids *fuzzer_bugs(const struct fuzzer *f)
{
    return &f->bugs;
}

json_t *fuzzer_summary(struct fuzzer *f)
{
    json_t *drivers = json_array();
    for (const struct lane *lane = f->lanes; lane < f->lanes + f->n_lanes; lane++)
        json_array_append_new(drivers, json_pack("{s:s, s:I, s:I}", "name", lane->name, "kernels",
                                                 (json_int_t)lane->kernels, "failures",
                                                 (json_int_t)lane->failures));
    return json_pack("{s:I, s:I, s:I, s:o}", "kernels", (json_int_t)f->kernels, "invalid",
                     (json_int_t)f->invalid, "seconds", (json_int_t)(fuzzer_elapsed_ms(f) / 1000),
                     "drivers", drivers);
}

int lane_learn_causes(const struct rig *rig, struct lane *lane, struct error *error)
{
    json_auto_t *rows = NULL;
    const int r = fuzzing_reproducers(rig->store, lane->name, &rows, error);
    size_t i;
    const json_t *row;
    json_array_foreach (rows, i, row) {
        const int64_t id = json_integer_value(json_object_get(row, "id"));
        if (steering_knows(lane->steering, id))
            continue;
        const struct traits traits = traits_of_cause(json_object_get(row, "cause"));
        steering_add_cause(lane->steering, id, &traits,
                           json_is_true(json_object_get(row, "named")) ? WASTE_NAMED
                                                                       : WASTE_UNNAMED);
    }
    return MIN(r, 0);
}
