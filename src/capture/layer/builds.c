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

static bool is_from_module(cl_program program)
{
    size_t size = 0;
    return next.clGetProgramInfo(program, CL_PROGRAM_IL, 0, NULL, &size) == CL_SUCCESS && size > 1;
}

/* An extension may have made a program from SPIR-V at the address of one that is gone. */
static bool keeps_its_match(cl_program program)
{
    return object_kind(program) == OBJECT_BINARY && !is_from_module(program);
}

static uint32_t announce_module_build(cl_program program, cl_uint n_devices,
                                      const cl_device_id *devices, const char *options)
{
    void *context = NULL;
    if (!ASK(clGetProgramInfo, program, CL_PROGRAM_CONTEXT, context))
        return 0;
    struct message m = begin_on_device(CAPTURE_MODULE_BUILD, context, n_devices, devices);
    message_put_text(&m, options);
    message_put_u32(&m, object_number(program));
    const uint32_t number = message_end(&m);
    object_add(program, OBJECT_MODULE, number);
    return number;
}

static uint32_t announce_build(cl_program program, cl_uint n_devices, const cl_device_id *devices,
                               const char *options, cl_uint n_headers, const cl_program *headers,
                               const char **names)
{
    AUTO_FREE char *source = source_of(program);
    AUTO_FREE char *folder = getcwd(NULL, 0);
    /* Clover gives a module's bytes as its source. */
    if (object_kind(program) == OBJECT_MODULE && (!source || is_from_module(program)))
        return announce_module_build(program, n_devices, devices, options);
    if (!source && keeps_its_match(program))
        return 0;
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

static cl_int status_of_build(cl_program program)
{
    cl_device_id devices[DEVICES_MAX] = { 0 };
    if (!program || !ASK(clGetProgramInfo, program, CL_PROGRAM_DEVICES, devices))
        return CL_BUILD_PROGRAM_FAILURE;
    for (size_t i = 0; i < DEVICES_MAX && devices[i]; i++) {
        cl_build_status status = CL_BUILD_NONE;
        next.clGetProgramBuildInfo(program, devices[i], CL_PROGRAM_BUILD_STATUS, sizeof status,
                                   &status, NULL);
        if (status == CL_BUILD_ERROR)
            return CL_BUILD_PROGRAM_FAILURE;
    }
    return CL_SUCCESS;
}

/* With a callback, a build may go on after its call has returned. */
struct notice {
    notify_fn function;
    void *context;
    uint32_t number;
};

static void on_built(cl_program program, void *context)
{
    AUTO_FREE struct notice *notice = context;
    /* A linked program is first seen here, and the callback may already launch. */
    if (notice->number && object_number(program) != notice->number)
        object_add(program, OBJECT_PROGRAM, notice->number);
    announce_end(notice->number, status_of_build(program));
    callback_depth++;
    notice->function(program, notice->context);
    callback_depth--;
}

/*
 * Puts on_built before the application's callback, if it has one. After a call that fails, nothing
 * tells whether the callback is still to come, so the notice is left to it.
 */
static bool intercept(uint32_t number, notify_fn *notify, void **context)
{
    struct notice *notice = *notify ? malloc(sizeof *notice) : NULL;
    if (!notice)
        return false;
    *notice = (struct notice){ *notify, *context, number };
    *notify = on_built;
    *context = notice;
    return true;
}

static cl_int build(cl_program program, cl_uint n_devices, const cl_device_id *devices,
                    const char *options, notify_fn notify, void *context)
{
    const uint32_t number = announce_build(program, n_devices, devices, options, 0, NULL, NULL);
    const bool ends_later = intercept(number, &notify, &context);
    const cl_int status =
        next.clBuildProgram(program, n_devices, devices, options, notify, context);
    if (!ends_later || status != CL_SUCCESS)
        announce_end(number, status);
    return status;
}

static cl_int compile(cl_program program, cl_uint n_devices, const cl_device_id *devices,
                      const char *options, cl_uint n_headers, const cl_program *headers,
                      const char **names, notify_fn notify, void *context)
{
    const uint32_t number = announce_build(program, n_devices, devices, options,
                                           headers && names ? n_headers : 0, headers, names);
    const bool ends_later = intercept(number, &notify, &context);
    const cl_int status = next.clCompileProgram(program, n_devices, devices, options, n_headers,
                                                headers, names, notify, context);
    if (!ends_later || status != CL_SUCCESS)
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

    const bool ends_later = intercept(number, &notify, &context);
    cl_int status = CL_SUCCESS;
    cl_program linked = next.clLinkProgram(owner, n_devices, devices, options, n_parts, parts,
                                           notify, context, &status);
    object_add(linked, OBJECT_PROGRAM, number);
    if (!ends_later || status != CL_SUCCESS)
        announce_end(number, status);
    if (ret_status)
        *ret_status = status;
    return linked;
}

/* It may be launched with no build. */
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
    table->clCreateProgramWithBuiltInKernels = create_built_in;
}
