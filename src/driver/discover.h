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

/* Fails if it is stopped, or if no worker can be started. Clear *found in any case. */
int discover(const struct driver_config *configs, size_t n_configs, struct discovery *found,
             struct error *error);
/* The same for pool_open_alone. */
int discover_alone(const struct driver_config *config, const char *like, struct discovery *found,
                   struct error *error);
void discovery_clear(struct discovery *found);
