/*
 * A launch's inputs exist only once the commands before it have run. Usually the layer waits for
 * them, has the case written, forwards the call, and waits for that too, so that a crash or a hang
 * is known to be this launch's. But those commands may wait for a user event that this very thread
 * will set later, and a driver's callback must not block at all. Then the call is forwarded at
 * once, to follow the reads, and the case is written when they end.
 */
#include <stdatomic.h>

#include "base/mem.h"
#include "capture/layer/later.h"
#include "capture/layer/locks.h"
#include "capture/layer/message.h"
#include "capture/layer/objects.h"
#include "capture/layer/snapshot.h"

typedef void (*event_fn)(cl_event event, cl_int status, void *context);

static atomic_int unset_user_events;
_Thread_local uint32_t callback_depth;

struct call {
    cl_command_queue queue;
    cl_kernel kernel;
    cl_uint dimensions;
    const size_t *offset, *global, *local;
    cl_uint n_events;
    const cl_event *events;
    cl_event *ret_event;
    bool is_task;
};

static cl_int forward(const struct call *c)
{
    if (c->is_task)
        return next.clEnqueueTask(c->queue, c->kernel, c->n_events, c->events, c->ret_event);
    return next.clEnqueueNDRangeKernel(c->queue, c->kernel, c->dimensions, c->offset, c->global,
                                       c->local, c->n_events, c->events, c->ret_event);
}

/* False for a call that launches nothing. */
static bool identify(struct snapshot *s, const struct call *c)
{
    void *program = NULL;
    if (!c->global || c->dimensions < 1 || c->dimensions > 3 || !c->events != !c->n_events ||
        next.clGetKernelInfo(c->kernel, CL_KERNEL_FUNCTION_NAME, sizeof s->kernel - 1, s->kernel,
                             NULL) != CL_SUCCESS ||
        next.clGetKernelInfo(c->kernel, CL_KERNEL_PROGRAM, sizeof program, &program, NULL) !=
            CL_SUCCESS)
        return false;
    s->program = object_number(program);
    s->launch = (struct capture_launch){ .dimensions = c->dimensions,
                                         .has_local = c->local != NULL,
                                         .has_offset = c->offset != NULL };
    for (cl_uint d = 0; d < c->dimensions; d++) {
        s->launch.global[d] = c->global[d];
        s->launch.local[d] = c->local ? c->local[d] : 1;
        s->launch.offset[d] = c->offset ? c->offset[d] : 0;
        if (c->global[d] == 0)
            return false;
    }
    return true;
}

static uint32_t ask(const struct snapshot *s)
{
    struct message m = message_begin(CAPTURE_ASK);
    message_put_text(&m, s->kernel);
    message_put_u32(&m, s->program);
    return message_end(&m);
}

/* The application may mean to flush them only after this call. */
static void flush_other_queues(const struct call *c)
{
    for (cl_uint i = 0; i < c->n_events; i++) {
        void *queue = NULL;
        if (next.clGetEventInfo(c->events[i], CL_EVENT_COMMAND_QUEUE, sizeof queue, &queue, NULL) ==
                CL_SUCCESS &&
            queue && queue != c->queue)
            next.clFlush(queue);
    }
}

static void await_reads(struct snapshot *s, cl_event reads)
{
    if (!reads)
        return;
    if (next.clWaitForEvents(1, &reads) != CL_SUCCESS)
        s->obstacle = EARLIER_FAILURE;
    next.clReleaseEvent(reads);
}

static bool may_wait(void)
{
    return unset_user_events == 0 && callback_depth == 0;
}

static void announce_end(uint32_t ticket, cl_int status)
{
    struct message m = message_begin(CAPTURE_LANDED);
    message_put_u32(&m, ticket);
    message_put_u32(&m, (uint32_t)status);
    message_end(&m);
}

static void announce_end_later(void *context, cl_int status)
{
    AUTO_FREE uint32_t *ticket = context;
    announce_end(*ticket, status);
}

static void watch_for_end(uint32_t ticket, cl_event done)
{
    uint32_t *copy = malloc(sizeof *copy);
    if (!copy)
        return;
    *copy = ticket;
    later_call(done, announce_end_later, copy);
}

static void await_end(uint32_t ticket, cl_event done)
{
    cl_int status = next.clWaitForEvents(1, &done), own = CL_COMPLETE;
    if (status != CL_SUCCESS && ASK(clGetEventInfo, done, CL_EVENT_COMMAND_EXECUTION_STATUS, own))
        status = own < 0 ? own : status;
    announce_end(ticket, status);
}

static void send_later(void *context, cl_int status)
{
    struct snapshot *s = context;
    s->obstacle = status < 0 ? EARLIER_FAILURE : s->obstacle;
    snapshot_send(s);
    snapshot_free(s);
}

