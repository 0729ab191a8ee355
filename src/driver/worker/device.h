/* The worker's one device, with the context and queue that all its jobs share. */
#pragma once

#include "base/buf.h"
#include "driver/wire.h"
#include "driver/worker/call.h"

struct device {
    cl_device_id id;
    cl_context context;
    cl_command_queue queue;
    struct wire_device facts;
    uint64_t alignment;                                  /* of a sub-buffer's origin, in bytes */
    __typeof__(clGetKernelSubGroupInfo) *sub_group_info; /* NULL without sub-groups */
    __typeof__(clCreateProgramWithIL) *create_with_il;   /* may be NULL */
    bool before_1_2;
};

/*
 * Opens the device with that index or with that in its name, and adds the devices' part of HELLO to
 * `description`. On failure, *ret_refusal says of which sort.
 */
int device_open(const char *selector, struct device *d, struct buf *description,
                enum wire_refusal *ret_refusal, struct error *error);
