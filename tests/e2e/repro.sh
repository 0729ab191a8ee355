#!/bin/bash
# repro.c: it must pass when a driver is right and fail when it is not, for every kind of case.
# Oclgrind is the driver, and a case with a changed expectation stands for a wrong result.
# shellcheck source=report-lib.sh
. "$(dirname "$0")/report-lib.sh"
# shellcheck source=faulty-lib.sh
. "$(dirname "$0")/faulty-lib.sh"

# repro FILE [OBJECT]: builds bug/repro for the case.
repro() {
    need_driver oclgrind ''
    rm -rf "$STATE_DIRECTORY"
    local library
    library=$(jq '.drivers[] | select(.name == "oclgrind") | .library' "$(drivers_file)")
    stage_case "$1" "{platform: \"Oclgrind\", library: $library} + ${2:-{\}}" >/dev/null
    bugctl export 1 bug >/dev/null
    build_repro bug
}

# write_launch HEADER SOURCE
write_launch() {
    printf '/*!\n[config]\nkernel_name: k\n[test]\n%s\n!*/\n%s\n' "$1" "$2" >case.cl
}

test_every_kind_of_argument_reaches_the_kernel() {
    write_launch 'global_size: 2 0 0
local_size: 2 0 0
global_offset: 4 0 0
arg_out: 0 buffer long3[2] -9223372036854775808 11 5 -9223372036854775808 21 5
arg_in: 1 int3 1 2 3
arg_in: 2 buffer int[1] NULL
#@ local: 3 400
arg_in: 4 image float4 1 2 3 4 image_type 2d image_width 1 image_height 1 image_channel_order RGBA image_channel_data_type FLOAT
arg_in: 5 sampler normalized_coords 0 addressing_mode clamp_to_edge filter_mode nearest
arg_out: 6 image uchar4 9 9 9 9 8 8 8 8 image_type 2d image_width 2 image_height 1 image_channel_order RGBA image_channel_data_type UNSIGNED_INT8
arg_in: 8 buffer uint[512] repeat 10 20
#@ alias: 7 of 8 offset 1024 size 1024
#@ alias: 9 of 8' '
kernel void k(global long3 *out, int3 v, global int *none, local int *scratch, read_only image2d_t in,
              sampler_t s, write_only image2d_t image, global uint *part, global uint *whole, global uint *same)
{
    int i = get_global_id(0) - 4;
    scratch[98 + i] = part[i] + (whole == same);
    out[i] = (long3)(LONG_MIN, scratch[98 + i], v.z + !none + (int)read_imagef(in, s, (int2)(5, 0)).x);
    write_imageui(image, (int2)(i, 0), (uint4)(9 - i));
}'
    repro case.cl
    expect_status 0 bug/repro
    sed -i 's/ 21 5$/ 22 5/; s/ 8 8 8 8 / 8 8 7 8 /' case.cl
    repro case.cl
    expect_status 1 bug/repro
    expect_text out '^argument 0\[4\]: expected 22, actual 21$'
    expect_text out '^argument 6\[6\]: expected 7, actual 8$'
}

test_tolerances_and_padding_are_those_of_the_case() {
    local header='arg_out: 0 buffer float[4] 1 nan -inf 0 tolerance 2 ulp
arg_out: 1 buffer double[1] 1
#@ tolerance: 1 0.25
arg_out: 2 buffer half[1] 1 tolerance 2 ulp
arg_out: 3 buffer uchar[1] 1 tolerance 2
arg_out: 4 buffer ushort[2] 2 0
#@ layout: 4 .xxx
[test]
expect_test_fail: true
arg_out: 0 buffer float[4] 1 nan -inf 0
arg_out: 1 buffer double[1] 1
arg_out: 2 buffer half[1] 1
arg_out: 3 buffer uchar[1] 1
arg_out: 4 buffer ushort[2] 0 0'
    local source='kernel void k(global float4 *f, global double *d, global half *h, global uchar *c, global uchar *s)
{ *f = (float4)(1 + N * FLT_EPSILON, NAN, -INFINITY, -0.0f); *d = 1 + N / 8.0; vstore_half(1 + N / 1024.0f, 0, h); *c = 1 + N; *s = N; }'
    write_launch "$header" "#define N 2"$'\n'"$source"
    repro case.cl
    expect_status 0 bug/repro
    write_launch "$header" "#define N 3"$'\n'"$source"
    repro case.cl
    expect_status 1 bug/repro
    expect_equal "$(grep -o '^argument .' out | tr -dc 0-9)" 01234
    write_launch "$header" "#define N 0"$'\n'"$source"
    repro case.cl
    expect_status 1 bug/repro
    expect_text out 'argument 3: expected other values'
}

