#include "driver/replies.h"

#include <CL/cl.h>

#include "driver/backtrace.h"
#include "driver/text.h"

/* Faults that the driver's own handler mends are reported too, but not without end. */
#define MAX_STACKS 1000
#define MAX_OTHER_BYTES (2 * WIRE_MAX_BUILD_LOG)

/* Signs that the machine or the device ran out, whatever else then went wrong. */
static const char *const memory_signs[] = { "std::bad_alloc", "out of memory",
                                            "memory allocation of ", "Cannot allocate memory" };

bool replies_reads_back(const struct arg *a)
{
    return a->output != OUTPUT_NONE && arg_is_memory(a);
}

static const struct launch *launch_due(const struct replies *r)
{
    return r->built && r->e->n_launches < r->n_launches ? &r->launches[r->e->n_launches] : NULL;
}

size_t replies_limit(const struct replies *r)
{
    const struct launch *l = launch_due(r);
    size_t limit = MAX_OTHER_BYTES + (l ? WIRE_MAX_PRINTED : 0);
    for (size_t i = 0; l && i < l->n_args; i++)
        limit += replies_reads_back(&l->args[i]) ? l->args[i].size : 0;
    return limit;
}

static char *get_utf8(struct frame *f)
{
    size_t length;
    const char *bytes = frame_get_bytes(f, &length);
    return str_utf8(bytes, length);
}

static void fail(struct replies *r, enum outcome outcome, char *detail)
{
    struct execution *e = r->e;
    e->outcome = outcome;
    e->phase = r->built && r->n_launches > 0 ? PHASE_RUN : PHASE_BUILD;
    e->detail = detail;
    r->over = true;
    /* What goes wrong in clearing up after the last launch belongs to that launch. */
    if (e->n_launches > 0 && e->n_launches == r->n_launches)
        launch_result_clear(&e->launches[--e->n_launches]);
}

void replies_crashed(struct replies *r, char *detail)
{
    fail(r, OUTCOME_CRASH, detail);
}

void replies_hung(struct replies *r, char *detail)
{
    fail(r, OUTCOME_HANG, detail);
}

void replies_ended(struct replies *r, struct child_end end)
{
    r->e->signal = end.signal;
    r->e->exit_status = end.status;
    /* We kill a worker only once we have stopped listening to it. */
    r->e->out_of_memory = end.signal == SIGKILL;
    AUTO_FREE char *how = child_end_text(end);
    replies_crashed(r, xasprintf("%s%s", how, r->e->stack_overflow ? ": stack overflow" : ""));
}

static int accept_built(struct replies *r, struct frame *f)
{
    AUTO_FREE char *log = get_utf8(f);
    size_t size = 0;
    const void *code = r->wants_code ? frame_get_bytes(f, &size) : NULL;
    if (r->built || !frame_done(f))
        return -EBADMSG;
    r->built = true;
    r->e->code = size > 0 ? xmemdup(code, size) : NULL;
    r->e->code_size = size;
    r->e->build_log = MOVE(log);
    return 0;
}

static void read_outputs(struct frame *f, const struct launch *l, struct launch_result *result)
{
    for (size_t i = 0; i < l->n_args; i++) {
        if (!replies_reads_back(&l->args[i]))
            continue;
        size_t size;
        const void *bytes = frame_get_bytes(f, &size);
        f->bad |= size != l->args[i].size;
        *PUSH(result->outputs, result->n_outputs) =
            (struct output){ l->args[i].index, xmemdup(bytes, size), size };
    }
}

static bool has_buffer(const struct launch *l, uint32_t index)
{
    for (size_t i = 0; i < l->n_args; i++)
        if (l->args[i].index == index)
            return l->args[i].kind == ARG_BUFFER;
    return false;
}

static struct launch_result skipped_launch(const char *why)
{
    return (struct launch_result){ .skipped = text_line(why), .printed = xstrdup("") };
}

static int accept_launch(struct replies *r, struct frame *f)
{
    const struct launch *l = launch_due(r);
    if (!l)
        return -EBADMSG;
    struct wire_result wire;
    frame_get(f, &wire, sizeof wire);
    const char *skipped = frame_get_text(f);
    AUTO(launch_result_clear) struct launch_result result = { 0 };
    if (skipped[0]) {
        result = skipped_launch(skipped);
    } else {
        result = (struct launch_result){ .printed = get_utf8(f),
                                         .guard_hit = wire.guard_hit,
                                         .guard_index = wire.guard_index,
                                         .guard_offset = wire.guard_offset,
                                         .run_ms = wire.run_ms,
                                         .sub_group_size =
                                             (uint32_t)MIN(wire.sub_group_size, UINT32_MAX) };
        read_outputs(f, l, &result);
    }
    if (!frame_done(f) || (result.guard_hit && !has_buffer(l, result.guard_index)))
        return -EBADMSG;
    if (wire.printed_too_much && l->printed != OUTPUT_NONE) {
        launch_result_clear(&result);
        result = skipped_launch("the kernel prints more than can be compared");
    }
    *PUSH(r->e->launches, r->e->n_launches) = result;
    result = (struct launch_result){ 0 };
    return 0;
}

