#include "driver/family.h"

#include "base/file.h"

#define LLVMPIPE_SWITCHES "GALLIVM_PERF=nopt LP_NATIVE_VECTOR_WIDTH=128"

const struct family families[] = {
    { .name = "nvidia", .stack = "nvidia", .platform = "NVIDIA", .libraries = "libnvidia-opencl" },
    { .name = "amd", .stack = "amd", .platform = "AMD", .libraries = "libamdocl" },
    { .name = "pocl",
      .stack = "pocl",
      .platform = "Portable Computing Language",
      .libraries = "libpocl",
      .switches = "POCL_WORK_GROUP_METHOD=loops POCL_WORK_GROUP_SPECIALIZATION=0",
      .later_switches = "POCL_WORK_GROUP_METHOD=cbs",
      .later_major = 4 },
    { .name = "rusticl",
      .stack = "mesa",
      .platform = "rusticl",
      .libraries = "libRusticlOpenCL",
      .shows = "RUSTICL_ENABLE=llvmpipe",
      .switches = LLVMPIPE_SWITCHES },
    { .name = "clover",
      .stack = "mesa",
      .platform = "Clover",
      .libraries = "libMesaOpenCL",
      .shows = "LP_CL=1",
      .switches = LLVMPIPE_SWITCHES },
    { .name = "oclgrind", .stack = "oclgrind", .platform = "Oclgrind", .libraries = "liboclgrind" },
    { .name = "intel",
      .stack = "intel",
      .platform = "Intel",
      .libraries = "libigdrcl libintelocl" },
    { 0 },
};

const struct family *family_of_platform(const char *platform)
{
    for (const struct family *f = families; f->name; f++)
        if (str_starts(platform, f->platform))
            return f;
    return NULL;
}

const struct family *family_of_library(const char *library)
{
    for (const struct family *f = families; f->name; f++) {
        AUTO_STRINGS starts = { 0 };
        strings_split(&starts, f->libraries, " ");
        for (size_t i = 0; i < starts.count; i++)
            if (str_starts(path_base(library), starts.items[i]))
                return f;
    }
    return NULL;
}

char *family_showing(const struct family *f)
{
    if (!f->shows)
        return NULL;
    AUTO_FREE char *name = xmemdup(f->shows, strcspn(f->shows, "="));
    const char *value = getenv(name);
    return value && *value ? xasprintf("%s=%s", name, value) : xstrdup(f->shows);
}
