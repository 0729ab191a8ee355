#!/bin/bash
# bugctl run: the rules of judgement, on real drivers and on the faulty one.
# shellcheck source=tests/e2e/lib.sh
. "$(dirname "$0")/lib.sh"
# shellcheck source=tests/e2e/faulty-lib.sh
. "$SOURCE_DIR/tests/e2e/faulty-lib.sh"
# shellcheck source=tests/e2e/case-lib.sh
. "$SOURCE_DIR/tests/e2e/case-lib.sh"

without_checker() {
    printf '[driver checker]\ndisabled = yes\n' >>"$CLBUGD_CONFIG"
}

test_real_bugs_are_blamed_on_their_drivers() {
    need_driver rusticl 22.3
    need_driver oclgrind 21.10
    only_drivers rusticl oclgrind
    expect_status 1 bugctl run --json "$KERNELS/mesa-sext-of-trunc.cl"
    expect_result rusticl wrong driver-bug 'argument 0, element'
    expect_result oclgrind pass ok
    expect_status 1 bugctl run --json "$KERNELS/mesa-as_uint2-const.cl"
    expect_result rusticl crash driver-bug 'assertion .CompCount'
    expect_json out '.results[0].phase == "build"'
    expect_status 1 bugctl run --json "$KERNELS/oclgrind-mad_sat-long.cl"
    expect_result oclgrind wrong driver-bug
    expect_result rusticl pass ok
}

test_a_missing_feature_is_a_skip() {
    need_driver clover 22.3
    need_driver rusticl 22.3
    only_drivers clover rusticl
    int_case new.cl '' 'out[g] = popcount(in[g]);'
    expect_status 0 bugctl run --json --driver clover new.cl
    expect_result clover skip ok 'popcount needs OpenCL C 1.2'
    int_case double.cl '' 'double d = in[g]; out[g] = d / 2;'
    expect_status 0 bugctl run --json --driver rusticl double.cl
    expect_result rusticl skip ok 'feature'
}

test_an_invalid_kernel_blames_no_driver() {
    only_drivers oclgrind
    faulty_driver 'wrong if=val\['
    expect_status 1 bugctl run --json "$SOURCE_DIR/tests/cases/invalid"
    # A division by zero frees one value, and the driver spoils another.
    expect_json out '.results | length == 18 and
        all(if .driver == "faulty" and (.case | endswith("div-by-zero.cl"))
            then .verdict == "driver-bug" and .evidence.mismatch.element == 0
            else .verdict == "invalid-kernel" and .line > 0 end)'
}

test_a_wrong_result_needs_two_votes() {
    no_drivers
    faulty_driver 'wrong if=\*3'
    OUT='3 6 9 12' int_case written.cl '' 'out[g] = in[g] * 3;'
    run_faulty 1 written.cl
    expect_result faulty wrong driver-bug 'expected 3, got'
    int_case compared.cl '' 'out[g] = in[g] * 3;'
    run_faulty 1 compared.cl
    expect_result faulty wrong inconclusive 'would settle it'
    faulty_section other FAULTY_PLATFORM=Other >>"$CLBUGD_CONFIG"
    run_faulty 1 compared.cl
    expect_result faulty wrong driver-bug
    expect_json out '.results | length == 1'
}

test_drivers_of_one_stack_are_one_vote() {
    no_drivers
    without_checker
    faulty_driver 'wrong if=\*3'
    printf '[driver %s]\nicd = /usr/lib/oclgrind/liboclgrind-rt-icd.so\n' one two >>"$CLBUGD_CONFIG"
    int_case k.cl '' 'out[g] = in[g] * 3;'
    expect_status 1 bugctl run --json k.cl
    expect_result faulty pass inconclusive 'nothing says which are right'
    faulty_section other FAULTY_PLATFORM=Other >>"$CLBUGD_CONFIG"
    expect_status 1 bugctl run --json k.cl
    expect_result faulty wrong inconclusive 'could not check'
}

test_a_wrong_expectation_blames_no_driver() {
    only_drivers oclgrind
    faulty_driver
    OUT='3 6 9 13' int_case k.cl '' 'out[g] = in[g] * 3;'
    expect_status 1 bugctl run --json k.cl
    expect_result faulty wrong inconclusive 'the expectation is what is wrong'
    expect_result oclgrind wrong inconclusive
}

