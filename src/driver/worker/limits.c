#include "driver/worker/limits.h"

#include <inttypes.h>

/* A limit of 0 is one that the driver did not tell. */
static char *exceeds(const char *what, uint64_t need, uint64_t limit)
{
    if (limit == 0 || need <= limit)
        return NULL;
    return xasprintf("%s is %" PRIu64 ", and the limit is %" PRIu64, what, need, limit);
}

static uint64_t group_size(const struct wire_launch *l)
{
    uint64_t size = 1;
    for (uint32_t i = 0; l->has_local && i < MIN(l->dimensions, 3); i++)
        if (__builtin_mul_overflow(size, l->local[i], &size))
            return UINT64_MAX;
    return size;
}

static uint64_t bytes_of_kind(const struct launch_state *l, enum arg_kind kind)
{
    uint64_t sum = 0;
    for (uint32_t i = 0; i < l->wire.n_args; i++)
        if (l->args[i].wire.kind == kind)
            sum += l->args[i].wire.size;
    return sum;
}

static char *geometry_limits(const struct wire_device *limits, const struct wire_launch *l)
{
    char *why = exceeds("the work-group size", group_size(l), limits->max_group_size);
    for (uint32_t i = 0; !why && i < MIN(l->dimensions, 3); i++) {
        if (l->has_local)
            why = exceeds("a work-group's side", l->local[i], limits->max_item_sizes[i]);
        if (!why && limits->address_bits == 32)
            why = exceeds("the range's end", l->global[i] + l->offset[i], UINT32_MAX);
    }
    return why;
}

static bool format_supported(const struct device *device, const struct argument *a)
{
    const cl_mem_flags access = argument_image_access(a);
    cl_uint count = 0;
    (void)TRY(clGetSupportedImageFormats, device->context, access, CL_MEM_OBJECT_IMAGE2D, 0, NULL,
              &count);
    AUTO_FREE cl_image_format *formats = xcalloc(count, sizeof *formats);
    (void)TRY(clGetSupportedImageFormats, device->context, access, CL_MEM_OBJECT_IMAGE2D, count,
              formats, NULL);
    for (cl_uint i = 0; i < count; i++)
        if (formats[i].image_channel_order == a->wire.image.channel_order &&
            formats[i].image_channel_data_type == a->wire.image.channel_type)
            return true;
    return false;
}

static char *image_limits(const struct device *device, const struct argument *a)
{
    char *why = exceeds("an image's width", a->wire.image.width, device->max_image_width);
    if (!why)
        why = exceeds("an image's height", a->wire.image.height, device->max_image_height);
    if (!why && !format_supported(device, a))
        why = xasprintf("the device lacks the image format of argument %u", a->wire.index);
    return why;
}

static char *argument_limits(const struct device *device, const struct argument *a)
{
    const enum arg_kind kind = a->wire.kind;
    if ((kind == ARG_IMAGE || kind == ARG_SAMPLER) && !device->limits.images)
        return xstrdup("the device has no images");
    if (kind == ARG_IMAGE)
        return image_limits(device, a);
    if (kind == ARG_BUFFER)
        return exceeds("a buffer's size", a->wire.size, device->limits.max_allocation);
    if (kind == ARG_ALIAS && a->wire.alias_offset % device->alignment != 0)
        return xasprintf("the device's sub-buffers start at multiples of %" PRIu64 " bytes",
                         device->alignment);
    return NULL;
}

char *limits_of_device(const struct device *device, const struct launch_state *l)
{
    char *why = geometry_limits(&device->limits, &l->wire);
    for (uint32_t i = 0; !why && i < l->wire.n_args; i++)
        why = argument_limits(device, &l->args[i]);
    if (!why)
        why = exceeds("the size of the arguments", bytes_of_kind(l, ARG_VALUE),
                      device->max_parameter_bytes);
    return why;
}

/* False if the driver does not say which arguments are in constant memory. */
static bool sum_constant_buffers(cl_kernel kernel, const struct launch_state *l, uint64_t *sum)
{
    *sum = 0;
    for (uint32_t i = 0; i < l->wire.n_args; i++) {
        const struct wire_arg *a = &l->args[i].wire;
        cl_kernel_arg_address_qualifier space = 0;
        if (a->kind != ARG_BUFFER && a->kind != ARG_ALIAS)
            continue;
        if (TRY(clGetKernelArgInfo, kernel, a->index, CL_KERNEL_ARG_ADDRESS_QUALIFIER, sizeof space,
                &space, NULL) != CL_SUCCESS)
            return false;
        if (space == CL_KERNEL_ARG_ADDRESS_CONSTANT)
            *sum += a->size;
    }
    return true;
}

/* The option that this takes must not reach the program under test, so there is a second one. */
static cl_kernel described_kernel(struct program *p, const char *name)
{
    if (!p->described) {
        AUTO_FREE char *options = xasprintf("%s -cl-kernel-arg-info", p->options);
        p->described =
            TRY(clCreateProgramWithSource, p->device->context, 1, &p->source, NULL, NULL);
        if (p->described)
            (void)TRY(clBuildProgram, p->described, 1, &p->device->id, options, NULL, NULL);
    }
    return p->described ? TRY(clCreateKernel, p->described, name, NULL) : NULL;
}

static char *constant_limit(struct program *p, const struct launch_state *l)
{
    const uint64_t limit = p->device->limits.constant_memory;
    if (bytes_of_kind(l, ARG_BUFFER) <= limit || !strstr(p->source, "constant"))
        return NULL;
    uint64_t sum;
    if (!sum_constant_buffers(l->kernel, l, &sum)) {
        cl_kernel kernel = described_kernel(p, l->kernel_name);
        if (!kernel)
            return NULL;
        (void)sum_constant_buffers(kernel, l, &sum);
        (void)TRY(clReleaseKernel, kernel);
    }
    return exceeds("the size of the constant buffers", sum, limit);
}

char *limits_of_kernel(struct program *p, const struct launch_state *l)
{
    size_t max_group = 0;
    cl_ulong own_local = 0;
    (void)TRY(clGetKernelWorkGroupInfo, l->kernel, p->device->id, CL_KERNEL_WORK_GROUP_SIZE,
              sizeof max_group, &max_group, NULL);
    (void)TRY(clGetKernelWorkGroupInfo, l->kernel, p->device->id, CL_KERNEL_LOCAL_MEM_SIZE,
              sizeof own_local, &own_local, NULL);
    char *why = exceeds("this kernel's work-group size", group_size(&l->wire), max_group);
    if (!why)
        why = exceeds("the size of local memory", own_local + bytes_of_kind(l, ARG_LOCAL),
                      p->device->limits.local_memory);
    return why ? why : constant_limit(p, l);
}
