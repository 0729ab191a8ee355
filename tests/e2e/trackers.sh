#!/bin/bash
# Delivery, against loopback servers that follow each service's documented replies.
# shellcheck source=report-lib.sh
. "$(dirname "$0")/report-lib.sh"

set_up() {
    only_drivers oclgrind
    start_tracker tracker
}

expect_issues() {
    expect_json tracker/issues.json "$1"
}

expect_no_leak() {
    bugctl outbox >shown
    bugctl report 1 --dry-run >>shown
    bugctl show 1 --json >>shown
    ! grep -ra "$1" daemon.log shown "$STATE_DIRECTORY" || fail "a secret has leaked"
}

test_a_webhook_gets_each_event_once_signed_and_in_order() {
    set_up
    local key=c2lnbmluZyBrZXkgb2YgdGhlIHRlc3QsIDMyIGJ5dGU=
    echo "whsec_$key" >hook.secret
    add_tracker hook webhook "secret_file = $PWD/hook.secret"
    stage 1
    tracker_fault POST drop
    deliver
    fix 1 2.0
    regress 1 3.0
    expect_outbox 'map(.state) == ["pending", "held", "held"]'
    deliver
    deliver
    expect_received 'map(.body.event) == ["opened", "opened", "fixed", "regressed"]'
    expect_received 'map(.headers["webhook-id"]) | .[0] == .[1] and (unique | length) == 3'

    jq '.[3].body' received.json >body.json
    expect_valid_reports body.json
    local mac
    mac=$(jq -j '.[3] | "\(.headers["webhook-id"]).\(.headers["webhook-timestamp"]).\(.text)"' received.json |
        openssl dgst -sha256 -hmac "$(base64 -d <<<$key)" -binary | base64)
    expect_received ".[3].headers[\"webhook-signature\"] == \"v1,$mac\""
    expect_no_leak "$key"
}

test_a_mistyped_driver_is_reported() {
    set_up
    local mistake="tracker team gets no bugs from .driver = oclgrnid.: .* has oclgrind"
    add_tracker team webhook 'driver = oclgrind oclgrnid'
    expect_status 1 bugctl tracker test team
    expect_text out "$mistake"
    expect_status 1 bugctl doctor
    expect_text out "^tracker +problem +$mistake"
    deliver
    expect_text daemon.log "$mistake"

    # The staged bug's driver is known only to the database, as after a merge.
    sed -i 's/oclgrnid/demo/' "$CLBUGD_CONFIG"
    stage 1
    expect_status 0 bugctl tracker test team
}

# Every write is accepted and then left unanswered once, so each step has to find its own trace.
issue_lives_once() {
    set_up
    add_tracker team "$1" 'label = opencl, driver bug'
    expect_status 0 bugctl tracker test team
    stage_hostile
    tracker_fault POST drop
    deliver
    stage_case hostile.cl '{fixes: 1, version: "2.0"}'
    tracker_fault POST drop
    deliver
    expect_issues ".[0].state == \"open\" and .[0].labels == $2"
    deliver
    expect_issues '.[0].state == "closed"'
    stage_case hostile.cl '{version: "3.0", outcome: "crash"}'
    tracker_fault "$3" drop
    deliver
    deliver
    expect_issues 'length == 1 and .[0].state == "open" and (.[0].title | test("@victim|#1") | not) and
        (.[0].comments | length == 2 and (.[0] | test("Fixed.*2.0")) and (.[1] | test("Regressed.*3.0")))'
    expect_outbox 'all(.state == "sent" and .url == "https://tracker.invalid/issues/1")'
    expect_no_leak "$TOKEN"
}

test_github_opens_closes_and_reopens_once() {
    issue_lives_once github '["opencl", "driver bug"]' PATCH
}

test_gitlab_opens_closes_and_reopens_once() {
    issue_lives_once gitlab '"opencl,driver bug"' PUT
}

test_gitea_opens_closes_and_reopens_once() {
    issue_lives_once gitea '[7, 9]' PATCH
}

test_slack_gets_plain_notes_and_its_url_stays_secret() {
    set_up
    add_tracker chat slack
    stage_hostile
    tracker_fault POST echo
    deliver
    expect_outbox '.[0].state == "refused" and (.[0].detail | contains("/slack/"))'
    expect_no_leak "$TOKEN"
    bugctl outbox retry 1
    deliver
    expect_received '.[1] | .status == 200 and (.body.text | test("Bug 1 opened") and (test("<|@victim") | not))'
}

