#include "driver/stacks/stack.h"

const struct stack stack_mesa = {
    .name = "mesa",
    .families = { { .name = "rusticl",
                    .platform = "rusticl",
                    .libraries = "libRusticlOpenCL",
                    .shows = "RUSTICL_ENABLE=llvmpipe" },
                  { .name = "clover",
                    .platform = "Clover",
                    .libraries = "libMesaOpenCL",
                    .shows = "LP_CL=1" } },
    .package = "mesa-opencl-icd",
    .caches_off = "MESA_SHADER_CACHE_DISABLE=true",
    .cache_folders = "MESA_SHADER_CACHE_DIR",
    /* Rust's own backtrace would take a second. */
    .settings = "RUST_BACKTRACE=0",
    .stack_size = "RUST_MIN_STACK",
    .switches = "GALLIVM_PERF=nopt LP_NATIVE_VECTOR_WIDTH=128",
    .reads = "/etc/drirc",
    .software_device = "llvmpipe",
    .heading = "SPIR-V parsing FAILED",
    .limit = AMDGPU_LIMIT,
    .compilers = "libLLVM libclang",
};
