/* Our hold on one worker process: what it is started with, and its first words. */
#pragma once

#include "base/child.h"
#include "driver/hello.h"

/* How to reach a driver. It owns its strings. */
struct route {
    char *library;      /* for dlopen */
    char *device;       /* an index or part of a name; NULL: the first */
    struct strings env; /* from its section */
};

void route_copy(struct route *to, const struct route *from);
void route_clear(struct route *r);

/* Where a worker differs from the usual. Zero is usual. */
struct variant {
    const char *env;
    bool big_stack, unconfined;
    bool has_settings; /* of a case, in `env` */
};

struct worker {
    struct child *child;
    char *env; /* of its variant */
    bool greeted;
    bool has_clone, awaits_clone; /* see cloning.h */
    uint32_t jobs;
    uint64_t settled_bytes; /* resident after its first job */
};

/* Returns at once. */
int worker_start(const struct route *route, struct variant variant, struct worker **ret,
                 struct error *error);
void worker_free(struct worker *w);
DEFINE_CLEANUP(struct worker, worker_free)
#define AUTO_WORKER AUTO(worker_freep) struct worker

/*
 * Waits until the driver is loaded. -ENOENT if there is no such library, -ENXIO if it has no
 * device, -ETIMEDOUT, -ECANCELED, which may be followed by another try, and -ENODEV for all else.
 */
int worker_greet(struct worker *w, struct hello *hello, struct error *error);
/* Counts a finished job. False if the worker has served long enough, or has grown. */
bool worker_still_fit(struct worker *w);
