/* A trivial kernel tells a driver that cannot run anything from one that fails on a case. */
#pragma once

#include "driver/crew.h"

/* As pool_probe. */
int probe_health(struct crew *crew, struct error *error);
/*
 * Makes sure that `e` is the driver's doing and not that of our confinement, which is tested on the
 * first failure unless a kernel has run by then. -ENODEV suspends the driver.
 */
int probe_confinement(struct crew *crew, const struct execution *e, struct error *error);
