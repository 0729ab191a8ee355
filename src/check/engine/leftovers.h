/* What can be said of the buffers only when the launch has ended. */
#pragma once

#include "check/engine/run.h"

void leftovers_check(struct run *run);
