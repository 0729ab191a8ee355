/*
 * A kernel argument and its OpenCL objects. A guarded buffer is a sub-buffer in the middle of a
 * larger one, so the kernel sees the size and alignment that it would have seen anyway. All of the
 * functions that return bool give false if a call failed.
 */
#pragma once

#include "driver/worker/device.h"

struct argument {
    struct wire_arg wire;
    const uint8_t *input;
    size_t input_size;
    struct argument *owner; /* of an alias */

    cl_mem whole, part; /* the kernel gets `part`, if there is one */
    cl_sampler sampler;
    uint8_t *host; /* a copy of `whole`, or the value */
    size_t guard;  /* the size of each of the two guard zones */
    bool fetched;
};

/* It suits any parameter. A kernel may write an image that is no output of its case. */
#define IMAGE_ACCESS CL_MEM_READ_WRITE

bool argument_create(struct argument *a, const struct device *device);
/* Once all are created. */
bool argument_set(struct argument *a, cl_kernel kernel);
/* After the launch: notes the first touched guard zone, and adds the bytes if it is an output. */
bool argument_read(struct argument *a, const struct device *device, struct wire_result *result,
                   struct buf *reply);
void argument_release(struct argument *a);