/* The reads follow all of the launch's own events, so they can stand in for them. */
static cl_int forward_behind_reads(struct snapshot *s, cl_event reads, struct call c)
{
    later_call(reads, send_later, s);
    c.n_events = 1;
    c.events = &reads;
    const cl_int status = forward(&c);
    next.clReleaseEvent(reads);
    return status;
}

/* Takes the snapshot. The call has room for its event. */
static cl_int send_and_forward(struct snapshot *s, const struct call *c)
{
    const uint32_t ticket = s->ticket;
    const bool has_turn = callback_depth == 0 && turn_take();
    cl_event reads = snapshot_read(s, c->queue, c->n_events, c->events);
    /* Asked only now, when all that the reads may wait for has been enqueued. */
    const bool waits = may_wait();
    uint32_t number = 0;
    cl_int status;
    if (reads && !waits) {
        status = forward_behind_reads(MOVE(s), reads, *c);
    } else {
        if (waits)
            flush_other_queues(c);
        await_reads(s, reads);
        if (waits)
            later_catch_up();
        number = snapshot_send(s);
        status = forward(c);
    }
    if (has_turn)
        turn_give_back();

    if (status != CL_SUCCESS) {
        announce_end(ticket, status);
    } else if (!s || !may_wait()) {
        watch_for_end(ticket, *c->ret_event);
    } else if (!s->obstacle) {
        await_end(ticket, *c->ret_event);
        await_reads(s, number ? snapshot_read(s, c->queue, 1, c->ret_event) : NULL);
        if (number && !s->obstacle)
            snapshot_send_outputs(s, number);
    }
    snapshot_free(s);
    return status;
}

static cl_int capture(const struct call *given)
{
    struct snapshot *s = calloc(1, sizeof *s);
    if (s && identify(s, given))
        s->ticket = ask(s);
    if (!s || !s->ticket) {
        free(s);
        return forward(given);
    }
    names_of_queue(given->queue, &s->names);
    snapshot_describe(s, given->kernel);
    cl_event own = NULL;
    struct call c = *given;
    c.ret_event = c.ret_event ? c.ret_event : &own;
    const cl_int status = send_and_forward(s, &c);
    if (own)
        next.clReleaseEvent(own);
    return status;
}

static cl_int enqueue_range(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                            const size_t *offset, const size_t *global, const size_t *local,
                            cl_uint n_events, const cl_event *events, cl_event *ret_event)
{
    return capture(&(struct call){ queue, kernel, dimensions, offset, global, local, n_events,
                                   events, ret_event, false });
}

static cl_int enqueue_task(cl_command_queue queue, cl_kernel kernel, cl_uint n_events,
                           const cl_event *events, cl_event *ret_event)
{
    const size_t one = 1;
    return capture(
        &(struct call){ queue, kernel, 1, NULL, &one, &one, n_events, events, ret_event, true });
}

static cl_int wait_for_events(cl_uint count, const cl_event *events)
{
    const cl_int status = next.clWaitForEvents(count, events);
    later_catch_up();
    return status;
}

static cl_int finish(cl_command_queue queue)
{
    const cl_int status = next.clFinish(queue);
    later_catch_up();
    return status;
}

static cl_event create_user_event(cl_context context, cl_int *status)
{
    cl_event event = next.clCreateUserEvent(context, status);
    unset_user_events += event != NULL;
    return event;
}

static cl_int set_user_event(cl_event event, cl_int execution_status)
{
    const cl_int status = next.clSetUserEventStatus(event, execution_status);
    unset_user_events -= status == CL_SUCCESS;
    return status;
}

struct callback {
    event_fn function;
    void *context;
};

static void run_callback(cl_event event, cl_int status, void *context)
{
    AUTO_FREE struct callback *callback = context;
    callback_depth++;
    callback->function(event, status, callback->context);
    callback_depth--;
}

static cl_int set_callback(cl_event event, cl_int when, event_fn function, void *context)
{
    struct callback *callback = function ? malloc(sizeof *callback) : NULL;
    if (!callback)
        return next.clSetEventCallback(event, when, function, context);
    *callback = (struct callback){ function, context };
    const cl_int status = next.clSetEventCallback(event, when, run_callback, callback);
    if (status != CL_SUCCESS)
        free(callback);
    return status;
}

void hook_launches(cl_icd_dispatch *table)
{
    table->clEnqueueNDRangeKernel = enqueue_range;
    table->clEnqueueTask = enqueue_task;
    table->clWaitForEvents = wait_for_events;
    table->clFinish = finish;
    table->clCreateUserEvent = create_user_event;
    table->clSetUserEventStatus = set_user_event;
    table->clSetEventCallback = set_callback;
}
