#include "capture/layer/modules.h"

#include <string.h>

#include "capture/layer/devices.h"
#include "capture/layer/objects.h"

#define EXTENSION_FUNCTION "clCreateProgramWithILKHR"

union address {
    void *object;
    cl_program (*function)(cl_context context, const void *il, size_t size, cl_int *status);
};

static cl_program announce(cl_program program, const void *il, size_t size)
{
    if (!program)
        return NULL;
    struct message m = message_begin(CAPTURE_MODULE);
    message_put_bytes(&m, il, size);
    object_add(program, OBJECT_MODULE, message_end(&m));
    return program;
}

static cl_program create(cl_context context, const void *il, size_t size, cl_int *status)
{
    return announce(next.clCreateProgramWithIL(context, il, size, status), il, size);
}

/* Each platform has a function of its own, and the context says whose it is. */
static cl_program create_by_extension(cl_context context, const void *il, size_t size,
                                      cl_int *status)
{
    cl_device_id devices[DEVICES_MAX] = { 0 };
    void *platform = NULL;
    union address own = { NULL };
    if (ASK(clGetContextInfo, context, CL_CONTEXT_DEVICES, devices) &&
        ASK(clGetDeviceInfo, devices[0], CL_DEVICE_PLATFORM, platform))
        own.object = next.clGetExtensionFunctionAddressForPlatform(platform, EXTENSION_FUNCTION);
    if (own.object)
        return announce(own.function(context, il, size, status), il, size);
    if (status)
        *status = CL_INVALID_CONTEXT;
    return NULL;
}

void *modules_stand_in(const char *name, void *found)
{
    return found && strcmp(name, EXTENSION_FUNCTION) == 0
               ? (union address){ .function = create_by_extension }.object
               : found;
}

static void *find_function(const char *name)
{
    return modules_stand_in(name, next.clGetExtensionFunctionAddress(name));
}

static cl_int set_constant(cl_program program, cl_uint id, size_t size, const void *value)
{
    const cl_int status = next.clSetProgramSpecializationConstant(program, id, size, value);
    if (status != CL_SUCCESS)
        return status;
    struct message m = message_begin(CAPTURE_CONSTANT);
    message_put_u32(&m, object_number(program));
    message_put_u32(&m, id);
    message_put_bytes(&m, value, size);
    message_end(&m);
    return status;
}

void hook_modules(cl_icd_dispatch *table)
{
    table->clCreateProgramWithIL = create;
    table->clGetExtensionFunctionAddress = find_function;
    table->clSetProgramSpecializationConstant = set_constant;
}
