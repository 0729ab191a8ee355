/* An OpenCL application to capture, on the first device. Each argument names a scenario to play. */
#include "application.h"

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>

/* Like many an application, it leaves its objects to the end of the process. */
const char *__asan_default_options(void)
{
    return "detect_leaks=0";
}
#endif

const char source[] =
    "typedef struct { char tag; float scale; int bias; } setup;\n"
    "kernel void add(global int *a, int n) { a[get_global_id(0)] += n; }\n"
    "kernel void clip(global int *a, int n) { a[get_global_id(0)] = add_sat(a[get_global_id(0)], "
    "n); }\n"
    "kernel void mix_up(global int *all, global const int *part, global int *same, setup s,\n"
    "    local int *scratch, global int *nothing, global const int *hidden) {\n"
    "    size_t i = get_global_id(0), me = get_local_id(0);\n"
    "    scratch[me] = part[i] + hidden[me];\n"
    "    barrier(CLK_LOCAL_MEM_FENCE);\n"
    "    same[i] = scratch[me ^ 1] * (int)s.scale + s.bias + s.tag + !nothing;\n"
    "    all[i] += 1;\n"
    "}\n";

cl_device_id device;
cl_context context;
cl_command_queue queue;
_Thread_local cl_int status;

void check(cl_int result, int line)
{
    if (result != CL_SUCCESS) {
        fprintf(stderr, "line %d: error %d\n", line, result);
        exit(3);
    }
}

cl_program from_source(const char *text)
{
    return MAKE(clCreateProgramWithSource, context, 1, &text, NULL);
}

cl_program built(cl_program program, const char *options)
{
    CHECK(clBuildProgram(program, 1, &device, options, NULL, NULL));
    return program;
}

/* As many applications do, it lets go of the program at once. */
cl_kernel only_kernel(cl_program program, const char *name)
{
    cl_kernel kernel = MAKE(clCreateKernel, program, name);
    CHECK(clReleaseProgram(program));
    return kernel;
}

cl_kernel usual_kernel(const char *name)
{
    return only_kernel(built(from_source(source), NULL), name);
}

cl_mem numbers(cl_mem_flags flags, size_t count)
{
    cl_int *values = calloc(count, sizeof *values);
    CHECK(values ? CL_SUCCESS : CL_OUT_OF_HOST_MEMORY);
    for (size_t i = 0; i < count; i++)
        values[i] = (cl_int)i;
    cl_mem buffer =
        MAKE(clCreateBuffer, context, flags | CL_MEM_COPY_HOST_PTR, count * sizeof *values, values);
    free(values);
    return buffer;
}

cl_event launch(cl_command_queue on, cl_kernel kernel, cl_mem buffer, cl_int n, cl_event after)
{
    SET(kernel, 0, cl_mem, buffer);
    SET(kernel, 1, cl_int, n);
    cl_event done;
    CHECK(clEnqueueNDRangeKernel(on, kernel, 1, NULL, &(size_t){ COUNT }, &(size_t){ 4 },
                                 after != NULL, after ? &after : NULL, &done));
    return done;
}

void print(cl_mem buffer)
{
    cl_int values[COUNT];
    CHECK(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof values, values, 0, NULL, NULL));
    for (size_t i = 0; i < COUNT; i++)
        printf("%d%c", values[i], i + 1 < COUNT ? ' ' : '\n');
}

void launch_and_print(cl_kernel kernel)
{
    cl_mem buffer = numbers(0, COUNT);
    launch(queue, kernel, buffer, 1, NULL);
    print(buffer);
}

static void play(const char *name)
{
    const struct scenario *const lists[] = { memory_scenarios, module_scenarios, order_scenarios,
                                             pipeline_scenarios, program_scenarios };
    for (size_t i = 0; i < sizeof lists / sizeof(void *); i++)
        for (const struct scenario *s = lists[i]; s->name; s++)
            if (strcmp(name, s->name) == 0) {
                s->play();
                return;
            }
    CHECK(CL_INVALID_VALUE);
}

int main(int argc, char **argv)
{
    cl_platform_id platform;
    CHECK(clGetPlatformIDs(1, &platform, NULL));
    CHECK(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL));
    context = MAKE(clCreateContext, NULL, 1, &device, NULL, NULL);
    queue = MAKE(clCreateCommandQueue, context, device, 0);
    for (int i = 1; i < argc; i++)
        play(argv[i]);
    return 0;
}
