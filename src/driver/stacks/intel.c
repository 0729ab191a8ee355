#include "driver/stacks/stack.h"

const struct stack stack_intel = {
    .name = "intel",
    .families = { { .name = "intel", .platform = "Intel", .libraries = "libigdrcl libintelocl" } },
    .keeps_threads = true,
    .caches_off = "NEO_CACHE_PERSISTENT=0",
    .cache_folders = "NEO_CACHE_DIR cl_cache_dir",
    .limit = "error: (total scratch space exceeds HW supported limit|"
             "Total size of kernel arguments exceeds limit)",
    .compilers = "libcommon_clang libopencl-clang libigc libigdfcl",
    .compiler.switches = { { "CL_CONFIG_USE_VECTORIZER=false", STAGE_VECTORISER } },
    .compiler.landmarks = { { "libcommon_clang", STAGE_FRONT_END },
                            { "libopencl-clang", STAGE_FRONT_END },
                            { "libigc.", STAGE_BACK_END },
                            { "vplan", STAGE_VECTORISER },
                            { "llvm::vpo::", STAGE_VECTORISER },
                            { "barrier", STAGE_WORK_GROUP } },
    .compiler.llvm_variable = "CL_CONFIG_LLVM_OPTIONS",
    .compiler.disables_passes = true,
    /* A release build prints no IR. */
    .compiler.code = CODE_LISTING,
    .compiler.code_setting = "CL_CONFIG_DUMP_ASM=true",
    .compiler.splits_at_barriers = true,
    .compiler.target_variable = "CL_CONFIG_CPU_TARGET_ARCH",
    .compiler.targets = { { "corei7", "sse4_2" },
                          { "corei7-avx", "avx" },
                          { "core-avx2", "avx2" },
                          { "skx", "avx512bw" } },
    /* Its mode 1, with no vectoriser, has no sub-groups either. */
    .compiler.settings = { { "CL_CONFIG_CPU_VECTORIZER_MODE=4", .stage = STAGE_VECTORISER },
                           { "CL_CONFIG_CPU_VECTORIZER_MODE=8", .stage = STAGE_VECTORISER },
                           { "CL_CONFIG_CPU_VECTORIZER_MODE=16", .stage = STAGE_VECTORISER },
                           { "CL_CONFIG_CPU_RT_LOOP_UNROLL_FACTOR=4", .stage = STAGE_OPTIMISER } },
    .compiler.dumps = "CL_CONFIG_DUMP_ASM=true",
};
