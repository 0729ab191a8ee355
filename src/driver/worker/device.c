#include "driver/worker/device.h"

#include "base/frame.h"

#include <CL/cl_ext.h>

#define MAX_PLATFORMS 16
#define MAX_DEVICES 64
#define MAX_DIMENSIONS 16

struct listing {
    cl_platform_id platforms[MAX_DEVICES];
    cl_device_id devices[MAX_DEVICES];
    uint32_t count;
};

static void list_devices(struct listing *list)
{
    cl_platform_id platforms[MAX_PLATFORMS];
    cl_uint n_platforms = 0;
    if (TRY(clGetPlatformIDs, MAX_PLATFORMS, platforms, &n_platforms) != CL_SUCCESS)
        return;
    for (cl_uint p = 0; p < MIN(n_platforms, MAX_PLATFORMS) && list->count < MAX_DEVICES; p++) {
        /* A loader that heeds both of the variables that name the library lists it twice. */
        if (p > 0 && platforms[p] == platforms[0])
            break;
        const cl_uint room = MAX_DEVICES - list->count;
        cl_uint n = 0;
        if (TRY(clGetDeviceIDs, platforms[p], CL_DEVICE_TYPE_ALL, room, list->devices + list->count,
                &n) != CL_SUCCESS)
            continue;
        for (cl_uint i = 0; i < MIN(n, room); i++)
            list->platforms[list->count++] = platforms[p];
    }
}

/* What a driver will not tell is empty, or zero. */
static char *platform_text(cl_platform_id platform, cl_platform_info name)
{
    size_t size = 0;
    (void)TRY(clGetPlatformInfo, platform, name, 0, NULL, &size);
    char *text = xcalloc(size + 1, 1);
    (void)TRY(clGetPlatformInfo, platform, name, size, text, NULL);
    return text;
}

static void *device_value(cl_device_id id, cl_device_info name, size_t *size)
{
    *size = 0;
    (void)TRY(clGetDeviceInfo, id, name, 0, NULL, size);
    void *value = xcalloc(*size + sizeof(size_t[MAX_DIMENSIONS]), 1);
    (void)TRY(clGetDeviceInfo, id, name, *size, value, NULL);
    return value;
}

static char *device_text(cl_device_id id, cl_device_info name)
{
    size_t size;
    return device_value(id, name, &size);
}

static uint64_t device_number(cl_device_id id, cl_device_info name)
{
    size_t size;
    AUTO_FREE void *value = device_value(id, name, &size);
    return size == sizeof(uint32_t) ? *(uint32_t *)value : *(uint64_t *)value;
}

static char *device_features(cl_device_id id)
{
    size_t size;
    AUTO_FREE cl_name_version *features = device_value(id, CL_DEVICE_OPENCL_C_FEATURES, &size);
    AUTO_BUF names = { 0 };
    for (size_t i = 0; i < size / sizeof *features; i++)
        buf_addf(&names, "%s%.*s", i ? " " : "", CL_NAME_VERSION_MAX_NAME_SIZE, features[i].name);
    return buf_take(&names);
}

