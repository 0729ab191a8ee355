# shellcheck shell=bash
# Small modules. Source this after lib.sh.

# module [NOTES] [DECLARATIONS] BODY: the assembly of a kernel `k(global int *out, int n)`. It may
# have FUNCTIONS before it, and its SPIR-V has the VERSION.
module() {
    local notes='' declarations=''
    [ $# -lt 2 ] || notes=$1
    [ $# -lt 3 ] || declarations=$2
    cat <<END
; Version: ${VERSION:-1.0}
OpCapability Addresses
OpCapability Kernel
OpCapability Int64
${CAPABILITIES:-}
OpMemoryModel Physical64 OpenCL
OpEntryPoint Kernel %k "k"
$notes
%void = OpTypeVoid
%bool = OpTypeBool
%int = OpTypeInt 32 0
%float = OpTypeFloat 32
%pointer = OpTypePointer CrossWorkgroup %int
%kernel = OpTypeFunction %void %pointer %int
%zero = OpConstant %int 0
%one = OpConstant %int 1
%most = OpConstant %int 2147483647
$declarations
${FUNCTIONS:-}
%k = OpFunction %void None %kernel
%out = OpFunctionParameter %pointer
%n = OpFunctionParameter %int
%entry = OpLabel
${!#}
OpReturn
OpFunctionEnd
END
}

# header N EXPECTED: one work-item, whose two outputs start as 0.
header() {
    printf '; %s\n' '/*!' '[config]' '[test]' 'kernel_name: k' 'global_size: 1 0 0' \
        'arg_in: 0 buffer int[2] 0 0' "arg_in: 1 int $1" "arg_out: 0 buffer int[2] $2" '!*/'
}

# compile SOURCE BINARY: as a user's own tools would.
compile() {
    clang-15 -c -target spir64 -cl-std=CL1.2 -O0 -emit-llvm -Xclang -no-opaque-pointers "$1" -o .bc
    llvm-spirv-15 --spirv-max-version=1.0 .bc -o "$2"
}

count_instructions() {
    grep -v '^;' "$1" | grep -c Op
}
