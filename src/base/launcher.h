/* Starts keepers, and collects them afterwards. Others go through child.h. */
#pragma once

#include <sys/types.h>

#include "base/error.h"
#include "base/str.h"

/* All but `helper` may be zero. */
struct child_spec {
    const char *helper;                   /* its name, for paths_helper */
    const struct strings *args;           /* after the program's name */
    const struct strings *env;            /* in order: NAME=VALUE sets, and NAME removes */
    const struct strings *readable;       /* files and folders beyond the system's; see confine.h */
    const struct strings *reads, *writes; /* more, as patterns for glob */
    bool unconfined;
    uint64_t stack_bytes; /* for each thread */
};

/* The keeper, and our ends of what leads to it and its helper. None of them blocks. */
struct keeper {
    pid_t pid;
    int log, channel, lifeline;
};

int launcher_start(const struct child_spec *spec, struct keeper *ret, struct error *error);
/* Closes the descriptors, which ends the keeper. It is reaped by a later call or by child_settle.
 */
void launcher_release(struct keeper *k);
/* Waits, two seconds at most, until the freed children are gone. Also happens at exit. */
void child_settle(void);
