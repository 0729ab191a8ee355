/*
 * The host program that someone would write for a C-Vise script. It shares no code with clbugd.
 *
 *     host LAUNCH SOURCE [OPTIONS]
 *
 * LAUNCH is a case header with one test whose arguments are integer buffers; with no test, the
 * source is only built. The kernel may have lost trailing parameters, so that the reducer can
 * remove them. Prints the buffers. A SOURCE that ends in .spv is SPIR-V, and one in .bc is SPIR.
 */
#define CL_TARGET_OPENCL_VERSION 210
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { TEXT_MAX = 1 << 20, BUFFERS_MAX = 16, ELEMENTS_MAX = 4096 };

struct buffer {
    size_t width, count;
    uint8_t bytes[ELEMENTS_MAX * sizeof(uint64_t)];
};

static void require(int ok, const char *what)
{
    if (!ok) {
        fprintf(stderr, "host: %s failed\n", what);
        exit(3);
    }
}

static size_t read_text(const char *path, char *text)
{
    FILE *f = fopen(path, "r");
    require(f != NULL, path);
    const size_t size = fread(text, 1, TEXT_MAX - 1, f);
    text[size] = '\0';
    require(fclose(f) == 0, path);
    return size;
}

static const char *value_of(const char *launch, const char *key)
{
    const char *at = strstr(launch, key);
    require(at != NULL, key);
    return at + strlen(key);
}

/* INDEX buffer TYPE[N] (repeat VALUE | VALUES) */
static void read_buffer(const char *text, struct buffer *b)
{
    char *at = strchr(text, '[');
    require(at != NULL, "reading a buffer");
    b->width = strncmp(at - 4, "long", 4) == 0    ? 8
               : strncmp(at - 3, "int", 3) == 0   ? 4
               : strncmp(at - 5, "short", 5) == 0 ? 2
                                                  : strncmp(at - 4, "char", 4) == 0;
    require(b->width > 0, "reading a type");
    b->count = strtoul(at + 1, &at, 10);
    require(b->count <= ELEMENTS_MAX, "sizing a buffer");
    const int repeat = strncmp(at, "] repeat", 8) == 0;
    uint64_t value = 0;
    for (size_t i = 0; i < b->count; i++) {
        if (i == 0 || !repeat)
            value = strtoull(at + strcspn(at, "-0123456789"), &at, 0);
        memcpy(b->bytes + i * b->width, &value, b->width);
    }
}

static cl_program load(cl_context context, cl_device_id device, const char *path)
{
    static char bytes[TEXT_MAX];
    const size_t size = read_text(path, bytes);
    const char *text = bytes;
    cl_int status;
    cl_program program =
        strstr(path, ".spv") ? clCreateProgramWithIL(context, bytes, size, &status)
        : strstr(path, ".bc")
            ? clCreateProgramWithBinary(context, 1, &device, &size, (const unsigned char **)&text,
                                        NULL, &status)
            : clCreateProgramWithSource(context, 1, &text, NULL, &status);
    require(!status, "making the program");
    return program;
}

int main(int argc, char **argv)
{
    static char launch[TEXT_MAX];
    static struct buffer buffers[BUFFERS_MAX];
    require(argc >= 3, "reading LAUNCH SOURCE [OPTIONS]");
    read_text(argv[1], launch);

    cl_platform_id platform;
    cl_device_id device;
    cl_int status;
    require(!clGetPlatformIDs(1, &platform, NULL), "clGetPlatformIDs");
    require(!clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL), "clGetDeviceIDs");
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, &status);
    require(!status, "clCreateContext");
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, &status);
    require(!status, "clCreateCommandQueue");
    cl_program program = load(context, device, argv[2]);
    require(!clBuildProgram(program, 1, &device, argc > 3 ? argv[3] : "", NULL, NULL),
            "clBuildProgram");
    if (!strstr(launch, "[test]"))
        return 0;

    char name[64];
    require(sscanf(value_of(launch, "kernel_name:"), "%63s", name) == 1, "kernel_name");
    const size_t global = strtoul(value_of(launch, "global_size:"), NULL, 10);
    const size_t local = strtoul(value_of(launch, "local_size:"), NULL, 10);
    cl_kernel kernel = clCreateKernel(program, name, &status);
    require(!status, "clCreateKernel");

    cl_uint parameters = 0;
    require(!clGetKernelInfo(kernel, CL_KERNEL_NUM_ARGS, sizeof parameters, &parameters, NULL) &&
                parameters <= BUFFERS_MAX,
            "clGetKernelInfo");
    cl_mem memory[BUFFERS_MAX] = { NULL };
    const char *next = launch;
    for (cl_uint i = 0; i < parameters; i++) {
        struct buffer *b = &buffers[i];
        next = value_of(next, "arg_in:");
        read_buffer(next, b);
        memory[i] =
            clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, b->width * b->count, b->bytes, &status);
        require(!status && !clSetKernelArg(kernel, i, sizeof(cl_mem), &memory[i]), "an argument");
    }
    require(!clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &global, &local, 0, NULL, NULL) &&
                !clFinish(queue),
            "the launch");

    for (struct buffer *b = buffers; b < buffers + parameters; b++) {
        require(!clEnqueueReadBuffer(queue, memory[b - buffers], CL_TRUE, 0, b->width * b->count,
                                     b->bytes, 0, NULL, NULL),
                "clEnqueueReadBuffer");
        for (size_t i = 0; i < b->count; i++) {
            uint64_t value = 0;
            memcpy(&value, b->bytes + i * b->width, b->width);
            printf("%#" PRIx64 "\n", value);
        }
    }
    return 0;
}
