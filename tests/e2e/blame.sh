#!/bin/bash
# Naming the culprit, on real bugs and on made ones.
# shellcheck source=tests/e2e/report-lib.sh
. "$(dirname "$0")/report-lib.sh"
. "$SOURCE_DIR/tests/e2e/faulty-lib.sh"
. "$SOURCE_DIR/tests/e2e/daemon-lib.sh"

test_a_pass_that_only_exposes_pocls_fault_is_called_so() {
    need_driver pocl 3.1
    only_drivers pocl oclgrind
    expect_status 0 bugctl blame --json -d pocl --dump ir "$KERNELS/pocl-cond-barrier-tail.cl"
    expect_json out '.culprit | .stage == "work-group" and .pass == "SimplifyCFGPass" and .exposes and
        .avoided_by == "-cl-opt-disable" and (.ir_diff | test("\n-  br i1")) and (.dumps | length) == 2'
    expect_json out '.versions | .first_bad == null and .last_good == null'
    expect_text ir/after.ir '^define .*@entry'
}

test_mesas_two_drivers_file_one_fault_once() {
    need_driver rusticl 22.3
    need_program llvm-spirv-15
    only_drivers rusticl clover oclgrind
    mkdir k
    cp "$KERNELS/mesa-sext-of-trunc.cl" k
    start_tracker tracker
    expect_status 0 clbugd --once --kernels k --driver rusticl --driver clover --webhook "$TRACKER_URL/hook"
    expect_bugs 'length == 1 and (.[0].title | test("^(rusticl|clover): .*sign extension.*back end; also in"))'
    expect_received 'length == 1 and (.[0].body | [.driver] + .culprit.shared_with | sort) == ["clover", "rusticl"]'
    expect_received '.[0].body.culprit.evidence | contains("right results on the checker")'
    jq '.[0].body' received.json >body.json
    expect_valid_reports body.json
}

test_the_report_of_a_reduction_has_its_culprit_if_asked() {
    use_faulty 'wrong unless=-cl-opt-disable if=add_sat\(\w+,'
    write_case a.cl 'add_sat(x, 1)' 8
    expect_status 0 bugctl reduce --json -d faulty -o plain/ a.cl
    expect_json plain/report.json '.culprit.stage == null'
    expect_status 0 bugctl reduce --explain -d faulty -o bug/ a.cl
    expect_text out '^faulty: wrong result from add_sat on int \[optimiser\]$'
    expect_json bug/report.json '.culprit | .stage == "optimiser" and .pass == null'
    expect_text bug/report.md 'Narrowest switch.*-cl-opt-disable'
    expect_text bug/report.md 'Argument 0.*int\[1\]'
}

test_what_no_switch_shows_is_unknown() {
    use_faulty 'wrong if=add_sat'
    write_case a.cl 'add_sat(x, 1)' 8
    write_case fine.cl x 7
    expect_status 0 bugctl blame --json a.cl
    expect_json out '.driver == "faulty" and (.culprit | .stage == null and .pass == null)'
    expect_status 2 bugctl blame -d faulty fine.cl
    expect_text err 'nothing to blame: it does not fail on faulty'
    expect_status 2 bugctl blame 7
}

test_a_cure_by_luck_is_no_cure() {
    export CLBUGD_UNCONFINED=1
    use_faulty "wrong share=50 draws=$PWD/draws if=add_sat"
    write_case k/a.cl 'add_sat(x, 1)' 8
    until bugs_are 'length == 1'; do
        once --reduce-time 0
    done
    for _ in 1 2 3 4; do
        expect_status 0 bugctl blame --json 1
        expect_json out '.culprit.stage == null'
    done
}

test_the_daemon_blames_a_bug_that_had_no_blame() {
    use_faulty 'crash unless=-cl-opt-disable if=add_sat'
    write_case k/a.cl 'add_sat(x, 1)' 8
    once
    expect_bugs '.[0].title | endswith(" [optimiser]")'
    query "UPDATE reproducers SET culprit = NULL, title = 'old'"
    once
    expect_text err 'the culprit of bug 1 is optimiser'
    expect_status 0 bugctl blame 1
    expect_text out 'Stage.*optimiser'
    expect_bugs 'map(.title) == ["old [optimiser]"]'
}

run_tests
