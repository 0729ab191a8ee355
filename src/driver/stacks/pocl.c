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
    .devices = "libpocl-devices-",
    .macros = "POCL_DEVICE_ CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE CLANG_MAJOR LLVM_",
    .compilers = "libLLVM libclang",
    .kernel_symbol = "_pocl_kernel_",
    /* Its own passes are outside LLVM's count. The method cbs replaces most of them. */
    .compiler.switches = {
        { "POCL_FORCE_PARALLEL_OUTER_LOOP=0", STAGE_WORK_GROUP, "ImplicitLoopBarriers", .from_major = 7 },
        { "POCL_PREGION_VALUE_REMAT=0", STAGE_WORK_GROUP, "WorkitemLoops", .from_major = 7 },
        { "POCL_WORK_GROUP_METHOD=loops", STAGE_VECTORISER },
        { "POCL_WORK_GROUP_METHOD=repl", STAGE_WORK_GROUP, "WorkitemLoops", "workitemloops", .until_major = 3, .unrolls = true },
        { "POCL_WORK_GROUP_METHOD=cbs", STAGE_WORK_GROUP, .from_major = 4 },
        { "POCL_WORK_GROUP_SPECIALIZATION=0" },
    },
    /*
     * A build with several libraries takes the processor that goes with the one named. In any other,
     * POCL_LLVM_CPU_NAME would make the kernel and its one library pass vectors in different ways.
     */
    .compiler.settings = {
        { "POCL_KERNELLIB_NAME=sse2", .stage = STAGE_BACK_END, .flag = "sse2" },
        { "POCL_KERNELLIB_NAME=sse41", .stage = STAGE_BACK_END, .flag = "sse4_1" },
        { "POCL_KERNELLIB_NAME=avx", .stage = STAGE_BACK_END, .flag = "avx" },
        { "POCL_KERNELLIB_NAME=avx2", .stage = STAGE_BACK_END, .flag = "avx2" },
        { "POCL_WORK_GROUP_METHOD=loops", .stage = STAGE_WORK_GROUP },
        { "POCL_WORK_GROUP_METHOD=repl", .stage = STAGE_WORK_GROUP, .until_major = 3 },
        { "POCL_WORK_GROUP_METHOD=cbs", .stage = STAGE_WORK_GROUP, .from_major = 4 },
        { "POCL_WORK_GROUP_SPECIALIZATION=0", .stage = STAGE_WORK_GROUP },
        { "POCL_VECTORIZER_FORCE_VECTOR_WIDTH=8", .stage = STAGE_VECTORISER, .from_major = 7 },
    },
    .compiler.landmarks = { { "pocl::", STAGE_WORK_GROUP } },
    .compiler.shares_llvm = true,
    .compiler.splits_at_barriers = true,
    .compiler.dumps = "POCL_LEAVE_KERNEL_COMPILER_TEMP_FILES=1 POCL_CACHE_DIR=$PWD/dump",
};
