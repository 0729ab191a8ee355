#include "driver/worker/create.h"

#include "driver/job.h"

static cl_program create_with_il(const struct program *p)
{
    cl_int status = CL_INVALID_OPERATION;
    call_begin("clCreateProgramWithIL");
    cl_program program =
        p->device->create_with_il
            ? p->device->create_with_il(p->device->context, p->code, p->size, &status)
            : NULL;
    bool going = call_end(program || status ? status : CL_INVALID_VALUE);
    struct frame constants = p->constants;
    for (uint32_t i = 0; going && i < p->job.n_constants; i++) {
        const uint32_t id = frame_get_u32(&constants);
        size_t size;
        const void *bytes = frame_get_bytes(&constants, &size);
        going = CALL(clSetProgramSpecializationConstant, program, id, size, bytes);
    }
    if (program && !going)
        (void)TRY(clReleaseProgram, program);
    return going ? program : NULL;
}

cl_program program_create(const struct program *p)
{
    const struct device *d = p->device;
    const char *code = p->code;
    if (p->job.form == PROGRAM_SOURCE)
        return MAKE(clCreateProgramWithSource, d->context, 1, &code, NULL);
    if (p->job.form == PROGRAM_IL)
        return create_with_il(p);
    return MAKE(clCreateProgramWithBinary, d->context, 1, &d->id, &p->size,
                (const unsigned char **)&code, NULL);
}
