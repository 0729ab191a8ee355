#!/bin/bash
# bugctl triage, around tests/capture/pipeline.c.
# shellcheck source=lib.sh
. "$(dirname "$0")/lib.sh"
# shellcheck source=faulty-lib.sh
. "$(dirname "$0")/faulty-lib.sh"
# shellcheck source=tracker-lib.sh
. "$(dirname "$0")/tracker-lib.sh"

APP=$BUILD_DIR/tests/capture/application

expect_verdicts() {
    expect_equal "$(jq -r '[.launches[] | .kernel + ":" + .verdict] | join(" ")' out)" "$*"
}

test_a_real_bug_that_few_late_items_reach_is_named_and_reduced() {
    need_driver rusticl 22.3
    need_program cc
    only_drivers rusticl oclgrind
    expect_status 1 bugctl triage --json --driver rusticl -o found -- "$APP" pipeline
    expect_verdicts fill:ok blur:ok grade:driver-bug mirror:ok scale:ok
    expect_json out '.reports | length == 1 and (.[0] | .kernel == "grade" and .tokens < 80 and
        .case == "found/case.cl" and .report == "found/report.md" and .driver == "rusticl")'
    expect_text found/report.md rusticl
    [ "$(stat -c %s found/case.cl)" -lt 2000 ] || fail "its buffers were not cut"
    expect_equal "$(cd found && echo .c* ./*/*.cl)" '.c* ./launches/000001-grade.cl'
    expect_status 1 bugctl run --json --driver rusticl found/case.cl
    expect_json out '.results[0].verdict == "driver-bug"'
    cc found/repro.c -lOpenCL -o repro
}

test_when_all_is_well_it_counts_the_launches() {
    only_drivers oclgrind
    expect_status 0 bugctl triage --driver oclgrind -o found -- "$APP" chain
    expect_text out '^5 of 5 launches were judged, and no driver was found at fault'
    expect_text out '^1 +add +3 +oclgrind +pass +ok'
    expect_text err 'judged 0 of 4 launches'
    expect_equal "$(ls -A found)" ''
}

test_a_race_is_named_with_its_line_and_a_later_launch_is_still_judged() {
    only_drivers oclgrind
    faulty_driver 'wrong if=\*7'
    expect_status 1 bugctl triage --json --driver faulty -o found -- "$APP" racy
    expect_verdicts scale:ok tally:invalid-kernel scale:driver-bug
    expect_json out '.launches[1] | .line == 31 and (.source_line | startswith("out[n] +="))'
    expect_json out '.reports | length == 1 and .[0].launch == 3'
    expect_status 1 bugctl check "$(jq -r '.launches[1].case' out)"
    expect_text out data-race
}

test_a_launch_that_kills_the_application_is_reported_and_filed_once() {
    only_drivers oclgrind
    faulty_driver 'crash if=add_sat'
    # shellcheck disable=SC2119 # it takes no rules here
    start_tracker
    printf '[tracker hook]\ntype = webhook\nurl = %s/hook\n' "$TRACKER_URL" >>"$CLBUGD_CONFIG"
    expect_status 1 bugctl triage --json --driver faulty -o kept -- "$APP" chain
    expect_json out '.signal == 11 and (.launches[-1] | .kernel == "clip" and .outcome == "crash")'
    [ ! -e "$STATE_DIRECTORY" ] || fail "without --file there is no state"
    for _ in 1 2; do
        expect_status 1 bugctl triage --json --file --driver faulty -o found -- "$APP" chain
        expect_json out '.reports[0].bug == 1'
    done
    expect_received 'length == 1 and .[0].body.event == "opened"'
    expect_no_text received.json mix_up
}

test_the_time_bounds_the_job_and_what_is_left_is_listed() {
    only_drivers oclgrind
    faulty_driver 'hang=asleep if=add_sat'
    expect_status 0 bugctl triage --json --time 8 --driver faulty -o found -- "$APP" chain
    expect_text err 'ended after its half of --time'
    expect_json out '.launches[-1] | .verdict == "inconclusive" and (.detail | test("no time"))'
    expect_json out '.judged < .total'
}

test_a_command_with_no_launch_is_not_called_well() {
    only_drivers oclgrind
    expect_status 2 bugctl triage -o found -- true
    expect_text err 'never loaded'
    expect_status 2 bugctl triage --file -o found -- true
    expect_text err 'tracker'
    expect_status 2 bugctl triage --driver nosuch -o found -- touch ran
    [ ! -e ran ] || fail "the command ran"
}

test_reduce_writes_the_same_report() {
    need_driver rusticl 22.3
    only_drivers rusticl oclgrind
    expect_status 0 bugctl reduce --driver rusticl -o found/ "$KERNELS/mesa-sext-of-trunc.cl"
    expect_status 0 bugctl reduce --driver rusticl -o small.cl found/case.cl
    local file
    for file in found/{case.cl,repro.c,report.md,report.json} small.report/report.md small.cl; do
        expect_text "$file" 'kernel void'
    done
    [ ! -e "$STATE_DIRECTORY" ] || fail "it made a state directory"
}

run_tests
