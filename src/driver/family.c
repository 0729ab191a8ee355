#include "driver/family.h"

#include "base/file.h"

#define LLVMPIPE_SWITCHES "GALLIVM_PERF=nopt LP_NATIVE_VECTOR_WIDTH=128"

const struct family families[] = {
    { "nvidia", "nvidia", "NVIDIA", "libnvidia-opencl", NULL, NULL },
    { "amd", "amd", "AMD", "libamdocl", NULL, NULL },
    { "pocl", "pocl", "Portable Computing Language", "libpocl", NULL,
      "POCL_WORK_GROUP_METHOD=loops POCL_WORK_GROUP_METHOD=cbs POCL_WORK_GROUP_SPECIALIZATION=0" },
    { "rusticl", "mesa", "rusticl", "libRusticlOpenCL", "RUSTICL_ENABLE=llvmpipe",
      LLVMPIPE_SWITCHES },
    { "clover", "mesa", "Clover", "libMesaOpenCL", "LP_CL=1", LLVMPIPE_SWITCHES },
    { "oclgrind", "oclgrind", "Oclgrind", "liboclgrind", NULL, NULL },
    { "intel", "intel", "Intel", "libigdrcl libintelocl", NULL, NULL },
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
