/* Oclgrind's own messages, as findings. */
#pragma once

#include "check/plugin/run.h"

/* `site` may be NULL. */
void diagnostics_translate(struct run *run, struct site *site, const char *message);
