/*
 * The workers of one driver: those that are idle or still starting, and whether more may be
 * started. Any thread may call these.
 */
#pragma once

#include <pthread.h>

#include "driver/pool.h"
#include "driver/worker.h"

struct crew {
    struct driver *driver;
    struct route route;
    atomic_bool vouched; /* confinement is known not to break this driver */
    atomic_bool stale;   /* a worker has loaded another build */

    pthread_mutex_t lock; /* for the rest */
    struct worker **idle; /* oldest first */
    size_t n_idle;
    size_t busy, wanted; /* jobs now; the most workers that callers have had use for */
    uint32_t setbacks;   /* failed starts and probes in a row */
    bool suspended;
    uint64_t resting_until;
    struct error why; /* of the last setback */
};

/* Takes the driver and the worker, which may be NULL, and copies the route. */
struct crew *crew_new(struct driver *d, const struct route *route, struct worker *first);
void crew_free(struct crew *crew);

/* Runs the job, suspended or not. Fails as pool_run does. */
int crew_run(struct crew *crew, const struct job *job, bool unconfined, struct execution **ret,
             struct error *error);
void crew_warm(struct crew *crew, uint32_t count);
void crew_rest(struct crew *crew);

enum readiness { CREW_READY, CREW_RESTING, CREW_NEEDS_PROBE };

/* `error` says why it is resting. */
enum readiness crew_readiness(struct crew *crew, struct error *error);
/* NULL ends a suspension. */
void crew_suspend(struct crew *crew, const char *why);
