#!/bin/bash
# bugctl reduce, on real bugs and on each kind of failure that the faulty driver can give.
# shellcheck source=tests/e2e/lib.sh
. "$(dirname "$0")/lib.sh"
# shellcheck source=tests/e2e/faulty-lib.sh
. "$SOURCE_DIR/tests/e2e/faulty-lib.sh"
# shellcheck source=tests/e2e/case-lib.sh
. "$SOURCE_DIR/tests/e2e/case-lib.sh"

LARGE=$SOURCE_DIR/tests/bench/cases

# reduces FILE DRIVER OUTCOME MOST_TOKENS [FLAG...]: the result, in small.cl, is valid and still fails.
reduces() {
    expect_status 0 bugctl reduce --json "$1" --driver "$2" -o small.cl "${@:5}"
    mv out reduction
    mv err reduction.log
    expect_json reduction ".complete and .tokens <= $4 and .curve[-1][1] == .tokens"
    expect_status 0 bugctl check small.cl
    expect_status 1 bugctl run --json --runs 30 --driver "$2" small.cl
    expect_json out ".results[0].outcome == \"$3\""
}

# A kernel with mul_hi among much else.
CLUTTERED_GIVES='96 80 85 109'
cluttered() {
    int_case "$1" 'int twice(int x) { return x + x; }' '
    int sum = in[g], spare[3] = { 1, 2, 3 };
    for (int i = 0; i < 3; i++) {
        if (spare[i] > 1)
            sum += twice(spare[i]);
        else
            sum ^= mul_hi(in[g] + 7, 0x40000000);
    }
    out[g] = sum * 5 + clz(in[g]);'
}

test_a_wrong_result_of_rusticl() {
    need_driver rusticl 22.3
    only_drivers rusticl pocl
    reduces "$LARGE/rusticl-wrong-6021.cl" rusticl wrong 60
    expect_json reduction '.references == ["checker", "pocl"] and .notes == []'
    expect_status 0 bugctl run --driver pocl small.cl
}

test_a_crash_of_rusticl_ends_with_no_launch() {
    need_driver rusticl 22.3
    only_drivers rusticl
    reduces "$LARGE/rusticl-crash-6024.cl" rusticl crash 33
    expect_text small.cl 'as_uint2'
    expect_no_text small.cl '^\[test\]'
    expect_json reduction '.notes[0] | test("single reference")'
}

test_a_wrong_result_of_oclgrind() {
    need_driver oclgrind 21.10
    only_drivers oclgrind rusticl
    reduces "$KERNELS/oclgrind-mad_sat-long.cl" oclgrind wrong 30
    expect_json reduction '.title == "oclgrind: wrong result from mad_sat on long"'
    expect_json reduction '.evidence.others[] | select(.driver == "rusticl") | .outcome == "pass"'
    expect_status 0 bugctl run --driver rusticl small.cl
}

test_minitest_keeps_a_constant_store_and_the_product() {
    no_drivers
    faulty_driver "$FAULT_MINITEST"
    reduces "$KERNELS/miniTest1.cl" faulty wrong 50
    jq -r .source reduction >source.cl
    expect_text source.cl '^ +(\*\w+|\w+\[\w+\]) = (0x)?[0-9a-f]+U?L?;'
    expect_text source.cl '[a-z0-9UL)] \*=? [a-z0-9(*]'
    expect_json reduction '.twin.diff | startswith("--- ")'
}

test_crashes_build_errors_and_api_errors() {
    no_drivers
    cluttered k.cl
    local kind
    for kind in crash build-error api-error; do
        faulty_driver "$kind if=mul_hi"
        reduces k.cl faulty "$kind" 22
        expect_text small.cl mul_hi
    done
}

test_an_api_error_of_a_gpu() {
    no_drivers
    cluttered k.cl
    faulty_driver FAULTY_GPU=1 'api-error=-9999 if=mul_hi'
    reduces k.cl faulty api-error 22 -j 4
    expect_text small.cl mul_hi
}

# The other driver loads only once the first has run a kernel.
test_it_starts_before_the_other_drivers_are_known() {
    no_drivers
    cluttered k.cl
    export CLBUGD_UNCONFINED=1
    faulty_driver "wrong mark=$TEST_DIR/ran if=mul_hi"
    faulty_section other FAULTY_PLATFORM=Other 'slow=2000 load' "needs=$TEST_DIR/ran load" >>"$CLBUGD_CONFIG"
    faulty_section broken 'crash load' >>"$CLBUGD_CONFIG"
    expect_status 0 bugctl reduce --json k.cl --driver faulty -o small.cl
    expect_json out '.references == ["checker", "other"]'
    expect_text err 'warning: broken: '
}

