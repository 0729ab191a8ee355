#!/bin/bash
# bugctl generate: its kernels are valid, repeatable, and follow the switches.
# shellcheck source=tests/e2e/lib.sh
. "$(dirname "$0")/lib.sh"

source_of() {
    bugctl generate "$@" | sed '1,/^!\*\/$/d'
}

expect_valid() {
    bugctl generate "$@" >case.cl
    expect_status 0 bugctl check --json case.cl
    expect_json out '.valid == true'
}

test_kernels_are_valid() {
    expect_valid --seed 1 --count 60 --without options
}

test_kernels_with_every_feature_are_valid() {
    local all
    all=$(bugctl generate --list --json | jq -r '[.features[].name] | join(",")')
    expect_valid --seed 100 --count 6 --features "$all" --without options
    expect_text case.cl '^require_device_extensions: cl_khr_fp64 cl_khr_fp16 '
    expect_valid --seed 200 --count 6 --features "$all" --without opencl-c-3
    expect_text case.cl '^build_options: -.* -cl-std=CL2.0'
}

# Ranges of seeds are shared out between machines, so a change here is a change for users.
test_a_seed_gives_the_same_case_everywhere() {
    expect_equal "$(bugctl generate --seed 1 --count 50 | cksum)" "3654110409 602231"
}

test_a_kernel_is_the_same_in_a_batch() {
    local seed
    for seed in 5 6 7; do source_of --seed "$seed"; done | grep '^[^#]' >alone
    source_of --seed 5 --count 3 | grep '^[^#]' >together
    cmp alone together
}

test_the_note_makes_the_case_again() {
    bugctl generate --seed 9 --with atomics --without loops --size 2 >first.cl
    sed -n 's/^#@ note: //p' first.cl | bash >again.cl
    cmp first.cl again.cl
}

test_features_appear_only_when_on() {
    local pair
    source_of --seed 1 --count 10 --features '' >plain.cl
    for pair in 'narrow:char' 'long:long' 'vectors:int4' 'vector3:int3' 'builtins:mul_hi' \
        'saturation:add_sat' 'reinterpret:as_' 'floats:float' 'structs:struct' 'unions:union' \
        'volatile:volatile' 'tables:constant' 'helpers:return' 'loops:for \(' 'switches:switch' \
        'jumps:goto' 'barriers:barrier' 'local-memory:local ' 'atomics:atomic_' \
        'async-copies:async_' 'printf:printf' 'popcount:popcount' 'idioms: \? ' 'rounding:_rt[zpn]' \
        'bit-fields:bitfield_' 'dot-products:dot_' 'math:(sin|exp|log)' 'halves:half' \
        'nests:for \(int' 'strides:restrict' 'vloads:vstore[0-9]' 'vloads,rounding:vload_half' \
        'images:read_image' 'images,read-write-images:read_write' 'ids:\) return;|get_group_id' \
        'dimensions:get_global_id\(1' 'launches:caller_' 'collectives:work_group_scan' \
        'sub-groups:sub_group_reduce' 'sub-groups,sub-group-shuffles:sub_group_ballot' \
        'sub-groups,sub-group-arithmetic:non_uniform_' 'sub-groups,intel-sub-groups:intel_sub' \
        'c11-atomics:memory_order' 'long-atomics:atom_' 'generic:to_private' \
        'globals:^(static )?global'; do
        source_of --seed 1 --count 10 --features "${pair%%:*}" >with.cl
        expect_text with.cl "${pair#*:}"
        expect_no_text plain.cl "${pair#*:}"
    done
}

test_the_case_says_what_it_needs() {
    bugctl generate --seed 1 --count 5 --features printf >new.cl
    expect_text new.cl '^clc_version_min: 12'
    bugctl generate --seed 1 --count 50 \
        --without printf,popcount,doubles,images,opencl-c-2,opencl-c-3 >old.cl
    expect_text old.cl '^clc_version_min: 11'
    expect_no_text old.cl 'fp64|double|-cl-std|sub_group'
    bugctl generate --seed 1 --features generic >generic.cl
    expect_text generic.cl '^build_options: -cl-std=CL3.0'
    expect_text generic.cl 'require_device_features: __opencl_c_generic_address_space$'
}

test_a_driver_gets_only_the_features_that_it_has() {
    need_driver pocl 3.1
    need_driver oclgrind 21.10
    only_drivers pocl oclgrind
    local wanted=nests,doubles,halves,c11-atomics,sub-groups,uneven-groups,opencl-c-2
    expect_status 0 bugctl generate --json --seed 1 --features "$wanted" --driver pocl
    expect_json out '.kernels[0].features == "doubles,nests,c11-atomics,opencl-c-3"'
    jq -r .case out >case.cl
    expect_status 0 bugctl run --json --driver pocl case.cl
    expect_text out '"outcome": "pass"'
    # The note names no driver, so it gives the same case on a machine that lacks that one.
    sed -n 's/^#@ note: //p' case.cl | bash | grep . | cmp - <(grep . case.cl)
    expect_status 0 bugctl generate --json --seed 1 --features "$wanted" --driver pocl \
        --driver oclgrind
    expect_json out '.kernels[0].features == "doubles,nests"'
    expect_status 2 bugctl generate --seed 1 --driver pokl
    expect_text err pocl
}

test_size_scales_the_kernel() {
    [ "$(source_of --seed 3 --size 10 | wc -c)" -gt $((5 * $(source_of --seed 3 | wc -c))) ]
}

test_bad_usage_is_explained() {
    expect_status 2 bugctl generate
    expect_text err '--seed'
    expect_status 2 bugctl generate --seed 1 --without loop
    expect_text err "no feature is called 'loop'"
}

run_tests
