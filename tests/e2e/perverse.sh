#!/bin/bash
# The checker's ranges, against a driver that conforms and takes every liberty.
# shellcheck source=tests/e2e/lib.sh
. "$(dirname "$0")/lib.sh"
# shellcheck source=tests/e2e/faulty-lib.sh
. "$(dirname "$0")/faulty-lib.sh"

test_it_passes_until_an_output_is_moved_past_its_range() {
    need_driver oclgrind ''
    need_program python3
    expect_status 0 "$SOURCE_DIR/tests/perverse/run.py" "$BUILD_DIR" --count 40
    expect_text out '^of 40 kernels, 40 passed, and (38|39|40) were blamed'
}

# Each expectation is what the ordinary Oclgrind gives, and none is what OpenCL demands.
test_it_does_take_liberties() {
    only_drivers oclgrind
    faulty_driver perverse
    local name options body expected
    while IFS='|' read -r name options body expected; do
        cat >"$name.cl" <<EOF
/*!
[config]
build_options: -cl-opt-disable $options
kernel_name: k
global_size: 8 0 0
local_size: 4 0 0
[test]
arg_in: 0 buffer float[8] repeat 0
arg_out: 0 buffer float[8] $expected
arg_in: 1 buffer float[4] 2 1e-40 1e8 1.000244140625
arg_in: 2 buffer int[1] 0
!*/
kernel void k(global float *out, global float *in, global int *count)
{
    int g = get_global_id(0) % 8;
    $body
}
EOF
    done <<'EOF'
bound||out[g] = sqrt(in[0]);|repeat 1.41421354
flush||out[g] = in[1] * in[0] * 1.0e30f * 1.0f + in[1] * 0.0f > 0.0f;|repeat 1
regroup|-cl-unsafe-math-optimizations|out[g] = (in[2] - in[2] + in[0]) + (in[2] - in[2] + in[0]) + (in[2] - in[2] + in[0]) + in[2] - in[2];|repeat 8
shuffle||float t = atomic_inc(count); out[g] = t;|0 1 2 3 4 5 6 7
EOF
    printf '[driver oclgrind]\nenv = OCLGRIND_NUM_THREADS=1\n' >>"$CLBUGD_CONFIG"
    bugctl run --json ./*.cl >out || true
    expect_json out '[.results[] | select(.driver == "oclgrind") | .outcome] == ["pass", "pass", "pass", "pass"]'
    expect_json out '[.results[] | select(.driver == "faulty") | .outcome] == ["wrong", "wrong", "wrong", "wrong"]'
    expect_json out 'all(.results[]; .verdict != "driver-bug")'
}

run_tests
