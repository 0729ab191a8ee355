/*
 * A worker starts with no thread of ours attending: its greeting waits in the socket until a job
 * takes it. So warming costs the caller one spawn, and a job can take a worker that is half
 * started.
 */
#include "driver/workers.h"

#include "base/clock.h"
#include "driver/cloning.h"
#include "driver/exchange.h"
#include "driver/stacks/list.h"
#include "driver/stacks/settings.h"

/* Compilers spend a fifth of their time in malloc and page faults, and fork copies page tables. */
#define QUICK_HEAP                                                         \
    "GLIBC_TUNABLES=glibc.malloc.tcache_count=2000:glibc.malloc.hugetlb=1" \
    ":glibc.malloc.top_pad=16777216:glibc.malloc.trim_threshold=67108864"
#define START_TRIES 3
#define FIRST_REST_MS 5000
#define LONGEST_REST_MS 600000

struct workers *workers_new(struct driver *d, const struct route *route, struct worker *first)
{
    struct workers *workers = xcalloc(1, sizeof *workers);
    workers->driver = d;
    route_copy(&workers->route, route);
    pthread_mutex_init(&workers->lock, NULL);
    if (first)
        *PUSH(workers->idle, workers->n_idle) = first;
    return workers;
}

void workers_free(struct workers *workers)
{
    if (!workers)
        return;
    workers_rest(workers);
    pthread_mutex_destroy(&workers->lock);
    route_clear(&workers->route);
    driver_free(workers->driver);
    free(workers);
}

void workers_rest(struct workers *workers)
{
    pthread_mutex_lock(&workers->lock);
    while (workers->n_idle > 0)
        worker_free(workers->idle[--workers->n_idle]);
    free(MOVE(workers->idle));
    while (workers->n_kept > 0)
        worker_free(workers->kept[--workers->n_kept]);
    free(MOVE(workers->kept));
    workers->wanted = workers->busy;
    pthread_mutex_unlock(&workers->lock);
}

/* Under the lock. The rest doubles with each setback beyond the `free_tries`. */
static void note_setback(struct workers *workers, const char *why, uint32_t free_tries)
{
    error_set(&workers->why, "%s", why);
    if (++workers->setbacks <= free_tries)
        return;
    const uint64_t rest = (uint64_t)FIRST_REST_MS << MIN(workers->setbacks - free_tries - 1, 16);
    workers->resting_until = clock_ms() + MIN(rest, LONGEST_REST_MS);
}

void workers_suspend(struct workers *workers, const char *why)
{
    pthread_mutex_lock(&workers->lock);
    workers->suspended = why != NULL;
    if (why)
        note_setback(workers, why, 0);
    else
        workers->resting_until = workers->setbacks = 0;
    pthread_mutex_unlock(&workers->lock);
    if (why)
        workers_rest(workers);
}

enum readiness workers_readiness(struct workers *workers, struct error *error)
{
    pthread_mutex_lock(&workers->lock);
    enum readiness readiness = workers->suspended ? WORKERS_NEEDS_PROBE : WORKERS_READY;
    if (clock_ms() < workers->resting_until) {
        readiness = WORKERS_RESTING;
        error_set(error, "%s", workers->why.message);
    }
    pthread_mutex_unlock(&workers->lock);
    return readiness;
}

static struct worker *remove_from(struct worker **list, size_t *count, size_t at)
{
    struct worker *w = list[at];
    memmove(list + at, list + at + 1, (--*count - at) * sizeof *list);
    return w;
}

static struct worker *remove_idle(struct workers *workers, size_t at)
{
    return remove_from(workers->idle, &workers->n_idle, at);
}

/* No case is to blame for a worker that died while it was idle. */
static void drop_dead(struct workers *workers)
{
    for (size_t i = workers->n_idle; i-- > 0;)
        if (workers->idle[i]->greeted && child_ended(workers->idle[i]->child, NULL))
            worker_free(remove_idle(workers, i));
}