test_an_output_that_the_kernel_never_writes_blames_no_driver() {
    no_drivers
    faulty_driver
    OUT='1 0 0 0' int_case k.cl '' 'if (g == 0) out[g] = 1;'
    sed -i '/^arg_in: 0/d' k.cl
    run_faulty 1 k.cl
    expect_result faulty wrong inconclusive 'never written'
}

test_float_differences_that_opencl_allows_are_no_bug() {
    no_drivers
    faulty_driver 'rewrite=1.0000001f*sin( if=sin\(' 'rewrite=fma(x,x,-p) if=x\*x-q' \
        'rewrite=0*cos( if=cos\('
    faulty_section other FAULTY_PLATFORM=Other >>"$CLBUGD_CONFIG"
    float_case ulp.cl 'out[g] = sin(in[g]);'
    float_case fused.cl 'float x = in[g], p = x * x, q = p; out[g] = (x*x - q) * 1e9f;'
    int_case scaled.cl '' 'out[g] = as_int(sin((float)in[g]));'
    run_faulty 0 ulp.cl fused.cl
    expect_result faulty pass ok
    run_faulty 0 scaled.cl
    expect_result faulty pass ok 'line 17 calls sin'
    float_case zeros.cl 'out[g] = cos(in[g]);'
    run_faulty 1 zeros.cl
    expect_result faulty wrong driver-bug
}

test_a_miscompile_beside_a_float_division_is_a_bug() {
    need_driver rusticl 22.3
    only_drivers rusticl pocl
    typed_case k.cl long '0xffffffff 6 0 0' '' \
        'float f = in[1]; out[g] = (3L < (int)in[0]) * 1000000 + (int)(f / 2.0f);'
    expect_status 1 bugctl run --json --driver rusticl k.cl
    expect_result rusticl wrong driver-bug 'expected 2 to 3, got'
}

