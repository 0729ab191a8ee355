#!/bin/bash
# Times `bugctl list` and every call of the API on 1,000,000 outcomes and 5,000 bugs, while the
# daemon sweeps and writes. Exits with 1 if a median is above 100 ms.
#
#     BUILD_DIR=build tests/bench/dashboard.sh [CASES...]     the default: 2500 50000
# shellcheck source=../e2e/lib.sh
. "$(dirname "$0")/../e2e/lib.sh"
# shellcheck source=../e2e/faulty-lib.sh
. "$(dirname "$0")/../e2e/faulty-lib.sh"
# shellcheck source=../e2e/daemon-lib.sh
. "$(dirname "$0")/../e2e/daemon-lib.sh"
# shellcheck source=../e2e/http-lib.sh
. "$(dirname "$0")/../e2e/http-lib.sh"

export LC_ALL=C
RUNS=${RUNS:-21} TARGET_MS=100
CALLS=(bugs 'bugs?status=open&driver=a&limit=50' bugs/1 bugs/4000 bugs/4000/context bugs/1/repro.c
    bugs/1/case.cl bugs/1/report.md bugs/1/report.json search 'search?q=wrong+case&sort=title'
    'search?sort=-last_seen&limit=200&offset=4800' status drivers changes 'changes?since=365d'
    deliveries grid 'grid?set=generated' 'grid?set=generated&q=no-such-name'
    'grid?set=generated&outcome=wrong,crash' 'grid?verdict=inconclusive' cases/1000 builds
    'compare?from=8&to=1')

# A few real bugs, on four drivers.
fill_database() {
    local name
    only_drivers
    faulty_install faulty
    faulty_section a 'wrong if=\*3' 'crash if=\^5' >>"$CLBUGD_CONFIG"
    for name in b c d; do
        faulty_section "$name" "FAULTY_PLATFORM=$name" >>"$CLBUGD_CONFIG"
    done
    write_case k/triple.cl 'x * 3' 21
    write_case k/crash.cl 'x ^ 5' 2
    expect_status 0 clbugd --once --kernels k
    sqlite3 -bail -cmd ".parameter set @cases $1" "$STATE_DIRECTORY/clbugd.db" \
        <"$SOURCE_DIR/tests/bench/dashboard.sql" >/dev/null
}

# It has new cases to run for as long as the timing takes, and a tracker's backlog that it keeps.
start_writing() {
    local i
    for i in $(seq 200); do
        write_case "k/add-$i.cl" "x + $i" $((7 + i))
    done
    printf '[daemon]\ninterval = 1s\njobs = 1\nkeep_passes = 365d\n' >>"$CLBUGD_CONFIG"
    clbugd --kernels k --driver b --listen 127.0.0.1:0 2>daemon.log &
    DAEMON=$!
    find_url daemon.log
    wait_for 600 status_is '.activity.state == "sweeping"'
    query 'UPDATE trackers SET configured = true, paused_until = unixepoch() + 86400'
}

time_call() {
    local status seconds
    read -r status seconds < <(fetch "$1" -w '%{http_code} %{time_total}\n')
    [ "$status" = 200 ] || fail "$1 gave $status: $(cat body)"
    echo "$seconds"
}

time_command() {
    local start=$EPOCHREALTIME
    "$@" >body || fail "$* failed"
    awk -v start="$start" -v end="$EPOCHREALTIME" 'BEGIN { print end - start }'
}

# measure NAME COMMAND...: the command prints its seconds.
measure() {
    for _ in $(seq "$RUNS"); do
        "${@:2}"
    done >seconds
    sort -g seconds | awk -v name="$1" -v bytes="$(wc -c <body)" -v target="$TARGET_MS" '
        { ms[NR] = $1 * 1000 }
        END { median = ms[int((NR + 1) / 2)]
              printf "%8.1f %8.1f %9d  %s\n", median, ms[NR], bytes, name
              exit median > target }' || missed=1
}

benchmark() {
    local call before start missed=0
    fill_database "$CASES"
    start_writing
    query "SELECT (SELECT count(*) FROM outcomes) || ' outcomes of ' || (SELECT count(*) FROM cases)
        || ' cases, ' || (SELECT count(*) FROM bugs) || ' bugs; $RUNS runs of each'"
    before=$(query 'SELECT max(id) FROM outcomes') start=$SECONDS
    echo '  median  slowest     bytes  (milliseconds)'
    measure 'bugctl list' time_command bugctl list
    measure 'bugctl list --json' time_command bugctl list --json
    for call in "${CALLS[@]/#//api/v1/}" /healthz /metrics; do
        measure "$call" time_call "$call"
    done
    echo "The daemon stored $(query "SELECT max(id) - $before FROM outcomes") outcomes in those" \
        "$((SECONDS - start)) s. Load: $(cut -d' ' -f1 /proc/loadavg) on $(nproc) cores."
    stop_daemon
    return "$missed"
}

SUITE_DIR=$(mktemp -d)
trap 'rm -rf "$SUITE_DIR"' EXIT
[ $# -gt 0 ] || set -- 2500 50000
status=0
for CASES; do
    TEST_DIR=$SUITE_DIR/$CASES
    mkdir "$TEST_DIR"
    (run_one benchmark)
    status=$((status | $?))
    [ ! -e "$TEST_DIR/.skipped" ] || fail "$(cat "$TEST_DIR/.skipped")"
done
[ "$status" = 0 ]