static struct device_limits device_limits(cl_device_id id)
{
    size_t size;
    AUTO_FREE size_t *items = device_value(id, CL_DEVICE_MAX_WORK_ITEM_SIZES, &size);
    return (struct device_limits){
        .dimensions = device_number(id, CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS),
        .group_size = device_number(id, CL_DEVICE_MAX_WORK_GROUP_SIZE),
        .item_sizes = { items[0], items[1], items[2] },
        .sub_groups = device_number(id, CL_DEVICE_MAX_NUM_SUB_GROUPS),
        .global_memory = device_number(id, CL_DEVICE_GLOBAL_MEM_SIZE),
        .allocation = device_number(id, CL_DEVICE_MAX_MEM_ALLOC_SIZE),
        .local_memory = device_number(id, CL_DEVICE_LOCAL_MEM_SIZE),
        .constant_buffer = device_number(id, CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE),
        .global_variable = device_number(id, CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE),
        .parameters = device_number(id, CL_DEVICE_MAX_PARAMETER_SIZE),
        .constant_args = device_number(id, CL_DEVICE_MAX_CONSTANT_ARGS),
        .samplers = device_number(id, CL_DEVICE_MAX_SAMPLERS),
        .read_images = device_number(id, CL_DEVICE_MAX_READ_IMAGE_ARGS),
        .write_images = device_number(id, CL_DEVICE_MAX_WRITE_IMAGE_ARGS),
        .read_write_images = device_number(id, CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS),
        .image_width = device_number(id, CL_DEVICE_IMAGE2D_MAX_WIDTH),
        .image_height = device_number(id, CL_DEVICE_IMAGE2D_MAX_HEIGHT),
        .printf_buffer = device_number(id, CL_DEVICE_PRINTF_BUFFER_SIZE),
    };
}

static struct wire_device device_facts(cl_device_id id)
{
    AUTO_FREE char *profile = device_text(id, CL_DEVICE_PROFILE);
    struct wire_device facts = {
        .limits = device_limits(id),
        .address_bits = (uint32_t)device_number(id, CL_DEVICE_ADDRESS_BITS),
        .half_config = (uint32_t)device_number(id, CL_DEVICE_HALF_FP_CONFIG),
        .single_config = (uint32_t)device_number(id, CL_DEVICE_SINGLE_FP_CONFIG),
        .double_config = (uint32_t)device_number(id, CL_DEVICE_DOUBLE_FP_CONFIG),
        .is_cpu = (device_number(id, CL_DEVICE_TYPE) & CL_DEVICE_TYPE_CPU) != 0,
        .embedded = str_starts(profile, "EMBEDDED_PROFILE"),
        .little_endian = device_number(id, CL_DEVICE_ENDIAN_LITTLE) != 0,
        .compiler = device_number(id, CL_DEVICE_COMPILER_AVAILABLE) != 0,
        .images = device_number(id, CL_DEVICE_IMAGE_SUPPORT) != 0,
        .non_uniform_groups = device_number(id, CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT) != 0,
    };
    size_t size;
    AUTO_FREE cl_name_version *all = device_value(id, CL_DEVICE_OPENCL_C_ALL_VERSIONS, &size);
    for (size_t i = 0; i < MIN(size / sizeof *all, MAX_LANGUAGES); i++)
        facts.languages[i] =
            CL_VERSION_MAJOR(all[i].version) * 10 + CL_VERSION_MINOR(all[i].version);
    return facts;
}

static void describe(cl_platform_id platform, cl_device_id id, struct buf *out)
{
    const struct wire_device facts = device_facts(id);
    buf_add(out, &facts, sizeof facts);
    char *const texts[N_TEXTS] = {
        [TEXT_PLATFORM] = platform_text(platform, CL_PLATFORM_NAME),
        [TEXT_PLATFORM_VERSION] = platform_text(platform, CL_PLATFORM_VERSION),
        [TEXT_PLATFORM_EXTENSIONS] = platform_text(platform, CL_PLATFORM_EXTENSIONS),
        [TEXT_DEVICE] = device_text(id, CL_DEVICE_NAME),
        [TEXT_DEVICE_VERSION] = device_text(id, CL_DEVICE_VERSION),
        [TEXT_DEVICE_EXTENSIONS] = device_text(id, CL_DEVICE_EXTENSIONS),
        [TEXT_DRIVER_VERSION] = device_text(id, CL_DRIVER_VERSION),
        [TEXT_LANGUAGE_VERSION] = device_text(id, CL_DEVICE_OPENCL_C_VERSION),
        [TEXT_FEATURES] = device_features(id),
        [TEXT_IL_VERSIONS] = device_text(id, CL_DEVICE_IL_VERSION),
    };
    for (size_t i = 0; i < N_TEXTS; i++) {
        frame_put_text(out, texts[i]);
        free(texts[i]);
    }
}

