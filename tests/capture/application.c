/* An OpenCL application to capture, on the first device. Each argument names a scenario to play. */
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { COUNT = 8, LARGE_COUNT = 1 << 16, THREADS = 4, ROUNDS = 5 };

static const char source[] =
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

static cl_device_id device;
static cl_context context;
static cl_command_queue queue;
static _Thread_local cl_int status;

static void check(cl_int result, int line)
{
    if (result != CL_SUCCESS) {
        fprintf(stderr, "line %d: error %d\n", line, result);
        exit(3);
    }
}

#define CHECK(call) check((call), __LINE__)
#define MAKE(call, ...)                                                         \
    __extension__({                                                             \
        __typeof__(call(__VA_ARGS__, NULL)) made_ = call(__VA_ARGS__, &status); \
        CHECK(status);                                                          \
        made_;                                                                  \
    })
#define SET(kernel, index, type, value) \
    CHECK(clSetKernelArg((kernel), (index), sizeof(type), &(type){ value }))

static cl_program from_source(const char *text)
{
    return MAKE(clCreateProgramWithSource, context, 1, &text, NULL);
}

static cl_program built(cl_program program, const char *options)
{
    CHECK(clBuildProgram(program, 1, &device, options, NULL, NULL));
    return program;
}

/* As many applications do, it lets go of the program at once. */
static cl_kernel only_kernel(cl_program program, const char *name)
{
    cl_kernel kernel = MAKE(clCreateKernel, program, name);
    CHECK(clReleaseProgram(program));
    return kernel;
}

static cl_kernel usual_kernel(const char *name)
{
    return only_kernel(built(from_source(source), NULL), name);
}

static cl_mem numbers(cl_mem_flags flags, size_t count)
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

static cl_event launch(cl_command_queue on, cl_kernel kernel, cl_mem buffer, cl_int n,
                       cl_event after)
{
    SET(kernel, 0, cl_mem, buffer);
    SET(kernel, 1, cl_int, n);
    cl_event done;
    CHECK(clEnqueueNDRangeKernel(on, kernel, 1, NULL, &(size_t){ COUNT }, &(size_t){ 4 },
                                 after != NULL, after ? &after : NULL, &done));
    return done;
}

static void print(cl_mem buffer)
{
    cl_int values[COUNT];
    CHECK(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof values, values, 0, NULL, NULL));
    for (size_t i = 0; i < COUNT; i++)
        printf("%d%c", values[i], i + 1 < COUNT ? ' ' : '\n');
}

static void launch_and_print(cl_kernel kernel)
{
    cl_mem buffer = numbers(0, COUNT);
    launch(queue, kernel, buffer, 1, NULL);
    print(buffer);
}

static void play_chain(void)
{
    cl_kernel add = usual_kernel("add"), clip = usual_kernel("clip");
    cl_mem buffer = numbers(0, COUNT);
    launch(queue, add, buffer, 0, NULL);
    launch(queue, add, buffer, 0, NULL);
    launch(queue, add, buffer, 10, NULL);
    launch(queue, clip, buffer, 100, NULL);
    launch(queue, clip, buffer, 1000, NULL);
    print(buffer);
}

static void play_arguments(void)
{
    static const struct {
        cl_char tag;
        cl_float scale;
        cl_int bias;
    } setup = { 1, 2, 30 };
    cl_kernel kernel = usual_kernel("mix_up");
    cl_mem all = numbers(0, LARGE_COUNT);
    const cl_buffer_region region = { 4096, 256 };
    SET(kernel, 0, cl_mem, all);
    SET(kernel, 1, cl_mem, MAKE(clCreateSubBuffer, all, 0, CL_BUFFER_CREATE_TYPE_REGION, &region));
    SET(kernel, 2, cl_mem, all);
    CHECK(clSetKernelArg(kernel, 3, sizeof setup, &setup));
    CHECK(clSetKernelArg(kernel, 4, 200, NULL));
    SET(kernel, 5, cl_mem, NULL);
    SET(kernel, 6, cl_mem, numbers(CL_MEM_HOST_NO_ACCESS, COUNT));
    CHECK(clEnqueueNDRangeKernel(queue, kernel, 1, &(size_t){ 2 }, &(size_t){ COUNT },
                                 &(size_t){ 4 }, 0, NULL, NULL));
    print(all);
}

