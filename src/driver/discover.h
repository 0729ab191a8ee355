/* Finds the drivers, and gives each its name. */
#pragma once

#include "driver/watch.h"
#include "driver/workers.h"

struct discovery {
    struct workers **drivers; /* in the order of listing */
    size_t n_drivers;
    struct strings failures; /* "NAME: why" */
    struct strings disabled;
    struct watch watch;
};

/* A driver that is handed over as soon as it is known, unless that is only at the end. */
struct early_driver {
    const char *name;
    void (*hand_over)(void *context, struct workers *workers);
    void *context;
};

/*
 * Fails if it is stopped, or if no worker can be started. Clear *found in any case. `early` may be
 * NULL.
 */
int discover(const struct driver_config *configs, size_t n_configs,
             const struct early_driver *early, struct discovery *found, struct error *error);
/* The same for pool_open_alone. */
int discover_alone(const struct driver_config *config, const char *like, struct discovery *found,
                   struct error *error);
void discovery_clear(struct discovery *found);
