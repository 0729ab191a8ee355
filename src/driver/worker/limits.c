#include "driver/worker/limits.h"

#include <inttypes.h>

#include "driver/job.h"
#include "driver/worker/create.h"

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

static uint64_t count_of_kind(const struct launch_state *l, enum arg_kind kind)
{
    uint64_t count = 0;
    for (uint32_t i = 0; i < l->wire.n_args; i++)
        count += l->args[i].wire.kind == kind;
    return count;
}

static char *geometry_limits(const struct wire_device *facts, const struct wire_launch *l)
{
    char *why = exceeds("the number of dimensions", l->dimensions, facts->limits.dimensions);
    if (!why)
        why = exceeds("the work-group size", group_size(l), facts->limits.group_size);
    for (uint32_t i = 0; !why && i < MIN(l->dimensions, 3); i++) {
        if (l->has_local)
            why = exceeds("a work-group's side", l->local[i], facts->limits.item_sizes[i]);
        if (!why && facts->address_bits == 32)
            why = exceeds("the range's end", l->global[i] + l->offset[i], UINT32_MAX);
    }
    return why;
}

static bool format_supported(const struct device *device, const struct argument *a)
{
    cl_uint count = 0;
    (void)TRY(clGetSupportedImageFormats, device->context, IMAGE_ACCESS, CL_MEM_OBJECT_IMAGE2D, 0,
              NULL, &count);
    AUTO_FREE cl_image_format *formats = xcalloc(count, sizeof *formats);
    (void)TRY(clGetSupportedImageFormats, device->context, IMAGE_ACCESS, CL_MEM_OBJECT_IMAGE2D,
              count, formats, NULL);
    for (cl_uint i = 0; i < count; i++)
        if (formats[i].image_channel_order == a->wire.image.channel_order &&
            formats[i].image_channel_data_type == a->wire.image.channel_type)
            return true;
    return false;
}

static char *image_limits(const struct device *device, const struct argument *a)
{
    char *why = exceeds("an image's width", a->wire.image.width, device->facts.limits.image_width);
    if (!why)
        why = exceeds("an image's height", a->wire.image.height, device->facts.limits.image_height);
    if (!why)
        why = exceeds("an image's size", a->wire.size, device->facts.limits.allocation);
    if (!why && !format_supported(device, a))
        why = xasprintf("the device lacks the image format of argument %u", a->wire.index);
    return why;
}

static char *argument_limits(const struct device *device, const struct argument *a)
{
    const enum arg_kind kind = a->wire.kind;
    if ((kind == ARG_IMAGE || kind == ARG_SAMPLER) && !device->facts.images)
        return xstrdup("the device has no images");
    if (kind == ARG_IMAGE)
        return image_limits(device, a);
    if (kind == ARG_BUFFER)
        return exceeds("a buffer's size", a->wire.size, device->facts.limits.allocation);
    if (kind == ARG_ALIAS && a->wire.alias_offset % device->alignment != 0)
        return xasprintf("the device's sub-buffers start at multiples of %" PRIu64 " bytes",
                         device->alignment);
    return NULL;
}

static char *parameter_limits(const struct wire_device *facts, const struct launch_state *l)
{
    const uint64_t handles = l->wire.n_args - count_of_kind(l, ARG_VALUE);
    const uint64_t bytes = bytes_of_kind(l, ARG_VALUE) + handles * (facts->address_bits / 8);
    char *why = exceeds("the size of the arguments", bytes, facts->limits.parameters);
    /* The specification gives these two numbers beside that size. */
    if (!why)
        why = exceeds("the number of arguments", l->wire.n_args,
                      facts->limits.parameters == 1024 ? 128 : 255);
    if (!why)
        why = exceeds("the number of samplers", count_of_kind(l, ARG_SAMPLER),
                      facts->limits.samplers);
    return why;
}

char *limits_of_device(const struct program *p, const struct launch_state *l)
{
    const struct device *device = p->device;
    char *why = geometry_limits(&device->facts, &l->wire);
    for (uint32_t i = 0; !why && i < l->wire.n_args; i++)
        why = argument_limits(device, &l->args[i]);
    if (!why)
        why = exceeds("the size of all buffers and images",
                      bytes_of_kind(l, ARG_BUFFER) + bytes_of_kind(l, ARG_IMAGE),
                      device->facts.limits.global_memory);
    return why ? why : parameter_limits(&device->facts, l);
}

/* What a kernel's arguments take of the limits that go by their qualifiers. */
struct demand {
    uint64_t constant_args, constant_buffer, read_images, write_images, read_write_images;
    uint64_t constant_total;
};

static void add_demand(struct demand *d, const struct wire_arg *a, cl_uint qualifier)
{
    d->read_images += qualifier == CL_KERNEL_ARG_ACCESS_READ_ONLY;
    d->write_images += qualifier == CL_KERNEL_ARG_ACCESS_WRITE_ONLY;
    d->read_write_images += qualifier == CL_KERNEL_ARG_ACCESS_WRITE_ONLY ||
                            qualifier == CL_KERNEL_ARG_ACCESS_READ_WRITE;
    if (qualifier == CL_KERNEL_ARG_ADDRESS_CONSTANT) {
        d->constant_args++;
        const uint64_t size = a->kind == ARG_NULL ? 0 : a->size;
        d->constant_buffer = MAX(d->constant_buffer, size);
        d->constant_total += size;
    }
}

