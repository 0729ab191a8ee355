/* Runs many pieces of a rig's work over the cores. */
#pragma once

#include "daemon/rig.h"

/*
 * Calls `work` for each i below `count`, in order, several at once. Starts no more after the first
 * error, or once rig_may_go_on says no, and returns that error.
 */
int batch_run(const struct rig *rig, size_t count,
              int (*work)(void *context, size_t i, struct error *error), void *context,
              struct error *error);
