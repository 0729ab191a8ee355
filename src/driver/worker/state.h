/* The job and the launch in hand. */
#pragma once

#include "base/frame.h"
#include "driver/worker/argument.h"

struct program {
    const struct device *device;
    struct wire_job job;
    const char *code, *options;
    size_t size;            /* of the code */
    struct frame constants; /* a view of the request, at the first */
    cl_program built;
    cl_program described; /* built again with argument information, if that was needed */
};

struct launch_state {
    struct wire_launch wire;
    const char *kernel_name;
    cl_kernel kernel;
    struct argument *args;
};
