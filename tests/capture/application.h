/* What the scenarios of the application share. A call that fails ends the process with 3. */
#pragma once

#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { COUNT = 8, LARGE_COUNT = 1 << 16 };

struct scenario {
    const char *name;
    void (*play)(void);
};

/* Each ends with a null name. */
extern const struct scenario memory_scenarios[], module_scenarios[], order_scenarios[],
    pipeline_scenarios[], program_scenarios[];

extern const char source[];
extern cl_device_id device;
extern cl_context context;
extern cl_command_queue queue;
extern _Thread_local cl_int status;

void check(cl_int result, int line);

#define CHECK(call) check((call), __LINE__)
#define MAKE(call, ...)                                                         \
    __extension__({                                                             \
        __typeof__(call(__VA_ARGS__, NULL)) made_ = call(__VA_ARGS__, &status); \
        CHECK(status);                                                          \
        made_;                                                                  \
    })
#define SET(kernel, index, type, value) \
    CHECK(clSetKernelArg((kernel), (index), sizeof(type), &(type){ value }))

cl_program from_source(const char *text);
cl_program built(cl_program program, const char *options);
cl_kernel only_kernel(cl_program program, const char *name);
/* One of `source`. */
cl_kernel usual_kernel(const char *name);
/* A buffer of 0, 1, 2... */
cl_mem numbers(cl_mem_flags flags, size_t count);
/* COUNT items of a kernel that takes a buffer and a number. `after` may be NULL. */
cl_event launch(cl_command_queue on, cl_kernel kernel, cl_mem buffer, cl_int n, cl_event after);
void print(cl_mem buffer);
void launch_and_print(cl_kernel kernel);
