#include "driver/stacks/stack.h"

const struct stack stack_intel = {
    .name = "intel",
    .families = { { .name = "intel", .platform = "Intel", .libraries = "libigdrcl libintelocl" } },
    .caches_off = "NEO_CACHE_PERSISTENT=0",
    .cache_folders = "NEO_CACHE_DIR cl_cache_dir",
    .limit = "error: (total scratch space exceeds HW supported limit|"
             "Total size of kernel arguments exceeds limit)",
    .compilers = "libcommon_clang libopencl-clang libigc libigdfcl",
};
