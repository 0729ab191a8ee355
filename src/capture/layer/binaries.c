/* bugctl sees each binary that a driver hands out, and so knows its source if it comes back. */
#include "base/mem.h"
#include "capture/layer/devices.h"
#include "capture/layer/objects.h"

static void announce_binaries(cl_program program, unsigned char *const *binaries, size_t count)
{
    size_t sizes[DEVICES_MAX] = { 0 };
    const uint32_t number = object_number(program);
    if (!number || !ASK(clGetProgramInfo, program, CL_PROGRAM_BINARY_SIZES, sizes))
        return;
    for (size_t i = 0; i < MIN(count, DEVICES_MAX); i++) {
        if (sizes[i] == 0 || !binaries[i])
            continue;
        struct message m = message_begin(CAPTURE_BINARY);
        message_put_u32(&m, number);
        message_put_bytes(&m, binaries[i], sizes[i]);
        message_end(&m);
    }
}

static cl_int get_program_info(cl_program program, cl_program_info name, size_t room, void *value,
                               size_t *ret_size)
{
    const cl_int status = next.clGetProgramInfo(program, name, room, value, ret_size);
    if (status == CL_SUCCESS && name == CL_PROGRAM_BINARIES && value)
        announce_binaries(program, value, room / sizeof(void *));
    return status;
}

static uint32_t match(const unsigned char *binary, size_t size)
{
    struct message m = message_begin(CAPTURE_MATCH);
    message_put_bytes(&m, binary, size);
    return message_end(&m);
}

/* A program has one number, so its binaries must agree. */
static uint32_t match_all(cl_uint count, const size_t *sizes, const unsigned char **binaries)
{
    uint32_t number = 0;
    for (cl_uint i = 0; sizes && binaries && i < count && binaries[i]; i++) {
        const uint32_t one = match(binaries[i], sizes[i]);
        if (one == CAPTURE_REFUSED)
            return one;
        number = i == 0 || one == number ? one : 0;
    }
    return number;
}

static cl_program create_from_binary(cl_context context, cl_uint n_devices,
                                     const cl_device_id *devices, const size_t *sizes,
                                     const unsigned char **binaries, cl_int *statuses,
                                     cl_int *status)
{
    const uint32_t number = match_all(n_devices, sizes, binaries);
    if (number == CAPTURE_REFUSED) {
        for (cl_uint i = 0; statuses && i < n_devices; i++)
            statuses[i] = CL_INVALID_BINARY;
        if (status)
            *status = CL_INVALID_BINARY;
        return NULL;
    }
    cl_program program = next.clCreateProgramWithBinary(context, n_devices, devices, sizes,
                                                        binaries, statuses, status);
    object_add(program, OBJECT_BINARY, number);
    return program;
}

void hook_binaries(cl_icd_dispatch *table)
{
    table->clGetProgramInfo = get_program_info;
    table->clCreateProgramWithBinary = create_from_binary;
}
