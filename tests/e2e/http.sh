#!/bin/bash
# The dashboard's server: its API, its metrics, and the requests that it turns away.
# shellcheck disable=SC2119 # the helpers' arguments are optional
# shellcheck source=lib.sh
. "$(dirname "$0")/lib.sh"
# shellcheck source=faulty-lib.sh
. "$(dirname "$0")/faulty-lib.sh"
# shellcheck source=daemon-lib.sh
. "$(dirname "$0")/daemon-lib.sh"
# shellcheck source=http-lib.sh
. "$(dirname "$0")/http-lib.sh"

TOKEN=first-token-0123456789

# Two bugs that an update fixes, one that it brings, a pass and an invalid kernel. They are made
# once, for all tests.
serve_bugs() {
    if [ ! -d "$SUITE_DIR/state" ]; then
        use_faulty 'wrong if=\*3' 'crash if=\^5'
        write_case k/triple.cl 'x * 3' 21
        write_case "k/it's_100%.cl" 'x ^ 5' 2
        write_case k/shift.cl 'x << 2' 28
        write_case k/good.cl 'x + 1' 8
        write_case k/invalid.cl 'x * 3 + 2147483647' 0
        once --driver oclgrind
        faulty_driver 'wrong if=<<2' 'FAULTY_VERSION=2.0 "b\c"'
        once --driver oclgrind --reduce-time 0
        cp -r "$STATE_DIRECTORY" "$SUITE_DIR/state"
    fi
    start_serve --state-dir "$SUITE_DIR/state"
}

# expect_same PATH COMMAND...
expect_same() {
    expect_http 200 "/api/v1/$1"
    expect_equal "$(jq -S . body)" "$(bugctl "${@:2}" --json --state-dir "$SUITE_DIR/state" | jq -S .)"
}

test_bugs_are_as_bugctl_gives_them() {
    local name
    serve_bugs
    expect_same bugs list
    expect_json body '.bugs | length == 3'
    expect_same 'bugs?status=fixed,open&outcome=crash&since=1d' list --status fixed,open --outcome crash
    expect_json body '.bugs | length == 1'
    expect_api 'bugs?limit=1&offset=1' '[.bugs[].id] == [2]'
    expect_same bugs/1 show 1
    bugctl export 1 exported --state-dir "$SUITE_DIR/state"
    for name in case.cl repro.c report.md report.json; do
        expect_http 200 "/api/v1/bugs/1/$name"
        cmp body "exported/$name"
        expect_text headers "^Content-Disposition: attachment; filename=\"$name\""
    done
}

test_a_search_finds_sorts_counts_and_pages() {
    serve_bugs
    expect_api search '[.bugs[].id] == [3, 2, 1] and .total == 3'
    expect_api 'search?sort=id&limit=2&offset=2' '[.bugs[].id] == [3] and .total == 3'
    expect_api 'search?sort=outcome' '[.bugs[].outcome] == ["crash", "wrong", "wrong"]'
    expect_api 'search?status=new' '.total == 1 and
        .statuses == [{status: "fixed", count: 2}, {status: "new", count: 1}]'
    expect_api 'search?q=FAULTY+triple' '[.bugs[].outcome] == ["wrong"]'
    expect_api "search?q='s_100%25" '[.bugs[].outcome] == ["crash"]'
    expect_api 'search?q=tri_le' '.total == 0'
    expect_api 'search?q=tr%25le' '.total == 0'
    expect_api 'search?q=%5C%ff' '.total == 0'
    expect_api 'search?driver=oclgrind' '.bugs == []'
}

