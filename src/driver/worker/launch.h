/* One launch, on a kernel object and buffers of its own. */
#pragma once

#include "base/frame.h"
#include "driver/worker/argument.h"

struct program {
    const struct device *device;
    struct wire_job job;
    const char *source, *options;
    cl_program built;
    cl_program described; /* built again with argument information, if that was needed */
};

struct launch_state {
    struct wire_launch wire;
    const char *kernel_name;
    cl_kernel kernel;
    struct argument *args;
};

/* Runs the next launch of `request`, and fills in a LAUNCH frame. False if a call failed. */
bool launch_run(struct program *p, struct frame *request, struct buf *reply);
