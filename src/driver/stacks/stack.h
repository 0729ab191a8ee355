/*
 * What is known of a compiler stack. Each has a file in this folder and a row in list.c.
 * Lists are separated by blanks. Whatever a stack has none of is NULL.
 */
#pragma once

#include <stdint.h>

#include "driver/stacks/compiler.h"

/* An OpenCL implementation. */
struct family {
    const char *name;
    const char *platform;  /* how its platform's name starts */
    const char *libraries; /* how its libraries' names start */
    const char *hides_at;  /* paths, then a soname, to try if it is not registered */
    const char *shows;     /* NAME=VALUE without which it hides its CPU device */
};

struct stack {
    const char *name;
    struct family families[2]; /* those with a name */
    const char *package;       /* Debian's, if it needs no GPU */

    /* With a compile cache, a retest would run stale code. */
    const char *caches_off;    /* NAME=VALUE */
    const char *cache_folders; /* variables to unset, so that a cache that insists is in scratch */
    const char *settings;      /* NAME=VALUE for its workers, unless the configuration differs */
    const char *ignored;     /* how the names start of variables that its workers do not inherit */
    const char *own_folders; /* a variable that says where parts of it are, which they do inherit */
    const char *threadless;  /* NAME=VALUE under which its CPU device starts no threads */
    bool keeps_threads;      /* there is none, and so no worker of it can be cloned */
    const char *devices;     /* how the names start of the modules that it then chooses otherwise */
    const char *stack_size;  /* a variable for threads that ignore the process's limit */

    /* Patterns for glob, of what a confined worker needs beyond the system's files. */
    const char *reads, *writes;
    const char *gpus; /* device nodes that a user must be able to open */

    const char *software_device; /* how the name starts of a CPU device that may pose as a GPU */
    const char *macros;          /* how the names start that its compiler defines unasked */
    const char *kernel_symbol;   /* how a compiled kernel's functions start, in a backtrace */
    /* If it interprets kernels: the fewest steps of the checker's that it does in a millisecond. */
    uint32_t least_speed;
    const char *compilers; /* how the names start of the libraries that it compiles with */
    const char *heading;   /* in its log, on the line before the cause of a failure */
    const char *complaint; /* in its log, after a failure that no call returns */
    /*
     * An extended regular expression for how a line of the build log starts if the kernel needs
     * more than the device has. It must leave no room for a place in the source: an error that has
     * one may be the source's own #error.
     */
    const char *limit;

    struct compiler compiler;
};

/* LLVM's back end for AMD's GPUs, in whichever stack. */
#define AMDGPU_LIMIT                                                                        \
    "(lld: )?(error: )?(<unknown>:0:0: )?(local memory|stack frame size|[a-z ]*registers) " \
    "(\\([0-9]+\\) exceeds limit|limit exceeded) \\([0-9]+\\) in "

extern const struct stack stack_amd, stack_intel, stack_mesa, stack_nvidia, stack_oclgrind,
    stack_pocl;