test_a_hang_is_confirmed_against_the_full_deadline() {
    no_drivers
    CONFIG='#@ timeout: 0.3' cluttered k.cl
    faulty_driver 'hang=asleep build if=mul_hi'
    reduces k.cl faulty hang 22 -j 4
}

# Optimised, Oclgrind gives 1 for true where it compares a spread scalar with a vector.
# Only in the second round is there a negative operand.
test_a_fault_in_a_later_round_leaves_its_loop() {
    no_drivers
    int_case k.cl '' 'int h = in[g];
    for (int i = 0; i < 2; i++) {
        out[g] = min(h * 3 + 1, 0);
        h = (h ^ 5) * 7 - 1000;
    }'
    faulty_driver 'rewrite=0*min( unless=-cl-opt-disable if=min\('
    reduces k.cl faulty wrong 26
}

# The original is slow to build, so the clones are ahead when it has run.
test_the_search_begins_beside_the_first_run() {
    no_drivers
    [ "$(nproc)" -gt 1 ] || skip 'needs two cores'
    OUT=$CLUTTERED_GIVES cluttered k.cl
    sed -i "s/^    int sum/int pad = 0; $(printf 'pad += %d; ' {1..400})&/" k.cl
    local slow='slow=2500 build unless=POCL_DEVICES=basic min=400 if=pad' pocl='FAULTY_PLATFORM=Portable Computing Language'
    faulty_driver "$slow" 'rewrite=add_sat( if=mul_hi\(' "$pocl"
    CLBUGD_DEBUG=1 reduces k.cl faulty wrong 24 -j 2
    expect_equal "$(grep -Eom 1 'adopted|searching' reduction.log)" adopted
    # A wrong result on the way is not the crash that was asked for.
    faulty_driver "$slow" 'crash if=clz' 'rewrite=add_sat( if=mul_hi\(' "$pocl"
    reduces k.cl faulty crash 24 -j 2
}

test_a_builtin_that_only_hides_a_value_is_not_the_cause() {
    need_driver oclgrind 21.10
    only_drivers oclgrind
    faulty_driver
    local compared='(uint2)(get_global_id(0)) != 1U' hidden
    for hidden in "convert_uint2($compared)" "add_sat($compared, (int2)(in[0]))"; do
        int_case k.cl '' "out[g] = $hidden.y;"
        expect_status 0 bugctl reduce --json k.cl --driver oclgrind -o small.cl
        expect_json out '.cause == ["a comparison of vectors"]'
    done
}

test_a_slow_case_with_a_wrong_result_is_not_taken_for_a_hang() {
    no_drivers
    CONFIG='#@ timeout: 2' OUT=$CLUTTERED_GIVES cluttered k.cl
    faulty_driver 'slow=2500 build if=twice' 'wrong if=mul_hi'
    reduces k.cl faulty wrong 40
}

test_a_large_case_may_take_longer_before_it_is_taken_for_a_hang() {
    no_drivers
    OUT=$CLUTTERED_GIVES CONFIG='#@ timeout: 0.5' cluttered k.cl
    printf 'enum { %s };\n' "$(printf 'pad%d, ' {1..20000})" >>k.cl
    faulty_driver 'slow=600 build if=pad' 'rewrite=add_sat( if=mul_hi\('
    CLBUGD_DEBUG=1 reduces k.cl faulty wrong 24 --time 20
    expect_equal "$(grep -c 'reproducing: [0-9]* tokens after' reduction.log)" 1
}

test_a_slow_compile_is_regrown_until_it_hangs() {
    no_drivers
    CONFIG='#@ timeout: 3' cluttered k.cl
    sed -i "s/^    out\[g\] = sum/$(printf 'sum = mul_hi(sum, %d); ' {11..50})&/" k.cl
    faulty_driver 'hang=asleep build min=8 if=mul_hi' 'slow=1600 build min=2 if=mul_hi'
    expect_status 0 bugctl reduce --json k.cl --driver faulty -o small.cl -j 8
    expect_json out '.complete and .tokens < .tokens_before and (.notes[0] | test("repeated"))'
    [ "$(grep -o mul_hi small.cl | wc -l)" -ge 8 ] || fail "it would not hang: $(cat small.cl)"
    expect_no_text small.cl 'twice|spare'
}

