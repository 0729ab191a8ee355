#!/bin/bash
# bugctl run: a driver is blamed for what OpenCL determines on its device, and for nothing else.
# shellcheck source=tests/e2e/lib.sh
. "$(dirname "$0")/lib.sh"
# shellcheck source=tests/e2e/faulty-lib.sh
. "$SOURCE_DIR/tests/e2e/faulty-lib.sh"
# shellcheck source=tests/e2e/case-lib.sh
. "$SOURCE_DIR/tests/e2e/case-lib.sh"

# with_witness RULE...: the faulty driver, and a sound one of another stack.
with_witness() {
    no_drivers
    faulty_driver "$@"
    faulty_section other FAULTY_PLATFORM=Other >>"$CLBUGD_CONFIG"
}

# Each file marks the lines that may be given as the reason.
test_no_real_driver_is_blamed_on_an_innocent_kernel() {
    need_driver oclgrind ''
    local in=$SOURCE_DIR/tests/cases/innocent file lines
    bugctl run --json "$in" >all || [ $? = 1 ]
    for file in "$in"/*.cl; do
        jq --arg file "$file" '[.results[] | select(.case == $file and .outcome != "skip")]' all >out
        lines=$(grep -n '// open' "$file" | cut -d: -f1 | paste -sd '|')
        expect_json out 'all(.outcome != "wrong" or .verdict != "driver-bug")'
        expect_json out "all(.outcome != \"wrong\" or (.detail | test(\"line ($lines)\\\\b\")))"
        expect_json out "any(.detail | test(\"line ($lines)\\\\b\"))"
    done
}

test_each_driver_is_judged_by_the_branch_that_it_compiled() {
    need_driver rusticl 22.3
    need_driver pocl 3.1
    only_drivers pocl rusticl oclgrind
    int_case doubles.cl $'#ifdef cl_khr_fp64\n#define N 64\n#else\n#define N 32\n#endif' 'out[g] = N;'
    int_case vendor.cl $'#ifdef POCL_DEVICE_ADDRESS_BITS\n#define N 1\n#else\n#define N 2\n#endif' \
        'out[g] = N;'
    expect_status 0 bugctl run --json doubles.cl vendor.cl
    expect_json out '.results | length == 6 and all(.outcome == "pass" and .verdict == "ok")'

    int_case beyond.cl $'#ifdef cl_khr_fp64\n#define N 0\n#else\n#define N 1\n#endif' \
        'out[g] = in[g + N];'
    expect_status 1 bugctl run --json beyond.cl
    expect_result pocl pass ok
    expect_json out '.results[] | select(.driver == "rusticl") | .verdict == "invalid-kernel"'
}

test_a_driver_that_takes_the_other_branch_is_blamed() {
    with_witness 'rewrite=*32 if=\*64'
    int_case k.cl '' $'\n#ifdef cl_khr_fp64\nout[g] = in[g] * 64;\n#else\nout[g] = in[g] * 32;\n#endif'
    run_faulty 1 k.cl
    expect_result faulty wrong driver-bug 'expected 64, got 32'
}

test_a_lone_driver_unoptimised_is_its_own_second_opinion() {
    no_drivers
    int_case k.cl '' 'out[g] = in[g] * 3;'
    faulty_driver 'wrong unless=-cl-opt-disable if=\*3'
    run_faulty 1 k.cl
    expect_result faulty wrong driver-bug
    expect_json out '.results[0].evidence.votes == ["checker", "the same driver with -cl-opt-disable"]'
    faulty_driver 'wrong if=\*3'
    run_faulty 1 k.cl
    expect_result faulty wrong inconclusive 'only the checker says so'
}

test_a_free_output_hides_no_miscompile_in_another() {
    with_witness 'rewrite=*5 if=\*3' 'rewrite=9+atomic_inc if=atomic_inc'
    int_case k.cl '' 'out[g] = g < 3 ? (ulong)in + atomic_inc(in) : in[g] * 3;'
    run_faulty 1 k.cl
    expect_result faulty wrong driver-bug 'element 3: expected 12, got 20 .1 of 4 differ'
    expect_json out '.results[0].evidence.mismatch | .determined == 1 and .total == 4'
    sed -i 's/\* 3/* 7/' k.cl
    run_faulty 0 k.cl
    expect_result faulty pass inconclusive '3 of 4 values are free'
}

test_a_wrong_float_is_told_the_range_that_it_missed() {
    with_witness 'rewrite=/3.00001f if=/3.0f'
    typed_case k.cl float '1 2 4 5' '' 'out[g] = in[g] / 3.0f;'
    run_faulty 1 k.cl
    expect_result faulty wrong driver-bug 'expected 0.333333[0-9]* to 0.333333[0-9]*, got 0.33333[12]'
    expect_json out '.results[0].evidence.mismatch | .determined == 4 and (.range | test(" to "))'
}

test_an_infinity_hides_no_miscompile() {
    with_witness 'rewrite=*5 if=\*3'
    local name
    for name in INFINITY HUGE_VALF; do
        float_case $name.cl "out[g] = g < 3 ? $name : g * 3;"
    done
    run_faulty 1 INFINITY.cl HUGE_VALF.cl
    expect_result faulty wrong driver-bug 'element 3: expected 9.0, got 15.0'
}

test_division_is_held_to_correct_rounding_where_the_options_ask_for_it() {
    need_driver pocl ''
    no_drivers
    # 5 * (1 / 3) is one ulp above 5 / 3.
    faulty_driver FAULTY_ICD=libpocl.so.2 'rewrite=*(1/3.0f) unless=-cl-opt-disable if=/3.0f'
    typed_case free.cl float 'repeat 5' '' 'out[g] = in[g] / 3.0f;'
    run_faulty 0 free.cl
    expect_result faulty pass ok
    run_faulty 1 free.cl --options -cl-fp32-correctly-rounded-divide-sqrt
    expect_result faulty wrong driver-bug 'expected 1.6666666, got 1.6666667'
}

test_a_driver_need_not_know_an_option_of_a_later_version() {
    need_driver oclgrind 21.10
    only_drivers oclgrind
    int_case k.cl '' 'out[g] = 1;'
    bugctl run --json k.cl --options -g >out || true
    expect_result oclgrind build-error inconclusive 'may not know one of the build options'
}

test_a_launch_may_be_refused_for_a_feature_that_the_device_does_not_announce() {
    no_drivers
    faulty_driver 'api-error if=out'
    int_case plain.cl '' 'out[g] = 1;'
    int_case half.cl '#pragma OPENCL EXTENSION cl_khr_fp16 : enable' 'half h = in[g]; out[g] = h;'
    run_faulty 1 plain.cl
    expect_result faulty api-error driver-bug
    run_faulty 0 half.cl
    expect_result faulty skip ok 'feature that the device lacks'
}

test_a_trap_on_division_by_zero_is_the_drivers_fault() {
    no_drivers
    faulty_driver 'crash if=12/'
    int_case compared.cl '' 'out[g] = 12 / (in[g] - 3);'
    OUT='-6 -12 0 12' int_case written.cl '' 'out[g] = 12 / (in[g] - 3);'
    run_faulty 1 compared.cl written.cl
    expect_result faulty crash driver-bug
}

test_a_compiler_that_crashes_at_the_launch_is_blamed_on_an_invalid_kernel_too() {
    no_drivers
    int_case k.cl '' 'out[g] = in[g + 9];'
    faulty_driver 'crash if=\[g\+9\]'
    run_faulty 1 k.cl
    expect_result faulty crash invalid-kernel
    # A compiler is known by its library's name.
    cp "$FAULTY_LIBRARY" libLLVM-faulty.so
    FAULTY_LIBRARY=$PWD/libLLVM-faulty.so faulty_driver 'crash if=\[g\+9\]'
    run_faulty 1 k.cl
    expect_result faulty crash driver-bug
    expect_json out '.results[0].phase == "run"'
}

test_more_than_the_printf_buffer_holds_is_a_skip() {
    need_driver rusticl 22.3
    only_drivers rusticl
    CONFIG='clc_version_min: 12' int_case k.cl '' \
        'for (int i = 0; i < 40000; i++) printf("%d %d\n", i, g);'
    expect_status 0 bugctl run --json k.cl
    expect_result rusticl skip ok 'printf buffer has 1048576'
}

run_tests
