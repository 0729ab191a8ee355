#!/bin/bash
# bugctl capture, around tests/capture/application.c.
# shellcheck source=lib.sh
. "$(dirname "$0")/lib.sh"
# shellcheck source=faulty-lib.sh
. "$(dirname "$0")/faulty-lib.sh"
# shellcheck source=../capture/lib.sh
. "$SOURCE_DIR/tests/capture/lib.sh"

APP=$BUILD_DIR/tests/capture/application

# expect_unchanged SCENARIO...: captures them, and compares what they print with a plain run.
expect_unchanged() {
    application "$APP" "$@" >plain
    expect_status 0 capture --outputs -- "$APP" "$@"
    expect_equal "$(cat out)" "$(cat plain)"
}

expect_cases() {
    expect_equal "$(cd cases && echo *.cl)" "$*"
}

on_faulty_driver() {
    faulty_driver "$1"
    APP_ENV=("OCL_ICD_VENDORS=$FAULTY_LIBRARY" "FAULTY_RULE_1=$1")
}

test_distinct_launches_sort_in_order_and_replay() {
    only_drivers oclgrind
    on_driver oclgrind
    expect_unchanged chain
    expect_cases 000001-add.cl 000002-add.cl 000003-clip.cl 000004-clip.cl
    expect_text err 'captured 4 launches .* 1 repeat$'
    expect_text cases/000003-clip.cl 'buffer int\[8\] 10 11 12 13 14 15 16 17'
    expect_text cases/000003-clip.cl '^clc_version_max: 12$'
    expect_same_outputs oclgrind

    cp cases/outputs/00000{1,2}-0.dat
    expect_status 1 bugctl run cases
}

test_every_kind_of_argument_replays() {
    only_drivers oclgrind
    on_driver oclgrind
    expect_unchanged arguments images
    expect_cases 000001-mix_up.cl 000002-shift.cl
    local line
    for line in 'global_offset: 2 ' 'file: 0 data/' 'alias: 1 of 0 offset 4096 size 256' \
        'alias: 2 of 0 offset 0 ' 'local: 4 200' 'arg_in: 5 .* NULL' 'arg_in: 6 .* 0 1 2 3'; do
        expect_text cases/000001-mix_up.cl "$line"
    done
    expect_equal "$(grep -h compare: cases/*.cl | xargs)" '#@ compare: 0 #@ compare: 2'
    expect_same_outputs oclgrind
}

test_includes_and_linked_programs_stand_alone() {
    only_drivers oclgrind
    on_driver pocl
    mkdir -p home/headers
    echo '#define STEP 5' >home/headers/step.h
    expect_status 0 capture --outputs -- sh -c "cd home && $APP include link"
    expect_equal "$(xargs <out)" '15 16 17 18 19 20 21 22 35 35 35 35 35 35 35 35'
    rm -r home
    expect_cases 000001-add.cl 000002-add.cl
    expect_same_outputs oclgrind
}

test_user_events_and_callbacks_do_not_deadlock() {
    local driver
    for driver in oclgrind pocl; do
        on_driver $driver
        rm -rf cases
        expect_unchanged user-event
        expect_cases 000001-add.cl 000002-add.cl
        expect_text cases/000002-add.cl 'int\[8\] 10 11 12'
    done
    rm -r cases
    expect_unchanged callback
    expect_text cases/000002-add.cl 'int\[8\] 1 2 3'
}

test_a_crash_behind_a_user_event_leaves_its_case() {
    need_driver pocl 3.1
    on_driver pocl
    expect_status 139 capture -- "$APP" held-crash
    expect_cases 000001-wild.cl
}

test_a_captured_case_needs_approval_even_as_a_kernels_folder() {
    only_drivers oclgrind
    on_faulty_driver 'crash if=add_sat'
    expect_status 139 capture --kernel clip -- "$APP" chain
    expect_status 0 clbugd --once --kernels cases --driver faulty
    expect_equal "$(sqlite3 "$STATE_DIRECTORY"/*.db 'SELECT needs_approval FROM bugs')" 1
}

