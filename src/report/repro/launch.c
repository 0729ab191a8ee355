/* Argument N is argN in the program, and its contents are inN. */
#include "report/repro/launch.h"

#include <ctype.h>
#include <inttypes.h>

#include "case/image.h"
#include "driver/outcome.h"
#include "report/repro/checks.h"
#include "report/repro/helpers.h"
#include "report/repro/literal.h"

static void add_input(struct buf *out, const struct arg *arg)
{
    AUTO_FREE char *name = xasprintf("in%u", arg->index);
    literal_array(out, name, &arg->in, arg->kind == ARG_BUFFER);
}

static void add_buffer(struct program *p, const struct arg *arg)
{
    const uint32_t i = arg->index;
    if (arg->in.bytes)
        add_input(&p->functions, arg);
    AUTO_FREE char *made = arg->in.bytes
                               ? xasprintf("buffer(%zu, in%u, sizeof in%u)", arg->size, i, i)
                               : xasprintf("buffer(%zu, \"\\x%x\", 1)", arg->size, UNWRITTEN_BYTE);
    p->helpers |= HELPER_BUFFER | (p->guards ? HELPER_GUARD | HELPER_PART : 0);
    if (p->guards)
        buf_addf(&p->functions,
                 "    cl_mem whole%u = guarded(%s, %zu);\n"
                 "    cl_mem arg%u = part(whole%u, GUARD, %zu);\n",
                 i, made, arg->size, i, i, arg->size);
    else
        buf_addf(&p->functions, "    cl_mem arg%u = %s;\n", i, made);
}

static void add_alias(struct program *p, const struct launch *l, const struct arg *arg)
{
    const struct arg *whole = launch_arg(l, arg->alias_index);
    if (arg->alias_offset == 0 && whole && arg->size == whole->size) {
        buf_addf(&p->functions, "    cl_mem arg%u = arg%u;\n", arg->index, arg->alias_index);
        return;
    }
    p->helpers |= HELPER_PART;
    buf_addf(&p->functions, "    cl_mem arg%u = part(%s%u, %s%zu, %zu);\n", arg->index,
             p->guards ? "whole" : "arg", arg->alias_index, p->guards ? "GUARD + " : "",
             arg->alias_offset, arg->size);
}

/* OpenCL's name for the value, such as CL_RGBA or CL_ADDRESS_CLAMP. */
static void add_constant(struct buf *out, const char *prefix, enum image_property property,
                         uint32_t value)
{
    const char *word = image_word(property, value);
    if (!word) {
        buf_addf(out, "%#x", value);
        return;
    }
    buf_adds(out, prefix);
    for (const char *c = word; *c; c++) {
        const bool padding = property == CHANNEL_ORDER && toupper((unsigned char)*c) == 'X';
        buf_addc(out, padding ? 'x' : (char)toupper((unsigned char)*c));
    }
}

static void add_image(struct program *p, const struct arg *arg)
{
    struct buf *out = &p->functions;
    const uint32_t i = arg->index;
    const struct image *image = &arg->image;
    if (arg->in.bytes)
        add_input(out, arg);
    else
        buf_addf(out, "    static char in%u[%zu];\n    memset(in%u, %#x, sizeof in%u);\n", i,
                 arg->size, i, UNWRITTEN_BYTE, i);
    buf_addf(out, "    cl_mem arg%u = image((cl_image_format){ ", i);
    add_constant(out, "CL_", CHANNEL_ORDER, image->channel_order);
    add_constant(out, ", CL_", CHANNEL_TYPE, image->channel_type);
    buf_addf(out, " }, %u, %u, in%u);\n", image->width, image->height, i);
    p->helpers |= HELPER_IMAGE;
}

static void add_sampler(struct buf *out, const struct arg *arg)
{
    buf_addf(out, "    cl_sampler arg%u = clCreateSampler(context, %s, ", arg->index,
             arg->sampler.normalized ? "CL_TRUE" : "CL_FALSE");
    add_constant(out, "CL_ADDRESS_", ADDRESSING_MODE, arg->sampler.addressing);
    buf_adds(out, ", ");
    add_constant(out, "CL_FILTER_", FILTER_MODE, arg->sampler.filter);
    buf_adds(out, ", &status);\n    check(status, \"clCreateSampler\");\n");
}

