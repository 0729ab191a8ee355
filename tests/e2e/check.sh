#!/bin/bash
# bugctl check, on libclang and the checker's engine.
# shellcheck source=tests/e2e/lib.sh
. "$(dirname "$0")/lib.sh"
# shellcheck source=tests/e2e/case-lib.sh
. "$SOURCE_DIR/tests/e2e/case-lib.sh"

# expect_problem FILE KIND TEXT: the first problem is of that kind, on the line that holds TEXT.
expect_problem() {
    expect_status 1 bugctl check --json "$1"
    expect_json out ".valid == false and .problems[0].kind == \"$2\""
    expect_equal "$(jq .problems[0].line out)" "$(line_of "$1" "$3")"
}

# expect_warning FILE KIND TEXT: as expect_problem, but the case is valid.
expect_warning() {
    expect_status 0 bugctl check --json "$1"
    expect_json out ".valid and (.problems[0] | .kind == \"$2\" and .severity == \"warning\")"
    expect_equal "$(jq .problems[0].line out)" "$(line_of "$1" "$3")"
}

expect_valid() {
    expect_status 0 bugctl check --json "$1"
    expect_json out '.valid == true and .problems == []'
}

test_each_invalid_case_has_its_cause_and_line() {
    no_drivers
    local in=$SOURCE_DIR/tests/cases/invalid
    expect_problem "$in/barrier-divergence.cl" barrier-divergence 'barrier(CLK'
    expect_problem "$in/data-race.cl" data-race 'part[g] += '
    expect_problem "$in/div-by-zero.cl" division-by-zero '840 / val'
    expect_problem "$in/misaligned-vector.cl" misaligned 'int4 v ='
    expect_problem "$in/out-of-bounds.cl" out-of-bounds 'val[g + 1]'
    expect_problem "$in/signed-overflow.cl" signed-overflow '+ 100'
    expect_problem "$in/uninit-private.cl" uninitialised '= bonus'
    expect_problem "$in/unsequenced.cl" unsequenced 'at++'
    expect_problem "$in/vector-overflow.cl" signed-overflow '+ 100'
}

test_pointers_into_a_union_may_not_conflict() {
    no_drivers
    local union='typedef union { short h[2]; int w[1]; uchar b[4]; } U;' body
    for body in 'int *p = &u.w[0]; short *q = u.h; q[0] = 3; out[g] = *p;' \
        'short *p = u.h; int *q = u.w; *q = g; out[g] = p[1];'; do
        int_case k.cl "$union" "U u = { { g, 1 } }; $body"
        expect_problem k.cl aliasing 'U u'
    done
    for body in 'out[g] = u.w[0] + u.h[g & 1];' 'uchar *p = u.b; out[g] = p[g];' \
        'U *p = &u; out[g] = p->w[0];' 'short *p = u.h; out[g] = p[1];'; do
        int_case k.cl "$union" "U u = { { g, 1 } }; $body"
        expect_valid k.cl
    done
}

test_a_constant_read_as_other_lanes_can_be_checked() {
    no_drivers
    OUT='repeat -6' int_case k.cl '' \
        'out[g] = (~as_int2(5L)).x + (as_long2((int4)(0)) * 7).y;'
    expect_valid k.cl
}

test_a_half_without_its_pragma_is_not_portable() {
    echo 'kernel void k(global half2 *p) { p[get_global_id(0)] = (half2)(1.0f); }' >bare.cl
    echo '#pragma OPENCL EXTENSION cl_khr_fp16 : enable' | cat - bare.cl >enabled.cl
    echo 'kernel void k(global half *p) { vstore_half(1.0f, 0, &p[get_global_id(0)]); }' >stored.cl
    expect_status 0 bugctl check bare.cl
    expect_text out 'not-portable: .*cl_khr_fp16'
    for file in enabled.cl stored.cl; do
        expect_status 0 bugctl check "$file"
        expect_no_text out not-portable
    done
}

test_the_image_mean_is_invalid_and_its_corrected_twin_is_not() {
    no_drivers
    expect_status 1 bugctl check --json "$SOURCE_DIR/tests/cases/image-mean-invalid.cl"
    expect_json out '.valid == false and .problems[0].line > 0'
    expect_valid "$KERNELS/image-mean.cl"
}