test_threads_and_child_processes_share_one_folder() {
    only_drivers oclgrind
    on_driver pocl
    application "$APP" threads >plain
    expect_status 0 capture --outputs -- sh -c "$APP threads >first & $APP threads; wait"
    expect_equal "$(cat first out)" "$(cat plain plain)"
    expect_text err 'captured 20 launches .* 20 repeats'
    expect_same_outputs oclgrind
}

test_flags_choose_what_is_kept_and_nothing_is_overwritten() {
    on_driver oclgrind
    expect_status 0 capture --json --kernel clip --limit 1 -- "$APP" chain
    expect_json out '.cases == ["cases/000001-clip.cl"] and .status == 0 and .loaded'
    expect_json out '.missed == [{kernel: "clip", reason: "--limit was reached", launches: 1}]'
    expect_text err '^1110 1111'
    expect_status 0 capture --per-kernel 1 -- "$APP" chain
    expect_cases 000001-clip.cl 000002-add.cl 000003-clip.cl
    expect_status 0 capture --kernel nope -- "$APP" chain
    expect_text err 'matched none of the 5 launches'
}

test_run_names_the_first_launch_that_goes_wrong() {
    only_drivers oclgrind rusticl
    on_faulty_driver 'wrong if=add_sat'
    expect_status 0 capture -- "$APP" chain
    expect_status 1 bugctl run cases --driver faulty
    expect_text out '^the first case .*: cases/000003-clip.cl$'
    expect_status 1 bugctl run cases/00000[23]* --driver faulty --json
    expect_json out '.first_disagreement == "cases/000003-clip.cl"'
    expect_json out '[.results[].verdict] == ["ok", "driver-bug"]'
}

test_a_crash_leaves_its_case_and_its_signal() {
    only_drivers oclgrind
    on_faulty_driver 'crash=segv if=add_sat'
    expect_status 139 capture --json -- "$APP" chain
    expect_json out '.signal == 11 and .cases[-1] == "cases/000003-clip.cl"'
    expect_status 1 bugctl run cases/000003-clip.cl --driver faulty --json
    expect_json out '.results[0] | .outcome == "crash" and .verdict == "driver-bug"'
}

test_a_build_that_dies_or_fails_leaves_a_case() {
    only_drivers oclgrind
    on_faulty_driver 'crash=abort build if=add_sat'
    expect_status 134 capture -- "$APP" typo typo chain
    expect_cases 000001-build.cl 000002-build.cl
    expect_status 1 bugctl run cases --driver faulty --json
    expect_json out '[.results[].verdict] == ["invalid-kernel", "driver-bug"]'
}

test_a_hang_has_its_case_on_disk_and_ends_on_a_signal() {
    on_faulty_driver 'hang=asleep if=add_sat'
    env "${APP_ENV[@]}" bugctl capture -o cases -- "$APP" chain &
    local pid=$! status=0
    wait_for 60 test -e cases/000003-clip.cl
    kill $pid
    wait $pid || status=$?
    expect_equal $status 143
}

test_what_cannot_be_captured_is_said() {
    on_driver oclgrind
    expect_unchanged binary
    expect_text err '1 launch of add not captured: .*binary'
    on_driver pocl
    expect_unchanged svm
    expect_text err '1 launch of add not captured: .*SVM'
    expect_equal "$(ls cases)" ''

    expect_status 7 capture -- sh -c 'exit 7'
    expect_text err 'the layer was never loaded'
    expect_status 2 capture -- ./missing
    expect_text err 'cannot run ./missing'
    expect_status 2 bugctl capture -- true
}

test_the_layer_links_only_libc_and_is_harmless_alone() {
    need_program readelf
    on_driver oclgrind
    readelf -d "$BUILD_DIR/clbugd-capture.so" | grep NEEDED | grep -Ev 'lib(c|pthread)\.|ld-' >others || true
    expect_equal "$(cat others)" ''
    expect_equal "$(application "OPENCL_LAYERS=$BUILD_DIR/clbugd-capture.so" \
        "CLBUGD_CAPTURE_SOCKET=$PWD/gone" "$APP" chain)" "$(application "$APP" chain)"
}

run_tests