static size_t count_unused(const struct workers *workers)
{
    size_t count = 0;
    for (size_t i = 0; i < workers->n_idle; i++)
        count += workers->idle[i]->jobs == 0;
    return count;
}

void workers_spare(struct workers *workers, uint32_t count)
{
    pthread_mutex_lock(&workers->lock);
    drop_dead(workers);
    /* A start that fails here fails again for the next job, which reports it. */
    struct worker *w;
    while (workers->setbacks == 0 && count_unused(workers) < count &&
           worker_start(&workers->route, (struct variant){ 0 }, &w, NULL) == 0)
        *PUSH(workers->idle, workers->n_idle) = w;
    workers->wanted = MAX(workers->wanted, workers->busy + workers->n_idle);
    pthread_mutex_unlock(&workers->lock);
}

void workers_expect(struct workers *workers, uint32_t jobs)
{
    pthread_mutex_lock(&workers->lock);
    workers->wanted = MAX(workers->wanted, jobs);
    pthread_mutex_unlock(&workers->lock);
}

/* A used worker is the fastest, and leaves the unused ones for the jobs that need them. */
static struct worker *take_idle(struct workers *workers, bool fresh)
{
    pthread_mutex_lock(&workers->lock);
    drop_dead(workers);
    size_t best = workers->n_idle;
    for (size_t i = 0; i < workers->n_idle; i++)
        if (workers->idle[i]->jobs > 0 ? !fresh : best == workers->n_idle)
            best = i;
    struct worker *w = best < workers->n_idle ? remove_idle(workers, best) : NULL;
    pthread_mutex_unlock(&workers->lock);
    return w;
}

/* Each fresh job leaves one more used worker behind, so the oldest of those make way. */
static void put_idle(struct workers *workers, struct worker *w)
{
    pthread_mutex_lock(&workers->lock);
    *PUSH(workers->idle, workers->n_idle) = w;
    for (size_t i = 0; i < workers->n_idle && workers->n_idle > workers->wanted + 1;)
        if (workers->idle[i]->jobs > 0)
            worker_free(remove_idle(workers, i));
        else
            i++;
    pthread_mutex_unlock(&workers->lock);
}

static struct worker *take_kept(struct workers *workers, const char *env, bool with_clone)
{
    struct worker *w = NULL;
    pthread_mutex_lock(&workers->lock);
    for (size_t i = workers->n_kept; !w && i-- > 0;)
        if (str_eq(workers->kept[i]->env, env) && workers->kept[i]->has_clone == with_clone &&
            !child_ended(workers->kept[i]->child, NULL))
            w = remove_from(workers->kept, &workers->n_kept, i);
    pthread_mutex_unlock(&workers->lock);
    return w;
}

static void put_kept(struct workers *workers, struct worker *w)
{
    pthread_mutex_lock(&workers->lock);
    *PUSH(workers->kept, workers->n_kept) = w;
    while (workers->n_kept > workers->wanted + 1)
        worker_free(remove_from(workers->kept, &workers->n_kept, 0));
    pthread_mutex_unlock(&workers->lock);
}

static bool is_usual(struct variant variant)
{
    return !variant.env && !variant.big_stack && !variant.unconfined;
}

/* An outcome must never be put down to a build that did not produce it. */
static int greet(struct workers *workers, struct worker *w, struct variant variant,
                 struct error *error)
{
    AUTO_HELLO hello = { 0 };
    const int r = worker_greet(w, &hello, error);
    if (r < 0)
        return r;
    const struct capabilities *has = &hello.drivers[hello.opened]->capabilities,
                              *usual = &workers->driver->capabilities;
    /* It could rightly refuse what it is taken to have. */
    if (variant.has_settings &&
        (!str_eq(has->extensions, usual->extensions) || !str_eq(has->features, usual->features)))
        return FAIL(error, ENOTSUP, "it has other extensions under the case's settings");
    if (variant.env || str_eq(hello.drivers[hello.opened]->build.hex, workers->driver->build.hex))
        return 0;
    workers->stale = true;
    return FAIL(error, ESTALE, "another build of it has been installed since it was found");
}

