/*
 * Each build is announced before it is forwarded, and bugctl answers with a number for the program.
 * A program is never forgotten, as its kernels outlive its last reference; but one at a reused
 * address must be built before it has kernels, and that replaces the number.
 */
#include <unistd.h>

#include "base/mem.h"
#include "capture/layer/devices.h"
#include "capture/layer/objects.h"

typedef void (*notify_fn)(cl_program program, void *context);

/* NULL for a program that was not made from source. */
static char *source_of(cl_program program)
{
    size_t size = 0;
    if (next.clGetProgramInfo(program, CL_PROGRAM_SOURCE, 0, NULL, &size) != CL_SUCCESS || size < 2)
        return NULL;
    AUTO_FREE char *source = calloc(size + 1, 1);
    if (!source ||
        next.clGetProgramInfo(program, CL_PROGRAM_SOURCE, size, source, NULL) != CL_SUCCESS)
        return NULL;
    return MOVE(source);
}

static struct message begin_on_device(enum capture_message type, cl_context context,
                                      cl_uint n_devices, const cl_device_id *devices)
{
    struct device_names names;
    names_of_build(context, n_devices, devices, &names);
    struct message m = message_begin(type);
    message_put_names(&m, &names);
    return m;
}

static uint32_t announce_build(cl_program program, cl_uint n_devices, const cl_device_id *devices,
                               const char *options, cl_uint n_headers, const cl_program *headers,
                               const char **names)
{
    AUTO_FREE char *source = source_of(program);
    AUTO_FREE char *folder = getcwd(NULL, 0);
    uint32_t number = 0;
    void *context = NULL;
    if (source && ASK(clGetProgramInfo, program, CL_PROGRAM_CONTEXT, context)) {
        struct message m = begin_on_device(CAPTURE_BUILD, context, n_devices, devices);
        message_put_text(&m, options);
        message_put_text(&m, folder);
        message_put_text(&m, source);
        message_put_u32(&m, n_headers);
        for (cl_uint i = 0; i < n_headers; i++) {
            AUTO_FREE char *text = source_of(headers[i]);
            message_put_text(&m, names[i]);
            message_put_text(&m, text);
        }
        number = message_end(&m);
    }
    /* Before the build, as its callback may already launch. */
    object_add(program, OBJECT_PROGRAM, number);
    return number;
}

static void announce_end(uint32_t number, cl_int status)
{
    struct message m = message_begin(CAPTURE_BUILT);
    message_put_u32(&m, number);
    message_put_u32(&m, (uint32_t)status);
    message_end(&m);
}

static cl_int build(cl_program program, cl_uint n_devices, const cl_device_id *devices,
                    const char *options, notify_fn notify, void *context)
{
    const uint32_t number = announce_build(program, n_devices, devices, options, 0, NULL, NULL);
    const cl_int status =
        next.clBuildProgram(program, n_devices, devices, options, notify, context);
    announce_end(number, status);
    return status;
}

static cl_int compile(cl_program program, cl_uint n_devices, const cl_device_id *devices,
                      const char *options, cl_uint n_headers, const cl_program *headers,
                      const char **names, notify_fn notify, void *context)
{
    const uint32_t number = announce_build(program, n_devices, devices, options,
                                           headers && names ? n_headers : 0, headers, names);
    const cl_int status = next.clCompileProgram(program, n_devices, devices, options, n_headers,
                                                headers, names, notify, context);
    announce_end(number, status);
    return status;
}

static cl_program link_programs(cl_context owner, cl_uint n_devices, const cl_device_id *devices,
                                const char *options, cl_uint n_parts, const cl_program *parts,
                                notify_fn notify, void *context, cl_int *ret_status)
{
    struct message m = begin_on_device(CAPTURE_LINK, owner, n_devices, devices);
    message_put_text(&m, options);
    message_put_u32(&m, parts ? n_parts : 0);
    for (cl_uint i = 0; parts && i < n_parts; i++)
        message_put_u32(&m, object_number(parts[i]));
    const uint32_t number = message_end(&m);

    cl_int status = CL_SUCCESS;
    cl_program linked = next.clLinkProgram(owner, n_devices, devices, options, n_parts, parts,
                                           notify, context, &status);
    object_add(linked, OBJECT_PROGRAM, number);
    announce_end(number, status);
    if (ret_status)
        *ret_status = status;
    return linked;
}

/* These two may be linked or launched with no build. */
static cl_program create_from_binary(cl_context context, cl_uint n_devices,
                                     const cl_device_id *devices, const size_t *sizes,
                                     const unsigned char **binaries, cl_int *statuses,
                                     cl_int *status)
{
    cl_program program = next.clCreateProgramWithBinary(context, n_devices, devices, sizes,
                                                        binaries, statuses, status);
    object_add(program, OBJECT_PROGRAM, 0);
    return program;
}

static cl_program create_built_in(cl_context context, cl_uint n_devices,
                                  const cl_device_id *devices, const char *names, cl_int *status)
{
    cl_program program =
        next.clCreateProgramWithBuiltInKernels(context, n_devices, devices, names, status);
    object_add(program, OBJECT_PROGRAM, 0);
    return program;
}

void hook_programs(cl_icd_dispatch *table)
{
    table->clBuildProgram = build;
    table->clCompileProgram = compile;
    table->clLinkProgram = link_programs;
    table->clCreateProgramWithBinary = create_from_binary;
    table->clCreateProgramWithBuiltInKernels = create_built_in;
}
