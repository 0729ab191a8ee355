/*
 * What child.c and the keeper program agree on.
 *
 *     clbugd-keeper [-u] [-s STACK] [-r READABLE | -R READS | -W WRITES | -x HIDDEN]... -- COMMAND
 *
 * The keeper sends a note on the lifeline when the helper starts and when it ends. It clears
 * everything away when the other end of the lifeline closes, which even SIGKILL brings about.
 */
#pragma once

#include <sys/types.h>

#include "base/frame.h"

#define KEEPER_PROGRAM "clbugd-keeper"
#define KEEPER_LIFELINE_FD (FRAME_FD + 1)

struct child_end {
    int32_t signal; /* 0: it exited */
    int32_t status;
};

struct keeper_note {
    pid_t pid; /* not reused while the lifeline is open */
    bool ended;
    struct child_end end;
    char scratch[1024];
};
