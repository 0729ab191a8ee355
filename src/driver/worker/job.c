/* One job: a program, and its launches in turn. Each result is sent as soon as it is known. */
#include "driver/worker/job.h"

#include "driver/job.h"
#include "driver/worker/create.h"
#include "driver/worker/headroom.h"
#include "driver/worker/inside.h"
#include "driver/worker/launch.h"
#include "driver/worker/lean.h"

static char *build_log(const struct program *p)
{
    size_t size = 0;
    if (p->built)
        (void)TRY(clGetProgramBuildInfo, p->built, p->device->id, CL_PROGRAM_BUILD_LOG, 0, NULL,
                  &size);
    char *log = xcalloc(size + 1, 1);
    if (size > 0)
        (void)TRY(clGetProgramBuildInfo, p->built, p->device->id, CL_PROGRAM_BUILD_LOG, size, log,
                  NULL);
    log[MIN(size, WIRE_MAX_BUILD_LOG)] = '\0';
    return log;
}

static bool build(struct program *p)
{
    p->built = program_create(p);
    if (p->built && p->job.code == CODE_COMPILED)
        return CALL(clCompileProgram, p->built, 1, &p->device->id, p->options, 0, NULL, NULL, NULL,
                    NULL);
    return p->built && CALL(clBuildProgram, p->built, 1, &p->device->id, p->options, NULL, NULL);
}

static void release(struct program *p)
{
    if (p->described)
        (void)TRY(clReleaseProgram, p->described);
    if (p->built)
        (void)TRY(clReleaseProgram, p->built);
}

/* A macro or an included file may name a builtin that the source does not. */
static bool build_lean(struct program *p)
{
    lean_begin(p->code, p->options);
    const bool built = build(p);
    if (!lean_end() || built)
        return built;
    (void)call_take_failure();
    release(p);
    return build(p);
}

static int send_built(const struct program *p, const char *log)
{
    AUTO_BUF reply = { 0 };
    frame_put_text(&reply, log);
    if (p->job.code != CODE_NONE)
        inside_put_code(p, &reply);
    return frame_write(WIRE_BUILT, reply.data, reply.length);
}

static int send_failure(struct call_failure failure, const char *log)
{
    headroom_check();
    AUTO_BUF reply = { 0 };
    frame_put_u32(&reply, (uint32_t)failure.status);
    frame_put_text(&reply, failure.call);
    frame_put_text(&reply, log);
    return frame_write(WIRE_FAILED, reply.data, reply.length);
}

int job_run(const struct device *device, struct frame *request)
{
    struct program p = { .device = device };
    frame_get(request, &p.job, sizeof p.job);
    const char *llvm_options = frame_get_text(request);
    p.code = frame_get_bytes(request, &p.size);
    p.options = frame_get_text(request);
    p.constants = *request;
    for (uint32_t i = 0; i < p.job.n_constants; i++) {
        size_t size;
        (void)frame_get_u32(request);
        (void)frame_get_bytes(request, &size);
    }
    if (request->type != WIRE_JOB || request->bad)
        return -EBADMSG;

    inside_set_llvm_options(llvm_options);
    bool going = p.job.lean ? build_lean(&p) : build(&p);
    AUTO_FREE char *log = build_log(&p);
    int r = going ? send_built(&p, log) : 0;
    for (uint32_t i = 0; going && r == 0 && i < p.job.n_launches; i++) {
        AUTO_BUF reply = { 0 };
        going = launch_run(&p, request, &reply);
        if (going)
            r = frame_write(WIRE_LAUNCH, reply.data, reply.length);
    }
    if (r < 0)
        return r;

    /* After a failure the answer goes first, in case the driver is past releasing anything. */
    if (!going)
        r = send_failure(call_take_failure(), log);
    release(&p);
    return going ? frame_write(WIRE_DONE, NULL, 0) : r;
}
