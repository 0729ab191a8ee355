/* A worker that has loaded its driver and warmed it up forks, so that a crash costs only a fork. */
#pragma once

#include "driver/worker/device.h"

/* Returns in each clone; or in the worker itself, if it cannot have any. */
int clone_from_here(struct device *device);