# blame_as ID RELEASE: that release fixes the bug, which is in one pass with all the others.
blame_as() {
    stage "$1" "{blames: $1, culprit: {stage: \"optimiser\", pass: \"gvn\"}, versions: {first_fixed: \"$2\"}}"
}

test_a_join_and_a_split_are_one_comment_each() {
    set_up
    add_tracker team github
    add_tracker hook webhook
    stage 1
    stage 2
    deliver
    blame_as 1 5.0
    blame_as 2 5.0
    tracker_fault POST drop
    tracker_fault POST drop
    deliver
    deliver
    expect_issues 'map(.comments | length) == [0, 1] and (.[1].comments[0] | test("same cause as #1"))'
    blame_as 2 6.0
    deliver
    expect_issues 'map(.comments | length) == [0, 2] and (.[1].comments[1] | test("^Split"))'
    expect_outbox 'all(.state == "sent") and length == 8'
    expect_received 'map(select(.body.event_detail?).body.event) | unique == ["joined", "split"]'
    jq 'map(select(.body.event_detail?))[0].body' received.json >body.json
    expect_valid_reports body.json
}

test_two_machines_share_an_issue_among_many() {
    set_up
    add_tracker team gitea
    stage 1 '{signature: "one cause"}'
    deliver
    kill "$!"
    # Newer issues push it to a later page, and a pull request quotes its markers.
    jq '. + [range(2; 120) as $n | .[0] + {number: $n} +
        if $n == 119 then {pull_request: {}} else {body: null} end]' tracker/issues.json >many.json
    rm -r tracker "$CLBUGD_CONFIG"
    mkdir tracker
    mv many.json tracker/issues.json
    set_up
    add_tracker team gitea
    use_machine second
    stage 2 '{signature: "one cause", version: "1.1"}'
    stage 3 '{signature: "one cause", driver: "another"}'
    deliver
    expect_issues 'length == 120 and (.[0].comments | length == 1 and (.[0] | test("Also seen.*1.1")))'
    use_machine third
    stage 2 '{signature: "one cause", version: "1.1"}'
    deliver
    expect_issues 'length == 120 and (.[0].comments | length == 1)'
}

test_a_large_github_project_is_read_by_its_cursors() {
    mkdir tracker
    jq -nc '[range(1; 10002) | {number: ., title: "t", body: "", state: "open"}]' >tracker/issues.json
    set_up
    add_tracker team github
    stage 1
    deliver
    expect_issues 'length == 10002'
}

test_a_token_follows_no_link_to_another_server() {
    start_tracker other
    local other=$TRACKER_URL
    set_up
    add_tracker team github
    stage 1
    tracker_fault GET link "$other/repos/team/bugs/issues"
    deliver
    expect_issues 'length == 1'
    expect_equal "$(received other)" '[]'
}

test_a_renamed_gitlab_project_still_takes_issues() {
    set_up
    add_tracker team gitlab
    sed -i 's|team/bugs|team/old|' "$CLBUGD_CONFIG"
    stage 1
    deliver
    fix 1 2.0
    deliver
    expect_issues 'map([.state, (.comments | length)]) == [["closed", 1]]'
}

test_a_label_of_the_gitea_organisation_is_found() {
    set_up
    echo yes >tracker/organisation
    add_tracker team gitea 'label = opencl, compiler'
    expect_status 0 bugctl tracker test team
    stage 1
    deliver
    expect_issues 'map(.labels) == [[7, 11]]'
}

test_a_webhook_is_tried_again_unless_it_is_gone() {
    set_up
    add_tracker hook webhook
    stage 1
    tracker_fault POST 404
    deliver
    deliver
    stage 2
    tracker_fault POST 410
    deliver
    expect_outbox 'map([.state, .attempts]) == [["sent", 2], ["refused", 1]]'
}

test_of_two_issues_filed_at_once_the_older_stays() {
    set_up
    add_tracker team gitlab
    stage 1
    deliver
    use_machine second
    stage 1
    tracker_fault GET none
    tracker_fault GET stale
    deliver
    expect_issues 'map(.state) == ["open", "closed"] and .[1].comments == ["Duplicate of #1"]'
    expect_outbox '.[0].url | endswith("/1")'
}

