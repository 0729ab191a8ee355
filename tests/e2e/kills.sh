#!/bin/bash
# The daemon is killed at random moments while it finds, reduces and delivers, and the trackers
# return 500 and 429, hang, and drop connections after accepting. ROUNDS and SEED choose the run.
# shellcheck source=report-lib.sh
. "$(dirname "$0")/report-lib.sh"
# shellcheck source=faulty-lib.sh
. "$(dirname "$0")/faulty-lib.sh"
# shellcheck source=daemon-lib.sh
. "$(dirname "$0")/daemon-lib.sh"

ROUNDS=${ROUNDS:-8}
SEED=${SEED:-1}
# The faulty driver has a bug of its own for each of these.
CALLS=(min max hadd rhadd)

requests() {
    cat {gitea,gitlab,hook}/requests.jsonl | wc -l
}

# reached PID COUNT: the trackers have had that many requests, or the daemon has ended.
reached() {
    [ "$(requests)" -ge "$2" ] || ! kill -0 "$1" 2>/dev/null
}

# The faulty driver's bugs keep the sweep and the reducer busy; staged ones keep every kind of message coming.
add_work() {
    local round=$1 older=$((RANDOM % $1 + 1)) id
    if [ $((round % 10)) = 1 ]; then
        write_case "k/$round.cl" "${CALLS[round / 10 % ${#CALLS[@]}]}(x, 7) + $round" $((7 + round))
    fi
    stage "$round"
    [ $((round % 3)) = 0 ] || return 0
    id=$(bugctl list --json | jq ".bugs[] | select(.title == \"demo: bug $older\" and .status != \"fixed\").id")
    if [ "$id" ]; then
        stage "$older" "{fixes: $id, version: \"good $round\"}"
    else
        regress "$older" "bad $round"
    fi
}

# Half of the kills come after a time, and half on the heels of a request.
kill_once() {
    local target=$(($(requests) + RANDOM % 20 + 1))
    clbugd --once --kernels k --driver faulty 2>>daemon.log &
    local daemon=$! status=0
    if [ $((RANDOM % 2)) = 0 ]; then
        sleep "0.$((RANDOM % 900 + 100))"
    else
        until reached "$daemon" "$target"; do sleep 0.01; done
    fi
    kill -9 "$daemon" 2>/dev/null || true
    wait "$daemon" || status=$?
    [ "$status" = 0 ] || [ "$status" = 137 ] || fail "clbugd exited with $status: $(tail daemon.log)"
    [ "$status" = 0 ] || kills=$((kills + 1))
}

check_database() {
    expect_equal "$(sqlite3 "$STATE_DIRECTORY"/*.db 'PRAGMA integrity_check; PRAGMA foreign_key_check')" ok
    bugctl list --json | jq -r '.bugs[] | select(.status != "new").id' | sort >ids.now
    expect_equal "$(comm -23 ids.before ids.now)" ''
    mv ids.now ids.before
}

# Each bug has one issue in the right state, and no comment is there twice. A bug that was fixed
# before it could be filed has none.
check_forge() {
    jq -n --slurpfile bugs reports.json --slurpfile issues "$1/issues.json" '$bugs | map(. as $bug |
        {id, status, issues: $issues[0] | map(select(.body | contains("bug \($bug.markers[0]) ")))})' >filed.json
    # shellcheck disable=SC2016 # the variable is jq's
    expect_json filed.json 'all((.issues | map(.state)) as $states |
        if .status == "fixed" then $states == ["closed"] or $states == [] else $states == ["open"] end)'
    expect_equal "$(jq 'map(.issues[]) | length' filed.json)" "$(jq length "$1/issues.json")"
    expect_json "$1/issues.json" 'all(.comments | length == (unique | length))'
}

# Once retries are told by their id, the webhook has had each bug's history, in order.
check_webhook() {
    received hook | jq -c 'map(select(.status == 200)) | unique_by(.headers["webhook-id"]) | sort_by(.time) |
        group_by(.body.id) | map(map(.body.event))' >events.json
    expect_equal "$(cat events.json)" "$(jq -sc 'map(.history | map(.kind) - ["found"])' reports.json)"
}

test_kills_lose_nothing_and_repeat_nothing() {
    local name round id kills=0 rules=()
    for name in "${CALLS[@]}"; do
        rules+=("assert=$name build if=\\b$name\\(")
    done
    use_faulty "${rules[@]}"
    for name in gitea gitlab hook; do
        mkdir "$name"
        echo "$SEED$name" >"$name/chaos"
        start_tracker "$name"
        add_tracker "$name" "${name/hook/webhook}" 'timeout = 1s' 'daily_cap = 10000'
    done
    deliver
    : >ids.before
    RANDOM=$SEED
    for round in $(seq "$ROUNDS"); do
        add_work "$round"
        kill_once
        check_database
    done
    [ "$kills" -gt 0 ] || fail "no kill came in time"

    rm ./*/chaos
    sed -i 's/^timeout = .*/timeout = 5m/' "$CLBUGD_CONFIG"
    bugctl outbox retry >/dev/null
    clbugd --once --kernels k --driver faulty 2>>daemon.log
    check_database
    expect_outbox 'all(.state == "sent" or .state == "dropped")'
    sort -n ids.before | while read -r id; do
        bugctl show "$id" --json
    done >reports.json
    expect_equal "$(jq -s 'map(select(.driver == "demo")) | length' reports.json)" "$ROUNDS"
    expect_json <(jq -s . reports.json) 'any(.driver == "faulty")'
    check_forge gitea
    check_forge gitlab
    check_webhook
    echo "# $ROUNDS rounds, $kills kills, $(wc -l <ids.before) bugs, $(jq length gitea/issues.json) and" \
        "$(jq length gitlab/issues.json) issues, $(jq '.outbox | length' outbox.json) messages, $(requests) requests" >&3
}

run_tests 3>&1
