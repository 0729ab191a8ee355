/*
 * The faulty test driver: an ICD that loads a real one and takes over some entries of its dispatch
 * table, which all of that driver's objects point to. tests/e2e/faulty-lib.sh says how to use it.
 */
#include <dlfcn.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

#include "faulty.h"
#include "mishap.h"

#define DEFAULT_ICD "/usr/lib/oclgrind/liboclgrind-rt-icd.so"
/* The entries of OpenCL 1.2; an older driver's table ends there. */
#define TABLE_BYTES offsetof(cl_icd_dispatch, clCreateFromGLTexture)

cl_icd_dispatch real;
struct rules rules;
const char *base_options = "";

static const char *setting(const char *name, const char *otherwise)
{
    const char *value = getenv(name);
    return value ? value : otherwise;
}

static cl_int answer(const void *value, size_t length, size_t room, void *to, size_t *ret_length)
{
    if (to && room < length)
        return CL_INVALID_VALUE;
    if (to)
        memcpy(to, value, length);
    if (ret_length)
        *ret_length = length;
    return CL_SUCCESS;
}

cl_int faulty_answer_text(const char *text, size_t room, void *to, size_t *ret_length)
{
    return answer(text, strlen(text) + 1, room, to, ret_length);
}

cl_int faulty_act(const struct rule *rule)
{
    mishap(rule);
    if (!str_eq(rule->action, "api-error"))
        return CL_SUCCESS;
    return rule->value[0] ? (cl_int)strtol(rule->value, NULL, 10) : CL_OUT_OF_RESOURCES;
}

static cl_int get_platform_info(cl_platform_id platform, cl_platform_info name, size_t room,
                                void *to, size_t *ret_length)
{
    if (name == CL_PLATFORM_NAME)
        return faulty_answer_text(setting("FAULTY_PLATFORM", "Faulty"), room, to, ret_length);
    return real.clGetPlatformInfo(platform, name, room, to, ret_length);
}

static cl_int get_device_info(cl_device_id device, cl_device_info name, size_t room, void *to,
                              size_t *ret_length)
{
    const cl_device_type gpu = CL_DEVICE_TYPE_GPU;
    const cl_device_fp_config without_denormals =
        CL_FP_INF_NAN | CL_FP_ROUND_TO_NEAREST | CL_FP_FMA | CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT;
    if (name == CL_DEVICE_SINGLE_FP_CONFIG && rules_have(&rules, "perverse"))
        return answer(&without_denormals, sizeof without_denormals, room, to, ret_length);
    if (name == CL_DEVICE_NAME)
        return faulty_answer_text("Faulty test device", room, to, ret_length);
    if (name == CL_DRIVER_VERSION)
        return faulty_answer_text(setting("FAULTY_VERSION", "1.0"), room, to, ret_length);
    if (name == CL_DEVICE_VERSION && getenv("FAULTY_OPENCL"))
        return faulty_answer_text(setting("FAULTY_OPENCL", ""), room, to, ret_length);
    if (name == CL_DEVICE_TYPE && getenv("FAULTY_GPU"))
        return answer(&gpu, sizeof gpu, room, to, ret_length);
    return real.clGetDeviceInfo(device, name, room, to, ret_length);
}

static cl_int get_event_info(cl_event event, cl_event_info name, size_t room, void *to,
                             size_t *ret_length)
{
    const cl_int failed = CL_OUT_OF_RESOURCES;
    if (name == CL_EVENT_COMMAND_EXECUTION_STATUS && getenv("FAULTY_EVENTS"))
        return answer(&failed, sizeof failed, room, to, ret_length);
    return real.clGetEventInfo(event, name, room, to, ret_length);
}

static void intercept(cl_icd_dispatch *table)
{
    const size_t offset = (uintptr_t)table % (size_t)getpagesize();
    mprotect((char *)table - offset, offset + TABLE_BYTES, PROT_READ | PROT_WRITE);
    memcpy(&real, table, TABLE_BYTES);
    table->clGetPlatformInfo = get_platform_info;
    table->clGetDeviceInfo = get_device_info;
    table->clGetEventInfo = get_event_info;
    programs_intercept(table);
    kernels_intercept(table);
}

static cl_platform_id load_real_driver(void)
{
    const char *path = setting("FAULTY_ICD", DEFAULT_ICD);
    void *library = dlopen(path, RTLD_LAZY);
    void *(*lookup)(const char *) =
        library ? (void *(*)(const char *))dlsym(library, "clGetExtensionFunctionAddress") : NULL;
    if (!lookup) {
        fprintf(stderr, "faulty driver: %s\n", dlerror());
        return NULL;
    }
    cl_platform_id platform = NULL;
    ((clIcdGetPlatformIDsKHR_fn)lookup("clIcdGetPlatformIDsKHR"))(1, &platform, NULL);
    if (platform)
        intercept(*(cl_icd_dispatch **)platform);
    /* Optimised, Oclgrind has faults of its own. */
    if (strstr(path, "oclgrind"))
        base_options = "-cl-opt-disable";
    return platform;
}

static cl_platform_id start(void)
{
#ifndef FAULTY_FIXED
    rules_read(&rules);
#endif
    for (size_t i = 0; i < rules.count; i++)
        if (rule_fires(&rules.items[i], STAGE_LOAD, "", "") && faulty_act(&rules.items[i]) < 0)
            return NULL;
    return load_real_driver();
}

static cl_int get_platform_ids(cl_uint room, cl_platform_id *platforms, cl_uint *ret_count)
{
    static cl_platform_id platform;
    if (!platform)
        platform = start();
    if (platforms && room > 0)
        platforms[0] = platform;
    if (ret_count)
        *ret_count = platform != NULL;
    return platform ? CL_SUCCESS : CL_PLATFORM_NOT_FOUND_KHR;
}

__attribute__((visibility("default"))) void *clGetExtensionFunctionAddress(const char *func_name)
{
    if (str_eq(func_name, "clIcdGetPlatformIDsKHR"))
        return (void *)get_platform_ids;
    return str_eq(func_name, "clGetPlatformInfo") ? (void *)get_platform_info : NULL;
}
