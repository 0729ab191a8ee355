/* One case for one worker, and how long it may take. */
#pragma once

#include "case/case.h"

#define DEADLINE_DEFAULT_MS 10000
#define DEADLINE_RETRY_MS 60000
/* Twice what the slowest ordinary kernel takes to compile. The fuzzer waits no longer. */
#define FIRST_RUN_MS 5000
/* Kernels gain by sharing a program only where a build costs this much whatever the source. */
#define SHARED_BUILD_MIN_MS 100

/* An invalid kernel may damage its worker. As a job's `env`, this keeps other jobs out of that. */
#define ENV_OF_SUSPECT "CLBUGD_INVALID_KERNEL=1"

static inline uint32_t deadline_of_case(const struct kernel_case *c)
{
    return c->time_limit_ms ? c->time_limit_ms : DEADLINE_DEFAULT_MS;
}

/* A build that ends after seven to nine seconds is slow, not hung. */
static inline uint32_t deadline_of_retry(uint32_t first_ms)
{
    return (uint32_t)MIN((uint64_t)first_ms * DEADLINE_RETRY_MS / DEADLINE_DEFAULT_MS, UINT32_MAX);
}

/* What a program is made from. */
enum program_form { PROGRAM_SOURCE, PROGRAM_IL, PROGRAM_BINARY };

struct program_code {
    enum program_form form;
    struct buf bytes;
};

/* What a driver can be asked to hand over. */
enum code_kind {
    CODE_NONE,
    CODE_COMPILED, /* the program's binary before it is linked; needs build_only */
    CODE_BUILT,
    CODE_LISTING, /* the file *.s that the build leaves in the working directory */
};

struct job {
    const struct kernel_case *c;
    const char *options;      /* after the case's; may be NULL */
    const char *env;          /* lines of NAME=VALUE for a worker of this job's own; may be NULL */
    bool keeps_worker;        /* but other such jobs with the same `env` may share that worker */
    const char *llvm_options; /* with env: for the shared LLVM of its driver, and there they stay */
    bool long_log;            /* with env: megabytes of what the driver prints are kept */
    bool fresh;               /* in a worker that has run nothing yet */
    /* In a clone of a warm worker, so that a failure costs no start. It may be set up otherwise. */
    bool in_clone;
    bool starts_worker; /* fresh, and leaves the spare ones for others */
    uint32_t spares;    /* so many workers are started as soon as it has spent its own */
    bool build_only;
    bool lean;    /* the compiler is spared the builtins that the source does not name */
    bool detours; /* if the driver refuses the language, and has a detour, it takes that */
    bool glances; /* one sample of a hang will do, which tells the kernel from the compiler */
    enum code_kind code;
    bool big_stack;       /* in a worker of its own whose threads have 64 times the usual stack */
    uint32_t deadline_ms; /* for the build, and again for each launch; 0: DEADLINE_DEFAULT_MS */
};
