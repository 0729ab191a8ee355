#include "report/repro/code.h"

#include "lang/spirv/tools.h"
#include "report/repro/literal.h"

#define WORDS_IN_A_LINE 8

const char *repro_source(const struct kernel_case *c)
{
    return strstr(c->source, "__LINE__") ? c->source : c->source + strspn(c->source, "\n");
}

int code_write_source(const struct kernel_case *c, struct repro_program *ret, struct error *error)
{
    (void)error;
    buf_adds(&ret->headers, "#define CL_TARGET_OPENCL_VERSION 120\n");
    buf_adds(&ret->data, "static const char *source =\n    ");
    literal_string(&ret->data, repro_source(c), "    ");
    buf_adds(&ret->data, ";\n");
    buf_adds(&ret->create,
             "    program = clCreateProgramWithSource(context, 1, &source, NULL, &status);\n"
             "    check(status, \"clCreateProgramWithSource\");\n");
    return 0;
}

static void write_words(const struct buf *binary, struct buf *out)
{
    buf_adds(out, "/* SPIR-V, assembled from case.spvasm. */\nstatic const cl_uint module[] = {");
    for (size_t i = 0; i < binary->length / sizeof(uint32_t); i++) {
        uint32_t word;
        memcpy(&word, binary->data + i * sizeof word, sizeof word);
        buf_addf(out, "%s0x%08x,", i % WORDS_IN_A_LINE ? " " : "\n    ", word);
    }
    buf_adds(out, "\n};\n");
}

int code_write_module(const struct kernel_case *c, struct repro_program *ret, struct error *error)
{
    AUTO_BUF binary = { 0 };
    if (spirv_assemble(c->source, &binary, NULL, error) != 0)
        return FAIL(error, EIO, "cannot put the module into repro.c: %s", error->message);
    buf_adds(&ret->headers, "#define CL_TARGET_OPENCL_VERSION 300\n"
                            "#define CL_USE_DEPRECATED_OPENCL_1_2_APIS\n"
                            "#define CL_USE_DEPRECATED_OPENCL_2_2_APIS\n");
    write_words(&binary, &ret->data);
    buf_adds(&ret->create,
             "    /* Before OpenCL 2.1 it is an extension. */\n"
             "    cl_platform_id owner;\n"
             "    CHECK(clGetDeviceInfo(device, CL_DEVICE_PLATFORM, sizeof owner, &owner, NULL));\n"
             "    cl_program (*create)(cl_context, const void *, size_t, cl_int *);\n"
             "    *(void **)&create = clGetExtensionFunctionAddressForPlatform(owner, "
             "\"clCreateProgramWithILKHR\");\n"
             "    program = (create ? create : clCreateProgramWithIL)(context, module, sizeof "
             "module, &status);\n"
             "    check(status, \"clCreateProgramWithIL\");\n");
    for (size_t i = 0; i < c->constants.count; i++) {
        const struct spec_constant *k = &c->constants.items[i];
        const size_t size = scalar_size(k->scalar);
        buf_addf(&ret->create, "    CHECK(clSetProgramSpecializationConstant(program, %uu, %zu, \"",
                 k->id, size);
        for (size_t at = 0; at < size; at++)
            buf_addf(&ret->create, "\\x%02x", k->bytes[at]);
        buf_adds(&ret->create, "\"));\n");
    }
    return 0;
}