test_a_kernel_stays_where_the_build_fails_without_one() {
    no_drivers
    cluttered k.cl
    faulty_driver 'crash build'
    reduces k.cl faulty crash 8
    expect_text small.cl 'kernel void'
}

test_wrong_printf() {
    no_drivers
    CONFIG='clc_version_min: 12' int_case k.cl '' 'out[g] = 1; printf("%d of %d\n", in[g], g);
    printf("%x\n", in[g] + 10);'
    sed -i 's/^#@ compare: 0/#@ expect_stdout: "1 of 0\\nb\\n2 of 1\\nc\\n3 of 2\\nd\\n4 of 3\\ne\\n"/' k.cl
    faulty_driver 'rewrite=%d if=%x'
    reduces k.cl faulty wrong 20
    expect_text small.cl '^#@ expect_stdout: "[a-f0-9]+\\n"'
}

test_macros_includes_options_and_other_launches_go() {
    no_drivers
    printf '#define HIGH(a) mul_hi(a, SCALE)\r\ntypedef unsigned int word;\r\n' >high.h
    CONFIG='build_options: -DSCALE=0x40000000U -cl-mad-enable' OUT='0 1 1 2' int_case k.cl \
        '#include "high.h"
kernel void other(global int *out) { *out = 1; }' 'word w = in[g] * 2; out[g] = HIGH(w);'
    sed -i 's/^\[test\]/[test]\nkernel_name: other\narg_out: 0 buffer int[1] 1\n\n&/; s/$/\r/' k.cl
    faulty_driver 'rewrite=add_sat( if=mul_hi\('
    reduces k.cl faulty wrong 24
    expect_no_text small.cl 'include|define|typedef|build_options|other'
    expect_equal "$(grep -c '^\[test\]' small.cl)" 1
}

test_only_the_macro_that_a_failure_needs_stays() {
    no_drivers
    OUT='2 4 6 8' int_case k.cl '#define NOTE(text)
#define TWO 2
#ifdef TWO
#define TIMES(a, b) ((a) * (b))
#else
#define TIMES(a, b) 0
#endif
#define NEEDED(a) (a)' 'NOTE(("before")) out[g] = NEEDED(TIMES(in[g], TWO)); NOTE(("after"))'
    faulty_driver 'wrong if=NEEDED\('
    reduces k.cl faulty wrong 32
    expect_no_text small.cl 'NOTE|TWO|TIMES|#if'
}

# The second rule stands for a lost store, after which a fresh worker still reads zero.
test_zeros_that_only_a_used_worker_gets_wrong_are_not_followed() {
    no_drivers
    int_case k.cl '' 'local int kept[4]; kept[g] = mul_hi(in[g], 3); out[g] = g == 3 ? 5 : kept[g];'
    faulty_driver 'wrong mark=seen if=local.*mul_hi.*\?5:kept' \
        'rewrite=\1=7; while=seen if=(local.*kept[^=;]*)=0;'
    faulty_section other FAULTY_PLATFORM=Other >>"$CLBUGD_CONFIG"
    CLBUGD_DEBUG=1 reduces k.cl faulty wrong 60
    expect_no_text reduction.log 'backing up'
}