test_cases_of_real_driver_bugs_are_valid() {
    no_drivers
    local file
    for file in "$SOURCE_DIR"/tests/cases/nvidia/*.cl "$SOURCE_DIR"/tests/bench/cases/*.cl; do
        expect_valid "$file"
    done
}

test_vector_overflow_is_found_inside_macros() {
    no_drivers
    int_case macro.cl '#define NEXT(v) ((v) + INT_MAX)' 'out[g] = NEXT((int4)(in[g])).y;'
    expect_problem macro.cl signed-overflow 'NEXT((int4)'
    int_case as.cl '' 'out[g] = as_uint4((int4)(in[g]) + INT_MAX).y;'
    expect_problem as.cl signed-overflow as_uint4
    int_case wraps.cl '' 'out[g] = as_int4(as_uint4((int4)(in[g]) / 2 - 1) + UINT_MAX).y;'
    expect_valid wraps.cl
}

test_a_line_in_an_include_is_named_with_its_file() {
    no_drivers
    printf '\nint ratio(int a, int b)\n{\n    return a / b;\n}\n' >ratio.h
    OUT='0 -1 0 1' int_case k.cl '#include "ratio.h"' 'out[g] = ratio(1, in[g] - 3);'
    expect_status 1 bugctl check --json k.cl
    expect_json out '.problems[0] | .kind == "division-by-zero" and .line == 4'
    expect_json out '.problems[0].file | endswith("ratio.h")'
}

test_a_division_by_zero_with_no_expectation_is_a_warning() {
    no_drivers
    int_case k.cl '' 'out[g] = 12 / (in[g] - 3);'
    expect_warning k.cl division-by-zero '12 /'
    expect_text out '3 of 4 values of argument 0 are determined'
}

test_unsequenced_changes_through_pointers_are_found() {
    no_drivers
    int_case k.cl '' 'out[g] = out[g]++ + 1;'
    expect_problem k.cl unsequenced '++ + 1'
    int_case call.cl 'int bump(int *p) { return ++*p; }' 'int x = in[g]; out[g] = bump(&x) + x;'
    expect_status 0 bugctl check --json call.cl
    expect_json out '.problems[0] | .kind == "evaluation-order" and .severity == "warning"'
}

test_expectations_may_not_show_addresses_or_atomic_order() {
    no_drivers
    local address='out[g] = (ulong)&in[g] >> 8;' ticket='out[g] = atomic_inc(&in[0]);'
    int_case address.cl '' "$address"
    expect_warning address.cl address-dependent '(ulong)&in'
    OUT='repeat 1' int_case address.cl '' "$address"
    expect_problem address.cl address-dependent '(ulong)&in'
    int_case ticket.cl '' "$ticket"
    expect_warning ticket.cl atomic-order atomic_inc
    OUT='1 2 3 4' int_case ticket.cl '' "$ticket"
    expect_problem ticket.cl atomic-order atomic_inc
    OUT='10 0 0 0' int_case sum.cl '' 'atomic_add(&out[0], atomic_inc(&in[0]));'
    expect_status 0 bugctl check --json sum.cl
    OUT='10 0 0 0' int_case sum.cl '' 'atomic_add(&out[0], in[g]);'
    expect_valid sum.cl
}

test_one_work_group_can_be_checked_alone() {
    no_drivers
    int_case k.cl '' 'out[g] = in[g + 1];'
    sed -i 's/^local_size: 4/local_size: 2/' k.cl
    expect_status 1 bugctl check --json --group 0 k.cl
    expect_json out '.valid == null and .problems == [] and (.reason | test("1 of its 2"))'
    expect_status 1 bugctl check --json --group 1 k.cl
    expect_json out '.valid == false and .problems[0].kind == "out-of-bounds"'
}

test_a_long_loop_is_unchecked_and_an_endless_one_invalid() {
    no_drivers
    int_case long.cl '' 'for (uint i = 0; i < 100000; i++) out[g] ^= i;'
    expect_status 1 bugctl check --json --steps 10000 long.cl
    expect_json out '.valid == null and (.reason | test("steps"))'
    int_case endless.cl '' 'while (in[g] > 0) out[g] = 1;'
    expect_problem endless.cl endless-loop while
}

test_what_is_not_portable_is_not_called_invalid() {
    no_drivers
    int_case wide.cl '' 'unsigned long long x = in[g]; out[g] = x;'
    expect_status 0 bugctl check --json wide.cl
    expect_json out '.valid and (.problems[0].message | test("long long"))'
    int_case space.cl '' 'int *p = (int *)in; out[g] = p[g];'
    expect_warning space.cl not-portable '(int *)in'
    int_case new.cl '' 'out[g] = popcount(in[g]);'
    expect_status 0 bugctl check --json new.cl
    expect_json out '.valid and (.problems[0].message | test("popcount needs OpenCL C 1.2"))'
    int_case only.cl $'#ifndef __AMDGCN__\n#error for one device\n#endif' 'out[g] = 1;'
    expect_status 1 bugctl check --json only.cl
    expect_json out '.valid == null and .problems[0].kind == "not-portable"'
    CONFIG='build_options: -cl-nv-verbose -Werror' int_case vendor.cl '' 'out[g] = 1;'
    expect_status 0 bugctl check --json vendor.cl
    expect_json out '.valid and (.problems[0].message | test("-cl-nv-verbose"))'
}

test_source_errors_recursion_and_wrong_launches_are_invalid() {
    no_drivers
    int_case typo.cl '' 'out[g] = inn[g];'
    expect_problem typo.cl compile-error 'inn['
    int_case again.cl 'int f(int n) { return n ? f(n - 1) : 0; }' 'out[g] = f(in[g]);'
    expect_problem again.cl recursion 'int f('
    int_case args.cl '' 'out[g] = 1;'
    sed -i 's/global int \*in)/global int *in, int more)/' args.cl
    expect_problem args.cl bad-launch 'kernel void'
}

test_without_the_checker_nothing_is_valid() {
    no_drivers
    printf '[driver checker]\ndisabled = yes\n' >>"$CLBUGD_CONFIG"
    expect_status 1 bugctl check --json "$KERNELS/vector-add.cl"
    expect_json out '.valid == null and (.reason | length > 0)'
    expect_status 1 bugctl check "$KERNELS/vector-add.cl"
    expect_text out 'could not check'
}

test_a_written_buffer_passed_twice_as_restrict_is_invalid() {
    no_drivers
    cat >k.cl <<'END'
/*!
[config]
[test]
kernel_name: k
arg_in: 0 buffer int[1] 1
#@ alias: 1 of 0
!*/
kernel void k(global int *RESTRICT a, global int *b) { int x = *a; if (WRITE) *b = x + *a; }
END
    local flags
    for flags in '-DRESTRICT= -DWRITE=1' '-DRESTRICT=restrict -DWRITE=0'; do
        expect_status 0 bugctl check k.cl --options "$flags" --json
        expect_json out '.valid == true'
    done
    expect_status 1 bugctl check k.cl --options '-DRESTRICT=restrict -DWRITE=1' --json
    expect_json out '.valid == false and (.problems[0] | .kind == "restrict" and .line == 8)'
}

# sub_buffers OFFSET BODY: `a` is the first half of `whole`, and `b` as much from OFFSET.
sub_buffers() {
    cat >k.cl <<END
/*!
[config]
[test]
kernel_name: k
arg_in: 0 buffer int[128] repeat 1
#@ alias: 1 of 0 offset 0 size 256
#@ alias: 2 of 0 offset $1 size 256
#@ compare: 0
!*/
kernel void k(global int *whole, global int *a, global int *b) { $2 }
END
}

test_sub_buffers_that_overlap_may_only_be_read() {
    no_drivers
    sub_buffers 256 'a[32] = 2; b[0] = a[32] + b[1];'
    expect_valid k.cl
    sub_buffers 128 'printf("%d", whole[32] + a[32] + b[0]);'
    expect_status 0 bugctl check --json k.cl
    local body
    for body in 'a[32] = 2; a[0] = b[0];' 'whole[32] = 2; b[0] = 3;'; do
        sub_buffers 128 "$body"
        expect_status 1 bugctl check --json k.cl
        expect_json out '.valid == false and (.problems[0] | .line == 10 and .kind == "sub-buffer")'
    done
}

run_tests
