/* Makes the program of a job, from whichever form it came in. */
#pragma once

#include "driver/worker/state.h"

/* Not yet built. NULL if a call failed. */
cl_program program_create(const struct program *p);
