#include "fuzz/fuzzer.h"

#include <sys/random.h>

#include "base/clock.h"
#include "base/random.h"
#include "driver/stacks/settings.h"
#include "fuzz/corpus.h"
#include "fuzz/sources/builtins/screen.h"
#include "store/fuzzing.h"

/* Hangs, at a minute or more each, get one part in this many of the time. */
#define HANG_SHARE 8
/* A stint under the same settings lasts for so many of the driver's cheapest builds. */
enum { STINT_BUILDS = 40, STINT_MIN_MS = 500, STINT_MAX_MS = 10000 };

static void drop_held(struct fuzz_target *t)
{
    while (t->n_held > 0)
        draw_clear(&t->held[--t->n_held]);
    free(MOVE(t->held));
}

static void forget_build(struct fuzz_target *t)
{
    steering_free(MOVE(t->steering));
    corpus_free(MOVE(t->corpus));
    screen_free(MOVE(t->screen));
    strings_free(&t->open_settings);
}

void fuzzer_clear(struct fuzzer *f)
{
    for (size_t i = 0; i < f->n_targets; i++) {
        free(f->targets[i].name);
        free(f->targets[i].settings);
        forget_build(&f->targets[i]);
        drop_held(&f->targets[i]);
    }
    ids_free(&f->files);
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
    for (size_t i = 0; i < f->n_targets; i++) {
        f->targets[i].driver = NULL;
        drop_held(&f->targets[i]);
    }
    for (size_t i = 0; i < pool_count(pool); i++) {
        const struct driver *d = pool_driver(pool, i);
        if (!strings_has(names, d->name))
            continue;
        struct fuzz_target *t = target_named(f, d->name);
        /* What was learnt of another build may no longer hold. */
        if (t->build != builds[i]) {
            forget_build(t);
            t->steering = steering_new();
            t->corpus = corpus_new();
            settings_list_open(d, &t->open_settings);
            t->fixed_ms = 0;
        }
        t->driver = d;
        t->build = builds[i];
        t->spent_ms = t->settings_end = 0;
        t->cursors[SOURCE_cases] = 0;
    }
}

bool fuzzer_uses(const struct fuzzer *f, size_t source)
{
    return !f->plan.sources || f->plan.sources >> source & 1;
}

/*
 * A source whose every case is new and valid is taken to be worth most. While none finds anything,
 * time goes by the square root of this.
 */
static double first_weight(const struct source *source)
{
    return source->kind == SOURCE_FAILING ? 0
           : source->is_finite            ? 1
           : source->kind == SOURCE_TRIED ? 0.125
                                          : 3;
}

int fuzzer_start(struct fuzzer *f, const struct fuzz_plan *plan, struct error *error)
{
    /* Machines that fuzz side by side should not all draw the same kernels. */
    uint32_t random_seed;
    if (getrandom(&random_seed, sizeof random_seed, 0) < 0)
        return FAIL(error, errno, "cannot choose a seed: %s", strerror(errno));
    f->plan = *plan;
    f->next_seed = plan->has_seeds ? plan->first_seed : random_seed;
    for (struct fuzz_target *t = f->targets; t < f->targets + f->n_targets; t++) {
        if (!t->screen)
            t->screen = screen_new(plan->builtins, plan->builtins != NULL);
        for (size_t i = 0; i < SOURCE_COUNT; i++)
            t->shares[i].weight = fuzzer_uses(f, i) ? first_weight(sources[i]) : 0;
    }
    fuzzer_refill(f);
    if (!f->started_ms)
        f->started_ms = clock_ms();
    return 0;
}

void fuzzer_stop(struct fuzzer *f)
{
    f->earlier_ms = fuzzer_elapsed_ms(f);
    f->started_ms = 0;
}

static bool has_cases(struct fuzzer *f, const struct fuzz_target *t)
{
    pthread_mutex_lock(&f->lock);
    bool has = t->n_held > 0;
    for (size_t i = 0; i < SOURCE_COUNT; i++)
        has |= fuzzer_uses(f, i) && !t->shares[i].is_dry;
    pthread_mutex_unlock(&f->lock);
    return t->driver && has;
}

