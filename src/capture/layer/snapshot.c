#include "capture/layer/snapshot.h"

#include <string.h>

#include "base/mem.h"
#include "capture/layer/message.h"
#include "capture/layer/objects.h"
#include "capture/layer/svm.h"
#include "case/limits.h"

#define UNREADABLE "the driver would not describe or read one of its arguments"
#define NO_MEMORY "there was no memory for a copy of its arguments"

void snapshot_free(struct snapshot *s)
{
    for (uint32_t i = 0; s && s->args && i < s->launch.n_args; i++)
        free(s->args[i].bytes);
    if (s)
        free(s->args);
    free(s);
}

/* These return an obstacle, or NULL. */

static const char *describe_buffer(struct argument *a)
{
    size_t size = 0, offset = 0;
    void *parent = NULL;
    if (!ASK(clGetMemObjectInfo, a->memory, CL_MEM_SIZE, size) ||
        !ASK(clGetMemObjectInfo, a->memory, CL_MEM_OFFSET, offset) ||
        !ASK(clGetMemObjectInfo, a->memory, CL_MEM_ASSOCIATED_MEMOBJECT, parent))
        return UNREADABLE;
    a->wire.kind = CAPTURE_BUFFER;
    a->wire.size = size;
    a->wire.root = (uintptr_t)(parent ? parent : a->memory);
    a->wire.offset = offset;
    /* It may lie in shared virtual memory that another argument points to. */
    void *host = NULL;
    struct allocation around;
    if (ASK(clGetMemObjectInfo, a->memory, CL_MEM_HOST_PTR, host) &&
        svm_find((uintptr_t)host, &around)) {
        a->wire.root = around.start;
        a->wire.offset = (uintptr_t)host - around.start;
    }
    return NULL;
}

static const char *describe_image(struct argument *a)
{
    size_t width = 0, height = 0, pixel = 0;
    cl_image_format format;
    if (!ASK(clGetImageInfo, a->memory, CL_IMAGE_WIDTH, width) ||
        !ASK(clGetImageInfo, a->memory, CL_IMAGE_HEIGHT, height) ||
        !ASK(clGetImageInfo, a->memory, CL_IMAGE_ELEMENT_SIZE, pixel) ||
        !ASK(clGetImageInfo, a->memory, CL_IMAGE_FORMAT, format))
        return UNREADABLE;
    a->wire.kind = CAPTURE_IMAGE;
    a->wire.size = (uint64_t)width * height * pixel;
    a->wire.width = (uint32_t)width;
    a->wire.height = (uint32_t)height;
    a->wire.channel_order = format.image_channel_order;
    a->wire.channel_type = format.image_channel_data_type;
    return NULL;
}

static const char *describe_memory(struct argument *a, cl_mem memory)
{
    cl_mem_object_type type;
    cl_mem_flags flags;
    if (!ASK(clGetMemObjectInfo, memory, CL_MEM_TYPE, type) ||
        !ASK(clGetMemObjectInfo, memory, CL_MEM_FLAGS, flags))
        return UNREADABLE;
    a->memory = memory;
    a->hidden = flags & (CL_MEM_HOST_NO_ACCESS | CL_MEM_HOST_WRITE_ONLY);
    a->wire.read_only = (flags & CL_MEM_READ_ONLY) != 0;
    if (type == CL_MEM_OBJECT_BUFFER)
        return describe_buffer(a);
    return type == CL_MEM_OBJECT_IMAGE2D ? describe_image(a) : "a case can hold only 2D images";
}

static const char *describe_sampler(struct argument *a, cl_sampler sampler)
{
    a->wire.kind = CAPTURE_SAMPLER;
    const bool known =
        ASK(clGetSamplerInfo, sampler, CL_SAMPLER_NORMALIZED_COORDS, a->wire.normalized) &&
        ASK(clGetSamplerInfo, sampler, CL_SAMPLER_ADDRESSING_MODE, a->wire.addressing) &&
        ASK(clGetSamplerInfo, sampler, CL_SAMPLER_FILTER_MODE, a->wire.filter);
    return known ? NULL : UNREADABLE;
}

/* As a buffer that runs from there to the end of the allocation. */
static const char *describe_pointer(struct argument *a, const void *pointer)
{
    struct allocation around;
    if (!pointer) {
        a->wire = (struct capture_arg){ .kind = CAPTURE_NO_VALUE, .size = sizeof(cl_mem) };
        return NULL;
    }
    if (!svm_find((uintptr_t)pointer, &around))
        return "an argument points to memory that is not from clSVMAlloc, so its size is unknown";
    if (around.flags & CL_MEM_SVM_ATOMICS)
        return "it shares atomics with the host, which may change its memory while it runs";
    const size_t offset = (uintptr_t)pointer - around.start;
    a->shared = pointer;
    a->wire = (struct capture_arg){ .kind = CAPTURE_BUFFER,
                                    .size = around.size - offset,
                                    .root = around.start,
                                    .offset = offset,
                                    .read_only = (around.flags & CL_MEM_READ_ONLY) != 0,
                                    .is_pointer = true };
    return NULL;
}

static const char *describe_argument(struct argument *a, cl_kernel kernel, uint32_t index)
{
    const struct setting setting = kernel_get(kernel, index);
    AUTO_FREE void *value = setting.value;
    if (setting.state == SETTING_ABSENT)
        return "an argument was not set, or set through an extension";
    void *handle = NULL;
    if (value && setting.size == sizeof handle)
        memcpy(&handle, value, sizeof handle);
    if (setting.state == SETTING_SVM)
        return describe_pointer(a, handle);
    const enum object_kind kind = object_kind(handle);
    if (kind == OBJECT_MEMORY)
        return describe_memory(a, handle);
    if (kind == OBJECT_SAMPLER)
        return describe_sampler(a, handle);
    a->wire.kind = value ? CAPTURE_VALUE : CAPTURE_NO_VALUE;
    a->wire.size = setting.size;
    a->bytes = MOVE(value);
    return NULL;
}

