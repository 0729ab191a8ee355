/* Faults of a launch. Wrong results are made by tampering with the buffers after the real one. */
#include "faulty.h"
#include "source.h"

#define MAX_ARGS 256
#define MAX_NAME_BYTES 1024
#define MOVE_OPTION "-DFAULTY_MOVE="

struct snapshot {
    cl_mem buffer;
    uint8_t *bytes;
    size_t size;
    size_t region[3]; /* of an image; else 0 */
};

static const size_t corner[3];

/* The arguments of the kernel that was given one last, and the buffers that are alive. */
static cl_kernel current;
static cl_mem arguments[MAX_ARGS];
static cl_mem *buffers;
static size_t n_buffers;

static cl_mem note_buffer(cl_mem buffer)
{
    *PUSH(buffers, n_buffers) = buffer;
    return buffer;
}

static cl_mem create_buffer(cl_context context, cl_mem_flags flags, size_t size, void *host,
                            cl_int *ret_status)
{
    return note_buffer(real.clCreateBuffer(context, flags, size, host, ret_status));
}

static cl_mem create_sub_buffer(cl_mem whole, cl_mem_flags flags, cl_buffer_create_type type,
                                const void *region, cl_int *ret_status)
{
    return note_buffer(real.clCreateSubBuffer(whole, flags, type, region, ret_status));
}

static cl_mem create_image(cl_context context, cl_mem_flags flags, const cl_image_format *format,
                           const cl_image_desc *description, void *host, cl_int *ret_status)
{
    return note_buffer(real.clCreateImage(context, flags, format, description, host, ret_status));
}

static cl_int release_memory(cl_mem memory)
{
    for (size_t i = n_buffers; i-- > 0;)
        if (buffers[i] == memory)
            buffers[i] = buffers[--n_buffers];
    for (size_t i = 0; i < MAX_ARGS; i++)
        if (arguments[i] == memory)
            arguments[i] = NULL;
    return real.clReleaseMemObject(memory);
}

/* As a strict driver checks; Debian's do not. */
static bool writes_a_read_only_image(cl_kernel kernel, cl_uint index, const void *value)
{
    cl_kernel_arg_access_qualifier access = 0;
    cl_mem_flags flags = 0;
    real.clGetKernelArgInfo(kernel, index, CL_KERNEL_ARG_ACCESS_QUALIFIER, sizeof access, &access,
                            NULL);
    if (access == CL_KERNEL_ARG_ACCESS_WRITE_ONLY && value)
        real.clGetMemObjectInfo(*(const cl_mem *)value, CL_MEM_FLAGS, sizeof flags, &flags, NULL);
    return flags & CL_MEM_READ_ONLY;
}

static cl_int set_argument(cl_kernel kernel, cl_uint index, size_t size, const void *value)
{
    if (kernel != current)
        memset(arguments, 0, sizeof arguments);
    current = kernel;
    for (size_t i = 0; value && size == sizeof(cl_mem) && index < MAX_ARGS && i < n_buffers; i++)
        if (memcmp(value, &buffers[i], size) == 0)
            arguments[index] = buffers[i];
    if (writes_a_read_only_image(kernel, index, value))
        return CL_INVALID_ARG_VALUE;
    return real.clSetKernelArg(kernel, index, size, value);
}

static struct snapshot take_snapshot(cl_command_queue queue, cl_mem buffer)
{
    struct snapshot s = { .buffer = buffer };
    real.clGetMemObjectInfo(buffer, CL_MEM_SIZE, sizeof s.size, &s.size, NULL);
    s.bytes = xcalloc(s.size, 1);
    cl_mem_object_type type = 0;
    real.clGetMemObjectInfo(buffer, CL_MEM_TYPE, sizeof type, &type, NULL);
    if (type != CL_MEM_OBJECT_IMAGE2D) {
        real.clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, s.size, s.bytes, 0, NULL, NULL);
        return s;
    }
    real.clGetImageInfo(buffer, CL_IMAGE_WIDTH, sizeof(size_t), &s.region[0], NULL);
    real.clGetImageInfo(buffer, CL_IMAGE_HEIGHT, sizeof(size_t), &s.region[1], NULL);
    s.region[2] = 1;
    real.clEnqueueReadImage(queue, buffer, CL_TRUE, corner, s.region, 0, 0, s.bytes, 0, NULL, NULL);
    return s;
}

static void store(cl_command_queue queue, cl_mem buffer, size_t at, const void *bytes, size_t size)
{
    real.clEnqueueWriteBuffer(queue, buffer, CL_TRUE, at, size, bytes, 0, NULL, NULL);
}

/* Only a sub-buffer has anything around it that can be hit. */
static void store_outside(cl_command_queue queue, const struct snapshot *s, bool before)
{
    cl_mem whole = NULL;
    size_t origin = 0;
    const uint32_t stray = 0;
    real.clGetMemObjectInfo(s->buffer, CL_MEM_ASSOCIATED_MEMOBJECT, sizeof(cl_mem), &whole, NULL);
    real.clGetMemObjectInfo(s->buffer, CL_MEM_OFFSET, sizeof origin, &origin, NULL);
    if (whole)
        store(queue, whole, before ? origin - sizeof stray : origin + s->size, &stray,
              sizeof stray);
}

