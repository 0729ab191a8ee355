#!/bin/bash
# bugctl generate: its kernels are valid, repeatable, and follow the switches.
# shellcheck source=tests/e2e/lib.sh
. "$(dirname "$0")/lib.sh"

source_of() {
    bugctl generate "$@" | sed '1,/^!\*\/$/d'
}

expect_valid() {
    only_drivers oclgrind
    bugctl generate "$@" >case.cl
    expect_status 0 bugctl check --json case.cl
    expect_json out '.valid == true'
}

test_kernels_are_valid() {
    expect_valid --seed 1 --count 36
}

test_kernels_with_every_feature_are_valid() {
    local all
    all=$(bugctl generate --list --json | jq -r '[.features[].name] | join(",")')
    expect_valid --seed 100 --count 6 --features "$all"
    expect_text case.cl '^require_device_extensions: cl_khr_fp64'
}

# Ranges of seeds are shared out between machines, so a change here is a change for users.
test_a_seed_gives_the_same_case_everywhere() {
    expect_equal "$(bugctl generate --seed 1 --count 50 | cksum)" "2406284021 213257"
}

test_a_kernel_is_the_same_in_a_batch() {
    local seed
    for seed in 5 6 7; do source_of --seed "$seed" --without doubles; done | grep . >alone
    source_of --seed 5 --count 3 --without doubles | grep . >together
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
        'async-copies:async_' 'printf:printf' 'popcount:popcount'; do
        source_of --seed 1 --count 10 --features "${pair%%:*}" >with.cl
        expect_text with.cl "${pair#*:}"
        expect_no_text plain.cl "${pair#*:}"
    done
}

test_the_case_says_what_it_needs() {
    bugctl generate --seed 1 --count 5 --features printf >new.cl
    expect_text new.cl '^clc_version_min: 12'
    bugctl generate --seed 1 --count 50 --without printf,popcount,doubles >old.cl
    expect_text old.cl '^clc_version_min: 11'
    expect_no_text old.cl 'fp64|double'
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
