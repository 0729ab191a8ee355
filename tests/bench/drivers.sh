# shellcheck shell=bash
# Runs a command on one of Debian's drivers without clbugd's help, compile caches off.

# The generator's features that host.c cannot launch, or that the peers' tests cannot compare.
export BEYOND_HOST=printf,images,launches,dimensions,options,strides,vloads,math,opencl-c-2,opencl-c-3
# Those that one of the four drivers lacks.
export BEYOND_DEBIAN=doubles,halves,bit-fields,dot-products,long-atomics,popcount

# on_driver NAME COMMAND...
on_driver() {
    local icd
    case $1 in
    pocl) icd=/etc/OpenCL/vendors/pocl.icd ;;
    rusticl) icd=/etc/OpenCL/vendors/rusticl.icd ;;
    clover) icd=/etc/OpenCL/vendors/mesa.icd ;;
    oclgrind) icd=/usr/lib/oclgrind/liboclgrind-rt-icd.so ;;
    *) echo "no such driver: $1" >&2 && return 2 ;;
    esac
    shift
    OCL_ICD_VENDORS=$icd RUSTICL_ENABLE=llvmpipe LP_CL=1 MESA_SHADER_CACHE_DISABLE=true \
        POCL_KERNEL_CACHE=0 POCL_CACHE_DIR=$PWD/pocl-cache \
        timeout -s KILL "${deadline_s:-20}" "$@"
}

# piglit_passes DRIVER FILE: under piglit's own runner, whose root is $piglit.
piglit_passes() {
    LD_LIBRARY_PATH=${piglit:?}/lib on_driver "$1" "$piglit/bin/cl-program-tester" "$2" 2>&1 |
        grep -q '"result": "pass"'
}
