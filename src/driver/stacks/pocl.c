#include "driver/stacks/stack.h"

const struct stack stack_pocl = {
    .name = "pocl",
    .families = { { .name = "pocl",
                    .platform = "Portable Computing Language",
                    .libraries = "libpocl" } },
    .package = "pocl-opencl-icd",
    .caches_off = "POCL_KERNEL_CACHE=0",
    .cache_folders = "POCL_CACHE_DIR",
    .switches = "POCL_WORK_GROUP_METHOD=loops POCL_WORK_GROUP_SPECIALIZATION=0",
    .later_switches = "POCL_WORK_GROUP_METHOD=cbs",
    .later_major = 4,
    .macros = "POCL_DEVICE_ CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE CLANG_MAJOR LLVM_",
    .compilers = "libLLVM libclang",
    .kernel_symbol = "_pocl_kernel_",
};
