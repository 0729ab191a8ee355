/* Writes one launch as a C function: its arguments, the call, and the checks of its results. */
#pragma once

#include "report/repro/program.h"

void launch_write(struct program *p, const struct launch *l, size_t number);
