/* The arguments of one launch, with the contents of its memory. */
#pragma once

#include <stdbool.h>

#include "capture/layer/devices.h"

#define KERNEL_NAME_MAX 1024
#define EARLIER_FAILURE "a command before it failed"

struct argument {
    struct capture_arg wire;
    void *bytes;
    cl_mem memory;      /* borrowed while the launch is being enqueued */
    const void *shared; /* in place of `memory` */
    bool hidden;        /* the host may not read it */
};

struct snapshot {
    char kernel[KERNEL_NAME_MAX];
    uint32_t ticket, program;
    struct device_names names;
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
/* Sends it, or else its obstacle. Returns the number of its case if the outputs are wanted. */
uint32_t snapshot_send(const struct snapshot *s);
void snapshot_send_outputs(const struct snapshot *s, uint32_t number);
