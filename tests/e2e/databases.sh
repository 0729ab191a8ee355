#!/bin/bash
# Every database in tests/databases, each made by an earlier release, must still serve in full.
# shellcheck source=report-lib.sh
. "$(dirname "$0")/report-lib.sh"
. "$SOURCE_DIR/tests/e2e/daemon-lib.sh"
. "$SOURCE_DIR/tests/e2e/http-lib.sh"
. "$SOURCE_DIR/tests/e2e/faulty-lib.sh"
. "$SOURCE_DIR/tests/e2e/tracker-lib.sh"

STATUSES='["duplicate", "fixed", "ignored", "new", "open", "regressed"]'

# with_each FUNCTION: runs it with a copy of each database as the state directory.
with_each() {
    local database
    for database in "$SOURCE_DIR"/tests/databases/*.sql; do
        echo "with $database"
        rm -rf "$STATE_DIRECTORY" merged
        mkdir -p "$STATE_DIRECTORY"
        sqlite3 -bail "$STATE_DIRECTORY/clbugd.db" <"$database" >/dev/null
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

# The columns that the first release had, of the rows that no upgrade may change.
rows() {
    query 'SELECT id, driver, status, duplicate_of, title, hits, needs_approval FROM bugs;
        SELECT id, digest, name, origin, private, added_at, text FROM cases;
        SELECT id, case_id, build_id, outcome, verdict, detail, bug_id FROM outcomes;
        SELECT id, bug_id, original_id, reduced_id, evidence, summary FROM reproducers;
        SELECT driver, key, bug_id FROM keys ORDER BY 1, 2, 3;
        SELECT bug_id, case_id FROM hits; SELECT id, bug_id, kind FROM events;
        SELECT id, uid, event_id, state FROM outbox'
}

upgrade() {
    rows >before
    expect_status 0 bugctl status
    rows | diff before -
    expect_equal "$(query 'SELECT kind, count(*) FROM keys GROUP BY 1' | xargs)" \
        'case|7 construct|5 kernel|3 signature|4'
    write_random_case random.cl 300
    expect_status 0 bugctl add random.cl
    expect_text out 'already added'
}

# The faults are still there, in driver builds that it has not seen.
sweep_again() {
    local bugs waiting
    use_faulty FAULTY_VERSION=9 'crash site=2 if=rotate' 'wrong if=mul24' \
        'build-error if=popcount' 'api-error if=hadd'
    query "SELECT writefile('k/' || id || '.cl', text) FROM cases WHERE origin = 'given'" >/dev/null
    bugs=$(query 'SELECT id, status FROM bugs')
    waiting=$(query "SELECT json_group_array(bug_id) FROM outbox JOIN bugs b ON b.id = bug_id
        WHERE state = 'pending' AND NOT needs_approval")
    start_tracker tracker
    once --webhook "$TRACKER_URL/hook"
    expect_outcomes 'map(select(.version == "9").bug) | unique | length == 3' --verdict driver-bug
    expect_equal "$(query 'SELECT id, status FROM bugs')" "$bugs"
    expect_received "length > 0 and map(.body.id) == $waiting"
}

test_an_upgrade_keeps_every_row_and_the_identity_of_cases() {
    with_each upgrade
}

test_pending_messages_go_and_nothing_is_filed_again() {
    with_each sweep_again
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
