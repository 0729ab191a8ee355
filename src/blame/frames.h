/* The culprit of a compiler's crash or hang, from its stack. */
#pragma once

#include "culprit/culprit.h"
#include "driver/driver.h"
#include "driver/outcome.h"

/* Sets what the stack shows, and returns whether that includes the stage. */
bool frames_blame(const struct driver *d, const struct execution *e, struct culprit *c);
/* The stage that a function, library or pass of this name belongs to; or NULL. */
const char *frames_stage_of(const struct driver *d, const char *name);
