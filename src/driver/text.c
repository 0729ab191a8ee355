#include "driver/text.h"

#include <CL/cl.h>
#include <dlfcn.h>
#include <pthread.h>

#include "base/str.h"

#define MAX_TELLING_LENGTH 300
#define STATUS(name) [-(name)] = #name

typedef char *demangle_fn(const char *symbol, char *buffer, size_t *length, int *status);

static const char *const status_names[] = {
    STATUS(CL_DEVICE_NOT_FOUND),
    STATUS(CL_DEVICE_NOT_AVAILABLE),
    STATUS(CL_COMPILER_NOT_AVAILABLE),
    STATUS(CL_MEM_OBJECT_ALLOCATION_FAILURE),
    STATUS(CL_OUT_OF_RESOURCES),
    STATUS(CL_OUT_OF_HOST_MEMORY),
    STATUS(CL_PROFILING_INFO_NOT_AVAILABLE),
    STATUS(CL_MEM_COPY_OVERLAP),
    STATUS(CL_IMAGE_FORMAT_MISMATCH),
    STATUS(CL_IMAGE_FORMAT_NOT_SUPPORTED),
    STATUS(CL_BUILD_PROGRAM_FAILURE),
    STATUS(CL_MAP_FAILURE),
    STATUS(CL_MISALIGNED_SUB_BUFFER_OFFSET),
    STATUS(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST),
    STATUS(CL_COMPILE_PROGRAM_FAILURE),
    STATUS(CL_LINKER_NOT_AVAILABLE),
    STATUS(CL_LINK_PROGRAM_FAILURE),
    STATUS(CL_DEVICE_PARTITION_FAILED),
    STATUS(CL_KERNEL_ARG_INFO_NOT_AVAILABLE),
    STATUS(CL_INVALID_VALUE),
    STATUS(CL_INVALID_DEVICE_TYPE),
    STATUS(CL_INVALID_PLATFORM),
    STATUS(CL_INVALID_DEVICE),
    STATUS(CL_INVALID_CONTEXT),
    STATUS(CL_INVALID_QUEUE_PROPERTIES),
    STATUS(CL_INVALID_COMMAND_QUEUE),
    STATUS(CL_INVALID_HOST_PTR),
    STATUS(CL_INVALID_MEM_OBJECT),
    STATUS(CL_INVALID_IMAGE_FORMAT_DESCRIPTOR),
    STATUS(CL_INVALID_IMAGE_SIZE),
    STATUS(CL_INVALID_SAMPLER),
    STATUS(CL_INVALID_BINARY),
    STATUS(CL_INVALID_BUILD_OPTIONS),
    STATUS(CL_INVALID_PROGRAM),
    STATUS(CL_INVALID_PROGRAM_EXECUTABLE),
    STATUS(CL_INVALID_KERNEL_NAME),
    STATUS(CL_INVALID_KERNEL_DEFINITION),
    STATUS(CL_INVALID_KERNEL),
    STATUS(CL_INVALID_ARG_INDEX),
    STATUS(CL_INVALID_ARG_VALUE),
    STATUS(CL_INVALID_ARG_SIZE),
    STATUS(CL_INVALID_KERNEL_ARGS),
    STATUS(CL_INVALID_WORK_DIMENSION),
    STATUS(CL_INVALID_WORK_GROUP_SIZE),
    STATUS(CL_INVALID_WORK_ITEM_SIZE),
    STATUS(CL_INVALID_GLOBAL_OFFSET),
    STATUS(CL_INVALID_EVENT_WAIT_LIST),
    STATUS(CL_INVALID_EVENT),
    STATUS(CL_INVALID_OPERATION),
    STATUS(CL_INVALID_GL_OBJECT),
    STATUS(CL_INVALID_BUFFER_SIZE),
    STATUS(CL_INVALID_MIP_LEVEL),
    STATUS(CL_INVALID_GLOBAL_WORK_SIZE),
    STATUS(CL_INVALID_PROPERTY),
    STATUS(CL_INVALID_IMAGE_DESCRIPTOR),
    STATUS(CL_INVALID_COMPILER_OPTIONS),
    STATUS(CL_INVALID_LINKER_OPTIONS),
    STATUS(CL_INVALID_DEVICE_PARTITION_COUNT),
};

static demangle_fn *demangle;

char *text_line(const char *text)
{
    AUTO_FREE char *copy = str_printable(text);
    for (char *c = copy; (c = strpbrk(c, "\t\n"));)
        *c = ' ';
    return xstrdup(str_trim(copy));
}

char *text_telling_line(const char *log, const char *word)
{
    AUTO_STRINGS lines = { 0 };
    strings_split(&lines, log, "\n");
    const char *line = "";
    for (size_t i = 0; i < lines.count && !(word && strcasestr(line, word)); i++)
        line = lines.items[i];
    AUTO_FREE char *start = xmemdup(line, strnlen(line, MAX_TELLING_LENGTH));
    return text_line(start);
}

/* Loaded on the first crash, so that no program of ours has to link the C++ library. */
static void load_demangler(void)
{
    void *library = dlopen("libstdc++.so.6", RTLD_LAZY);
    if (library)
        demangle = (demangle_fn *)dlsym(library, "__cxa_demangle");
}

char *text_demangled(const char *symbol)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (!str_starts(symbol, "_Z"))
        return text_line(symbol);
    pthread_once(&once, load_demangler);
    AUTO_FREE char *name = demangle ? demangle(symbol, NULL, NULL, NULL) : NULL;
    return text_line(name ? name : symbol);
}

char *text_of_status(int32_t status)
{
    const bool listed = status < 0 && status > -(int32_t)ARRAY_SIZE(status_names);
    const char *name = listed ? status_names[-status] : NULL;
    return name ? xstrdup(name) : xasprintf("error %d", status);
}