test_no_shipped_case_is_invalid() {
    no_drivers
    local file
    for file in "$KERNELS"/*.cl; do
        bugctl check --json --steps 200000 "$file" >out || true
        expect_json out '.valid != false'
    done
}

test_quoted_source_in_a_build_log_is_no_limit() {
    no_drivers
    int_case k.cl '' 'out[g] = in[g] * 3;'
    faulty_driver 'rewrite=) if=\*3'
    sed -i 's|in\[g\] \* 3;|in[g] * 3 + sizeof "too much";|' k.cl
    run_faulty 1 k.cl
    expect_result faulty build-error driver-bug
    expect_json out '.results[0].evidence.build_log | test("too much")'
}

test_a_driver_that_is_replaced_in_mid_run_is_said_to_be() {
    no_drivers
    export CLBUGD_UNCONFINED=1
    faulty_driver "slow=2000 mark=$TEST_DIR/started if=\*3" 'crash if=\*3'
    OUT='3 6 9 12' int_case k.cl '' 'out[g] = in[g] * 3;'
    bugctl run --json k.cl >out &
    wait_for 60 test -e started
    faulty_install fixed
    wait $! || true
    expect_result faulty crash inconclusive 'could not be run again: .*another build'
}

test_only_the_driver_at_fault_is_shown_as_wrong() {
    only_drivers oclgrind
    faulty_driver 'wrong if=\*3'
    int_case k.cl '' 'out[g] = in[g] * 3;'
    expect_status 1 bugctl run --json k.cl
    expect_json out '[.results[] | select(.outcome == "wrong") | .driver] == ["faulty"]'
}

test_unchecked_floats_that_differ_make_no_driver_wrong() {
    only_drivers oclgrind
    without_checker
    faulty_driver 'rewrite=1.0000002f*sin( if=sin\('
    faulty_section other FAULTY_PLATFORM=Other >>"$CLBUGD_CONFIG"
    float_case k.cl 'out[g] = sin(in[g]);'
    expect_status 1 bugctl run --json k.cl
    expect_result faulty pass inconclusive 'differ from'
    expect_result other pass inconclusive 'differ from'
}

test_a_pass_of_unknown_validity_says_so() {
    only_drivers oclgrind
    faulty_driver
    int_case k.cl '' 'uint x = in[g]; for (int i = 0; i < 4000; i++) x = x * 3 + 1; out[g] = x;'
    without_checker
    expect_status 0 bugctl run --json k.cl
    expect_result faulty pass inconclusive 'could not check'
    expect_result oclgrind pass inconclusive 'could not check'
}

test_two_drivers_that_ran_an_unchecked_case_are_not_said_to_be_none() {
    only_drivers oclgrind
    faulty_driver
    int_case k.cl '' 'uint x = in[g]; for (int i = 0; i < 60000; i++) x = x * 3 + 1; out[g] = x;'
    expect_status 0 bugctl run --json k.cl
    expect_json out '.results | length == 2 and all(.outcome == "pass")'
    expect_no_text out 'no independent driver'
}

test_a_skip_has_no_verdict_in_the_table() {
    only_drivers oclgrind
    CONFIG='require_device_extensions: cl_nosuch' int_case k.cl '' 'out[g] = 1;'
    expect_status 0 bugctl run k.cl
    expect_text out 'oclgrind +skip +- +.*cl_nosuch'
}

test_a_large_launch_is_described_by_its_own_differences() {
    no_drivers
    faulty_driver 'rewrite=*5 if=\*3'
    faulty_section other FAULTY_PLATFORM=Other >>"$CLBUGD_CONFIG"
    faulty_section third FAULTY_PLATFORM=Third >>"$CLBUGD_CONFIG"
    int_case k.cl '' 'uint x = 1; for (int i = 0; i < 70; i++) x += i; out[g] = x * 3;'
    sed -i 's/^global_size: 4/global_size: 20000/; s/0 buffer int\[4\]/0 buffer int[20000]/' k.cl
    run_faulty 1 k.cl
    expect_result faulty wrong driver-bug '20000 of 20000 differ'
}

test_a_device_may_lack_denormals() {
    only_drivers rusticl
    OUT='repeat 1.4e-45' typed_case k.cl float 'repeat 0' '' 'out[g] = nextafter(in[g], 1.0f);'
    bugctl run --json k.cl >out || true
    expect_json out '.results[0].verdict | . == "ok" or . == "inconclusive"'
}

test_exact_float_arithmetic_has_no_latitude() {
    no_drivers
    faulty_driver 'rewrite=+0.2500001f if=\+0.25f'
    OUT='1.25 2.25 3.25 4.25' typed_case k.cl float '1 2 3 4' '' 'out[g] = in[g] + 0.25f;'
    run_faulty 1 k.cl
    expect_result faulty wrong driver-bug
}

test_struct_padding_is_not_compared() {
    no_drivers
    faulty_driver 'rewrite=out[g]=0x7700; if=out\[g\]=0;'
    OUT='repeat 0x10001' int_case k.cl 'typedef struct { char c; short s; } S;' ''
    sed -i 's/global int \*out/global S *both/
        s/^    $/    global int *out = (global int *)both; out[g] = 0; both[g].c = both[g].s = 1;/' k.cl
    run_faulty 0 k.cl
    expect_result faulty pass ok
}

test_stray_and_missing_writes_are_named() {
    no_drivers
    OUT='3 6 9 12' int_case k.cl '' 'out[g] = in[g] * 3;'
    faulty_driver 'outside if=\*3'
    run_faulty 1 k.cl
    expect_result faulty wrong driver-bug 'wrote outside argument 0'
    faulty_driver 'unwritten if=\*3'
    run_faulty 1 k.cl
    expect_result faulty wrong driver-bug 'never written'
}

test_a_failed_build_needs_only_source_that_clang_accepts() {
    no_drivers
    faulty_driver 'crash build if=\[g\+9\]'
    int_case k.cl '' 'out[g] = in[g + 9];'
    run_faulty 1 k.cl
    expect_result faulty crash driver-bug
    int_case typo.cl '' 'out[g] = inn[g + 9];'
    run_faulty 1 typo.cl
    expect_result faulty crash invalid-kernel
}

test_crashes_have_one_signature_for_each_place() {
    no_drivers
    faulty_driver 'crash site=1 if=\*[35]' 'crash site=2 if=\*7'
    local n
    for n in 3 5 7; do int_case "$n.cl" '' "out[g] = in[g] * $n;"; done
    run_faulty 1 3.cl 5.cl 7.cl
    expect_result faulty crash driver-bug faulty_site_
    expect_json out '[.results[].signature] | .[0] == .[1] and .[1] != .[2]'
}

test_slow_is_not_hung() {
    no_drivers
    CONFIG='#@ timeout: 0.5' OUT='3 6 9 12' int_case k.cl '' 'out[g] = in[g] * 3;'
    faulty_driver 'slow=900 if=\*3'
    run_faulty 0 k.cl
    faulty_driver 'hang=asleep build if=\*3'
    run_faulty 1 k.cl
    expect_result faulty hang driver-bug
    expect_json out '.results[0].phase == "build"'
}

test_an_intermittent_failure_carries_its_rate() {
    no_drivers
    export CLBUGD_UNCONFINED=1
    faulty_driver "wrong share=30 draws=$PWD/draws if=\\*3"
    OUT='3 6 9 12' int_case k.cl '' 'out[g] = in[g] * 3;'
    run_faulty 1 --runs 60 k.cl
    expect_result faulty wrong driver-bug intermittent
    expect_json out '.results[0] | .runs >= 40 and .failures / .runs > 0.08 and .failures / .runs < 0.56'
}

test_a_launch_too_large_to_check_is_judged_on_a_smaller_one() {
    no_drivers
    faulty_driver 'crash if=\*3'
    CONFIG='#@ timeout: 0.3' int_case k.cl '' \
        'for (int i = 0; i < 200; i++) if (g < 4) out[g] ^= in[g] * 3;'
    sed -i 's/^global_size: 4/global_size: 4000000/' k.cl
    run_faulty 1 k.cl
    expect_result faulty crash driver-bug 'smaller launch'
}

# No launch from the start of this one shows the fault, and there is no other driver.
test_a_launch_too_large_to_check_is_cut_down_to_where_two_runs_differ() {
    need_driver pocl ''
    local pocl
    pocl=$(bugctl drivers --json | jq -r '.drivers[] | select(.name == "pocl") | .library')
    no_drivers
    faulty_driver 'rewrite=*4 unless=-cl-opt-disable if=\*3' "FAULTY_ICD=$pocl"
    CONFIG='#@ timeout: 1' int_case k.cl '' \
        'for (int i = 0; i < 10000; i++) out[g] ^= i & in[g]; out[g] += g == 3001 ? g * 3 : 0;'
    sed -i 's/^global_size: 4/global_size: 4096/; s/int\[4\].*/int[4096] repeat 1/' k.cl
    run_faulty 1 k.cl
    expect_result faulty wrong driver-bug 'smaller launch'
    # Where neighbours write far apart, the element's position does not tell its work-group.
    sed -i 's|out\[g\]|out[g % 4 * 1024 + g / 4]|g' k.cl
    run_faulty 1 k.cl
    expect_result faulty wrong driver-bug 'smaller launch'
}

