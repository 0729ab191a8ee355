/*
 * A worker starts with no thread of ours attending: its greeting waits in the socket until a job
 * takes it. So warming costs the caller one spawn, and a job can take a worker that is half
 * started.
 */
#include "driver/crew.h"

#include "base/clock.h"
#include "driver/exchange.h"

#define START_TRIES 3
#define FIRST_REST_MS 5000
#define LONGEST_REST_MS 600000

struct crew *crew_new(struct driver *d, const struct route *route, struct worker *first)
{
    struct crew *crew = xcalloc(1, sizeof *crew);
    crew->driver = d;
    route_copy(&crew->route, route);
    pthread_mutex_init(&crew->lock, NULL);
    if (first)
        *PUSH(crew->idle, crew->n_idle) = first;
    return crew;
}

void crew_free(struct crew *crew)
{
    if (!crew)
        return;
    crew_rest(crew);
    pthread_mutex_destroy(&crew->lock);
    route_clear(&crew->route);
    driver_free(crew->driver);
    free(crew);
}

void crew_rest(struct crew *crew)
{
    pthread_mutex_lock(&crew->lock);
    while (crew->n_idle > 0)
        worker_free(crew->idle[--crew->n_idle]);
    free(MOVE(crew->idle));
    crew->wanted = crew->busy;
    pthread_mutex_unlock(&crew->lock);
}

/* Under the lock. The rest doubles with each setback beyond the `free_tries`. */
static void note_setback(struct crew *crew, const char *why, uint32_t free_tries)
{
    error_set(&crew->why, "%s", why);
    if (++crew->setbacks <= free_tries)
        return;
    const uint64_t rest = (uint64_t)FIRST_REST_MS << MIN(crew->setbacks - free_tries - 1, 16);
    crew->resting_until = clock_ms() + MIN(rest, LONGEST_REST_MS);
}

void crew_suspend(struct crew *crew, const char *why)
{
    pthread_mutex_lock(&crew->lock);
    crew->suspended = why != NULL;
    if (why)
        note_setback(crew, why, 0);
    else
        crew->resting_until = crew->setbacks = 0;
    pthread_mutex_unlock(&crew->lock);
    if (why)
        crew_rest(crew);
}

enum readiness crew_readiness(struct crew *crew, struct error *error)
{
    pthread_mutex_lock(&crew->lock);
    enum readiness readiness = crew->suspended ? CREW_NEEDS_PROBE : CREW_READY;
    if (clock_ms() < crew->resting_until) {
        readiness = CREW_RESTING;
        error_set(error, "%s", crew->why.message);
    }
    pthread_mutex_unlock(&crew->lock);
    return readiness;
}

static struct worker *remove_idle(struct crew *crew, size_t at)
{
    struct worker *w = crew->idle[at];
    crew->n_idle--;
    memmove(crew->idle + at, crew->idle + at + 1, (crew->n_idle - at) * sizeof *crew->idle);
    return w;
}

/* No case is to blame for a worker that died while it was idle. */
static void drop_dead(struct crew *crew)
{
    for (size_t i = crew->n_idle; i-- > 0;)
        if (crew->idle[i]->greeted && child_ended(crew->idle[i]->child, NULL))
            worker_free(remove_idle(crew, i));
}

void crew_warm(struct crew *crew, uint32_t count)
{
    pthread_mutex_lock(&crew->lock);
    crew->wanted = MAX(crew->wanted, crew->busy + count);
    drop_dead(crew);
    /* A start that fails here fails again for the next job, which reports it. */
    struct worker *w;
    while (crew->setbacks == 0 && crew->n_idle < count &&
           worker_start(&crew->route, (struct variant){ 0 }, &w, NULL) == 0)
        *PUSH(crew->idle, crew->n_idle) = w;
    pthread_mutex_unlock(&crew->lock);
}

