#include "driver/worker/argument.h"

#include "base/frame.h"
#include "driver/outcome.h"

#define GUARD_BYTES 4096
#define LARGEST_PIXEL_BYTES 16

static const size_t image_origin[3] = { 0, 0, 0 };

/* It varies, so that no store of one value, however wide, can leave it as it was. */
static uint8_t guard_byte(size_t at)
{
    return (uint8_t)(0xa1 + at % 29);
}

static size_t whole_size(const struct argument *a)
{
    return a->wire.size + 2 * a->guard;
}

static void make_host_copy(struct argument *a, size_t room)
{
    a->host = xcalloc(MAX(room, whole_size(a)), 1);
    uint8_t *contents = a->host + a->guard;
    const size_t given = MIN(a->input_size, a->wire.size);
    memcpy(contents, a->input, given);
    memset(contents + given, UNWRITTEN_BYTE, a->wire.size - given);
    for (size_t i = 0; i < a->guard; i++)
        a->host[i] = contents[a->wire.size + i] = guard_byte(i);
}

static cl_mem make_part(const struct argument *owner, size_t offset, size_t size)
{
    const cl_buffer_region region = { owner->guard + offset, size };
    return MAKE(clCreateSubBuffer, owner->whole, CL_MEM_READ_WRITE, CL_BUFFER_CREATE_TYPE_REGION,
                &region);
}

static bool create_buffer(struct argument *a, const struct device *device)
{
    const size_t guard = MAX(GUARD_BYTES, device->alignment);
    if (a->wire.size + 2 * guard <= device->facts.limits.allocation)
        a->guard = guard;
    make_host_copy(a, 0);
    a->whole = MAKE(clCreateBuffer, device->context, CL_MEM_READ_WRITE, whole_size(a), NULL);
    if (!a->whole || !CALL(clEnqueueWriteBuffer, device->queue, a->whole, CL_TRUE, 0, whole_size(a),
                           a->host, 0, NULL, NULL))
        return false;
    if (a->guard > 0)
        a->part = make_part(a, 0, a->wire.size);
    return a->guard == 0 || a->part;
}

static bool create_image(struct argument *a, const struct device *device)
{
    const struct image *image = &a->wire.image;
    /* Nothing makes the case's pixel type fit its channel format. */
    make_host_copy(a, (size_t)image->width * image->height * LARGEST_PIXEL_BYTES);
    const cl_image_format format = { image->channel_order, image->channel_type };
    const cl_image_desc shape = { .image_type = CL_MEM_OBJECT_IMAGE2D,
                                  .image_width = image->width,
                                  .image_height = image->height };
    if (device->before_1_2)
        a->whole = MAKE(clCreateImage2D, device->context, IMAGE_ACCESS, &format, image->width,
                        image->height, 0, NULL);
    else
        a->whole = MAKE(clCreateImage, device->context, IMAGE_ACCESS, &format, &shape, NULL);

    const size_t region[3] = { image->width, image->height, 1 };
    return a->whole && CALL(clEnqueueWriteImage, device->queue, a->whole, CL_TRUE, image_origin,
                            region, 0, 0, a->host, 0, NULL, NULL);
}

bool argument_create(struct argument *a, const struct device *device)
{
    switch (a->wire.kind) {
    case ARG_VALUE:
        make_host_copy(a, 0);
        return true;
    case ARG_BUFFER:
        return create_buffer(a, device);
    case ARG_IMAGE:
        return create_image(a, device);
    case ARG_SAMPLER:
        a->sampler = MAKE(clCreateSampler, device->context, a->wire.normalized, a->wire.addressing,
                          a->wire.filter);
        return a->sampler;
    default:
        return true;
    }
}

static bool set_memory(const struct argument *a, cl_uint index, cl_kernel kernel)
{
    return CALL(clSetKernelArg, kernel, index, sizeof(cl_mem), a->part ? &a->part : &a->whole);
}

static bool set_alias(struct argument *a, cl_kernel kernel)
{
    if (a->wire.size == a->owner->wire.size)
        return set_memory(a->owner, a->wire.index, kernel);
    a->part = make_part(a->owner, a->wire.alias_offset, a->wire.size);
    return a->part && set_memory(a, a->wire.index, kernel);
}

bool argument_set(struct argument *a, cl_kernel kernel)
{
    const cl_uint index = a->wire.index;
    switch (a->wire.kind) {
    case ARG_VALUE:
        return CALL(clSetKernelArg, kernel, index, a->wire.size, a->host);
    case ARG_NULL:
        return CALL(clSetKernelArg, kernel, index, sizeof(cl_mem), NULL);
    case ARG_LOCAL:
        return CALL(clSetKernelArg, kernel, index, a->wire.size, NULL);
    case ARG_SAMPLER:
        return CALL(clSetKernelArg, kernel, index, sizeof(cl_sampler), &a->sampler);
    case ARG_ALIAS:
        return set_alias(a, kernel);
    default:
        return set_memory(a, index, kernel);
    }
}

static bool fetch(struct argument *a, const struct device *device)
{
    if (a->fetched)
        return true;
    a->fetched = true;
    const size_t region[3] = { a->wire.image.width, a->wire.image.height, 1 };
    if (a->wire.kind == ARG_IMAGE)
        return CALL(clEnqueueReadImage, device->queue, a->whole, CL_TRUE, image_origin, region, 0,
                    0, a->host, 0, NULL, NULL);
    return CALL(clEnqueueReadBuffer, device->queue, a->whole, CL_TRUE, 0, whole_size(a), a->host, 0,
                NULL, NULL);
}

static void check_guard(const struct argument *a, size_t start, struct wire_result *result)
{
    for (size_t i = 0; i < a->guard && !result->guard_hit; i++) {
        if (a->host[start + i] == guard_byte(i))
            continue;
        result->guard_hit = true;
        result->guard_index = a->wire.index;
        result->guard_offset = (int64_t)(start + i) - (int64_t)a->guard;
    }
}

bool argument_read(struct argument *a, const struct device *device, struct wire_result *result,
                   struct buf *reply)
{
    struct argument *holder = a->owner ? a->owner : a;
    if ((a->wire.is_output || a->guard > 0) && !fetch(holder, device))
        return false;
    check_guard(a, 0, result);
    check_guard(a, a->guard + a->wire.size, result);
    if (a->wire.is_output)
        frame_put_bytes(reply, holder->host + holder->guard + a->wire.alias_offset, a->wire.size);
    return true;
}

void argument_release(struct argument *a)
{
    if (a->part)
        (void)TRY(clReleaseMemObject, a->part);
    if (a->whole)
        (void)TRY(clReleaseMemObject, a->whole);
    if (a->sampler)
        (void)TRY(clReleaseSampler, a->sampler);
    free(a->host);
}
