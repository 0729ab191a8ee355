/* Starts keepers, and collects them afterwards. Only child.c uses this. */
#pragma once

#include "base/child.h"

/* The keeper, and our ends of what leads to it and its helper. None of them blocks. */
struct keeper {
    pid_t pid;
    int log, channel, lifeline;
};

int launcher_start(const struct child_spec *spec, struct keeper *ret, struct error *error);
/* Closes the descriptors, which ends the keeper. It is reaped by a later call or by child_settle.
 */
void launcher_release(struct keeper *k);
