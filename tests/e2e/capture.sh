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

test_a_binary_is_matched_to_its_source() {
    only_drivers oclgrind
    local driver
    for driver in oclgrind pocl; do
        on_driver $driver
        rm -rf cases binary
        expect_status 0 capture --outputs -- sh -c "$APP binary && $APP binary"
        expect_text err 'captured 1 launch .* 1 repeat$'
        expect_text cases/000001-add.cl '^build_options: -DCACHED$'
        expect_same_outputs oclgrind
    done
}

test_a_binary_from_an_earlier_run_is_named_or_refused() {
    on_driver oclgrind
    expect_unchanged binary
    expect_text err '1 launch of add not captured: .*binary.*--refuse-binaries'
    expect_status 0 capture --refuse-binaries -- "$APP" binary
    expect_equal "$(cat out)" "$(cat plain)"
    expect_cases 000001-add.cl
}

test_known_caches_are_off_and_others_are_kept() {
    on_driver oclgrind
    mkdir -p cache/hashcat cache/other
    echo kept >cache/other/file
    APP_ENV+=("XDG_CACHE_HOME=$PWD/cache" CLFFT_CACHE_PATH=fft OPENCV_OPENCL_CACHE_ENABLE=1)
    # shellcheck disable=SC2016
    local script='cd "$XDG_CACHE_HOME" && mkdir -p hashcat && BINARY=hashcat/kernel "$0" binary &&
        cat other/file && echo "[$CLFFT_CACHE_PATH] $OPENCV_OPENCL_CACHE_ENABLE $PYOPENCL_NO_CACHE"'
    application sh -c "$script" "$APP" >plain
    expect_status 0 capture -- sh -c "$script" "$APP"
    expect_equal "$(xargs <out)" '1 2 3 4 5 6 7 8 kept [] 0 1'
    expect_cases 000001-add.cl
    expect_equal "$(echo cache/*/*)" 'cache/hashcat/kernel cache/other/file'
}

test_a_library_with_a_shared_header_is_joined() {
    only_drivers oclgrind
    on_driver pocl
    expect_unchanged library
    expect_cases 000001-add.cl
    expect_same_outputs oclgrind
}

test_a_build_that_fails_after_its_call_leaves_a_case() {
    on_driver pocl
    expect_unchanged async
    expect_cases 000001-build.cl 000002-add.cl
    rm -r cases
    on_faulty_driver 'wrong if=nothing'
    APP_ENV+=(FAULTY_ASYNC=1)
    expect_unchanged async
    expect_cases 000001-build.cl 000002-add.cl
    expect_text cases/000001-build.cl late
}

test_sub_buffers_and_mapped_memory_replay() {
    only_drivers oclgrind
    on_driver pocl
    expect_unchanged sub-buffers mapped odd-images
    expect_cases 000001-copy.cl 00000{2,3,4}-add.cl 000005-flat.cl
    expect_text err '1 launch of copy not captured: .*argument 0, .* partly overlaps argument 2'
    expect_text err '1 launch of deep not captured: .*only 2D'
    expect_text cases/000002-add.cl 'int\[8\] repeat 7'
    expect_text cases/000003-add.cl 'int\[8\] 100 101'
    expect_text cases/000004-add.cl 'int\[8\] 200 201'
    expect_same_outputs oclgrind
}

test_shared_virtual_memory_becomes_buffers() {
    only_drivers oclgrind
    on_driver pocl
    expect_unchanged svm
    expect_equal "$(xargs <out)" '55 65527 65527'
    expect_cases 00000{1,2,3}-copy.cl
    expect_text cases/000002-copy.cl 'arg_in: 1 buffer int\[9\] 65527 '
    expect_text cases/000002-copy.cl 'argument 1 pointed 262108 bytes into'
    expect_text cases/000003-copy.cl 'alias: 0 of 1 offset 4096 '
    expect_same_outputs oclgrind
}

test_pointers_stored_in_memory_are_named() {
    on_driver pocl
    expect_unchanged svm-pointers
    expect_cases 000001-plain.cl
    expect_text err '1 launch of typed not captured: argument 0 holds pointers'
    expect_text err '1 launch of cast not captured: argument 0 holds pointers'
    expect_text err '1 launch of declared not captured: it follows pointers'
}

test_events_order_launches_across_queues() {
    on_driver pocl
    expect_unchanged queues
    expect_equal "$(grep -ho 'repeat [0-9]*' cases/*.cl | xargs)" 'repeat 50 repeat 51 repeat 61'
}

test_threads_that_share_a_queue_each_get_their_own_inputs() {
    on_driver pocl
    expect_unchanged shared-queue
    expect_equal "$(sed -n 's/.*int\[8\] \([0-9]*\) .*/\1/p' cases/*.cl | xargs)" "$(echo {0..19})"
}

test_launches_are_followed_through_fork_and_exec() {
    on_driver oclgrind
    APP_ENV+=(OCLGRIND_NUM_THREADS=1)
    expect_unchanged fork
    expect_equal "$(sed -n 's/^arg_in: 1 int //p' cases/*.cl | xargs)" '1 10 100'
    rm -r cases
    expect_unchanged exec
    expect_equal "$(sed -n 's/^arg_in: 1 int //p' cases/*.cl | xargs)" '7 0 10 100 1000'
}

test_a_command_buffer_is_counted() {
    need_driver pocl 3.1
    on_driver pocl
    expect_unchanged command-buffer
    expect_text err '1 launch of a command buffer not captured'
}

test_a_command_that_cannot_be_captured_is_said() {
    on_driver oclgrind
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