/* To a float that has changed, away from the edges; in an image, to a byte in which that shows. */
static void add_percent(const struct snapshot *old, uint8_t *now)
{
    const size_t unit = old->region[2] ? 1 : sizeof(float);
    for (size_t at = old->size / unit * 5 / 7 * unit; at > 0;) {
        at -= unit;
        if (memcmp(now + at, old->bytes + at, unit) == 0 ||
            (unit == 1 && (now[at] < 150 || now[at] > 250)))
            continue;
        if (unit == 1) {
            now[at] += 2;
            return;
        }
        float value;
        memcpy(&value, now + at, unit);
        value *= 1.01F;
        memcpy(now + at, &value, unit);
        return;
    }
}

static void store_all(cl_command_queue queue, const struct snapshot *s, const uint8_t *bytes)
{
    if (s->region[2])
        real.clEnqueueWriteImage(queue, s->buffer, CL_TRUE, corner, s->region, 0, 0, bytes, 0, NULL,
                                 NULL);
    else
        store(queue, s->buffer, 0, bytes, s->size);
}

/* False if the kernel left this buffer as it was. */
static bool tamper(cl_command_queue queue, const struct rule *rule, const struct snapshot *old)
{
    AUTO_FREE uint8_t *now = take_snapshot(queue, old->buffer).bytes;
    size_t first = 0;
    while (first < old->size && now[first] == old->bytes[first])
        first++;
    if (first == old->size)
        return false;
    if (str_eq(rule->value, "percent"))
        add_percent(old, now);
    else
        now[first] ^= 1;
    if (str_eq(rule->action, "outside"))
        store_outside(queue, old, str_eq(rule->value, "before"));
    else
        store_all(queue, old, str_eq(rule->action, "wrong") ? now : old->bytes);
    return true;
}

/* -DFAULTY_MOVE=ARGUMENT,ELEMENT,BITS */
static void move_output(cl_command_queue queue, cl_kernel kernel)
{
    cl_program program = NULL;
    real.clGetKernelInfo(kernel, CL_KERNEL_PROGRAM, sizeof(cl_program), &program, NULL);
    char *at = strstr(program_options(program), MOVE_OPTION);
    if (!at)
        return;
    const size_t index = strtoul(at + strlen(MOVE_OPTION), &at, 10);
    const size_t element = strtoul(at + (*at == ','), &at, 10);
    const uint32_t bits = (uint32_t)strtoul(at + (*at == ','), NULL, 10);
    if (index < MAX_ARGS && arguments[index])
        store(queue, arguments[index], element * sizeof bits, &bits, sizeof bits);
}

/* Carries out the rules that act before the launch, and finds the one that tampers after it. */
static cl_int before_launch(cl_kernel kernel, const struct rule **ret_tampering)
{
    cl_program program = NULL;
    char name[MAX_NAME_BYTES] = "";
    real.clGetKernelInfo(kernel, CL_KERNEL_PROGRAM, sizeof(cl_program), &program, NULL);
    real.clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, sizeof name, name, NULL);
    AUTO_FREE char *text = source_of_kernel(program_source(program), name);
    cl_int status = CL_SUCCESS;
    for (size_t i = 0; i < rules.count && status == CL_SUCCESS; i++) {
        const struct rule *rule = &rules.items[i];
        if (!rule_fires(rule, STAGE_RUN, text, program_options(program)))
            continue;
        if (str_has_word("wrong unwritten outside", rule->action))
            *ret_tampering = rule;
        status = faulty_act(rule);
    }
    return status;
}

static cl_int launch(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                     const size_t *offset, const size_t *global, const size_t *local,
                     cl_uint n_waits, const cl_event *waits, cl_event *ret_event)
{
    const struct rule *tampering = NULL;
    cl_int status = before_launch(kernel, &tampering);
    if (status != CL_SUCCESS)
        return status;
    struct snapshot before[MAX_ARGS];
    size_t count = 0;
    for (size_t i = 0; tampering && kernel == current && i < MAX_ARGS; i++)
        if (arguments[i])
            before[count++] = take_snapshot(queue, arguments[i]);

    status = real.clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, global, local, n_waits,
                                         waits, ret_event);
    bool done = status != CL_SUCCESS;
    for (size_t i = 0; i < count; i++) {
        done = done || tamper(queue, tampering, &before[i]);
        free(before[i].bytes);
    }
    if (status == CL_SUCCESS && rules_have(&rules, "move"))
        move_output(queue, kernel);
    return status;
}

void kernels_intercept(cl_icd_dispatch *table)
{
    table->clCreateBuffer = create_buffer;
    table->clCreateSubBuffer = create_sub_buffer;
    table->clCreateImage = create_image;
    table->clReleaseMemObject = release_memory;
    table->clSetKernelArg = set_argument;
    table->clEnqueueNDRangeKernel = launch;
}
