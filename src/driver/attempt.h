/* Attempts to load libraries, each in a worker of its own and all at once. */
#pragma once

#include "driver/worker.h"

struct attempt {
    struct route route;
    const struct driver_config *section; /* that names it; may be NULL */
    bool speculative;                    /* nothing says that the library is there */
    bool late;                           /* nobody waits for it at first */

    int status; /* of worker_greet */
    struct error error;
    struct worker *worker;
    struct hello hello;
};

struct attempts {
    struct attempt *items;
    size_t count;
};

/* The result is good until the next call. `section` may be NULL. */
struct attempt *attempts_add(struct attempts *list, const char *library,
                             const struct driver_config *section);
/* Fails only if it is stopped, or if no worker can be started. */
int attempts_run(struct attempts *list, struct error *error);
/* The same in steps: all are started, and then those that are `late` or not are waited for. */
int attempts_start(struct attempts *list, struct error *error);
int attempts_finish(struct attempts *list, bool late, struct error *error);
void attempts_free(struct attempts *list);
#define AUTO_ATTEMPTS AUTO(attempts_free) struct attempts