static bool is_pointer(const struct wire_arg *a)
{
    return a->kind == ARG_BUFFER || a->kind == ARG_ALIAS || a->kind == ARG_NULL;
}

/* The most that it can be, whatever the qualifiers are. */
static struct demand worst_demand(const struct program *p, const struct launch_state *l)
{
    const uint64_t images = count_of_kind(l, ARG_IMAGE);
    struct demand d = { .read_images = images,
                        .write_images = images,
                        .read_write_images = images };
    const bool has_constants = p->job.form != PROGRAM_SOURCE || strstr(p->code, "constant");
    for (uint32_t i = 0; has_constants && i < l->wire.n_args; i++)
        if (is_pointer(&l->args[i].wire))
            add_demand(&d, &l->args[i].wire, CL_KERNEL_ARG_ADDRESS_CONSTANT);
    return d;
}

/* False if the driver does not tell the qualifiers. */
static bool ask_demand(cl_kernel kernel, const struct launch_state *l, struct demand *d)
{
    *d = (struct demand){ 0 };
    for (uint32_t i = 0; i < l->wire.n_args; i++) {
        const struct wire_arg *a = &l->args[i].wire;
        if (!is_pointer(a) && a->kind != ARG_IMAGE)
            continue;
        cl_uint qualifier = 0;
        if (TRY(clGetKernelArgInfo, kernel, a->index,
                is_pointer(a) ? CL_KERNEL_ARG_ADDRESS_QUALIFIER : CL_KERNEL_ARG_ACCESS_QUALIFIER,
                sizeof qualifier, &qualifier, NULL) != CL_SUCCESS)
            return false;
        add_demand(d, a, qualifier);
    }
    return true;
}

static char *demand_limits(const struct device_limits *limits, struct demand d)
{
    char *why = exceeds("a constant buffer's size", d.constant_buffer, limits->constant_buffer);
    if (!why)
        why = exceeds("the number of constant arguments", d.constant_args, limits->constant_args);
    if (!why)
        why = exceeds("the number of read-only images", d.read_images, limits->read_images);
    if (!why)
        why = exceeds("the number of write-only images", d.write_images, limits->write_images);
    if (!why)
        why = exceeds("the number of writable images", d.read_write_images,
                      limits->read_write_images);
    return why;
}

/* The option that this takes must not reach the program under test, so there is a second one. */
static cl_kernel described_kernel(struct program *p, const char *name)
{
    if (!p->described) {
        AUTO_FREE char *options = xasprintf("%s -cl-kernel-arg-info", p->options);
        p->described = program_create(p);
        if (p->described)
            (void)TRY(clBuildProgram, p->described, 1, &p->device->id, options, NULL, NULL);
    }
    return p->described ? TRY(clCreateKernel, p->described, name, NULL) : NULL;
}

static struct demand true_demand(struct program *p, const struct launch_state *l)
{
    struct demand demand;
    cl_kernel kernel =
        ask_demand(l->kernel, l, &demand) ? NULL : described_kernel(p, l->kernel_name);
    if (kernel) {
        (void)ask_demand(kernel, l, &demand);
        (void)TRY(clReleaseKernel, kernel);
    }
    return demand;
}

/* Asking may cost a second build, so it is done only where a limit may be exceeded. */
static char *qualifier_limits(struct program *p, const struct launch_state *l)
{
    const struct device_limits *limits = &p->device->facts.limits;
    AUTO_FREE char *worry = demand_limits(limits, worst_demand(p, l));
    return worry ? demand_limits(limits, true_demand(p, l)) : NULL;
}

char *limits_behind_refusal(struct program *p, const struct launch_state *l)
{
    const uint64_t limit = p->device->facts.limits.constant_buffer;
    if (worst_demand(p, l).constant_total <= limit)
        return NULL;
    return exceeds("out of resources: the size of all constant buffers",
                   true_demand(p, l).constant_total, limit);
}

char *limits_of_group(const struct program *p, const struct launch_state *l)
{
    size_t max_group = 0;
    (void)TRY(clGetKernelWorkGroupInfo, l->kernel, p->device->id, CL_KERNEL_WORK_GROUP_SIZE,
              sizeof max_group, &max_group, NULL);
    return exceeds("this kernel's work-group size", group_size(&l->wire), max_group);
}

char *limits_of_kernel(struct program *p, const struct launch_state *l)
{
    cl_ulong own_local = 0;
    (void)TRY(clGetKernelWorkGroupInfo, l->kernel, p->device->id, CL_KERNEL_LOCAL_MEM_SIZE,
              sizeof own_local, &own_local, NULL);
    char *why = l->wire.tries_any_group ? NULL : limits_of_group(p, l);
    if (!why)
        why = exceeds("the size of local memory", own_local + bytes_of_kind(l, ARG_LOCAL),
                      p->device->facts.limits.local_memory);
    return why ? why : qualifier_limits(p, l);
}
