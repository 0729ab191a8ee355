/* Which device a call is for. */
#pragma once

#include "capture/layer/layer.h"
#include "capture/layer/message.h"

#define DEVICES_MAX 256
#define DEVICE_NAME_MAX 512

/* Empty where the driver would not say. */
struct device_names {
    char platform[DEVICE_NAME_MAX], device[DEVICE_NAME_MAX];
};

void names_of_queue(cl_command_queue queue, struct device_names *ret);
/* Of the first of `devices`, or without any, of the context's first. */
void names_of_build(cl_context context, cl_uint n_devices, const cl_device_id *devices,
                    struct device_names *ret);
void message_put_names(struct message *m, const struct device_names *names);
