#!/bin/bash
# A real upgrade: PoCL 3.1 to 7.1 and back, under one name. Run by `make check-upgrade`.
# shellcheck source=tests/e2e/lib.sh
. "$(dirname "$0")/lib.sh"
. "$SOURCE_DIR/tests/e2e/daemon-lib.sh"

# sweep_with ICD
sweep_with() {
    cat base.conf - >"$CLBUGD_CONFIG" <<<"[driver cpu]"$'\n'"icd = $1"
    expect_status 0 clbugd --once --kernels k --driver cpu
    bugctl list
}

# expect_statuses PRINTF_BUG BARRIER_BUG
expect_statuses() {
    expect_bugs "map(.status) == [\"$1\", \"$2\"]"
}

test_an_upgrade_fixes_one_bug_and_leaves_the_other() {
    need_driver pocl 3.1
    local old new=${POCL7:?set it to the prefix of PoCL 7.1}/etc/OpenCL/vendors/pocl.icd
    old=$(jq -r '.drivers[] | select(.name == "pocl") | .library' "$(drivers_file)")
    only_drivers oclgrind rusticl
    cat "$CLBUGD_CONFIG" - >base.conf <<<$'[daemon]\nreduce_time = 10'
    mkdir k
    cp "$KERNELS/printf-wide-vector.cl" k
    sweep_with "$old"
    cp "$KERNELS/untaken-barrier-ragged-loop.cl" k
    sweep_with "$old"
    expect_statuses open open

    sweep_with "$new"
    expect_statuses fixed open
    expect_bugs '.[0] | (.version | startswith("3.1")) and (.fixed_in | startswith("7.1"))'
    sweep_with "$old"
    expect_statuses regressed open
}

run_tests
