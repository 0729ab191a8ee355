/* Names devices, and hides those of the chosen platform that were not chosen. */
#include "capture/layer/devices.h"

#include <stdbool.h>
#include <stdio.h>
#include <string.h>

#include "base/mem.h"

typedef void (*complain_fn)(const char *text, const void *detail, size_t size, void *context);

static struct device_names chosen;

static void names_of(cl_device_id device, struct device_names *ret)
{
    *ret = (struct device_names){ 0 };
    void *platform = NULL;
    if (!device || !ASK(clGetDeviceInfo, device, CL_DEVICE_PLATFORM, platform))
        return;
    next.clGetPlatformInfo(platform, CL_PLATFORM_NAME, DEVICE_NAME_MAX - 1, ret->platform, NULL);
    next.clGetDeviceInfo(device, CL_DEVICE_NAME, DEVICE_NAME_MAX - 1, ret->device, NULL);
}

void names_of_queue(cl_command_queue queue, struct device_names *ret)
{
    void *device = NULL;
    names_of(ASK(clGetCommandQueueInfo, queue, CL_QUEUE_DEVICE, device) ? device : NULL, ret);
}

void names_of_build(cl_context context, cl_uint n_devices, const cl_device_id *devices,
                    struct device_names *ret)
{
    cl_device_id all[DEVICES_MAX] = { 0 };
    if (n_devices > 0 && devices)
        names_of(devices[0], ret);
    else
        names_of(ASK(clGetContextInfo, context, CL_CONTEXT_DEVICES, all) ? all[0] : NULL, ret);
}

void message_put_names(struct message *m, const struct device_names *names)
{
    message_put_text(m, names->platform);
    message_put_text(m, names->device);
}

/* Drivers pad their names with blanks. */
static bool is_named(const char *name, const char *wanted)
{
    name += strspn(name, " ");
    const size_t length = strlen(wanted);
    return strncmp(name, wanted, length) == 0 && !name[length + strspn(name + length, " ")];
}

static bool is_hidden(cl_device_id device)
{
    struct device_names names;
    names_of(device, &names);
    return is_named(names.platform, chosen.platform) && !is_named(names.device, chosen.device);
}

static cl_int list_devices(cl_platform_id platform, cl_device_type type, cl_uint room,
                           cl_device_id *devices, cl_uint *ret_count)
{
    if (devices ? room == 0 : !ret_count)
        return CL_INVALID_VALUE;
    cl_device_id all[DEVICES_MAX];
    cl_uint count = 0, shown = 0;
    /* The chosen device is the default one too. */
    type = type == CL_DEVICE_TYPE_DEFAULT ? CL_DEVICE_TYPE_ALL : type;
    const cl_int status = next.clGetDeviceIDs(platform, type, DEVICES_MAX, all, &count);
    for (cl_uint i = 0; status == CL_SUCCESS && i < MIN(count, DEVICES_MAX); i++) {
        if (is_hidden(all[i]))
            continue;
        if (devices && shown < room)
            devices[shown] = all[i];
        shown++;
    }
    if (ret_count)
        *ret_count = shown;
    return status == CL_SUCCESS && shown == 0 ? CL_DEVICE_NOT_FOUND : status;
}

static cl_context create_context_from_type(const cl_context_properties *properties,
                                           cl_device_type type, complain_fn complain, void *context,
                                           cl_int *ret_status)
{
    cl_platform_id platform = NULL;
    for (const cl_context_properties *p = properties; p && *p; p += 2)
        if (*p == CL_CONTEXT_PLATFORM)
            memcpy(&platform, &p[1], sizeof p[1]);
    if (!platform)
        next.clGetPlatformIDs(1, &platform, NULL);
    cl_device_id devices[DEVICES_MAX];
    cl_uint count = 0;
    const cl_int status = list_devices(platform, type, DEVICES_MAX, devices, &count);
    if (status == CL_SUCCESS)
        return next.clCreateContext(properties, count, devices, complain, context, ret_status);
    if (ret_status)
        *ret_status = status;
    return NULL;
}

void hook_devices(cl_icd_dispatch *table)
{
    const char *platform = getenv(CAPTURE_PLATFORM_VARIABLE);
    const char *device = getenv(CAPTURE_DEVICE_VARIABLE);
    if (!platform || !device)
        return;
    snprintf(chosen.platform, sizeof chosen.platform, "%s", platform);
    snprintf(chosen.device, sizeof chosen.device, "%s", device);
    table->clGetDeviceIDs = list_devices;
    table->clCreateContextFromType = create_context_from_type;
}
