#include "driver/stacks/stack.h"

const struct stack stack_nvidia = {
    .name = "nvidia",
    /* A container gets the library, but not its registration. */
    .families = { { .name = "nvidia",
                    .platform = "NVIDIA",
                    .libraries = "libnvidia-opencl",
                    .hides_at = "libnvidia-opencl.so.1" } },
    .caches_off = "CUDA_CACHE_DISABLE=1",
    .cache_folders = "CUDA_CACHE_PATH",
    .reads = "/usr/local/{nvidia,cuda*} /etc/nvidia",
    /* It names its threads by writing to /proc. */
    .writes = "/dev/nvidia* /proc/self/task",
    .gpus = "/dev/nvidia{[0-9]*,ctl,-uvm}",
    .macros = "__NV_CL_C_VERSION",
    /* The assembler enforces the limits on local and constant memory. */
    .limit = "ptxas (error|fatal) *: (Entry function '[^']*'|File) uses too much ",
    .compilers = "libnvidia-nvvm libnvidia-ptxjitcompiler libnvidia-gpucomp",
    /* Its binary is PTX, and these levels reach only the assembler that takes it. */
    .compiler.switches = { { "-cl-nv-opt-level=2", STAGE_ASSEMBLER, .keeps_code = true },
                           { "-cl-nv-opt-level=1", STAGE_ASSEMBLER, .keeps_code = true },
                           { "-cl-nv-opt-level=0", STAGE_ASSEMBLER, .keeps_code = true } },
    .compiler.landmarks = { { "libnvidia-ptxjitcompiler", STAGE_ASSEMBLER } },
    .compiler.code = CODE_BUILT,
};
