/* The shadows of a result that is computed from its operands alone. */
#pragma once

#include "check/plugin/run.h"

void propagate(struct run *run, struct site *site);
