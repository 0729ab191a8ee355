#!/bin/bash
# The checker on modules: what they promise, and the shapes that optimisers give them.
# shellcheck source=lib.sh
. "$(dirname "$0")/lib.sh"
# shellcheck source=spirv-lib.sh
. "$(dirname "$0")/spirv-lib.sh"

# gives N EXPECTED MODULE-ARGUMENT...: it is valid, and Clover and the checker give that result.
gives() {
    { header "$1" "$2" && module "${@:3}"; } >case.spvasm
    expect_status 0 bugctl check --json case.spvasm
    expect_json out '.problems == []'
    expect_status 0 bugctl run --json --driver clover case.spvasm
    expect_json out '.results[0].verdict == "ok"'
}

# breaks KIND WORD N MODULE-ARGUMENT...: it has that problem, on the line that holds the word.
breaks() {
    { header "$3" '0 0' && module "${@:4}"; } >case.spvasm
    expect_status 1 bugctl check --json case.spvasm
    expect_json out ".valid == false and .problems[0].kind == \"$1\" and
        .problems[0].line == $(grep -n -m1 -- "$2" case.spvasm | cut -d: -f1)"
}

holds() {
    { header "$1" '0 0' && module "${@:2}"; } >case.spvasm
    expect_status 0 bugctl check case.spvasm
}

test_a_sum_wraps_unless_it_promises_not_to() {
    local sum='%r = OpIAdd %int %n %most
        OpStore %out %r'
    export VERSION=1.4
    holds 1 "$sum"
    holds 1 'OpDecorate %r NoUnsignedWrap' "$sum"
    breaks signed-overflow OpIAdd 1 'OpDecorate %r NoSignedWrap' "$sum"
    breaks unsigned-overflow OpIAdd -1 'OpDecorate %r NoUnsignedWrap' "$sum"
    breaks signed-overflow OpIAdd 0 'OpDecorate %r NoSignedWrap' "${sum/\%n/%one}"
    breaks unsigned-overflow OpISub 1 'OpDecorate %r NoUnsignedWrap' "${sum/IAdd/ISub}"
    breaks unsigned-overflow OpIMul 3 'OpDecorate %r NoUnsignedWrap' "${sum/IAdd/IMul}"
    breaks signed-overflow OpShift 1 'OpDecorate %r NoSignedWrap' \
        '%r = OpShiftLeftLogical %int %most %n'
    breaks signed-overflow OpIAdd 1 'OpDecorate %r NoSignedWrap' \
        '%pair = OpTypeVector %int 2 %both = OpConstantComposite %pair %zero %most' \
        '%v = OpCompositeConstruct %pair %n %n
        %r = OpIAdd %pair %v %both'
}

test_a_wide_shift_harms_only_where_it_is_used_and_a_division_by_zero_at_once() {
    local shift='%r = OpShiftRightLogical %int %most %n'
    holds 32 "$shift"
    breaks undefined-value OpShift 32 "$shift"$'\nOpStore %out %r'
    breaks division-by-zero OpUDiv 0 '%r = OpUDiv %int %one %n'
}

test_alignment_is_held_at_an_access_and_at_a_parameter() {
    local second='%p = OpInBoundsPtrAccessChain %pointer %out %n'
    holds 0 "$second"$'\nOpStore %p %n Aligned 8'
    breaks misaligned OpStore 1 "$second"$'\nOpStore %p %n Aligned 8'
    export FUNCTIONS='%f = OpFunction %void None %kernel %a = OpFunctionParameter %pointer
        %b = OpFunctionParameter %int %start = OpLabel
        OpStore %a %b
        OpReturn OpFunctionEnd'
    local call="$second %r = OpFunctionCall %void %f %p %n"
    holds 0 'OpDecorate %a Alignment 8' "$call"
    breaks false-promise OpStore 1 'OpDecorate %a Alignment 8' "$call"
    breaks false-promise OpStore 1 'OpDecorate %a FuncParamAttr NoWrite' "$call"
    FUNCTIONS=${FUNCTIONS/None/Pure} breaks false-promise OpStore 1 "$call"
}