static int try_to_get(struct workers *workers, const struct job *job, struct variant variant,
                      struct worker **ret, struct error *error)
{
    AUTO_WORKER *w = job->starts_worker  ? NULL
                     : is_usual(variant) ? take_idle(workers, job->fresh)
                     : (job->keeps_worker || job->in_clone) && !job->fresh
                         ? take_kept(workers, variant.env, job->in_clone)
                         : NULL;
    int r = w ? 0 : worker_start(&workers->route, variant, &w, error);
    if (r == 0 && !w->greeted)
        r = greet(workers, w, variant, error);
    if (r == 0 && job->in_clone) {
        r = w->has_clone ? cloning_await(w) : cloning_begin(w, workers->driver);
        if (r < 0)
            error_set(error, "its worker cannot be cloned");
    }
    if (r == -ECANCELED && (is_usual(variant) || w->has_clone))
        (is_usual(variant) ? put_idle : put_kept)(workers, MOVE(w));
    if (r == 0)
        *ret = MOVE(w);
    return r;
}

/* `why` is NULL if it went well. */
static void note_start(struct workers *workers, const char *why)
{
    pthread_mutex_lock(&workers->lock);
    if (why)
        note_setback(workers, why, START_TRIES - 1);
    else if (!workers->suspended)
        workers->setbacks = 0;
    pthread_mutex_unlock(&workers->lock);
}

static int get_worker(struct workers *workers, const struct job *job, struct variant variant,
                      struct worker **ret, struct error *error)
{
    for (int tries = 1;; tries++) {
        struct error why;
        const int r = try_to_get(workers, job, variant, ret, &why);
        if (r == -ECANCELED)
            return FAIL(error, ECANCELED, "stopped");
        if (r < 0)
            error_set(&why, "%s will not start: %s", workers->driver->name, why.message);
        if (is_usual(variant))
            note_start(workers, r < 0 ? why.message : NULL);
        if (r == 0)
            return 0;
        if (tries == START_TRIES || r == -ESTALE || r == -ENOTSUP ||
            (r == -ETIMEDOUT && !job->in_clone))
            return FAIL(error, ENODEV, "%s", why.message);
    }
}

static void count_job(struct workers *workers, bool begins)
{
    pthread_mutex_lock(&workers->lock);
    workers->busy = begins ? workers->busy + 1 : workers->busy - 1;
    workers->wanted = MAX(workers->wanted, workers->busy);
    pthread_mutex_unlock(&workers->lock);
}

/* The case's settings come first, so that a job can try another value. */
int workers_run(struct workers *workers, const struct job *asked, bool unconfined,
                struct execution **ret, struct error *error)
{
    AUTO_STRINGS lines = { 0 };
    settings_of_case(workers->driver, asked->c, &lines);
    const bool has_settings = lines.count > 0;
    struct job own = *asked, *job = &own;
    own.keeps_worker |= has_settings && !own.env && !own.big_stack && !unconfined;
    const char *setting = own.in_clone ? threadless_setting(workers->driver->stack) : own.env;
    if (setting)
        strings_add(&lines, setting);
    if (own.in_clone)
        strings_add(&lines, QUICK_HEAP);
    AUTO_FREE char *env = lines.count > 0 ? strings_join(&lines, "\n") : NULL;
    const struct variant variant = { env, own.big_stack, unconfined, has_settings };
    AUTO_WORKER *w = NULL;
    count_job(workers, true);
    int r = get_worker(workers, job, variant, &w, error);
    if (r == 0)
        r = exchange_run(w, workers->driver, job, ret, error);
    const bool is_sound = r == 0 && exchange_left_worker_sound(*ret);
    if (w && job->in_clone && ((is_sound && worker_still_fit(w)) || cloning_renew(w)))
        put_kept(workers, MOVE(w));
    else if (is_sound && (is_usual(variant) || job->keeps_worker) && worker_still_fit(w))
        (is_usual(variant) ? put_idle : put_kept)(workers, MOVE(w));
    count_job(workers, false);
    return r;
}