/* A used worker is the fastest, and leaves the unused ones for the jobs that need them. */
static struct worker *take_idle(struct crew *crew, bool fresh)
{
    pthread_mutex_lock(&crew->lock);
    drop_dead(crew);
    size_t best = crew->n_idle;
    for (size_t i = 0; i < crew->n_idle; i++)
        if (crew->idle[i]->jobs > 0 ? !fresh : best == crew->n_idle)
            best = i;
    struct worker *w = best < crew->n_idle ? remove_idle(crew, best) : NULL;
    pthread_mutex_unlock(&crew->lock);
    return w;
}

/* Each fresh job leaves one more used worker behind, so the oldest of those make way. */
static void put_idle(struct crew *crew, struct worker *w)
{
    pthread_mutex_lock(&crew->lock);
    *PUSH(crew->idle, crew->n_idle) = w;
    for (size_t i = 0; i < crew->n_idle && crew->n_idle > crew->wanted + 1;)
        if (crew->idle[i]->jobs > 0)
            worker_free(remove_idle(crew, i));
        else
            i++;
    pthread_mutex_unlock(&crew->lock);
}

static bool is_usual(struct variant variant)
{
    return !variant.env && !variant.big_stack && !variant.unconfined;
}

/* An outcome must never be put down to a build that did not produce it. */
static int greet(struct crew *crew, struct worker *w, struct variant variant,
                 const atomic_bool *cancel, struct error *error)
{
    AUTO_HELLO hello = { 0 };
    const int r = worker_greet(w, cancel, &hello, error);
    if (r < 0)
        return r;
    if (variant.env || str_eq(hello.drivers[hello.opened]->build.hex, crew->driver->build.hex))
        return 0;
    crew->stale = true;
    return FAIL(error, ESTALE, "another build of it has been installed since it was found");
}

static int try_to_get(struct crew *crew, const struct job *job, struct variant variant,
                      struct worker **ret, struct error *error)
{
    AUTO_WORKER *w = is_usual(variant) ? take_idle(crew, job->fresh) : NULL;
    int r = w ? 0 : worker_start(&crew->route, variant, &w, error);
    if (r == 0 && !w->greeted)
        r = greet(crew, w, variant, job->cancel, error);
    if (r == -ECANCELED && is_usual(variant))
        put_idle(crew, MOVE(w));
    if (r == 0)
        *ret = MOVE(w);
    return r;
}

/* `why` is NULL if it went well. */
static void note_start(struct crew *crew, const char *why)
{
    pthread_mutex_lock(&crew->lock);
    if (why)
        note_setback(crew, why, START_TRIES - 1);
    else if (!crew->suspended)
        crew->setbacks = 0;
    pthread_mutex_unlock(&crew->lock);
}

static int get_worker(struct crew *crew, const struct job *job, struct variant variant,
                      struct worker **ret, struct error *error)
{
    for (int tries = 1;; tries++) {
        struct error why;
        const int r = try_to_get(crew, job, variant, ret, &why);
        if (r == -ECANCELED)
            return FAIL(error, ECANCELED, "stopped");
        if (r < 0)
            error_set(&why, "%s will not start: %s", crew->driver->name, why.message);
        if (is_usual(variant))
            note_start(crew, r < 0 ? why.message : NULL);
        if (r == 0)
            return 0;
        if (tries == START_TRIES || r == -ETIMEDOUT || r == -ESTALE)
            return FAIL(error, ENODEV, "%s", why.message);
    }
}

static void count_job(struct crew *crew, bool begins)
{
    pthread_mutex_lock(&crew->lock);
    crew->busy = begins ? crew->busy + 1 : crew->busy - 1;
    crew->wanted = MAX(crew->wanted, crew->busy);
    pthread_mutex_unlock(&crew->lock);
}

int crew_run(struct crew *crew, const struct job *job, bool unconfined, struct execution **ret,
             struct error *error)
{
    const struct variant variant = { job->env, job->big_stack, unconfined };
    AUTO_WORKER *w = NULL;
    count_job(crew, true);
    int r = get_worker(crew, job, variant, &w, error);
    if (r == 0)
        r = exchange_run(w, crew->driver, job, ret, error);
    if (r == 0 && is_usual(variant) && exchange_left_worker_sound(*ret) && worker_still_fit(w))
        put_idle(crew, MOVE(w));
    count_job(crew, false);
    return r;
}
