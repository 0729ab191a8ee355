/* What a launch that has ended leaves in global memory, where the host can read it. */
#pragma once

#include "check/plugin/run.h"

void outputs_check(struct run *run);
