/* The arguments of one launch, with the contents of its memory. */
#pragma once

#include <stdbool.h>

#include "capture/layer/layer.h"
#include "capture/wire.h"

#define KERNEL_NAME_MAX 1024
#define EARLIER_FAILURE "a command before it failed"

struct argument {
    struct capture_arg wire;
    void *bytes;
    cl_mem memory; /* borrowed while the launch is being enqueued */
    bool hidden;   /* the host may not read it */
};

struct snapshot {
    char kernel[KERNEL_NAME_MAX];
    uint32_t program;
    struct capture_launch launch;
    struct argument *args;
    const char *obstacle; /* why it cannot be a case; or NULL */
};

void snapshot_free(struct snapshot *s);
/* Fills in the arguments, but for the contents of memory. */
void snapshot_describe(struct snapshot *s, cl_kernel kernel);
/*
 * Enqueues reads of those contents, to follow the events. Returns the event of the last, which
 * follows all the others; or NULL if there is none. The snapshot must live until then.
 */
cl_event snapshot_read(struct snapshot *s, cl_command_queue queue, cl_uint n_events,
                       const cl_event *events);
/* Sends it, or else its obstacle. Returns the answer. */
uint32_t snapshot_send(const struct snapshot *s, enum capture_message type, uint32_t number);
