/*
 * The workers of one driver: those that are idle or still starting, and whether more may be
 * started. Any thread may call these.
 */
#pragma once

#include <pthread.h>
#include <stdatomic.h>

#include "driver/job.h"
#include "driver/outcome.h"
#include "driver/worker.h"

struct workers {
    struct driver *driver;
    struct route route;
    atomic_bool vouched; /* confinement is known not to break this driver */
    atomic_bool stale;   /* a worker has loaded another build */

    pthread_mutex_t lock; /* for the rest */
    struct worker **idle; /* oldest first */
    size_t n_idle;
    struct worker **kept; /* idle too, with settings of their own; oldest first */
    size_t n_kept;
    size_t busy, wanted; /* jobs now; the most workers that callers have had use for */
    uint32_t setbacks;   /* failed starts and probes in a row */
    bool suspended;
    uint64_t resting_until;
    struct error why; /* of the last setback */
};

/* Takes the driver and the worker, which may be NULL, and copies the route. */
struct workers *workers_new(struct driver *d, const struct route *route, struct worker *first);
void workers_free(struct workers *workers);

/* Runs the job, suspended or not. Fails as pool_run does. */
int workers_run(struct workers *workers, const struct job *asked, bool unconfined,
                struct execution **ret, struct error *error);
void workers_spare(struct workers *workers, uint32_t count);
void workers_expect(struct workers *workers, uint32_t jobs);
void workers_rest(struct workers *workers);

enum readiness { WORKERS_READY, WORKERS_RESTING, WORKERS_NEEDS_PROBE };

/* `error` says why it is resting. */
enum readiness workers_readiness(struct workers *workers, struct error *error);
/* NULL ends a suspension. */
void workers_suspend(struct workers *workers, const char *why);