static int choose(const struct listing *list, const char *selector, struct error *error)
{
    uint64_t index;
    if (str_to_u64(selector, list->count - 1, &index) == 0)
        return (int)index;
    const bool is_index = strspn(selector, "0123456789") == 1 && !selector[1];
    AUTO_BUF names = { 0 };
    for (uint32_t i = 0; i < list->count; i++) {
        AUTO_FREE char *name = device_text(list->devices[i], CL_DEVICE_NAME);
        if (!is_index && strcasestr(name, selector))
            return (int)i;
        buf_addf(&names, "%s%u is %s", i ? "; " : "", i, name);
    }
    return FAIL(error, ENODEV, "it has no device '%s': %s", selector, buf_text(&names));
}

/* The loader jumps through a driver's table unchecked, so ask only for what the device offers. */
static void find_sub_group_info(cl_platform_id platform, const char *version, struct device *d)
{
    AUTO_FREE char *extensions = device_text(d->id, CL_DEVICE_EXTENSIONS);
    if (strcmp(version, "OpenCL 2.1") >= 0 && d->facts.limits.sub_groups > 0)
        d->sub_group_info = clGetKernelSubGroupInfo;
    else if (str_has_word(extensions, "cl_khr_subgroups") ||
             str_has_word(extensions, "cl_intel_subgroups"))
        d->sub_group_info =
            TRY(clGetExtensionFunctionAddressForPlatform, platform, "clGetKernelSubGroupInfoKHR");
}

static void find_il_creator(cl_platform_id platform, const char *version, struct device *d)
{
    AUTO_FREE char *extensions = device_text(d->id, CL_DEVICE_EXTENSIONS);
    if (strcmp(version, "OpenCL 2.1") >= 0)
        d->create_with_il = clCreateProgramWithIL;
    else if (str_has_word(extensions, "cl_khr_il_program"))
        d->create_with_il =
            TRY(clGetExtensionFunctionAddressForPlatform, platform, "clCreateProgramWithILKHR");
}

static int connect_to(cl_platform_id platform, cl_device_id id, struct device *d,
                      struct error *error)
{
    AUTO_FREE char *version = device_text(id, CL_DEVICE_VERSION);
    *d = (struct device){
        .id = id,
        .facts = device_facts(id),
        .alignment = MAX(device_number(id, CL_DEVICE_MEM_BASE_ADDR_ALIGN) / 8, 1),
        .before_1_2 = str_starts(version, "OpenCL 1.0") || str_starts(version, "OpenCL 1.1"),
    };
    find_sub_group_info(platform, version, d);
    find_il_creator(platform, version, d);
    const cl_context_properties properties[] = { CL_CONTEXT_PLATFORM,
                                                 (cl_context_properties)platform, 0 };
    d->context = MAKE(clCreateContext, properties, 1, &id, NULL, NULL);
    if (d->context)
        d->queue = MAKE(clCreateCommandQueue, d->context, id, 0);
    if (d->queue)
        return 0;
    const struct call_failure failure = call_take_failure();
    return FAIL(error, EIO, "%s failed with error %d", failure.call, failure.status);
}

int device_open(const char *selector, struct device *d, struct buf *description,
                enum wire_refusal *ret_refusal, struct error *error)
{
    struct listing list = { 0 };
    list_devices(&list);
    *ret_refusal = list.count == 0 ? REFUSAL_NO_DEVICE : REFUSAL_BROKEN;
    if (list.count == 0)
        return FAIL(error, ENODEV, "it offers no OpenCL device");
    const int chosen = choose(&list, selector, error);
    if (chosen < 0)
        return chosen;

    frame_put_u32(description, (uint32_t)chosen);
    frame_put_u32(description, list.count);
    for (uint32_t i = 0; i < list.count; i++)
        describe(list.platforms[i], list.devices[i], description);
    return connect_to(list.platforms[chosen], list.devices[chosen], d, error);
}
