/* The pool is what discovery found: the workers of each driver. */
#include "driver/pool.h"

#include "base/clock.h"
#include "base/stop.h"
#include "driver/exchange.h"
#include "driver/finding.h"
#include "driver/probe.h"
#include "driver/stacks/settings.h"

/* What kept a driver from loading may pass with no file changing: a busy GPU, say. */
#define RETRY_FAILURES_MS 600000

struct pool {
    struct discovery found;
    struct finding *finding; /* NULL unless it was opened for one driver first */
    uint64_t opened_at;
};

int pool_open(const struct driver_config *configs, size_t n_configs, struct pool **ret,
              struct error *error)
{
    AUTO(pool_freep) struct pool *pool = xcalloc(1, sizeof *pool);
    pool->opened_at = clock_ms();
    const int r = discover(configs, n_configs, NULL, &pool->found, error);
    if (r == 0)
        *ret = MOVE(pool);
    return r;
}

int pool_open_for(const struct driver_config *configs, size_t n_configs, const char *name,
                  struct pool **ret, struct error *error)
{
    AUTO(pool_freep) struct pool *pool = xcalloc(1, sizeof *pool);
    pool->opened_at = clock_ms();
    const int r = finding_start(configs, n_configs, name, &pool->found, &pool->finding, error);
    if (r == 0)
        *ret = MOVE(pool);
    return r;
}

int pool_open_alone(const struct driver_config *config, const char *like, struct pool **ret,
                    struct error *error)
{
    AUTO(pool_freep) struct pool *pool = xcalloc(1, sizeof *pool);
    const int r = discover_alone(config, like, &pool->found, error);
    if (r == 0)
        *ret = MOVE(pool);
    return r;
}

void pool_free(struct pool *pool)
{
    if (!pool)
        return;
    finding_free(pool->finding);
    discovery_clear(&pool->found);
    free(pool);
    child_settle();
}

static const struct discovery *found_of(const struct pool *pool)
{
    finding_await(pool->finding);
    return &pool->found;
}

size_t pool_count(const struct pool *pool)
{
    return found_of(pool)->n_drivers;
}

const struct driver *pool_driver(const struct pool *pool, size_t i)
{
    return found_of(pool)->drivers[i]->driver;
}

int pool_find(const struct pool *pool, const char *name, const struct driver **ret,
              struct error *error)
{
    const struct workers *early = finding_early(pool->finding);
    if (early && str_eq(early->driver->name, name)) {
        *ret = early->driver;
        return 0;
    }
    AUTO_BUF names = { 0 };
    for (size_t i = 0; i < pool_count(pool); i++) {
        if (str_eq(pool_driver(pool, i)->name, name)) {
            *ret = pool_driver(pool, i);
            return 0;
        }
        buf_join(&names, ", ", pool_driver(pool, i)->name);
    }
    AUTO_FREE char *label = xasprintf("%s: ", name);
    for (size_t i = 0; i < found_of(pool)->failures.count; i++)
        if (str_starts(found_of(pool)->failures.items[i], label))
            return FAIL(error, ENODEV, "cannot load driver %s", found_of(pool)->failures.items[i]);
    if (strings_has(&found_of(pool)->disabled, name))
        return FAIL(error, ENODEV, "driver %s is disabled in the configuration", name);
    return FAIL(error, ENODEV, "no driver is named '%s'; this machine has %s", name,
                names.length > 0 ? names.data : "none");
}

const struct strings *pool_failures(const struct pool *pool)
{
    return &found_of(pool)->failures;
}

bool pool_outdated(const struct pool *pool)
{
    for (size_t i = 0; i < found_of(pool)->n_drivers; i++)
        if (found_of(pool)->drivers[i]->stale)
            return true;
    if (found_of(pool)->failures.count > 0 && clock_ms() - pool->opened_at > RETRY_FAILURES_MS)
        return true;
    return watch_changed(&found_of(pool)->watch);
}

static struct workers *workers_of(const struct pool *pool, const struct driver *d)
{
    struct workers *early = finding_early(pool->finding);
    if (early && early->driver == d)
        return early;
    size_t i = 0;
    while (found_of(pool)->drivers[i]->driver != d)
        i++;
    return found_of(pool)->drivers[i];
}

static int admit(struct workers *workers, struct error *error)
{
    if (stop_requested())
        return FAIL(error, ECANCELED, "stopped");
    const enum readiness readiness = workers_readiness(workers, error);
    if (readiness == WORKERS_NEEDS_PROBE)
        return probe_health(workers, error);
    return readiness == WORKERS_RESTING ? -ENODEV : 0;
}

int pool_run(struct pool *pool, const struct driver *d, const struct job *job,
             struct execution **ret, struct error *error)
{
    char *refusal = job->detours && driver_has_detour(d, job->c) ? NULL : driver_refusal(d, job->c) ?: settings_refusal(d, job->c);
    if (refusal) {
        *ret = exchange_skipped(refusal);
        return 0;
    }
    struct workers *workers = workers_of(pool, d);
    AUTO_EXECUTION *e = NULL;
    int r = admit(workers, error);
    if (r == 0)
        r = workers_run(workers, job, false, &e, error);
    if (r == 0 && job->spares > 0 && !exchange_left_worker_sound(e))
        workers_spare(workers, job->spares);
    if (r == 0)
        r = probe_confinement(workers, e, error);
    /* The device may be down, and then the failure says nothing about the case. */
    if (r == 0 && d->hardware && e->outcome == OUTCOME_HANG)
        r = probe_health(workers, error);
    else if (r == 0 && d->hardware && e->outcome == OUTCOME_API_ERROR)
        r = probe_survival(workers, error);
    if (r == 0)
        *ret = MOVE(e);
    return r;
}

void pool_spare(struct pool *pool, const struct driver *d, uint32_t count)
{
    workers_spare(workers_of(pool, d), count);
}

void pool_expect(struct pool *pool, const struct driver *d, uint32_t jobs)
{
    workers_expect(workers_of(pool, d), jobs);
}

int pool_probe(struct pool *pool, const struct driver *d, struct error *error)
{
    return probe_health(workers_of(pool, d), error);
}

void pool_rest(struct pool *pool)
{
    for (size_t i = 0; i < found_of(pool)->n_drivers; i++)
        workers_rest(found_of(pool)->drivers[i]);
    child_settle();
}