test_the_grid_has_the_newest_outcomes() {
    serve_bugs
    expect_api grid '[.builds[].driver] == ["faulty", "oclgrind"] and (.more | not) and
        [.cases[] | .name[:4], (.outcomes | sort_by(-.build)[0].outcome)] == ["good", "pass",
        "inva", "wrong", "it\u0027s", "pass", "shif", "wrong", "trip", "pass"]'
    expect_api 'grid?limit=2&offset=2' '(.cases | length) == 2 and .more'
    expect_api 'grid?verdict=driver-bug&driver=faulty' '[.cases[] | .name, .outcomes[].bug] == ["shift", 3]'
    expect_api 'grid?outcome=crash' '.cases == []'
    expect_api 'grid?set=reduced' '(.cases | length) >= 2 and all(.cases[]; .origin != "given")'
    expect_api 'grid?q=tri' '[.cases[].name] == ["triple"]'
    expect_api "cases/$(jq '.cases[0].case' body)" '(.text | contains("x * 3")) and
        [.outcomes[] | .driver, .outcome] == ["faulty", "pass", "faulty", "wrong", "oclgrind", "pass"]'
}

test_an_update_shows_in_changes_comparisons_and_histories() {
    local old new
    serve_bugs
    expect_api builds '[.builds[] | .driver, .present] == ["faulty", false, "faulty", true, "oclgrind", true]'
    old=$(jq '.builds[0].build' body) new=$(jq '.builds[1].build' body)
    expect_api "compare?from=$old&to=$new" '.counts.broke == 1 and .counts.fixed >= 2 and
        (.cases[0] | [.name, .from, .to, .bug]) == ["shift", "pass", "wrong", 3] and
        [.bugs[] | .id, .change] == [3, "broke", 1, "fixed", 2, "fixed"]'
    expect_api "compare?from=$new&to=$old&limit=1" ".counts.fixed == 1 and (.cases | length) == 1 and
        [.builds[].build] == [$new, $old]"
    expect_api changes "[.builds[] | .previous, .build] == [$old, $new] and .n_bugs == 3 and
        ([.bugs[].event] | sort) == [\"fixed\", \"fixed\", \"found\"] and
        any(.outcomes[]; [.name, .previous, .outcome] == [\"shift\", \"pass\", \"wrong\"])"
    expect_api 'changes?since=2999-01-01' '.builds + .bugs + .outcomes == []'
    expect_api bugs/1/context '[.builds[].result] == ["passes", "fails"] and .events[0].event == "fixed"'
    expect_api bugs/3/context '[.builds[].result] == ["fails", "passes"] and .cases[0].name == "shift"'
    expect_api drivers '[.drivers[] | .new_bugs, .open_bugs] == [1, 0, 0, 0] and
        ([.drivers[1].days[] | .passed - .ran] | add) == 0 and ([.drivers[1].days[].ran] | add) == 8'
}

test_metrics_count_what_is_stored() {
    serve_bugs
    expect_http 200 /metrics
    expect_text headers '^Content-Type: text/plain; version=0.0.4'
    expect_text body '^clbugd_running 0$'
    expect_text body '^clbugd_bugs\{driver="faulty",status="fixed"\} 2$'
    expect_text body '^clbugd_bug_events_total\{driver="faulty",event="opened"\} 2$'
    expect_text body '^clbugd_bug_events_total\{driver="oclgrind",event="regressed"\} 0$'
    expect_text body '^clbugd_outcomes_total\{driver="oclgrind",outcome="pass",verdict="ok"\} 8$'
    expect_text body '^clbugd_driver_info\{driver="faulty",version="2.0 \\"b\\\\c\\"",'
    # Every metric that an alert rule names must exist.
    grep -oE 'clbugd_[a-z_]+' "$SOURCE_DIR/contrib/prometheus/alerts.yml" | sort -u >wanted
    expect_equal "$(awk '$2 == "TYPE" { print $3 }' body | sort | comm -13 - wanted)" ''
}

test_bad_parameters_are_explained() {
    local path
    serve_bugs
    for path in 'bugs?status=opne' 'bugs?limit=-1' 'bugs?offset=99999999999' 'bugs?since=soon' \
        'bugs?stauts=open' 'search?sort=id;--' 'search?sort=-' 'search?limit=201' 'search?limit=0' \
        'grid?set=all' 'grid?outcome=pass' compare 'compare?from=1&to=x' 'status?%ff' 'bugs%00/1'; do
        expect_http 400 "/api/v1/$path"
        expect_json body '.error | length > 10'
    done
    for path in bugs/0 bugs/99 bugs/99/repro.c bugs/99/context bugs/1/other bugs/x bugs/-1 \
        bugs/99999999999999999999 cases/999 'compare?from=1&to=99' ''; do
        expect_http 404 "/api/v1/$path"
        expect_json body '.error | length > 10'
    done
}

test_a_damaged_case_is_the_servers_error_and_does_not_end_it() {
    local text name
    serve_bugs
    cp -r "$SUITE_DIR/state" damaged
    rm serve.log
    start_serve --state-dir damaged
    for text in "'/*! [no such section] !*/'" NULL; do
        sqlite3 damaged/clbugd.db "UPDATE cases SET text = $text; UPDATE reproducers SET settled = NULL"
        for name in '' /repro.c /report.md; do
            expect_http 500 "/api/v1/bugs/1$name"
            expect_json body '.error | contains("the case of bug 1")'
        done
    done
    expect_http 500 /api/v1/bugs/1/case.cl
}

test_it_serves_before_there_is_a_database_and_makes_none() {
    start_serve
    expect_api bugs '. == {bugs: []}'
    expect_http 200 /healthz
    expect_http 404 /api/v1/drivers
    expect_json body '.error | contains("clbugd --once")'
    [ ! -e "$STATE_DIRECTORY" ] || fail "it made $STATE_DIRECTORY"

    bugctl add "$KERNELS/vector-add.cl"
    expect_api grid '.cases[0].origin == "added"'
    rm "$STATE_DIRECTORY"/clbugd.db*
    seq 1000 >"$STATE_DIRECTORY/clbugd.db"
    expect_http 503 /healthz
}

test_only_the_files_of_the_dashboard_are_served() {
    local file path
    start_serve
    for file in "$SOURCE_DIR"/web/*; do
        expect_http 200 "/${file##*/}"
        cmp body "$file"
        grep -q "web/${file##*/}" "$SOURCE_DIR/src/http/local.am" || fail "$file is not installed"
    done
    for path in /../configure.ac /%2e%2e/configure.ac //main.js /bugs/1/2; do
        expect_http 404 "$path"
        cmp body "$SOURCE_DIR/web/index.html"
    done
    for path in / /api/v1/bugs /nothing; do
        fetch "$path" --head >/dev/null
        expect_text headers "^Content-Security-Policy: default-src 'none'; script-src 'self';"
        expect_text headers '^X-Content-Type-Options: nosniff'
        expect_no_text headers 'unsafe|Access-Control'
    done
}

test_the_host_header_is_checked() {
    local host
    printf '[http]\nhost = Bugs.example\n' >>"$CLBUGD_CONFIG"
    start_serve
    for host in localhost LOCALHOST:1 127.0.0.2 '[::1]:80' bugs.example:443; do
        expect_http 200 /healthz -H "Host: $host"
    done
    for host in other.example localhost.example 127.0.0.1.example localhost:80@other.example '[' '[]'; do
        expect_http 403 /healthz -H "Host: $host"
    done
    expect_http 400 /healthz -H Host:
}

# raw_status REQUEST: the status of the reply to those bytes.
raw_status() {
    local fd status
    exec {fd}<>"/dev/tcp/127.0.0.1/$PORT"
    printf '%b' "$1" >&"$fd"
    read -r -t 60 _ status _ <&"$fd"
    echo "$status"
}

test_bad_and_oversized_requests_get_a_4xx() {
    start_serve
    expect_http 405 /api/v1/bugs -d x
    expect_text headers '^Allow: GET, HEAD'
    expect_http 405 / -X DELETE
    expect_http 413 / -X GET -H 'Content-Length: 9999999999'
    expect_http 413 / -X GET -H 'Transfer-Encoding: chunked' -d x
    expect_http 414 "/$(printf %03000d 0)"
    expect_http 414 "/$(printf %040000d 0)"
    expect_http 431 / -H "Long: $(printf %040000d 0)"
    expect_equal "$(raw_status 'GET / HTTP/1.1\r\nHost: localhost\r\nHost: b\r\n\r\n')" 400
    expect_equal "$(raw_status 'GET / HTTP/1.1\r\nHost: localhost\r\nContent-Length: x\r\n\r\n')" 400
    expect_equal "$(raw_status 'GET / HTTP/1.1\r\nno colon\r\n\r\n')" 400
    expect_equal "$(raw_status 'not a request\r\n\r\n')" 400
    expect_http 200 /healthz
}

test_slow_clients_hold_nothing_up() {
    local fd
    start_serve
    # More than it keeps, and the request comes well before any of them times out.
    for _ in $(seq 400); do
        exec {fd}<>"/dev/tcp/127.0.0.1/$PORT"
        printf 'GET / HTTP/1.1\r\nHo' >&"$fd"
    done
    expect_http 200 /healthz
    printf 'st: localhost\r\n\r\n' >&"$fd"
    expect_equal "$(head -c 12 <&"$fd")" 'HTTP/1.1 200'
    [ "$(find "/proc/$SERVER/fd" -type l | wc -l)" -lt 200 ] || fail "it keeps every connection"
}

test_another_address_needs_a_token() {
    expect_status 2 bugctl serve --listen 0.0.0.0:0
    expect_text err 'needs a token: set secret_file in \[http\]'
    printf '[http]\nsecret_file = token\n' >>"$CLBUGD_CONFIG"
    expect_status 2 bugctl serve --listen 0.0.0.0:0
    expect_text err "the dashboard's token: .*/token"
    echo too-short >token
    expect_status 2 bugctl serve --listen 0.0.0.0:0
    expect_no_text err too-short

    echo "$TOKEN" >token
    start_serve --listen 0.0.0.0:0
    for path in / /main.js /healthz /metrics /api/v1/bugs; do
        expect_http 401 "$path"
    done
    expect_text headers '^WWW-Authenticate: Basic'
    expect_http 401 / -H "Authorization: Bearer ${TOKEN%?}"
    expect_http 401 / -H 'Authorization: Basic !'
    expect_http 401 / -u "$TOKEN:"
    expect_http 200 / -H "Authorization: Bearer $TOKEN"
    expect_http 200 / -u "anyone:$TOKEN" -H "Host: $(uname -n)"
    expect_http 403 / -u "anyone:$TOKEN" -H 'Host: other.example'
    expect_no_text serve.log "$TOKEN"
}

test_a_bad_or_taken_address_is_refused() {
    local address
    for address in localhost 127.0.0.1:65536 127.0.0.1:x ::1:80 '[::1]80' name.example:80; do
        expect_status 2 bugctl serve --listen "$address"
        expect_text err 'write an IP address and a port'
    done
    start_serve
    expect_status 2 clbugd --listen "$PORT"
    expect_text err "cannot listen on 127.0.0.1:$PORT: .*choose another port"
}

# reload_with TEXT: as the [http] section.
reload_with() {
    printf '%s\n[http]\n%b\n' "$(cat base.conf)" "$1" >"$CLBUGD_CONFIG"
    : >daemon.log
    kill -HUP "$DAEMON"
    wait_for 60 grep -q reloaded daemon.log
}

# After a reload the daemon says once more what it does, which may undo the first try.
is_unhealthy_when_failing() {
    query "UPDATE activity SET description = json_object('state', 'failing', 'line', 'disk full')"
    (expect_http 503 /healthz)
}

test_the_daemon_serves_when_asked_and_follows_a_reload() {
    use_faulty
    write_case k/good.cl 'x + 1' 8
    cp "$CLBUGD_CONFIG" base.conf
    start_daemon
    expect_no_text daemon.log dashboard

    reload_with 'listen = 127.0.0.1:0'
    find_url daemon.log
    expect_http 200 /healthz
    expect_json body '.status == "ok" and .running'
    wait_for 60 status_is '.activity.state == "idle"'
    wait_for 60 is_unhealthy_when_failing
    expect_json body '.error == "disk full"'

    echo "$TOKEN" >token
    reload_with 'listen = 127.0.0.1:0\nsecret_file = token'
    expect_http 401 /
    reload_with 'listen = 0.0.0.0:0'
    expect_text daemon.log 'needs a token'
    expect_http 200 / -u ":$TOKEN"
    reload_with ''
    expect_http 000 /
    stop_daemon
}

run_tests
