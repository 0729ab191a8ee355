/*
 * The drivers of this machine, and warm workers to run cases on them. Whatever a driver does costs
 * one execution, never the caller. Any number of threads may run jobs at once; each gets a worker.
 */
#pragma once

#include <stdatomic.h>

#include "driver/driver.h"
#include "driver/job.h"
#include "driver/outcome.h"

struct pool;

/* Discovers the drivers at once, and keeps the workers that answered. None found is no error. */
int pool_open(const struct driver_config *configs, size_t n_configs, struct pool **ret,
              struct error *error);
/*
 * The same, but returns as soon as the driver of that name can run jobs. Whatever needs another
 * waits for the rest. The arguments must outlast the pool.
 */
int pool_open_for(const struct driver_config *configs, size_t n_configs, const char *name,
                  struct pool **ret, struct error *error);
/*
 * With one driver, from the section's `icd`: its `device`, or else the one whose name is most
 * `like` that. -ENODEV if it does not load.
 */
int pool_open_alone(const struct driver_config *config, const char *like, struct pool **ret,
                    struct error *error);
void pool_free(struct pool *pool);
DEFINE_CLEANUP(struct pool, pool_free)

/* Drivers live as long as the pool. */
size_t pool_count(const struct pool *pool);
const struct driver *pool_driver(const struct pool *pool, size_t i);
/* The message names the drivers that there are, or says why this one failed to load. */
int pool_find(const struct pool *pool, const char *name, const struct driver **ret,
              struct error *error);
/* One line for each driver that is installed or configured and failed to load. */
const struct strings *pool_failures(const struct pool *pool);
/* Whether discovery might now give other drivers or builds. Starts no process. */
bool pool_outdated(const struct pool *pool);

/*
 * Whatever the driver does with the case is an execution. A negative result is no fault of the
 * case: -ECANCELED on a stop request, -ENODEV if the driver is suspended, will not
 * start, or ran out of something that the machine rations (shortage.h). After a hang or an API
 * error, a hardware device is probed, and is suspended if it has not survived.
 */
int pool_run(struct pool *pool, const struct driver *d, const struct job *job,
             struct execution **ret, struct error *error);

/* Starts workers in the background until `count` are unused, for fresh jobs and after failures. */
void pool_spare(struct pool *pool, const struct driver *d, uint32_t count);
/* Idle workers are kept for so many jobs at once. */
void pool_expect(struct pool *pool, const struct driver *d, uint32_t jobs);
/*
 * Runs a trivial kernel in a fresh worker. If that fails, suspends the driver and says why. The
 * suspension ends when a probe passes; pool_run makes one now and then, at growing intervals.
 */
int pool_probe(struct pool *pool, const struct driver *d, struct error *error);
/* Ends the idle workers, so that nothing holds memory or a device. */
void pool_rest(struct pool *pool);
