#include "driver/stacks/stack.h"

const struct stack stack_amd = {
    .name = "amd",
    .families = { { .name = "amd", .platform = "AMD", .libraries = "libamdocl" } },
    .caches_off = "AMD_COMGR_CACHE=0",
    .cache_folders = "AMD_COMGR_CACHE_DIR",
    .reads = "/etc/amd",
    .writes = "/dev/kfd",
    .gpus = "/dev/kfd",
    .limit = AMDGPU_LIMIT,
    .compilers = "libamd_comgr",
};
