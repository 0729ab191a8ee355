# shellcheck shell=bash
# A tracker on loopback, for tests that source lib.sh. tracker-mock.py says what it can do.
#
#     start_tracker
#     clbugd --once --webhook "$TRACKER_URL/hook" ...
#     received >posts.json
#     expect_json posts.json 'length == 1 and .[0].body.event == "opened"'

# start_tracker [DIR]: sets TRACKER_URL. The server ends with the test.
start_tracker() {
    local dir=${1:-tracker} scheme=http
    mkdir -p "$dir"
    [ ! -e "$dir/tls.pem" ] || scheme=https
    python3 "$SOURCE_DIR/tests/e2e/tracker-mock.py" "$dir" &
    wait_for 300 test -s "$dir/port"
    TRACKER_URL=$scheme://127.0.0.1:$(cat "$dir/port")
    export TRACKER_URL
}

# received [DIR]: prints every request so far, as an array of {method, path, headers, body, status}.
received() {
    jq -s . "${1:-tracker}/requests.jsonl"
}

# expect_received FILTER: jq's FILTER must be true of that array.
expect_received() {
    received tracker >received.json
    expect_json received.json "$1"
}

# tracker_fault METHOD FAULT [VALUE]: what the next request with that method meets. A FAULT is a
# status (VALUE is its Retry-After or Location), `hang`, or `drop` to accept it and not answer.
tracker_fault() {
    echo "$*" >>tracker/faults
}
