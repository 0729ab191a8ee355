/* Runs one launch, in as many passes as it needs. */
#pragma once

#include "check/engine/objects.h"

/* The run has its program, settings, launch and arguments. Its last pass stays for the reply. */
void launch_run(struct run *run, size_t n_args, const struct kept *kept);
/* Whether every work-group has run, and nothing was found that voids the outputs. */
bool launch_is_complete(const struct run *run);
void launch_end(struct run *run);
