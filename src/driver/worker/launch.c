#include "driver/worker/launch.h"

#include "base/clock.h"
#include "driver/worker/limits.h"
#include "driver/worker/printed.h"

static void decode(struct frame *request, struct launch_state *l)
{
    frame_get(request, &l->wire, sizeof l->wire);
    l->kernel_name = frame_get_text(request);
    l->args = xcalloc(l->wire.n_args, sizeof *l->args);
    for (uint32_t i = 0; i < l->wire.n_args; i++) {
        frame_get(request, &l->args[i].wire, sizeof l->args[i].wire);
        l->args[i].input = frame_get_bytes(request, &l->args[i].input_size);
    }
    for (uint32_t i = 0; i < l->wire.n_args; i++)
        for (uint32_t k = 0; k < l->wire.n_args; k++)
            if (l->args[i].wire.kind == ARG_ALIAS && l->args[k].wire.kind == ARG_BUFFER &&
                l->args[i].wire.alias_index == l->args[k].wire.index)
                l->args[i].owner = &l->args[k];
}

static void release(struct launch_state *l)
{
    if (l->kernel)
        (void)TRY(clReleaseKernel, l->kernel);
    for (uint32_t i = 0; i < l->wire.n_args; i++)
        argument_release(&l->args[i]);
    free(l->args);
}

static bool set_arguments(const struct program *p, struct launch_state *l)
{
    for (uint32_t i = 0; i < l->wire.n_args; i++)
        if (!argument_create(&l->args[i], p->device))
            return false;
    for (uint32_t i = 0; i < l->wire.n_args; i++)
        if (!argument_set(&l->args[i], l->kernel))
            return false;
    return true;
}

/* *ret_skipped says why the device cannot take the launch. */
static bool prepare(struct program *p, struct launch_state *l, char **ret_skipped)
{
    *ret_skipped = limits_of_device(p, l);
    if (*ret_skipped)
        return true;
    l->kernel = MAKE(clCreateKernel, p->built, l->kernel_name);
    if (!l->kernel)
        return false;
    *ret_skipped = limits_of_kernel(p, l);
    return *ret_skipped || set_arguments(p, l);
}

/* A kernel that fails on the device may show it only in the status of its event. */
static bool await_kernel(cl_command_queue queue, cl_event event)
{
    cl_int status = CL_COMPLETE;
    const bool waited = CALL(clWaitForEvents, 1, &event);
    (void)TRY(clGetEventInfo, event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status,
              NULL);
    (void)TRY(clReleaseEvent, event);
    call_begin("clWaitForEvents");
    return waited && call_end(MIN(status, CL_SUCCESS)) && CALL(clFinish, queue);
}

static bool execute(cl_command_queue queue, const struct launch_state *l)
{
    size_t global[3], local[3], offset[3];
    for (size_t i = 0; i < 3; i++) {
        global[i] = l->wire.global[i];
        local[i] = l->wire.local[i];
        offset[i] = l->wire.offset[i];
    }
    cl_event event;
    return CALL(clEnqueueNDRangeKernel, queue, l->kernel, l->wire.dimensions,
                l->wire.has_offset ? offset : NULL, global, l->wire.has_local ? local : NULL, 0,
                NULL, &event) &&
           await_kernel(queue, event);
}

static size_t sub_group_size_at(const struct device *device, const struct launch_state *l,
                                const size_t *local)
{
    size_t size = 0;
    call_begin("clGetKernelSubGroupInfo");
    (void)device->sub_group_info(l->kernel, device->id, CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE,
                                 l->wire.dimensions * sizeof *local, local, sizeof size, &size,
                                 NULL);
    return size;
}

/* Where the driver chooses the local size, the answer must hold for the smallest and the widest. */
static size_t sub_group_size(const struct device *device, const struct launch_state *l)
{
    if (!device->sub_group_info)
        return 0;
    size_t local[3] = { l->wire.local[0], l->wire.local[1], l->wire.local[2] };
    if (!l->wire.has_local) {
        local[0] = 0;
        (void)TRY(clGetKernelWorkGroupInfo, l->kernel, device->id,
                  CL_KERNEL_COMPILE_WORK_GROUP_SIZE, sizeof local, local, NULL);
    }
    if (local[0] > 0)
        return sub_group_size_at(device, l, local);
    const size_t widest[3] = { MIN(l->wire.global[0], device->facts.limits.item_sizes[0]), 1, 1 };
    const size_t size = sub_group_size_at(device, l, (const size_t[]){ 1, 1, 1 });
    return size == sub_group_size_at(device, l, widest) ? size : 0;
}

static bool run_and_read(const struct device *device, struct launch_state *l,
                         struct wire_result *result, struct buf *reply)
{
    AUTO_BUF printed = { 0 };
    const uint64_t started = clock_ms();
    printed_begin();
    const bool ran = execute(device->queue, l);
    result->printed_too_much = !printed_end(&printed);
    result->run_ms = (uint32_t)(clock_ms() - started);
    if (!ran)
        return false;

    result->sub_group_size = sub_group_size(device, l);
    frame_put_bytes(reply, printed.data, printed.length);
    for (uint32_t i = 0; i < l->wire.n_args; i++)
        if (!argument_read(&l->args[i], device, result, reply))
            return false;
    return true;
}

/* Turns the reply into a skip if the device had no room for the launch, and a limit says why. */
static bool skip_if_refused(struct program *p, const struct launch_state *l, struct buf *reply)
{
    const char *call = "clEnqueueNDRangeKernel";
    const bool ran_out = call_failed_with(call, CL_OUT_OF_RESOURCES);
    if (!ran_out && !call_failed_with(call, CL_INVALID_WORK_GROUP_SIZE) &&
        !call_failed_with(call, CL_INVALID_WORK_ITEM_SIZE))
        return false;
    AUTO_FREE char *why = limits_of_group(p, l);
    why = why || !ran_out ? why : limits_behind_refusal(p, l);
    if (!why)
        return false;
    call_take_failure();
    buf_truncate(reply, sizeof(struct wire_result));
    frame_put_text(reply, why);
    return true;
}

bool launch_run(struct program *p, struct frame *request, struct buf *reply)
{
    struct launch_state l = { 0 };
    decode(request, &l);
    AUTO_FREE char *skipped = NULL;
    struct wire_result result = { 0 };
    buf_add(reply, &result, sizeof result);

    bool going = prepare(p, &l, &skipped);
    frame_put_text(reply, skipped);
    if (going && !skipped)
        going = run_and_read(p->device, &l, &result, reply) || skip_if_refused(p, &l, reply);
    memcpy(reply->data, &result, sizeof result);
    /* A worker is not used again after a failure, and the driver may be past releasing anything. */
    if (going)
        release(&l);
    return going;
}
