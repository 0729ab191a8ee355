/*
 * A driver that finds the disk full, or meets a limit that a batch system has set, fails in every
 * way and on every repeat. That says nothing of the driver or the case.
 */
#pragma once

#include "driver/outcome.h"

/* What ran out and what to do about it, to follow "ran out of"; NULL if nothing did. */
const char *shortage_behind(const struct execution *e, const char *scratch);
