/* The environment in which the application runs. */
#pragma once

#include "capture/record.h"

/* Our own, with the layer, the chosen driver, and no cache of binaries. `scratch` is ours. */
int environment_make(const struct capture_options *options, const char *scratch, const char *socket,
                     struct strings *out, struct error *error);