static int accept_done(struct replies *r, struct frame *f)
{
    if (!r->built || launch_due(r) || !frame_done(f))
        return -EBADMSG;
    struct execution *e = r->e;
    size_t skipped = 0;
    for (size_t i = 0; i < e->n_launches; i++)
        skipped += e->launches[i].skipped != NULL;
    if (skipped > 0 && skipped == e->n_launches) {
        e->outcome = OUTCOME_SKIP;
        e->detail = xstrdup(e->launches[0].skipped);
    }
    r->over = true;
    return 0;
}

static bool is_refused_build(const struct execution *e)
{
    if (str_eq(e->api_call, "clCompileProgram"))
        return e->api_error == CL_COMPILE_PROGRAM_FAILURE;
    return str_eq(e->api_call, "clBuildProgram") &&
           (e->api_error == CL_BUILD_PROGRAM_FAILURE || e->api_error == CL_INVALID_BUILD_OPTIONS ||
            e->api_error == CL_INVALID_COMPILER_OPTIONS || e->api_error == CL_INVALID_BINARY);
}

static void fail_by_status(struct replies *r)
{
    struct execution *e = r->e;
    AUTO_FREE char *status = text_of_status(e->api_error);
    AUTO_FREE char *detail = xasprintf("%s returned %s", e->api_call, status);
    if (r->built || !is_refused_build(e)) {
        e->out_of_memory = e->api_error == CL_OUT_OF_HOST_MEMORY ||
                           e->api_error == CL_MEM_OBJECT_ALLOCATION_FAILURE;
        fail(r, OUTCOME_API_ERROR, MOVE(detail));
        return;
    }
    AUTO_FREE char *line = text_telling_line(e->build_log, "error");
    fail(r, OUTCOME_BUILD_ERROR, line[0] ? MOVE(line) : MOVE(detail));
}

static int accept_failed(struct replies *r, struct frame *f)
{
    const int32_t status = (int32_t)frame_get_u32(f);
    AUTO_FREE char *call = text_line(frame_get_text(f));
    AUTO_FREE char *log = get_utf8(f);
    if (!frame_done(f) || status == CL_SUCCESS)
        return -EBADMSG;
    r->e->api_error = status;
    r->e->api_call = MOVE(call);
    free(r->e->build_log);
    r->e->build_log = MOVE(log);
    fail_by_status(r);
    return 0;
}

/* A handler that fails in its turn sends a second stack. The first shows the cause. */
static int accept_stack(struct replies *r, struct frame *f)
{
    if (r->stacks++ > 0)
        return r->stacks > MAX_STACKS ? -EBADMSG : 0;
    return backtrace_read(f, r->e);
}

static int accept_ending(struct replies *r, struct frame *f)
{
    struct child_end end;
    frame_get(f, &end, sizeof end);
    if (!frame_done(f) || end.signal < 0 || end.signal >= NSIG || end.status < 0 ||
        end.status > 255)
        return -EBADMSG;
    replies_ended(r, end);
    return 0;
}

int replies_accept(struct replies *r, struct frame *f)
{
    static int (*const acceptors[])(struct replies *, struct frame *) = {
        [WIRE_BUILT] = accept_built,   [WIRE_LAUNCH] = accept_launch, [WIRE_DONE] = accept_done,
        [WIRE_FAILED] = accept_failed, [WIRE_STACK] = accept_stack,   [WIRE_ENDING] = accept_ending,
    };
    if (r->over || f->type >= ARRAY_SIZE(acceptors) || !acceptors[f->type])
        return -EBADMSG;
    if (f->type != WIRE_STACK && f->type != WIRE_ENDING) {
        backtrace_forget(r->e);
        r->stacks = 0;
    }
    return acceptors[f->type](r, f);
}

void replies_finish(struct replies *r, char *log)
{
    struct execution *e = r->e;
    e->log = log;
    if (!e->detail)
        e->detail = xstrdup("");
    if (!e->build_log)
        e->build_log = xstrdup("");
    for (size_t i = 0; e->outcome == OUTCOME_CRASH && i < ARRAY_SIZE(memory_signs); i++)
        e->out_of_memory |= strstr(log, memory_signs[i]) != NULL;
}