static void add_arg(struct program *p, const struct launch *l, const struct arg *arg)
{
    struct buf *out = &p->functions;
    const uint32_t i = arg->index;
    switch (arg->kind) {
    case ARG_VALUE:
        add_input(out, arg);
        buf_addf(out, "    CHECK(clSetKernelArg(kernel, %u, sizeof in%u, in%u));\n", i, i, i);
        return;
    case ARG_NULL:
        buf_addf(out, "    CHECK(clSetKernelArg(kernel, %u, sizeof(cl_mem), NULL));\n", i);
        return;
    case ARG_LOCAL:
        buf_addf(out, "    CHECK(clSetKernelArg(kernel, %u, %zu, NULL));\n", i, arg->size);
        return;
    case ARG_BUFFER:
        add_buffer(p, arg);
        break;
    case ARG_ALIAS:
        add_alias(p, l, arg);
        break;
    case ARG_IMAGE:
        add_image(p, arg);
        break;
    case ARG_SAMPLER:
        add_sampler(out, arg);
        break;
    }
    buf_addf(out, "    CHECK(clSetKernelArg(kernel, %u, sizeof arg%u, &arg%u));\n", i, i, i);
}

/* Returns how the call refers to them. */
static const char *add_sizes(struct buf *out, const char *name, const uint64_t *sizes,
                             uint32_t count)
{
    if (count == 0)
        return "NULL";
    buf_addf(out, "    const size_t %s[] = {", name);
    for (uint32_t i = 0; i < count; i++)
        buf_addf(out, " %" PRIu64 "%s", sizes[i], i + 1 < count ? "," : " };\n");
    return name;
}

static void add_call(struct program *p, const struct launch *l)
{
    struct buf *out = &p->functions;
    buf_addc(out, '\n');
    const char *offset = add_sizes(out, "offset", l->offset, l->has_offset ? l->dimensions : 0);
    const char *global = add_sizes(out, "global", l->global, l->dimensions);
    const char *local = add_sizes(out, "local", l->local, l->has_local ? l->dimensions : 0);
    if (l->printed == OUTPUT_EXPECTED)
        buf_adds(out, "    capture(1);\n");
    if (p->complaint)
        buf_adds(out, "    capture(2);\n");
    if (l->printed == OUTPUT_EXPECTED || p->complaint)
        p->helpers |= HELPER_CAPTURE;
    buf_addf(
        out,
        "    cl_event event;\n"
        "    CHECK(clEnqueueNDRangeKernel(queue, kernel, %u, %s, %s, %s, 0, NULL, &event));\n"
        "    CHECK(clWaitForEvents(1, &event));\n"
        "    CHECK(clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, 4, &status, NULL));\n"
        "    check(status, \"the kernel's event\");\n"
        "    CHECK(clFinish(queue));\n",
        l->dimensions, offset, global, local);
    if (p->complaint)
        buf_addf(out,
                 "    const char *complaint = captured(2);\n"
                 "    fputs(complaint, stderr);\n"
                 "    wrong += strstr(complaint, \"%s\") != NULL; /* the calls succeed */\n",
                 p->complaint);
}

void launch_write(struct program *p, const struct launch *l, size_t number)
{
    struct buf *out = &p->functions;
    buf_addf(out,
             "\nstatic void launch%zu(void)\n{\n    cl_kernel kernel = clCreateKernel(program, ",
             number);
    literal_string(out, l->kernel, "        ");
    buf_adds(out, ", &status);\n    check(status, \"clCreateKernel\");\n");
    /* An alias may come before the buffer that it is part of. */
    for (int aliases = 0; aliases <= 1; aliases++)
        for (size_t i = 0; i < l->n_args; i++)
            if ((l->args[i].kind == ARG_ALIAS) == aliases)
                add_arg(p, l, &l->args[i]);
    add_call(p, l);

    if (l->printed == OUTPUT_EXPECTED)
        checks_write_printed(p, l);
    for (size_t i = 0; i < l->n_args; i++) {
        const struct arg *arg = &l->args[i];
        if (arg->output == OUTPUT_EXPECTED)
            checks_write_output(p, l, arg);
        if (arg->kind == ARG_BUFFER && p->guards)
            buf_addf(out, "    check_guards(%u, whole%u, %zu);\n", arg->index, arg->index,
                     arg->size);
    }
    buf_adds(out, "}\n");
}