static const char *describe_arguments(struct snapshot *s, cl_kernel kernel)
{
    if (kernel_get(kernel, SETTING_INDIRECT).state == SETTING_SVM)
        return "it follows pointers that are stored in shared virtual memory, which a case cannot "
               "hold";
    if (!ASK(clGetKernelInfo, kernel, CL_KERNEL_NUM_ARGS, s->launch.n_args))
        return UNREADABLE;
    s->args = calloc(s->launch.n_args + 1, sizeof *s->args);
    if (!s->args)
        return NO_MEMORY;

    uint64_t total = 0;
    for (uint32_t i = 0; i < s->launch.n_args; i++) {
        const char *obstacle = describe_argument(&s->args[i], kernel, i);
        if (obstacle)
            return obstacle;
        total += s->args[i].wire.size;
        if (s->args[i].wire.size > CASE_BUFFER_MAX || total > CASE_DATA_MAX)
            return "its buffers are above a case's limits of 256 MiB each and 1 GiB together";
    }
    return NULL;
}

void snapshot_describe(struct snapshot *s, cl_kernel kernel)
{
    s->obstacle = describe_arguments(s, kernel);
}

/* Commands that each follow the one before, whatever the order of the queue. */
struct chain {
    cl_command_queue queue;
    cl_uint n_events;
    const cl_event *events;
    cl_event last, added;
};

static bool extend(struct chain *c, cl_int status)
{
    if (status != CL_SUCCESS)
        return false;
    if (c->last)
        next.clReleaseEvent(c->last);
    c->last = c->added;
    c->n_events = 1;
    c->events = &c->last;
    return true;
}

#define ENQUEUE(c, call, ...) \
    extend((c), next.call((c)->queue, __VA_ARGS__, (c)->n_events, (c)->events, &(c)->added))

static const size_t origin[3] = { 0, 0, 0 };

static bool read_through_copy(struct chain *c, const struct argument *a, const size_t region[3])
{
    void *context = NULL;
    if (!ASK(clGetMemObjectInfo, a->memory, CL_MEM_CONTEXT, context))
        return false;
    cl_mem copy = next.clCreateBuffer(context, CL_MEM_READ_WRITE, a->wire.size, NULL, NULL);
    if (!copy)
        return false;
    const bool copied =
        a->wire.kind == CAPTURE_IMAGE
            ? ENQUEUE(c, clEnqueueCopyImageToBuffer, a->memory, copy, origin, region, 0)
            : ENQUEUE(c, clEnqueueCopyBuffer, a->memory, copy, 0, 0, a->wire.size);
    const bool read =
        copied && ENQUEUE(c, clEnqueueReadBuffer, copy, CL_FALSE, 0, a->wire.size, a->bytes);
    next.clReleaseMemObject(copy);
    return read;
}

static bool read_memory(struct chain *c, const struct argument *a)
{
    const size_t region[3] = { a->wire.width, a->wire.height, 1 };
    if (a->shared)
        return ENQUEUE(c, clEnqueueSVMMemcpy, CL_FALSE, a->bytes, a->shared, a->wire.size);
    if (a->hidden)
        return read_through_copy(c, a, region);
    if (a->wire.kind == CAPTURE_IMAGE)
        return ENQUEUE(c, clEnqueueReadImage, a->memory, CL_FALSE, origin, region, 0, 0, a->bytes);
    return ENQUEUE(c, clEnqueueReadBuffer, a->memory, CL_FALSE, 0, a->wire.size, a->bytes);
}

cl_event snapshot_read(struct snapshot *s, cl_command_queue queue, cl_uint n_events,
                       const cl_event *events)
{
    struct chain chain = { .queue = queue, .n_events = n_events, .events = events };
    for (uint32_t i = 0; !s->obstacle && i < s->launch.n_args; i++) {
        struct argument *a = &s->args[i];
        if (!a->memory && !a->shared)
            continue;
        a->bytes = a->bytes ? a->bytes : malloc(a->wire.size);
        s->obstacle = !a->bytes ? NO_MEMORY : read_memory(&chain, a) ? NULL : UNREADABLE;
    }
    return chain.last;
}

static uint32_t end_with_arguments(struct message *m, const struct snapshot *s)
{
    message_put(m, &s->launch, sizeof s->launch);
    for (const struct argument *a = s->args; a < s->args + s->launch.n_args; a++) {
        struct capture_arg wire = a->wire;
        wire.has_addresses = a->bytes && svm_is_mentioned(a->bytes, wire.size);
        message_put(m, &wire, sizeof wire);
        message_put_bytes(m, a->bytes, a->bytes ? a->wire.size : 0);
    }
    return message_end(m);
}

uint32_t snapshot_send(const struct snapshot *s)
{
    struct message m = message_begin(s->obstacle ? CAPTURE_MISSED : CAPTURE_LAUNCH);
    message_put_text(&m, s->kernel);
    message_put_u32(&m, s->ticket);
    if (s->obstacle) {
        message_put_text(&m, s->obstacle);
        return message_end(&m);
    }
    message_put_u32(&m, s->program);
    message_put_names(&m, &s->names);
    return end_with_arguments(&m, s);
}

void snapshot_send_outputs(const struct snapshot *s, uint32_t number)
{
    struct message m = message_begin(CAPTURE_OUTPUTS);
    message_put_text(&m, s->kernel);
    message_put_u32(&m, s->program);
    message_put_u32(&m, number);
    end_with_arguments(&m, s);
}
