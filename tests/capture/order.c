/* Scenarios with queues, events, threads and processes. */
#include "application.h"

#include <CL/cl_ext.h>
#include <pthread.h>
#include <semaphore.h>
#include <sys/wait.h>
#include <unistd.h>

enum { THREADS = 4, ROUNDS = 5 };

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

static void *add_ones(void *data)
{
    const struct part *part = data;
    cl_kernel kernel = MAKE(clCreateKernel, part->program, "add");
    for (int i = 0; i < ROUNDS; i++)
        launch(queue, kernel, part->buffer, 1, NULL);
    return NULL;
}

/* In whichever order they come, no two launches have the same inputs. */
static void play_shared_queue(void)
{
    pthread_t threads[THREADS];
    struct part part = { .program = built(from_source(source), NULL), .buffer = numbers(0, COUNT) };
    for (int i = 0; i < THREADS; i++)
        CHECK(pthread_create(&threads[i], NULL, add_ones, &part));
    for (int i = 0; i < THREADS; i++)
        CHECK(pthread_join(threads[i], NULL));
    print(part.buffer);
}

/* Only events put the write and the launches in order. */
static void play_queues(void)
{
    static const cl_int fifties[COUNT] = { 50, 50, 50, 50, 50, 50, 50, 50 };
    cl_command_queue other = MAKE(clCreateCommandQueue, context, device, 0);
    cl_command_queue loose =
        MAKE(clCreateCommandQueue, context, device, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    cl_kernel kernel = usual_kernel("add");
    cl_mem buffer = numbers(0, COUNT);
    cl_event last;
    CHECK(
        clEnqueueWriteBuffer(other, buffer, CL_FALSE, 0, sizeof fifties, fifties, 0, NULL, &last));
    launch(loose, kernel, buffer, 1, last);
    CHECK(clEnqueueBarrierWithWaitList(loose, 0, NULL, NULL));
    last = launch(other, kernel, buffer, 100, launch(loose, kernel, buffer, 10, NULL));
    CHECK(clFlush(loose));
    CHECK(clWaitForEvents(1, &last));
    print(buffer);
}

/* The child goes on with its parent's objects, which only a driver without threads allows. */
static void play_fork(void)
{
    cl_kernel kernel = usual_kernel("add");
    cl_mem buffer = numbers(0, COUNT);
    launch(queue, kernel, buffer, 1, NULL);
    CHECK(clFinish(queue));
    const pid_t child = fork();
    if (child == 0) {
        launch(queue, kernel, buffer, 10, NULL);
        _exit(clFinish(queue));
    }
    int end;
    CHECK(waitpid(child, &end, 0) == child ? end : CL_INVALID_VALUE);
    launch(queue, kernel, buffer, 100, NULL);
    print(buffer);
}

static void play_exec(void)
{
    launch(queue, usual_kernel("add"), numbers(0, COUNT), 7, NULL);
    CHECK(clFinish(queue));
    CHECK(execl("/proc/self/exe", "application", "chain", (char *)NULL));
}

static void play_refused(void)
{
    cl_kernel kernel = usual_kernel("add");
    SET(kernel, 0, cl_mem, numbers(0, LARGE_COUNT));
    SET(kernel, 1, cl_int, 1);
    const size_t size = LARGE_COUNT;
    printf("%d\n", clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &size, &size, 0, NULL, NULL));
}

/* Launches one item if it is shown one device, and otherwise more. */
static void play_devices(void)
{
    cl_platform_id platform;
    cl_uint listed, joined;
    CHECK(clGetPlatformIDs(1, &platform, NULL));
    CHECK(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 0, NULL, &listed));
    cl_context all = MAKE(clCreateContextFromType, NULL, CL_DEVICE_TYPE_ALL, NULL, NULL);
    CHECK(clGetContextInfo(all, CL_CONTEXT_NUM_DEVICES, sizeof joined, &joined, NULL));
    cl_kernel kernel = usual_kernel("add");
    SET(kernel, 0, cl_mem, numbers(0, COUNT));
    SET(kernel, 1, cl_int, 1);
    const size_t size = (size_t)listed * joined;
    CHECK(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &size, NULL, 0, NULL, NULL));
    CHECK(clFinish(queue));
}

#define EXTENSION(name) \
    (__extension__(name##_fn) clGetExtensionFunctionAddressForPlatform(platform, #name))

static void play_command_buffer(void)
{
    cl_platform_id platform;
    CHECK(clGetPlatformIDs(1, &platform, NULL));
    cl_kernel kernel = usual_kernel("add");
    cl_mem buffer = numbers(0, COUNT);
    SET(kernel, 0, cl_mem, buffer);
    SET(kernel, 1, cl_int, 1);
    cl_command_buffer_khr commands = MAKE(EXTENSION(clCreateCommandBufferKHR), 1, &queue, NULL);
    CHECK(EXTENSION(clCommandNDRangeKernelKHR)(commands, NULL, NULL, kernel, 1, NULL,
                                               &(size_t){ COUNT }, NULL, 0, NULL, NULL, NULL));
    CHECK(EXTENSION(clFinalizeCommandBufferKHR)(commands));
    CHECK(EXTENSION(clEnqueueCommandBufferKHR)(0, NULL, commands, 0, NULL, NULL));
    print(buffer);
}

const struct scenario order_scenarios[] = {
    { "callback", play_callback },
    { "chain", play_chain },
    { "command-buffer", play_command_buffer },
    { "devices", play_devices },
    { "exec", play_exec },
    { "fork", play_fork },
    { "held-crash", play_held_crash },
    { "queues", play_queues },
    { "refused", play_refused },
    { "shared-queue", play_shared_queue },
    { "threads", play_threads },
    { "user-event", play_user_event },
    { 0 },
};