test_images_are_cropped_to_the_pixels_that_are_used() {
    no_drivers
    local image='image int4 repeat 1 image_type 2d image_width 300 image_height 200
        image_channel_order RGBA image_channel_data_type SIGNED_INT32'
    image=${image//$'\n'/}
    cat >k.cl <<CASE
/*!
[config]
kernel_name: k
dimensions: 1
global_size: 1 0 0

[test]
arg_in: 0 $image
arg_in: 1 $image
!*/
kernel void k(read_only image2d_t in, write_only image2d_t out)
{
    write_imagei(out, (int2)(12, 4), read_imagei(in, (int2)(6, 9)) + read_imagei(in, (int2)(10, 2)));
}
CASE
    faulty_driver 'crash if=12,4.*6,9.*10,2'
    reduces k.cl faulty crash 56
    expect_text small.cl 'image_width 11 image_height 10'
    expect_text small.cl 'image_width 13 image_height 5'
}

test_demands_that_the_result_does_not_make_go() {
    no_drivers
    CONFIG='require_device_extensions: cl_khr_fp64 cl_khr_byte_addressable_store
need_image_support: true' OUT='2 4 6 8' int_case k.cl '' 'out[g] = mul_hi(in[g], 0) + in[g] * 2.0;'
    faulty_driver 'crash if=mul_hi'
    reduces k.cl faulty crash 24
    expect_no_text small.cl 'require_device|need_image'
}

test_work_items_are_not_made_to_write_one_place() {
    no_drivers
    OUT='1 1 1 1' int_case k.cl '' 'out[g] = get_global_size(0) > 1;'
    faulty_driver 'rewrite=get_work_dim()+0*( if=get_global_size\('
    reduces k.cl faulty wrong 40
    expect_text small.cl 'get_(global|local|group)_id'
}

test_source_that_clang_refuses_is_reduced_by_tokens() {
    no_drivers
    cluttered k.cl
    sed -i 's/int sum/__vendor int sum/' k.cl
    faulty_driver 'crash build if=__vendor.*mul_hi'
    expect_status 0 bugctl reduce --json k.cl --driver faulty -o small.cl
    expect_json out '.tokens <= 6 and (.source | test("__vendor")) and (.notes[0] | test("clang refuses"))'
}

test_it_stays_on_its_crash_and_saves_the_other() {
    no_drivers
    cluttered k.cl
    faulty_driver 'crash build site=1 if=mul_hi' 'crash build site=2 if=kernel'
    expect_status 0 bugctl reduce --json k.cl --driver faulty -o small.cl
    expect_json out '(.title | test("site_1")) and .other_failures == ["small.others/1.cl"]'
    expect_text small.others/1.cl site_2
}

test_what_run_cannot_settle_is_not_reduced() {
    only_drivers oclgrind
    faulty_driver 'wrong if=get_local_id'
    OUT='0 1 2 3' int_case k.cl '' 'out[g] = get_local_id(0);'
    sed -i 's/^local_size:.*/local_size: NULL/' k.cl
    expect_status 1 bugctl run --json --driver faulty k.cl
    expect_result faulty wrong inconclusive 'give local_size'
    expect_status 2 bugctl reduce k.cl --driver faulty -o small.cl
    expect_text err 'cannot tell that faulty is at fault.*give local_size'
}

test_it_backs_up_from_a_form_on_which_the_checker_stands_alone() {
    no_drivers
    cluttered k.cl
    # A form that the original lacks and the search is sure to try.
    local both='rewrite=*out=77+ if=\*out='
    faulty_driver 'wrong if=mul_hi' "$both"
    faulty_section other FAULTY_PLATFORM=Other "$both" >>"$CLBUGD_CONFIG"
    CLBUGD_DEBUG=1 reduces k.cl faulty wrong 45
    expect_result faulty wrong driver-bug
    expect_text small.cl mul_hi
    expect_text reduction.log 'backing up'
}

test_where_a_used_worker_misleads_it_fresh_ones_finish_the_job() {
    no_drivers
    int_case k.cl '' 'int spare = in[g] + 1; out[g] = mul_hi(spare, 0x40000000) + 1;'
    # The file is in the worker's own folder, so the second fault never shows in a fresh one.
    local share
    cp "$CLBUGD_CONFIG" bare.conf
    for share in 100 60; do
        cp bare.conf "$CLBUGD_CONFIG"
        faulty_driver 'wrong mark=seen if=mul_hi' "rewrite=*out=77+ share=$share while=seen if=\\*out="
        faulty_section other FAULTY_PLATFORM=Other >>"$CLBUGD_CONFIG"
        expect_status 0 bugctl reduce --json k.cl --driver faulty -o small.cl --explain
        expect_json out '.complete and .tokens < 30 and (.source | test("mul_hi"))'
        expect_json out '.cause == ["mul_hi"]'
    done
}

# Under that name it is cloned as PoCL is, on a device that has no threads.
test_a_failure_that_no_clone_shows_is_reduced_without_them() {
    no_drivers
    OUT=$CLUTTERED_GIVES cluttered k.cl
    local kind
    for kind in crash wrong; do
        faulty_driver "$kind unless=POCL_DEVICES=basic if=mul_hi" 'FAULTY_PLATFORM=Portable Computing Language'
        reduces k.cl faulty "$kind" 40 -j 2
        expect_json reduction '.notes | all(test("reference"))'
    done
}

test_a_hang_that_no_clone_shows_is_reduced_without_them() {
    no_drivers
    CONFIG='#@ timeout: 0.3' int_case k.cl '' 'out[g] = g; out[g] += mul_hi(in[g], 3);'
    faulty_driver 'hang=asleep build unless=POCL_DEVICES=basic if=mul_hi' \
        'FAULTY_PLATFORM=Portable Computing Language'
    reduces k.cl faulty hang 22 -j 8
}

# Behind another candidate, a kernel has another name.
test_a_failure_that_no_shared_program_shows_is_reduced_without_them() {
    no_drivers
    OUT='33 32 32 31' int_case k.cl '' 'out[g] = mul_hi(in[g] + 7, 0x40000000) + clz(in[g]);'
    faulty_driver 'slow=101 build' 'wrong if=void k\(.*mul_hi'
    reduces k.cl faulty wrong 22 -j 2
}

# heavy_case FILE ROUNDS STATEMENT: 512 work-groups, which take the checker long.
heavy_case() {
    cat >"$1" <<CASE
/*!
[config]
kernel_name: k
dimensions: 2
global_size: 256 128 0
local_size: 8 8 0

[test]
arg_in: 0 buffer uint[32768] repeat 0
#@ compare: 0
!*/
kernel void k(global uint *out)
{
    uint x = get_global_id(0), y = get_global_id(1), sum = x;
    for (uint i = 0; i < $2; i++)
        sum = sum * 3 + y;
    $3
    out[x * 128 + y] = sum;
}
CASE
}

test_the_wrong_work_group_of_a_heavy_launch_is_found_without_a_check_of_all() {
    only_drivers pocl
    heavy_case k.cl 1500 'sum += mul_hi(x, 3U);'
    faulty_driver FAULTY_ICD=libpocl.so.2 'rewrite=(get_global_id(0)==77)+mul_hi( if=mul_hi\('
    CLBUGD_DEBUG=1 expect_status 0 bugctl reduce k.cl --driver faulty -o small.cl -j 1 --time 1
    expect_equal "$(grep -o 'work-group alone.*' err | paste -sd,)" \
        'work-group alone shows nothing,work-group alone fails'
    expect_text small.cl '^global_offset: 72 '
}

test_the_failing_one_of_several_heavy_launches_is_found_without_a_check_of_all() {
    only_drivers pocl
    heavy_case k.cl 150 ''
    echo 'kernel void late(global uint *out) { k(out);
        out[get_global_id(0) * 128 + get_global_id(1)] += mul_hi(5U, 3U); }' >>k.cl
    local buffer='arg_in: 0 buffer uint[32768] repeat 0\n#@ compare: 0' fault
    sed -i "s/^!\*\//[test]\nkernel_name: late\n$buffer\n[test]\n$buffer\n&/" k.cl
    for fault in 'rewrite=(get_global_id(0)==255)+mul_hi( if=mul_hi\(' 'crash if=mul_hi'; do
        cp "$CLBUGD_CONFIG" bare.conf
        faulty_driver FAULTY_ICD=libpocl.so.2 "$fault"
        CLBUGD_DEBUG=1 expect_status 0 bugctl reduce k.cl --driver faulty -o small.cl -j 1 --time 1
        expect_equal "$(grep -o 'work-group alone.*' err)" 'work-group alone fails'
        expect_equal "$(grep '^kernel_name' small.cl)" 'kernel_name: late'
        mv bare.conf "$CLBUGD_CONFIG"
    done
}

