/* A trivial kernel tells a driver that cannot run anything from one that fails on a case. */
#pragma once

#include "driver/workers.h"

/* As pool_probe. */
int probe_health(struct workers *workers, struct error *error);
/* The same after an API error, where any worker that passes is proof enough. */
int probe_survival(struct workers *workers, struct error *error);
/*
 * Makes sure that `e` is the driver's doing and not that of our confinement, which is tested on the
 * first failure unless a kernel has run by then. -ENODEV suspends the driver.
 */
int probe_confinement(struct workers *workers, const struct execution *e, struct error *error);
