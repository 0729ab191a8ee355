/* Runs a program of the system's or the user's, unconfined, and waits for it. */
#pragma once

#include <stdbool.h>

#include "base/buf.h"
#include "base/error.h"

struct process {
    const char *const *argv; /* found through PATH; NULL ends it */
    const char *dir;         /* NULL: ours */
    /*
     * Gets its standard output, and it runs in the C locale, without secrets. If NULL, it is the
     * user's command: it has our environment and standard error, and a stop request ends it.
     */
    struct buf *out;
    bool with_errors; /* `out` gets its standard error too, which is otherwise lost */
};

/* Returns its exit status, or 128 and the signal that ended it. */
int process_run(const struct process *p, struct error *error);