# Alone, a work-group adds the others to their number.
test_a_work_group_that_fails_otherwise_than_its_launch_is_passed_over() {
    no_drivers
    heavy_case k.cl 150 'sum += get_num_groups(0);'
    faulty_driver 'crash if==get_num_groups\(0\);' 'wrong unless=-cl-opt-disable if=get_num_groups'
    reduces k.cl faulty crash 30 -j 1
}

test_a_gpu_gets_no_heavy_launch_before_its_check() {
    no_drivers
    heavy_case k.cl 150 'sum += get_num_groups(0); if (x == 77) out[32768] = 1;'
    export CLBUGD_UNCONFINED=1
    faulty_driver FAULTY_GPU=1 "api-error mark=$TEST_DIR/ran if==get_num_groups\(0\);"
    expect_status 2 bugctl reduce k.cl --driver faulty -o small.cl -j 1
    expect_text err 'the kernel is invalid'
    [ ! -e ran ] || fail 'the whole launch ran'
}

# The second fault needs less of the kernel, so the search is drawn to it.
test_it_backs_up_from_a_bug_that_needs_optimisation_to_the_one_that_does_not() {
    no_drivers
    OUT=$CLUTTERED_GIVES cluttered k.cl
    faulty_driver 'rewrite=add_sat( if=mul_hi\(' 'wrong unless=-cl-opt-disable if=kernel'
    reduces k.cl faulty wrong 40 --explain
    expect_text small.cl mul_hi
    expect_json reduction '.hidden_by == []'
}