static void play_images(void)
{
    static const char text[] =
        "kernel void shift(read_only image2d_t in, sampler_t s, write_only image2d_t out) {\n"
        "    int2 at = (int2)(get_global_id(0), get_global_id(1));\n"
        "    write_imageui(out, at, read_imageui(in, s, at + 1));\n"
        "}\n";
    cl_kernel kernel = only_kernel(built(from_source(text), NULL), "shift");
    char pixels[] = "abcdefghijklmnopqrstuvwx";
    const cl_image_format format = { CL_RGBA, CL_UNSIGNED_INT8 };
    const cl_image_desc shape = { .image_type = CL_MEM_OBJECT_IMAGE2D,
                                  .image_width = 3,
                                  .image_height = 2 };
    cl_mem in = MAKE(clCreateImage, context, CL_MEM_COPY_HOST_PTR, &format, &shape, pixels);
    cl_mem out = MAKE(clCreateImage, context, CL_MEM_COPY_HOST_PTR, &format, &shape, pixels);
    SET(kernel, 0, cl_mem, in);
    SET(kernel, 1, cl_sampler,
        MAKE(clCreateSampler, context, CL_FALSE, CL_ADDRESS_CLAMP_TO_EDGE, CL_FILTER_NEAREST));
    SET(kernel, 2, cl_mem, out);
    const size_t origin[3] = { 0 }, region[3] = { 3, 2, 1 };
    CHECK(clEnqueueNDRangeKernel(queue, kernel, 2, NULL, region, NULL, 0, NULL, NULL));
    CHECK(clEnqueueReadImage(queue, out, CL_TRUE, origin, region, 0, 0, pixels, 0, NULL, NULL));
    puts(pixels);
}

/* The launches wait for an event that this thread sets only after enqueuing them. */
static void play_user_event(void)
{
    cl_command_queue loose =
        clCreateCommandQueue(context, device, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, NULL);
    loose = loose ? loose : queue;
    cl_kernel kernel = usual_kernel("add");
    cl_mem buffer = numbers(0, COUNT);
    cl_event start = MAKE(clCreateUserEvent, context);
    cl_event last = launch(loose, kernel, buffer, 20, launch(loose, kernel, buffer, 10, start));
    CHECK(clSetUserEventStatus(start, CL_COMPLETE));
    CHECK(clWaitForEvents(1, &last));
    print(buffer);
}

static void play_held_crash(void)
{
    static const char text[] = "kernel void wild(global int *a, int n) { a[(long)n << 44] = 1; }\n";
    cl_event start = MAKE(clCreateUserEvent, context);
    launch(queue, only_kernel(built(from_source(text), NULL), "wild"), numbers(0, COUNT), 64,
           start);
    CHECK(clSetUserEventStatus(start, CL_COMPLETE));
    CHECK(clFinish(queue));
}

struct errand {
    cl_kernel kernel;
    cl_mem buffer;
    sem_t done;
};

static void launch_from_callback(cl_event event, cl_int state, void *data)
{
    (void)event;
    CHECK(state);
    struct errand *errand = data;
    launch(queue, errand->kernel, errand->buffer, 2, NULL);
    sem_post(&errand->done);
}

static void play_callback(void)
{
    struct errand errand = { .kernel = usual_kernel("add"), .buffer = numbers(0, COUNT) };
    sem_init(&errand.done, 0, 0);
    cl_event start = MAKE(clCreateUserEvent, context);
    CHECK(clSetEventCallback(launch(queue, errand.kernel, errand.buffer, 1, start), CL_COMPLETE,
                             launch_from_callback, &errand));
    CHECK(clSetUserEventStatus(start, CL_COMPLETE));
    CHECK(clFlush(queue));
    sem_wait(&errand.done);
    print(errand.buffer);
}

struct part {
    pthread_t thread;
    cl_program program;
    cl_mem buffer;
    cl_int step;
};