test_aliasing_promises_are_held() {
    export FUNCTIONS='%f = OpFunction %void None %two %a = OpFunctionParameter %pointer
        %b = OpFunctionParameter %pointer %start = OpLabel
        OpStore %a %one
        %v = OpLoad %int %b
        OpStore %a %v OpReturn OpFunctionEnd'
    local type='%two = OpTypeFunction %void %pointer %pointer' promise
    local call='%p = OpPtrAccessChain %pointer %out %n %r = OpFunctionCall %void %f %out %p'
    holds 0 '' "$type" "$call"
    for promise in 'FuncParamAttr NoAlias' Restrict; do
        holds 1 "OpDecorate %a $promise" "$type" "$call"
        breaks restrict OpStore 0 "OpDecorate %a $promise" "$type" "$call"
    done
    FUNCTIONS='' breaks false-promise OpStore 0 'OpDecorate %out FuncParamAttr NoWrite' \
        'OpStore %out %n'
}

test_fast_math_promises_are_held_and_loosen_their_own_instruction() {
    local sum='%x = OpBitcast %float %n
        %r = OpFAdd %float %x %x
        %bits = OpBitcast %int %r OpStore %out %bits' nan=0x7fc00000
    holds $nan "$sum"
    holds 0 'OpDecorate %r FPFastMathMode NotNaN' "$sum"
    breaks false-promise OpFAdd $nan 'OpDecorate %r FPFastMathMode NotNaN' "$sum"
    breaks false-promise OpFAdd 0x7f000000 'OpDecorate %r FPFastMathMode Fast' "$sum"
    holds 0 "$sum"
    expect_no_text out signed-zero
    holds 0 'OpDecorate %r FPFastMathMode NSZ' "$sum"
    expect_text out 'warning: (signed-zero|rounding)'
}

test_a_promise_that_the_checker_does_not_know_is_a_doubt() {
    VERSION=1.1 holds 0 'OpDecorate %out MaxByteOffset 0' 'OpStore %out %n'
    expect_text out 'warning: not-portable: .*MaxByteOffset'
}

test_a_half_needs_its_own_capability() {
    local convert='%r = OpConvertUToF %half %n'
    CAPABILITIES='OpCapability Float16Buffer' holds 0 '' '%half = OpTypeFloat 16' "$convert"
    expect_text out 'warning: not-portable: .*OpCapability Float16'
    CAPABILITIES='OpCapability Float16' holds 0 '' '%half = OpTypeFloat 16' "$convert"
    expect_no_text out warning
    printf '#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n%s\n' \
        'kernel void k(global half *h) { h[get_global_id(0)] = -h[get_global_id(0)]; }' >k.cl
    expect_status 0 bugctl check --via spirv k.cl
    expect_no_text out not-portable
}

test_phis_are_set_all_at_once() {
    only_drivers clover
    gives 4 '1 0' 'OpBranch %loop %loop = OpLabel
        %a = OpPhi %int %zero %entry %b %loop
        %b = OpPhi %int %one %entry %a %loop
        %i = OpPhi %int %one %entry %next %loop
        %next = OpIAdd %int %i %one %again = OpULessThan %bool %i %n
        OpBranchConditional %again %loop %done %done = OpLabel
        %second = OpPtrAccessChain %pointer %out %one OpStore %out %a OpStore %second %b'
}

test_structs_are_values() {
    only_drivers clover
    export FUNCTIONS='%swap = OpFunction %pair None %swapper %p = OpFunctionParameter %pair
        %start = OpLabel %x = OpCompositeExtract %int %p 0 %y = OpCompositeExtract %int %p 1
        %half = OpCompositeInsert %pair %y %p 0 %q = OpCompositeInsert %pair %x %half 1
        OpReturnValue %q OpFunctionEnd'
    gives 5 '1 5' '' '%pair = OpTypeStruct %int %int %swapper = OpTypeFunction %pair %pair
        %to_pair = OpTypePointer CrossWorkgroup %pair %ones = OpConstantComposite %pair %one %one' \
        '%own = OpCompositeInsert %pair %n %ones 0 %r = OpFunctionCall %pair %swap %own
        %all = OpBitcast %to_pair %out OpStore %all %r'
}

test_an_unset_variable_may_be_copied_but_not_put_out() {
    local type='%private = OpTypePointer Function %int' read='%v = OpVariable %private Function
        %r = OpLoad %int %v'
    holds 0 '' "$type" "$read"
    breaks uninitialised OpLoad 0 '' "$type" "$read"$'\nOpStore %out %r'
    expect_text out "'v'"
}

run_tests