test_a_driver_is_held_to_the_usual_order_of_lanes_only_if_it_has_that() {
    only_drivers oclgrind
    int_case k.cl '' 'out[g] = as_short2(in[g]).x * 3;'
    faulty_driver 'rewrite=\1.yx if=(as_short2\(([^()]|\([^()]*\))*\))'
    run_faulty 1 k.cl
    expect_result faulty wrong inconclusive "line $(line_of k.cl as_short2) calls as_short2"
    faulty_driver 'rewrite=*4 if=\*3'
    run_faulty 1 k.cl
    expect_result faulty wrong driver-bug
}

test_a_result_that_depends_on_the_drivers_group_size_is_inconclusive() {
    no_drivers
    faulty_driver 'wrong if=get_local_size'
    OUT='1 1 1 1' int_case k.cl '' 'out[g] = get_local_size(0);'
    sed -i 's/^local_size:.*/local_size: NULL/' k.cl
    run_faulty 1 k.cl
    expect_result faulty wrong inconclusive 'give local_size'
    OUT='3 6 9 12' int_case other.cl 'kernel void unused(global int *p) { *p = get_local_size(0); }' \
        'out[g] = in[g] * 3;'
    sed -i 's/^local_size:.*/local_size: NULL/' other.cl
    faulty_driver 'wrong if=\*3'
    run_faulty 1 other.cl
    expect_result faulty wrong driver-bug
}