test_an_intermittent_failure_is_retried() {
    no_drivers
    cluttered k.cl
    export CLBUGD_UNCONFINED=1
    faulty_driver "api-error share=40 draws=$PWD/draws if=mul_hi"
    reduces k.cl faulty api-error 60
}

test_stats_account_for_every_token() {
    no_drivers
    cluttered k.cl
    faulty_driver 'crash if=mul_hi'
    reduces k.cl faulty crash 22 --stats
    expect_json reduction '([.stats.passes[].tokens] | add | round) == .curve[0][1] - .tokens'
    expect_json reduction '.stats | .work.driver > 0 and .phases.searching > 0'
    expect_status 0 bugctl reduce k.cl --driver faulty -o small.cl --stats
    expect_text out '^searching +[0-9.]+ +[0-9]+%'
}

test_a_workaround_keeps_the_meaning() {
    no_drivers
    OUT='2 4 6 8' int_case k.cl '' 'int twice[2] = { in[g], in[g] }; out[g] = twice[0] + twice[1];'
    faulty_driver 'crash if=\]=\{'
    reduces k.cl faulty crash 20 --explain
    expect_json reduction '.twin.workaround and (.not_hidden_by | index("-cl-opt-disable") != null)'
    jq -r .source reduction | sed '$d' >fails.cl
    need_program patch
    patch -o passes.cl fails.cl small.twin.diff
    expect_equal "$(cat passes.cl)" "$(jq -r .twin.source reduction)"
}

test_options_that_hide_it_are_named() {
    no_drivers
    cluttered k.cl
    faulty_driver 'crash unless=-cl-opt-disable if=mul_hi'
    reduces k.cl faulty crash 22 --explain
    expect_json reduction '.hidden_by == ["-cl-opt-disable"]'
}

test_the_best_so_far_survives_an_interrupt_and_a_budget() {
    no_drivers
    faulty_driver 'slow=300 if=entry' 'api-error if=mul_hi'
    bugctl reduce "$LARGE/rusticl-wrong-6021.cl" --driver faulty -o small.cl >log 2>&1 &
    wait_for 60 test -s small.cl
    local status=0
    kill -TERM $!
    wait $! || status=$?
    expect_equal "$status" 130
    expect_status 1 bugctl run --json --driver faulty small.cl
    expect_result faulty api-error driver-bug
    echo 'of an earlier reduction' >timed.twin.diff
    expect_status 0 bugctl reduce --json "$LARGE/rusticl-wrong-6021.cl" --driver faulty -o timed.cl --time 1
    expect_json out '.complete == false and .evidence.outcome == "api-error"'
    expect_equal "$(cat timed.twin.diff 2>/dev/null)" "$(jq -r '.twin.diff // empty' out)"
}

test_it_says_why_there_is_nothing_to_reduce() {
    only_drivers oclgrind
    expect_status 2 bugctl reduce "$KERNELS/vector-add.cl" --driver oclgrind -o small.cl
    expect_text err 'passes on oclgrind'
    expect_status 2 bugctl reduce "$SOURCE_DIR/tests/cases/invalid/signed-overflow.cl" \
        --driver oclgrind -o small.cl
    expect_text err 'invalid.*line 19: signed-overflow'
    [ ! -e small.cl ] || fail "wrote a case"
    cp "$KERNELS/vector-add.cl" k.cl
    expect_status 2 bugctl reduce k.cl --driver oclgrind -o ./k.cl
    expect_text err 'k.cl is an input'
    mkdir results
    cp k.cl results/case.cl
    expect_status 2 bugctl reduce results/case.cl --driver oclgrind -o results/
    expect_text err 'case.cl is an input'
    expect_status 2 bugctl reduce k.cl --driver oclgrind -o /proc/self/small.cl
    expect_text err 'small.cl: cannot write'
}

run_tests
