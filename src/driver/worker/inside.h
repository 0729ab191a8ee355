/* Reaches into a driver's compiler, in the search for a bug's culprit. */
#pragma once

#include "driver/worker/state.h"

/* A driver that links a shared LLVM takes no options for it, but the library itself does. */
void inside_set_llvm_options(const char *options);
/* What the job asks for. It is empty if the driver gives none, or too much. */
void inside_put_code(const struct program *p, struct buf *reply);
