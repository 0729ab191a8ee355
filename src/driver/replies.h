/*
 * Builds an execution from a worker's replies. A driver may have overwritten the worker's memory,
 * so each reply must be the one that is due, with exactly the outputs that the job asked for.
 */
#pragma once

#include "base/child.h"
#include "driver/outcome.h"
#include "driver/wire.h"

struct replies {
    const struct launch *launches;
    size_t n_launches;
    struct execution *e; /* the caller's; its texts may stay NULL until replies_finish */
    bool wants_code, built, over;
    uint32_t stacks; /* since the last sign of progress */
};

/* Whether the argument comes back after a launch. */
bool replies_reads_back(const struct arg *a);
/* The size of the largest reply that may come next. */
size_t replies_limit(const struct replies *r);
/* -EBADMSG if the frame is out of place or malformed. */
int replies_accept(struct replies *r, struct frame *f);

/* Each of these ends the series with a failure. The last two take `detail`. */
void replies_ended(struct replies *r, struct child_end end);
void replies_crashed(struct replies *r, char *detail);
void replies_hung(struct replies *r, char *detail);

/* Completes the execution. Takes `log`. */
void replies_finish(struct replies *r, char *log);
