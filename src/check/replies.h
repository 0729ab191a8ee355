/* Reads the engine's answer to a launch, trusting none of it: a kernel has run in that process. */
#pragma once

#include "base/frame.h"
#include "check/answer.h"

/* Zero is the start, with `launch` and `check` set. It fills in the last launch of the check. */
struct engine_replies {
    const struct kernel_case *c;
    const struct launch *launch;
    struct check *check;
    size_t next_arg;
    uint64_t received; /* of the output that is coming */
    bool is_over, has_outputs;
};

/* Adds a launch to the check's results. */
void engine_replies_begin(struct engine_replies *r);
/* -EBADMSG if it makes no sense. */
int engine_replies_accept(struct engine_replies *r, struct frame *f);