bool fuzzer_draws(struct fuzzer *f)
{
    bool any = f->plan.has_seeds && f->next_seed <= f->plan.last_seed;
    for (size_t i = 0; !f->plan.has_seeds && i < f->n_targets; i++)
        any |= has_cases(f, &f->targets[i]);
    return any && f->started_ms &&
           (!f->plan.draw_ms || clock_ms() < f->started_ms + f->plan.draw_ms);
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
        if (!has_cases(f, t) || clock_ms() < t->rests_until ||
            (best && best->spent_ms <= t->spent_ms))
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

void fuzzer_refill(struct fuzzer *f)
{
    pthread_mutex_lock(&f->lock);
    for (size_t i = 0; i < f->n_targets; i++)
        shares_refill(f->targets[i].shares, SOURCE_COUNT);
    pthread_mutex_unlock(&f->lock);
}

size_t fuzzer_choose_source(struct fuzzer *f, struct fuzz_target *t)
{
    pthread_mutex_lock(&f->lock);
    size_t source = shares_choose(t->shares, SOURCE_COUNT);
    for (size_t i = 0; i < SOURCE_COUNT; i++)
        if (sources[i]->kind == SOURCE_FAILING && fuzzer_uses(f, i) && !t->shares[i].is_dry)
            source = i;
    pthread_mutex_unlock(&f->lock);
    return source;
}

void fuzzer_note_dry(struct fuzzer *f, struct fuzz_target *t, size_t source)
{
    pthread_mutex_lock(&f->lock);
    t->shares[source].is_dry = true;
    pthread_mutex_unlock(&f->lock);
}

/* None, one or two, about equally often. */
static char *pick_settings(const struct strings *open, uint64_t seed)
{
    struct random dice = { seed };
    AUTO_STRINGS picked = { 0 };
    for (uint32_t n = open->count > 0 ? random_below(&dice, 3) : 0; n > 0; n--) {
        const char *setting = open->items[random_below(&dice, (uint32_t)open->count)];
        if (!settings_find_rival(&picked, setting))
            strings_add(&picked, setting);
    }
    strings_sort(&picked);
    return picked.count > 0 ? strings_join(&picked, " ") : NULL;
}

char *fuzzer_choose_settings(struct fuzzer *f, struct fuzz_target *t)
{
    pthread_mutex_lock(&f->lock);
    if (t->spent_ms >= t->settings_end) {
        free(t->settings);
        t->settings = t->settings_end ? pick_settings(&t->open_settings, f->next_seed) : NULL;
        t->settings_end =
            t->spent_ms + MIN(MAX(STINT_BUILDS * t->fixed_ms, STINT_MIN_MS), STINT_MAX_MS);
    }
    char *settings = xstrdup(t->settings);
    pthread_mutex_unlock(&f->lock);
    return settings;
}

void fuzzer_retire_settings(struct fuzzer *f, struct fuzz_target *t, const char *settings)
{
    struct strings kept = { 0 };
    pthread_mutex_lock(&f->lock);
    for (size_t i = 0; i < t->open_settings.count; i++)
        if (!str_has_word(settings, t->open_settings.items[i]))
            strings_add(&kept, t->open_settings.items[i]);
    strings_free(&t->open_settings);
    t->open_settings = kept;
    free(MOVE(t->settings));
    pthread_mutex_unlock(&f->lock);
}

void fuzzer_hold(struct fuzzer *f, struct fuzz_target *t, struct draw *d)
{
    pthread_mutex_lock(&f->lock);
    *PUSH(t->held, t->n_held) = *d;
    *d = (struct draw){ 0 };
    pthread_mutex_unlock(&f->lock);
}

bool fuzzer_release(struct fuzzer *f, struct fuzz_target *t, struct draw *ret)
{
    pthread_mutex_lock(&f->lock);
    const bool any = t->n_held > 0;
    if (any)
        *ret = t->held[--t->n_held];
    if (t->n_held == 0)
        free(MOVE(t->held));
    pthread_mutex_unlock(&f->lock);
    return any;
}