test_a_refusal_is_kept_and_blocks_nothing_else() {
    set_up
    add_tracker a github
    add_tracker b webhook
    add_tracker c webhook 'driver = pocl, another'
    stage 1
    stage 2 '{driver: "another"}'
    tracker_fault GET echo
    deliver
    deliver
    expect_outbox 'map([.bug, .tracker, .state, .attempts]) == [[1, "a", "refused", 1],
        [1, "b", "sent", 1], [2, "a", "sent", 1], [2, "b", "sent", 1], [2, "c", "sent", 1]]'
    expect_status 0 bugctl outbox --unsent
    expect_text out 'refused.*HTTP 403'
    expect_no_leak "$TOKEN"
    bugctl report 1
    deliver
    expect_outbox 'all(.state == "sent")'
}

test_rate_limits_pause_the_whole_tracker() {
    set_up
    add_tracker team github
    stage 1
    stage 2
    local fault least requests=0
    for fault in '429 600:590' '503 600:590' 'exhausted 600:590' 'secondary:50'; do
        least=${fault#*:}
        tracker_fault GET "${fault%:*}"
        deliver
        requests=$((requests + 1))
        expect_received "length == $requests"
        expect_outbox "all(.state == \"pending\" and (.next_attempt | fromdate) > $(jq '.[-1].time' received.json) + $least)"
        bugctl outbox retry
    done
    deliver
    expect_received 'map(select(.method == "POST").time) | length == 2 and .[1] - .[0] >= 1'
}

test_the_daemon_retries_by_itself_and_stops_in_mid_request() {
    set_up
    add_tracker hook webhook 'timeout = 10m'
    stage 1
    tracker_fault POST 500
    tracker_fault POST hang
    mkdir no-kernels
    clbugd --kernels no-kernels &
    local daemon=$!
    wait_for 120 test ! -s tracker/faults
    wait_for 60 grep -q '"status": 0' tracker/requests.jsonl
    expect_received '.[1].time - .[0].time >= 5'
    kill "$daemon"
    wait "$daemon"
    expect_outbox ".[0] | .state == \"pending\" and .attempts == 2 and
        (.next_attempt | fromdate) >= $(jq '.[0].time' received.json) + 15"
}

test_an_added_case_waits_for_approval() {
    set_up
    add_tracker public gitea
    add_tracker private webhook 'approval = no'
    stage 1 '{added: true}'
    deliver
    expect_received 'map(.path) == ["/private"]'
    expect_outbox 'any(.state == "held" and (.detail | contains("bugctl approve 1")))'
    bugctl approve 1
    deliver
    expect_issues 'length == 1'
}

test_the_daily_cap_stops_a_flood_but_not_a_fix() {
    set_up
    add_tracker hook webhook 'daily_cap = 2'
    stage 1
    stage 2
    stage 3
    deliver
    fix 1 2.0
    deliver
    expect_received 'map([.body.id, .body.event]) == [[1, "opened"], [2, "opened"], [1, "fixed"]]'
    expect_outbox '.[2].detail == "the daily cap of 2 is reached"'
    sqlite3 "$STATE_DIRECTORY"/*.db 'UPDATE outbox SET settled_at = settled_at - 86400'
    deliver
    expect_outbox 'all(.state == "sent")'
}

test_a_late_tracker_gets_the_open_bugs_and_one_that_returns_catches_up() {
    set_up
    stage 1
    stage 2
    stage 3
    fix 2 2.0
    bugctl ignore 3
    deliver_with --webhook "$TRACKER_URL/hook"
    deliver
    fix 1 2.0
    expect_outbox 'length == 1'
    deliver_with --webhook "$TRACKER_URL/hook"
    expect_received 'map([.body.id, .body.event]) == [[1, "opened"], [1, "fixed"]]'
}

test_issues_follow_bugs_that_are_ignored_joined_or_fixed_early() {
    set_up
    add_tracker team gitlab
    stage 1
    stage 2
    deliver
    stage 3
    stage 4
    bugctl dup 2 1
    bugctl ignore 3
    fix 1 2.0
    fix 4 2.0
    deliver
    expect_issues 'map(.state) == ["closed", "closed"]'
    expect_outbox 'map(select(.bug > 2).state) == ["held", "dropped", "dropped"]'
    bugctl reopen 3
    regress 4 3.0
    deliver
    expect_issues 'map(.title)[2:] == ["demo: bug 3", "demo: bug 4"]'
}

test_neither_a_deleted_issue_nor_an_unreadable_bug_stops_delivery() {
    set_up
    add_tracker team gitlab
    stage 1
    stage 2
    sqlite3 "$STATE_DIRECTORY"/*.db "UPDATE cases SET text = '/*! [no such section] !*/' WHERE text LIKE '%= 1;%'"
    deliver
    expect_outbox 'map(.state) == ["pending", "sent"] and (.[0].detail | contains("the case of bug 1"))'
    sqlite3 "$STATE_DIRECTORY"/*.db 'UPDATE outbox SET issue = 99'
    fix 2 2.0
    deliver
    expect_issues 'map(.state) == ["closed"]'
}

test_a_deleted_issue_keeps_no_other_of_a_joined_bug_open() {
    set_up
    add_tracker team gitlab
    stage 1
    stage 2
    stage 3
    deliver
    bugctl dup 2 3 1
    sqlite3 "$STATE_DIRECTORY"/*.db 'UPDATE outbox SET issue = 99 WHERE bug_id = 1'
    fix 1 2.0
    deliver
    expect_issues 'map(.state) == ["closed", "closed", "closed"]'
}

test_a_dry_run_shows_what_is_then_sent() {
    set_up
    add_tracker team github 'label = opencl'
    add_tracker hook webhook
    add_tracker chat slack
    seq -f '// line %g of a kernel that is too long for an issue' 3000 >long.cl
    echo 'kernel void k(void) {}' >>long.cl
    stage_case long.cl
    expect_status 0 bugctl report 1 --dry-run --json
    expect_received 'length == 0'
    deliver
    expect_received 'map(select(.method == "POST").status) | sort == [200, 200, 201]'
    expect_equal "$(jq -S '[.messages[].requests[].body] | sort' out)" \
        "$(jq -S 'map(select(.method == "POST").body) | sort' received.json)"
}

test_a_token_follows_no_redirect_to_another_server() {
    start_tracker other
    local other=$TRACKER_URL
    start_tracker tracker
    add_tracker team gitlab
    add_tracker hook webhook
    tracker_fault GET 301 "$TRACKER_URL/api/v4/projects/team%2Fbugs"
    expect_status 0 bugctl tracker test team
    tracker_fault GET 301 "$other/api/v4/projects/team%2Fbugs"
    expect_status 1 bugctl tracker test team
    expect_text out 'redirect'
    tracker_fault POST 307 "$TRACKER_URL/elsewhere"
    expect_status 1 bugctl tracker test hook
    expect_equal "$(received other)" '[]'
}

test_tls_is_verified() {
    mkdir tracker
    openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test \
        -addext subjectAltName=IP:127.0.0.1 -keyout key.pem -out certificate.pem
    cat key.pem certificate.pem >tracker/tls.pem
    start_tracker tracker
    add_tracker stranger webhook
    add_tracker known webhook "ca_file = $PWD/certificate.pem"
    expect_status 1 bugctl tracker test stranger
    expect_text out 'certificate.*ca_file'
    expect_status 0 bugctl tracker test known
    expect_received 'map(.path) == ["/known"]'
}

test_tracker_test_names_what_is_wrong() {
    start_tracker tracker
    add_tracker team gitea 'label = absent'
    expect_status 1 bugctl tracker test team
    expect_text out "no label 'absent'"
    echo other-token >team.secret
    expect_status 1 bugctl tracker test team --json
    expect_json out '.ok == false and (.detail | contains("HTTP 401"))'
    printf 'two\nlines\n' >team.secret
    expect_status 1 bugctl tracker test team
    expect_text out 'team.secret must hold the token and nothing else'

    sed -i 's/^secret_file.*/credential = token/; /^label/d' "$CLBUGD_CONFIG"
    echo "$TOKEN" >token
    expect_status 1 env -u CREDENTIALS_DIRECTORY bugctl tracker test team
    expect_status 0 env CREDENTIALS_DIRECTORY="$PWD" bugctl tracker test team
}

run_tests
