#!/bin/bash
# Every database in tests/databases, each made by an earlier release, must still serve in full.
# shellcheck source=report-lib.sh
. "$(dirname "$0")/report-lib.sh"
. "$SOURCE_DIR/tests/e2e/daemon-lib.sh"
. "$SOURCE_DIR/tests/e2e/http-lib.sh"

STATUSES='["duplicate", "fixed", "ignored", "new", "open", "regressed"]'

# with_each FUNCTION: runs it with a copy of each database as the state directory.
with_each() {
    local database
    for database in "$SOURCE_DIR"/tests/databases/*.db; do
        echo "with $database"
        rm -rf "$STATE_DIRECTORY" merged
        install -D -m 644 "$database" "$STATE_DIRECTORY/clbugd.db"
        "$1"
    done
}

read_with_commands() {
    local id
    expect_bugs "map(.status) | unique == $STATUSES"
    for id in $(jq '.bugs[].id' bugs.json); do
        expect_status 0 bugctl show "$id"
        expect_text out 'kernel void'
        expect_status 0 bugctl export "$id" "exported/$id"
    done
    expect_valid_reports exported/*/report.json
    jq -s . exported/*/report.json >reports.json
    expect_json reports.json 'any(.driver == "rusticl" and .status == "open" and .case.reduced)'
    expect_outcomes '(map(.verdict) | contains(["ok", "driver-bug", "invalid-kernel"]))
        and any(.case | startswith("seed-"))'
    expect_status 0 bugctl outbox --json
    expect_json out '.outbox | map(.state) | contains(["sent", "held", "pending"])'
    expect_status 0 bugctl status --json
    expect_json out '.bugs.regressed == 1 and .awaiting_approval == 1'
}

read_with_the_dashboard() {
    local route
    start_serve
    for route in bugs search status drivers changes deliveries grid builds bugs/1 bugs/1/context \
        cases/1 'compare?from=1&to=2'; do
        expect_api "$route" 'length > 0'
    done
    expect_http 200 /metrics
    expect_text body '^clbugd_bugs\{driver="rusticl",status="open"\} [1-9]'
    kill "$SERVER"
    wait "$SERVER" || true
}

summary() {
    bugctl list --json "$@" | jq -c '[.bugs[] | [.driver, .status, .needs_approval]
        + if .status == "duplicate" then [] else [.title, .hits, .fixed_in] end] | sort'
    bugctl list --outcomes --limit 0 --json "$@" | jq -c '[.outcomes[] | del(.id, .bug)] | sort'
}

merge_elsewhere() {
    expect_status 0 bugctl merge --json --state-dir merged "$STATE_DIRECTORY"
    expect_json out '.sources[0].hosts == 2'
    expect_equal "$(summary --state-dir merged)" "$(summary)"
    expect_status 0 bugctl merge --json merged
    expect_json out '.sources[0] | .cases + .outcomes + .new_bugs + .updated_bugs + .messages == 0'
}

test_every_command_reads_them() {
    with_each read_with_commands
}

test_the_dashboard_reads_them() {
    with_each read_with_the_dashboard
}

test_they_merge_with_nothing_lost() {
    with_each merge_elsewhere
}

run_tests
