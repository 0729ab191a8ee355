/* Cases that a reduction met on its way, and that fail in another way than the one it follows. */
#pragma once

#include "fuzz/sources/source.h"

/* Keeps one for the fuzzer. `what` is how it failed on the driver. */
int strays_add(struct store *store, const struct kernel_case *c, int64_t parent, const char *driver,
               const char *what, struct error *error);
