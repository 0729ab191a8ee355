/* The daemon's main thread: signals, reloads, systemd, and the record of what is being done. */
#pragma once

#include "base/flags.h"

enum { STATUS_ERROR = 2, STATUS_INTERRUPTED = 130 };

/* Runs the daemon as the command line says. -ECANCELED if --once is stopped before its end. */
int supervisor_run(const struct flags *flags, struct error *error);
