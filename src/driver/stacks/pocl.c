#include "driver/stacks/stack.h"

const struct stack stack_pocl = {
    .name = "pocl",
    .families = { { .name = "pocl",
                    .platform = "Portable Computing Language",
                    .libraries = "libpocl" } },
    .package = "pocl-opencl-icd",
    .caches_off = "POCL_KERNEL_CACHE=0",
    .cache_folders = "POCL_CACHE_DIR",
    .threadless = "POCL_DEVICES=basic",
    .macros = "POCL_DEVICE_ CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE CLANG_MAJOR LLVM_",
    .compilers = "libLLVM libclang",
    .kernel_symbol = "_pocl_kernel_",
    /* Its own passes are outside LLVM's count. The method cbs replaces most of them. */
    .compiler.switches = {
        { "POCL_FORCE_PARALLEL_OUTER_LOOP=0", STAGE_WORK_GROUP, "ImplicitLoopBarriers", .from_major = 7 },
        { "POCL_PREGION_VALUE_REMAT=0", STAGE_WORK_GROUP, "WorkitemLoops", .from_major = 7 },
        { "POCL_WORK_GROUP_METHOD=loops", STAGE_VECTORISER },
        { "POCL_WORK_GROUP_METHOD=repl", STAGE_WORK_GROUP, "WorkitemLoops", "workitemloops", .until_major = 3 },
        { "POCL_WORK_GROUP_METHOD=cbs", STAGE_WORK_GROUP, .from_major = 4 },
        { "POCL_WORK_GROUP_SPECIALIZATION=0" },
    },
    .compiler.landmarks = { { "pocl::", STAGE_WORK_GROUP } },
    .compiler.shares_llvm = true,
    .compiler.splits_at_barriers = true,
    .compiler.dumps = "POCL_LEAVE_KERNEL_COMPILER_TEMP_FILES=1 POCL_CACHE_DIR=$PWD/dump",
};