test_hardware_gets_no_invalid_kernel_and_no_blame_once_it_is_down() {
    no_drivers
    faulty_gpu '\*3'
    run_faulty 1 "$SOURCE_DIR/tests/cases/invalid/out-of-bounds.cl"
    expect_result faulty skip invalid-kernel
    CONFIG='#@ timeout: 0.5' int_case k.cl '' 'out[g] = in[g] * 3;'
    run_faulty 0 k.cl
    expect_result faulty skip inconclusive
    rm wedged
    faulty_driver FAULTY_GPU=1 "api-error while=$TEST_DIR/wedged" "api-error mark=$TEST_DIR/wedged if=\\*3"
    run_faulty 0 k.cl
    expect_result faulty skip inconclusive
}

test_the_field_reports_are_reproduced() {
    no_drivers
    faulty_driver "$FAULT_MINITEST" "$FAULT_GUARDED_STORE" "$FAULT_VECTOR_ADD"
    run_faulty 1 "$KERNELS/miniTest1.cl"
    expect_result faulty wrong driver-bug 'expected 0x9ff9976db7ce4, got 0x9ff7376db7ce4'
    run_faulty 0 "$KERNELS/miniTest2.cl"
    run_faulty 1 "$KERNELS/guarded-store.cl" "$KERNELS/vector-add.cl"
    expect_result faulty wrong driver-bug
}

test_a_baseline_fails_only_on_what_changed() {
    no_drivers
    OUT='3 6 9 12' int_case 'three times.cl' '' 'out[g] = in[g] * 3;'
    OUT='5 10 15 20' int_case five.cl '' 'out[g] = in[g] * 5;'
    faulty_driver 'wrong if=\*3'
    run_faulty 0 --write-baseline ci/known ./*.cl
    run_faulty 0 --baseline ci/known ./*.cl
    faulty_driver 'wrong if=\*5'
    run_faulty 1 --baseline ci/known ./*.cl
    expect_json out '[.results[].baseline] == ["regressed", "fixed"]'
    faulty_driver 'crash if=\*3'
    run_faulty 1 --baseline ci/known ./*.cl
    echo 'not a baseline' >bad
    expect_status 2 bugctl run --baseline bad five.cl
    expect_text err 'bad:1: '
}

test_junit_is_well_formed_whatever_the_names() {
    need_program python3
    no_drivers
    faulty_driver 'wrong if=\*3'
    OUT='3 6 9 12' int_case $'<a & "b">\x01\xff.cl' '' 'out[g] = in[g] * 3;'
    OUT='5 10 15 20' int_case five.cl '' 'out[g] = in[g] * 5;'
    run_faulty 1 --junit ci/results.xml ./*.cl
    python3 -c 'import sys, xml.etree.ElementTree as E
suite = E.parse("ci/results.xml").find("testsuite")
print(suite.get("name"), suite.get("tests"), suite.get("failures"), len(suite.findall("*/failure")))' >got
    expect_equal "$(cat got)" 'faulty 2 1 1'
}

test_a_malformed_case_costs_only_itself() {
    only_drivers oclgrind
    OUT='5 10 15 20' int_case good.cl '' 'out[g] = in[g] * 5;'
    sed 's/^local_size/locl_size/' good.cl >bad.cl
    expect_status 2 bugctl run --json bad.cl missing.cl good.cl
    expect_text err 'bad.cl:5: .*locl_size'
    expect_text err 'missing.cl: '
    expect_json out '[.results[] | [.case, .outcome]] == [["good.cl", "pass"]]'
    expect_status 2 bugctl run --driver nosuch good.cl
    expect_text err oclgrind
}

test_what_newer_compilers_refuse_by_choice_is_no_driver_bug() {
    no_drivers
    faulty_driver 'build-error'
    local body
    for body in 'out[g] = g < 1 >= in[g];' 'global float *p = in; out[g] = p != 0;'; do
        int_case k.cl '' "$body"
        bugctl run --json k.cl >out || true
        expect_result faulty build-error inconclusive 'newer compilers refuse'
    done
    int_case k.cl '' 'out[g] = (g < 1) >= in[g];'
    expect_status 1 bugctl run --json k.cl
    expect_result faulty build-error driver-bug
}

run_tests
