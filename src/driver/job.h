/* One case for one worker, and how long it may take. */
#pragma once

#include "case/case.h"

#define DEADLINE_DEFAULT_MS 10000
#define DEADLINE_RETRY_MS 60000
/* Kernels gain by sharing a program only where a build costs this much whatever the source. */
#define SHARED_BUILD_MIN_MS 100

static inline uint32_t deadline_of_case(const struct kernel_case *c)
{
    return c->time_limit_ms ? c->time_limit_ms : DEADLINE_DEFAULT_MS;
}

/* A build that ends after seven to nine seconds is slow, not hung. */
static inline uint32_t deadline_of_retry(uint32_t first_ms)
{
    return (uint32_t)MIN((uint64_t)first_ms * DEADLINE_RETRY_MS / DEADLINE_DEFAULT_MS, UINT32_MAX);
}

struct job {
    const struct kernel_case *c;
    const char *options; /* after the case's; may be NULL */
    const char *env;     /* one NAME=VALUE for a worker of this job's own; may be NULL */
    bool fresh;          /* in a worker that has run nothing yet */
    bool build_only;
    bool big_stack;       /* in a worker of its own whose threads have 64 times the usual stack */
    uint32_t deadline_ms; /* for the build, and again for each launch; 0: DEADLINE_DEFAULT_MS */
};
