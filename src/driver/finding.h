/* A discovery that goes on in the background once one driver, the early one, is known. */
#pragma once

#include "driver/discover.h"

struct finding;

/*
 * Returns when the driver of that name is known, or else when the discovery is over, and then with
 * its result. The arguments must outlast *ret, which is set in any case.
 */
int finding_start(const struct driver_config *configs, size_t n_configs, const char *name,
                  struct discovery *found, struct finding **ret, struct error *error);

/* These take NULL too. */
struct workers *finding_early(const struct finding *f);
/* Until then nothing else may read the discovery. */
void finding_await(struct finding *f);
/* Stops it. */
void finding_free(struct finding *f);
