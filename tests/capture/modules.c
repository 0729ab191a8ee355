/* Loads the SPIR-V in the file that MODULE names, and launches its kernel `k`. */
#include "application.h"

#include <CL/cl_ext.h>

static unsigned char module[1 << 20];

static cl_program from_module(const char *variable)
{
    const char *path = getenv(variable);
    FILE *file = path ? fopen(path, "rb") : NULL;
    const size_t size = file ? fread(module, 1, sizeof module, file) : 0;
    CHECK(file && fclose(file) == 0 ? CL_SUCCESS : CL_INVALID_VALUE);
    if (!getenv("BY_EXTENSION"))
        return MAKE(clCreateProgramWithIL, context, module, size);
    cl_platform_id platform;
    CHECK(clGetPlatformIDs(1, &platform, NULL));
    const union {
        void *object;
        clCreateProgramWithILKHR_fn function;
    } create = { clGetExtensionFunctionAddressForPlatform(platform, "clCreateProgramWithILKHR") };
    if (!create.function)
        exit(EXIT_FAILURE);
    return MAKE(create.function, context, module, size);
}

static void plain(void)
{
    launch_and_print(only_kernel(built(from_module("MODULE"), NULL), "k"));
}

static void specialised(void)
{
    cl_program program = from_module("MODULE");
    CHECK(clSetProgramSpecializationConstant(program, 7, sizeof(cl_int), &(cl_int){ 40 }));
    launch_and_print(only_kernel(built(program, NULL), "k"));
}

static void linked(void)
{
    const cl_program parts[] = { from_module("MODULE"), from_module("LIBRARY") };
    for (size_t i = 0; i < 2; i++)
        CHECK(clCompileProgram(parts[i], 1, &device, NULL, 0, NULL, NULL, NULL, NULL));
    launch_and_print(
        only_kernel(MAKE(clLinkProgram, context, 1, &device, NULL, 2, parts, NULL, NULL), "k"));
}

const struct scenario module_scenarios[] = {
    { "module", plain }, { "specialised-module", specialised }, { "linked-modules", linked }, { 0 }
};