static void *play_part(void *data)
{
    const struct part *part = data;
    cl_command_queue own = MAKE(clCreateCommandQueue, context, device, 0);
    cl_kernel kernel = MAKE(clCreateKernel, part->program, "add");
    for (int i = 0; i < ROUNDS; i++)
        launch(own, kernel, part->buffer, part->step, NULL);
    CHECK(clFinish(own));
    return NULL;
}

static void play_threads(void)
{
    struct part parts[THREADS];
    cl_program program = built(from_source(source), NULL);
    for (int i = 0; i < THREADS; i++) {
        parts[i] = (struct part){ .program = program, .buffer = numbers(0, COUNT), .step = i + 1 };
        CHECK(pthread_create(&parts[i].thread, NULL, play_part, &parts[i]));
    }
    for (int i = 0; i < THREADS; i++) {
        CHECK(pthread_join(parts[i].thread, NULL));
        print(parts[i].buffer);
    }
}

static void play_include(void)
{
    static const char text[] =
        "#include \"step.h\"\n"
        "kernel void add(global int *a, int n) { a[get_global_id(0)] += STEP * SCALE; }\n";
    launch_and_print(only_kernel(built(from_source(text), "-I headers -DSCALE=3"), "add"));
}

static void play_link(void)
{
    cl_program header = from_source("int scaled(int x);\n");
    cl_program parts[] = {
        from_source("#include \"lib/scaled.h\"\n"
                    "kernel void add(global int *a, int n) { a[get_global_id(0)] = scaled(N); }\n"),
        from_source("int scaled(int x) { return x * N; }\n"),
    };
    CHECK(clCompileProgram(parts[0], 1, &device, "-DN=5", 1, &header,
                           &(const char *){ "lib/scaled.h" }, NULL, NULL));
    CHECK(clCompileProgram(parts[1], 1, &device, "-D N=7", 0, NULL, NULL, NULL, NULL));
    launch_and_print(
        only_kernel(MAKE(clLinkProgram, context, 1, &device, NULL, 2, parts, NULL, NULL), "add"));
}

static void play_binary(void)
{
    cl_program program = built(from_source(source), NULL);
    size_t size;
    CHECK(clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL));
    unsigned char *binary = malloc(size);
    CHECK(clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof binary, &binary, NULL));
    program = MAKE(clCreateProgramWithBinary, context, 1, &device, &size,
                   &(const unsigned char *){ binary }, NULL);
    free(binary);
    launch_and_print(only_kernel(built(program, NULL), "add"));
}

static void play_svm(void)
{
    cl_kernel kernel = usual_kernel("add");
    CHECK(clSetKernelArgSVMPointer(kernel, 0,
                                   clSVMAlloc(context, CL_MEM_READ_WRITE, sizeof(cl_int), 0)));
    SET(kernel, 1, cl_int, 1);
    CHECK(clEnqueueTask(queue, kernel, 0, NULL, NULL));
    CHECK(clFinish(queue));
}

static void play_typo(void)
{
    printf("%d\n", clBuildProgram(from_source("kernel void k(void) { typo }"), 1, &device, NULL,
                                  NULL, NULL));
}

static const struct {
    const char *name;
    void (*play)(void);
} scenarios[] = {
    { "arguments", play_arguments },
    { "binary", play_binary },
    { "callback", play_callback },
    { "chain", play_chain },
    { "held-crash", play_held_crash },
    { "images", play_images },
    { "include", play_include },
    { "link", play_link },
    { "svm", play_svm },
    { "threads", play_threads },
    { "typo", play_typo },
    { "user-event", play_user_event },
};

int main(int argc, char **argv)
{
    cl_platform_id platform;
    CHECK(clGetPlatformIDs(1, &platform, NULL));
    CHECK(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL));
    context = MAKE(clCreateContext, NULL, 1, &device, NULL, NULL);
    queue = MAKE(clCreateCommandQueue, context, device, 0);
    for (int i = 1; i < argc; i++)
        for (size_t k = 0; k < sizeof scenarios / sizeof *scenarios; k++)
            if (strcmp(argv[i], scenarios[k].name) == 0)
                scenarios[k].play();
    return 0;
}
