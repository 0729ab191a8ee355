#include "fuzz/fuzzer.h"

#include <sys/random.h>

#include "base/clock.h"
#include "store/fuzzing.h"

/* Hangs, at a minute or more each, get one part in this many of the time. */
#define HANG_SHARE 8

void fuzzer_clear(struct fuzzer *f)
{
    for (size_t i = 0; i < f->n_targets; i++) {
        free(f->targets[i].name);
        steering_free(f->targets[i].steering);
    }
    free(f->targets);
    ids_free(&f->bugs);
}

static struct fuzz_target *target_named(struct fuzzer *f, const char *name)
{
    for (size_t i = 0; i < f->n_targets; i++)
        if (str_eq(f->targets[i].name, name))
            return &f->targets[i];
    struct fuzz_target *t = PUSH(f->targets, f->n_targets);
    t->name = xstrdup(name);
    return t;
}

void fuzzer_set_drivers(struct fuzzer *f, const struct pool *pool, const int64_t *builds,
                        const struct strings *names)
{
    for (size_t i = 0; i < f->n_targets; i++)
        f->targets[i].driver = NULL;
    for (size_t i = 0; i < pool_count(pool); i++) {
        const struct driver *d = pool_driver(pool, i);
        if (!strings_has(names, d->name))
            continue;
        struct fuzz_target *t = target_named(f, d->name);
        /* What was learnt of another build may no longer hold. */
        if (t->build != builds[i]) {
            steering_free(t->steering);
            t->steering = steering_new();
            t->fixed_ms = 0;
        }
        t->driver = d;
        t->build = builds[i];
        t->spent_ms = 0;
    }
}

int fuzzer_start(struct fuzzer *f, const struct fuzz_plan *plan, struct error *error)
{
    /* Machines that fuzz side by side should not all draw the same kernels. */
    uint32_t random_seed;
    if (getrandom(&random_seed, sizeof random_seed, 0) < 0)
        return FAIL(error, errno, "cannot choose a seed: %s", strerror(errno));
    f->plan = *plan;
    f->next_seed = plan->has_seeds ? plan->first_seed : random_seed;
    if (!f->started_ms)
        f->started_ms = clock_ms();
    return 0;
}

void fuzzer_stop(struct fuzzer *f)
{
    f->earlier_ms = fuzzer_elapsed_ms(f);
    f->started_ms = 0;
}

bool fuzzer_draws(const struct fuzzer *f)
{
    return f->started_ms && (!f->plan.draw_ms || clock_ms() < f->started_ms + f->plan.draw_ms) &&
           (!f->plan.has_seeds || f->next_seed <= f->plan.last_seed);
}

uint64_t fuzzer_elapsed_ms(const struct fuzzer *f)
{
    return f->earlier_ms + (f->started_ms ? clock_ms() - f->started_ms : 0);
}

uint64_t fuzzer_deadline(const struct fuzzer *f)
{
    return f->plan.end_ms ? f->started_ms + f->plan.end_ms : 0;
}

bool fuzzer_affords_hang(const struct fuzzer *f, uint64_t cost_ms)
{
    if (fuzzer_deadline(f) && clock_ms() + cost_ms > fuzzer_deadline(f))
        return false;
    return f->plan.has_seeds ||
           (f->hang_ms + cost_ms) * HANG_SHARE <= fuzzer_elapsed_ms(f) * f->jobs;
}

/* A driver with a new bug waits for it to be reduced, or it would only hit that bug again. */
int fuzzer_choose(struct fuzzer *f, struct store *store, struct fuzz_target **ret,
                  struct error *error)
{
    struct fuzz_target *best = NULL;
    for (struct fuzz_target *t = f->targets; t < f->targets + f->n_targets; t++) {
        if (!t->driver || clock_ms() < t->rests_until || (best && best->spent_ms <= t->spent_ms))
            continue;
        int64_t unreduced = 0;
        const int r = fuzzing_count_unreduced(store, t->name, &unreduced, error);
        if (r < 0)
            return r;
        if (unreduced <= f->jobs / 4)
            best = t;
    }
    *ret = best;
    return best != NULL;
}

void fuzzer_note_bug(struct fuzzer *f, int64_t bug)
{
    pthread_mutex_lock(&f->lock);
    if (bug && !ids_have(&f->bugs, bug))
        *PUSH(f->bugs.items, f->bugs.count) = bug;
    pthread_mutex_unlock(&f->lock);
}

json_t *fuzzer_summary(const struct fuzzer *f)
{
    json_t *drivers = json_array();
    for (const struct fuzz_target *t = f->targets; t && t < f->targets + f->n_targets; t++)
        json_array_append_new(drivers, json_pack("{s:s, s:I, s:I}", "name", t->name, "kernels",
                                                 (json_int_t)t->kernels, "failures",
                                                 (json_int_t)t->failures));
    return json_pack("{s:I, s:I, s:I, s:o}", "kernels", (json_int_t)f->kernels, "invalid",
                     (json_int_t)f->invalid, "seconds", (json_int_t)(fuzzer_elapsed_ms(f) / 1000),
                     "drivers", drivers);
}