test_printed_lines_may_come_in_any_order() {
    write_launch 'global_size: 2 0 0
#@ expect_stdout: "\"1\" ??!\n\"0\" ??!\n"
[test]
#@ expect_stdout: "\"0\" ??!\n"' 'kernel void k(void) { printf("\"%d\" ?" "?!\n", (int)get_global_id(0)); }'
    repro case.cl
    expect_status 0 bug/repro
    sed -i 's/"1\\"/"2\\"/' case.cl
    repro case.cl
    expect_status 1 bug/repro
    expect_text out '^actual output'
}

test_an_image_that_is_no_output_may_be_written() {
    write_launch 'arg_in: 0 image int4 repeat 0 image_type 2d image_width 1 image_height 1 \
        image_channel_order RGBA image_channel_data_type SIGNED_INT32' \
        'kernel void k(write_only image2d_t canvas) { write_imagei(canvas, 0, 1); }'
    repro case.cl
    expect_no_text bug/repro.c 'READ_ONLY|WRITE_ONLY'
    expect_status 0 bug/repro
    no_drivers
    faulty_driver
    expect_status 0 bugctl run --json --driver faulty case.cl
    expect_json out '.results[0].outcome == "pass"'
}

test_a_build_is_judged_alone() {
    echo 'kernel void k(global int *p) { *p = FROM_OPTIONS; }' >case.cl
    repro case.cl '{outcome: "build-error", evidence: {options: "-DFROM_OPTIONS=1"}}'
    expect_status 0 bug/repro
    expect_status 2 bug/repro 'no such platform'
    repro case.cl '{outcome: "build-error"}'
    expect_status 1 bug/repro
    expect_text out 'undeclared identifier'
}

test_a_hang_ends_in_an_alarm() {
    write_launch 'arg_in: 0 buffer int[1] 1' 'kernel void k(volatile global int *p) { while (*p) ; }'
    repro case.cl '{outcome: "hang"}'
    expect_text bug/repro.c 'alarm\(60\)'
    sed -i 's/alarm(60)/alarm(1)/' bug/repro.c
    build_repro bug
    expect_status 1 bug/repro
    expect_text err 'hang'
}

test_a_fatal_error_fails_although_the_calls_succeed() {
    need_driver oclgrind 21.10
    write_launch 'arg_in: 0 buffer uint[2] 1 2' \
        'kernel void k(global uint *p) { p[0] = p[0] > p[1] ? p[0] - p[1] : 0; }'
    repro case.cl '{outcome: "crash", evidence: {log: "OCLGRIND FATAL ERROR"}}'
    expect_status 1 bug/repro
    expect_text err 'FATAL ERROR'
}

test_an_error_that_only_the_event_shows_is_seen() {
    write_launch 'arg_in: 0 buffer int[1] 1' 'kernel void k(global int *p) { *p = 2; }'
    repro case.cl "{outcome: \"api-error\", library: \"$BUILD_DIR/tests/faulty/faulty.so\"}"
    expect_status 0 bug/repro
    FAULTY_EVENTS=1 expect_status 1 bug/repro
    expect_text err "FAIL: the kernel's event"
}

test_a_write_outside_a_buffer_is_seen() {
    write_launch 'arg_in: 0 buffer int[4] repeat 0
arg_in: 1 int 3' 'kernel void k(global int *p, int i) { p[i] = 7; }'
    local guard='{evidence: {mismatch: {kind: "guard"}}}'
    repro case.cl "$guard"
    expect_status 0 bug/repro
    sed -i 's/int 3$/int 4/' case.cl
    repro case.cl "$guard"
    expect_status 1 bug/repro
    expect_text out 'argument 0, byte 16 of 16'
}

test_an_intermittent_bug_gets_many_runs() {
    write_launch 'arg_out: 0 buffer int[1] 1' 'kernel void k(global int *p) { *p = 1; }'
    repro case.cl '{runs: 4, failures: 3}'
    expect_status 0 bug/repro
    expect_equal "$(grep -c PASS out)" 9
    sed -i 's/p = 1/p = 2/' case.cl
    repro case.cl '{runs: 4, failures: 3}'
    expect_status 1 bug/repro
}

run_tests
