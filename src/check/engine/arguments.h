/* Whether a launch fits its kernel, as the API would have it. */
#pragma once

#include "check/engine/run.h"

/* Settles the size of the work-groups and sub-groups too. False after a finding. */
bool arguments_fit(struct run *run, size_t n_args);
