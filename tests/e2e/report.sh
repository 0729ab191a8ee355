#!/bin/bash
# bugctl show and export: what a report holds, and how it reads.
# shellcheck source=report-lib.sh
. "$(dirname "$0")/report-lib.sh"

WRONG='{version: "2.0", runs: 20, failures: 5,
    evidence: {detail: "argument 0 differs", options: "-cl-std=CL1.2", votes: ["pocl"],
        checks: ["no data race"], others: [{driver: "pocl", version: "3.1", outcome: "pass", detail: ""}],
        mismatch: {launch: 0, kind: "value", argument: 0, type: "int", element: 1, differing: 1,
            total: 2, determined: 2, expected: "41", range: "40 to 41", actual: "42",
            window: {start: 0, expected: ["7", "41"], actual: ["7", "42"], differs: [false, true]}}},
    summary: {tokens_before: 900, tokens: 20, complete: true, hidden_by: ["-cl-opt-disable"],
        twin: {edit: "no cast", diff: "-old\n+new\n", source: "new", workaround: true}}}'

test_every_form_of_a_report_tells_the_whole_story() {
    stage 1 "$WRONG"
    fix 1 3.0
    expect_status 0 bugctl export 1 new/folder
    expect_status 0 bugctl show 1
    local fact
    for fact in 'demo: bug 1' 'out\[0\] = 1' 'in 5 of 20 runs' 'element 1; 1 of 2' '41 +42 +<- differs' \
        'pocl.* pass on .?3\.1' 'no data race' 'Hidden by.*-cl-opt-disable' '\+new' 'First bad.*2\.0' \
        'Fixed in.*3\.0' "$(uname -m)" '900 to 20 tokens' 'Determined.* 2 of 2 elements' \
        'Allowed range.*40 to 41'; do
        expect_text out "$fact"
        expect_text new/folder/report.md "$fact"
    done
    expect_no_text out '\*\*|```'
    expect_text new/folder/case.cl 'out\[0\] = 1'

    expect_status 0 bugctl show 1 --json
    expect_equal "$(jq -S . out)" "$(jq -S . new/folder/report.json)"
    expect_equal "$(jq -r .repro_c out)" "$(cat new/folder/repro.c)"
    local brief='{id, driver, outcome, status, title, hits}'
    expect_equal "$(jq "$brief" out)" "$(bugctl list --json | jq ".bugs[0] | $brief")"
    expect_valid_reports out
    jq 'del(.case.source)' out >broken.json
    expect_status 1 expect_valid_reports broken.json
}

test_a_real_bug_is_reported_with_its_machine() {
    need_driver rusticl 22.3
    only_drivers oclgrind rusticl
    mkdir kernels
    cp "$KERNELS/mesa-sext-of-trunc.cl" kernels
    clbugd --once --kernels kernels --driver rusticl
    bugctl export 1 bug
    expect_valid_reports bug/report.json
    expect_json bug/report.json '.case.reduced and .mismatch.expected != .mismatch.actual and
        (.checks | length > 0) and .machine.package.name == "mesa-opencl-icd"'
    expect_json bug/report.json '.mismatch | .determined == .total and .range == null'
    expect_text bug/report.md 'Determined.* [1-9][0-9]* of [0-9]+ elements'
    expect_no_text bug/report.md 'Allowed range'
    build_repro bug
    expect_status 1 bug/repro
    expect_text out 'expected .*, actual'
    expect_status 0 bug/repro oclgrind
}

test_text_from_kernels_and_drivers_stays_text() {
    need_program cmark-gfm
    stage_hostile
    bugctl export 1 bug
    expect_valid_reports bug/report.json
    build_repro bug
    cmark-gfm --unsafe -e autolink -e strikethrough -e table bug/report.md >report.html
    expect_inert report.html
    expect_no_text bug/report.md $'^/|^<!--|\e'
    expect_status 0 bugctl show 1
    expect_no_text out $'\e'
}

test_bytes_that_are_not_utf8_lose_no_report() {
    stage 1
    sqlite3 "$STATE_DIRECTORY"/*.db "UPDATE bugs SET title = CAST(x'6f6bff6f6b' AS TEXT)"
    expect_status 0 bugctl show 1 --json
    expect_json out '.title == "ok\ufffdok"'
}

test_mistakes_are_named() {
    expect_status 2 bugctl show 1
    stage 1
    expect_status 2 bugctl show 9
    expect_text err 'no bug 9'
    expect_status 2 bugctl export one folder
    : >file
    expect_status 2 bugctl export 1 file
    expect_text err 'file'
    expect_status 2 bugctl outbox retry 9
    expect_text err 'no message 9'
    expect_status 2 bugctl tracker test absent
    expect_text err 'no tracker'
    expect_status 2 bugctl outbox retry --bug 9
    expect_text err 'no bug 9'
    expect_status 2 bugctl outbox retry --tracker absent
    expect_text err 'no tracker'
    expect_status 2 bugctl report 1 --tracker absent
    expect_text err 'no tracker'
}

run_tests
