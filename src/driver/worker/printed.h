/*
 * What kernels print. Drivers send it to standard output, so during a launch that is a file in
 * memory, of fixed size against floods. At other times it leads to the log, like standard error.
 */
#pragma once

#include <stdbool.h>

#include "base/buf.h"
#include "base/error.h"

int printed_open(struct error *error);
void printed_begin(void);
/* False if there was more than WIRE_MAX_PRINTED or ulimit -f allows, and the rest is lost. */
bool printed_end(struct buf *out);
/* A driver's last words may be among it: copies the end to the log. Safe in a signal handler. */
void printed_spill(void);
