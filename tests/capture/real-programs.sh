#!/bin/bash
# Captures programs that others wrote, and replays them. Run by `make check-capture`, with
# PIGLIT_ROOT set to the folder that holds piglit's bin and tests.
# shellcheck source=../e2e/lib.sh
. "$(dirname "$0")/../e2e/lib.sh"
# shellcheck source=lib.sh
. "$SOURCE_DIR/tests/capture/lib.sh"

PIGLIT_RUNNER=${PIGLIT_ROOT:-}/bin/cl-program-tester
[ -z "$PIGLIT_ROOT" ] || export LD_LIBRARY_PATH=$PIGLIT_ROOT/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}

# expect_replay DRIVER
expect_replay() {
    expect_no_text err 'not captured: [^-]'
    expect_same_outputs "$1"
    echo "# ${FUNCNAME[1]#test_}: $(jq '.results | length' replay.json) launches," \
        "$(grep -c expect_file cases/*.cl | awk -F: '{ n += $NF } END { print n }') outputs" >&3
}

test_clpeak() {
    need_program clpeak
    only_drivers pocl
    on_driver pocl
    # It sizes its launches by the device.
    APP_ENV+=(POCL_MAX_WORK_GROUP_SIZE=4 POCL_MAX_PTHREAD_COUNT=1)
    expect_status 0 capture --outputs --per-kernel 1 -- clpeak --compute-sp --compute-integer
    expect_replay pocl
}

test_pyopencl() {
    /usr/bin/python3 -c 'import pyopencl' || skip 'needs python3-pyopencl'
    only_drivers pocl
    on_driver pocl
    application PYOPENCL_NO_CACHE=1 /usr/bin/python3 "$SOURCE_DIR/tests/capture/arrays.py" >plain
    expect_status 0 capture --outputs -- /usr/bin/python3 "$SOURCE_DIR/tests/capture/arrays.py"
    expect_equal "$(cat out)" "$(cat plain)"
    expect_replay pocl
}

test_piglit() {
    need_program "$PIGLIT_RUNNER"
    only_drivers oclgrind
    on_driver oclgrind
    local name path status
    for name in calls-struct image-read-2d image-write-2d local-memory sampler scalar-arithmetic-int \
        global-offset; do
        # Oclgrind's linear filter fails one of these, with or without capture.
        path=$PIGLIT_ROOT/tests/cl/program/execute/$name.cl status=0
        application "$PIGLIT_RUNNER" "$path" >plain || status=$?
        expect_status $status capture --outputs -- "$PIGLIT_RUNNER" "$path"
        expect_equal "$(cat out)" "$(cat plain)"
        expect_no_text err 'not captured'
    done
    expect_replay oclgrind
}

test_a_bug_of_pocl_goes_from_capture_to_a_reduced_report() {
    need_program "$PIGLIT_RUNNER"
    need_driver pocl 3.1
    only_drivers pocl oclgrind rusticl
    on_driver pocl
    expect_status 1 capture -- "$PIGLIT_RUNNER" "$KERNELS/pocl-cond-barrier-tail.cl"
    expect_status 0 clbugd --once --kernels cases --driver pocl
    bugctl list --json >bugs.json
    expect_json bugs.json '.bugs | length == 1 and .[0].driver == "pocl" and .[0].outcome == "wrong"'
    bugctl export 1 bug
    expect_text bug/case.cl barrier
    sed 's/^/# /' bug/case.cl >&3
}

exec 3>&1
run_tests | tee "$BUILD_DIR/real-programs.log"
! grep -q '^not ok' "$BUILD_DIR/real-programs.log"
