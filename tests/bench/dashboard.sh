#!/bin/bash
# Times `bugctl list` and every call of the API on 1,000,000 outcomes and 5,000 bugs, while the
# daemon sweeps and writes. Exits with 1 if an answer is wrong, or a median is above 100 ms.
#
#     BUILD_DIR=build tests/bench/dashboard.sh [sweeps] [fuzzing]
#
# The outcomes are those of 100 sweeps of 2,500 cases, or mostly of 250,000 generated cases. Each
# database is kept under $BUILD_DIR/tests/bench/dashboard, until the fixture or Oclgrind changes.
# shellcheck disable=SC2016 # the variables in single quotes are jq's
# shellcheck source=../e2e/lib.sh
. "$(dirname "$0")/../e2e/lib.sh"
# shellcheck source=../e2e/faulty-lib.sh
. "$(dirname "$0")/../e2e/faulty-lib.sh"
# shellcheck source=../e2e/daemon-lib.sh
. "$(dirname "$0")/../e2e/daemon-lib.sh"
# shellcheck source=../e2e/http-lib.sh
. "$(dirname "$0")/../e2e/http-lib.sh"

export LC_ALL=C
RUNS=${RUNS:-9} TARGET_MS=100
FIXTURE=$SOURCE_DIR/tests/bench/dashboard.sql BENCH_DIR=$BUILD_DIR/tests/bench/dashboard
declare -A SWEEPS=([sweeps]=100 [fuzzing]=5) GENERATED=([sweeps]=2500 [fuzzing]=250000)

configure_drivers() {
    local name
    no_drivers
    faulty_install faulty
    # A relinked library would be another driver build than the kept databases know.
    [ -e "$BENCH_DIR/faulty.so" ] || cp "$FAULTY_LIBRARY" "$BENCH_DIR/faulty.so"
    cp "$BENCH_DIR/faulty.so" "$FAULTY_LIBRARY"
    faulty_section a 'wrong if=\*3' 'crash if=\^5' >>"$CLBUGD_CONFIG"
    for name in b c d; do
        faulty_section "$name" "FAULTY_PLATFORM=$name" >>"$CLBUGD_CONFIG"
    done
    write_case k/triple.cl 'x * 3' 21
    write_case k/crash.cl 'x ^ 5' 2
}

# The fixture multiplies the bugs that the daemon really finds.
make_database() {
    echo "Making the database of $SHAPE, which is kept for the next run." >&2
    rm -rf "$KEPT" && mkdir -p "$KEPT"
    expect_status 0 clbugd --once --kernels k --state-dir "$KEPT"
    sqlite3 -bail -cmd ".parameter set @sweeps ${SWEEPS[$SHAPE]}" \
        -cmd ".parameter set @generated ${GENERATED[$SHAPE]}" "$KEPT/clbugd.db" \
        <"$FIXTURE" >"$KEPT/facts.json"
}

copy_database() {
    local stamp
    stamp=$(bugctl drivers --json | jq '.drivers[].build' | cat - "$FIXTURE" | cksum)
    [ "$(cat "$KEPT/stamp" 2>/dev/null)" = "$stamp" ] || make_database
    echo "$stamp" >"$KEPT/stamp"
    mkdir -p "$STATE_DIRECTORY"
    cp "$KEPT/clbugd.db" "$STATE_DIRECTORY"
    sync "$STATE_DIRECTORY/clbugd.db"
}

# The daemon sweeps passing cases without a pause, and the tracker has reached its daily cap.
start_writing() {
    local i
    for i in $(seq 600); do
        write_case "k/add-$i.cl" "x + $i" $((7 + i))
    done
    printf '[daemon]\ninterval = 1s\njobs = 1\nkeep_passes = 3650d\n' >>"$CLBUGD_CONFIG"
    clbugd --kernels k --driver b --listen 127.0.0.1:0 2>daemon.log &
    DAEMON=$!
    find_url daemon.log
    wait_for 600 status_is '.activity.state == "sweeping"'
    query "UPDATE trackers SET configured = true;
        UPDATE outbox SET settled_at = unixepoch() WHERE bug_id BETWEEN 951 AND 1000"
}

fact() {
    jq "$1" "$KEPT/facts.json"
}

newest_outcome() {
    query 'SELECT max(id) FROM outcomes'
}

# These two print the seconds that one answer took, and leave it in the file `body`.

time_call() {
    local status seconds
    read -r status seconds < <(fetch "$1" -w '%{http_code} %{time_total}\n')
    [ "$status" = 200 ] || fail "$1 gave $status: $(cat body)"
    echo "$seconds"
}

time_command() {
    local start=${EPOCHREALTIME/./}
    "$@" >body 2>err || fail "$* failed: $(cat err)"
    echo "$((${EPOCHREALTIME/./} - start))e-6"
}

# measure NAME CHECK COMMAND...: jq's CHECK must be true of the answer, or of its lines if it is not
# JSON. $f holds the fixture's facts.
measure() {
    local before
    before=$(newest_outcome)
    for _ in $(seq "$RUNS"); do
        "${@:3}"
    done >seconds
    sort -g seconds | awk -v name="$1" -v bytes="$(wc -c <body)" \
        -v written=$(($(newest_outcome) - before)) '{ ms[NR] = $1 * 1000 }
        END { printf "%8.1f %8.1f %8d %8d  %s\n", ms[int((NR + 1) / 2)], ms[NR], bytes, written, name }' |
        tee -a figures
    if [ "$(head -c 1 body)" = '{' ]; then cat body; else jq -Rs '. / "\n" | .[:-1]' body; fi |
        jq -e --argjson f "$(fact .)" "$2" >/dev/null || fail "not true of $1: $2: $(head -c 1000 body)"
}

# list FLAGS CHECK
list() {
    local flags
    read -ra flags <<<"$1"
    measure "bugctl list $1" "$2" time_command bugctl list "${flags[@]}"
}

# call PATH CHECK: the path is under /api/v1, unless it starts with a slash.
call() {
    local path=$1
    [[ $path == /* ]] || path=/api/v1/$path
    measure "$path" "$2" time_call "$path"
}

measure_lists() {
    list '' 'length == 5001 and (.[-1] | startswith("5000 "))'
    list --json '[.bugs[].id] == [range(1; 5001)]'
    list '--status open --driver b --since 3650d --json' '[.bugs[].driver] | unique == ["b"]'
    list --outcomes 'length == 101'
    list '--outcomes --driver d --outcome wrong,crash,pass --json' \
        '.outcomes | length == 100 and all(.driver == "d")'
    list '--outcomes --driver b --outcome hang --json' '.outcomes == []'
    list '--verdict inconclusive,invalid-kernel --until 50d --json' \
        '.outcomes | length == 100 and all(.verdict == "inconclusive")'
    call bugs '[.bugs[].id] == [range(1; 5001)]'
    call 'bugs?status=open,fixed,ignored&offset=4990' '[.bugs[].id] == [range(4991; 5001)]'
    call search '.total == 5000 and .bugs[0].id == 5000'
    call 'search?sort=title&limit=200&offset=4800' '[.bugs[].title] | length == 200 and . == sort'
    call 'search?q=seed-4999' 'any(.bugs[]; .id == 4999) and .total < 5'
    call culprits '([.culprits[].count] | add) == 5000'
    call 'search?q=e+-+a+%23&sort=-last_seen&limit=200&offset=4700' '.bugs | length == 200'
}

measure_bug() {
    call bugs/4000 '.id == 4000 and .hits == $f.generated / 10'
    call bugs/4000/context '(.cases | length) == 50 and .messages[0].state == "held"'
    call bugs/4000/case.cl 'any(startswith("kernel void"))'
    call bugs/4000/repro.c 'any(startswith("int main"))'
    call bugs/4000/report.md 'any(startswith("Bug 4000,"))'
    call bugs/4000/report.json '.id == 4000'
}

measure_overview() {
    call status '.verdicts.inconclusive == $f.inconclusive and .outbox.held == $f.unsent'
    call drivers '[.drivers[].driver] == ["a", "b", "c", "d"]'
    call changes '.bugs | type == "array"'
    call 'changes?since=3650d' '.n_bugs == 5000 and (.outcomes | length) == 20'
    call deliveries '([.stuck[].count] | add) == $f.unsent'
    call /healthz '.status == "ok" and .running'
    call /metrics 'map(select(startswith("clbugd_outcomes_total")) / " " | last | tonumber)
        | add > $f.outcomes'
}

measure_grid() {
    local generated='grid?set=generated&limit=200' failing=outcome=wrong,crash,skip
    call 'grid?limit=200&offset=2400' '.cases | length == 200'
    call 'grid?verdict=inconclusive' '.cases | length == 50 and
        all(any(.outcomes[]; .verdict == "inconclusive"))'
    call "$generated&offset=$(fact '.generated - 200')" '.cases[199].name == $f.last_generated and
        all(.cases[]; .outcomes | length == 4) and (.more | not)'
    call "$generated&q=seed+no-such-name" '.cases == []'
    call "$generated&$failing&offset=$(fact '.failing - 200')" \
        '.cases[199].name == $f.last_failing and (.more | not)'
    call "$generated&$failing&q=no-such-name" '.cases == []'
    call "$generated&outcome=hang&driver=a" '.cases == []'
    call cases/1000 '.outcomes | length == 20'
    call builds '.builds | length == 20'
    call "compare?from=$(fact '.builds[12]')&to=$(fact '.builds[16]')" \
        '(.counts | add) == $f.between_versions and (.cases | length) == 50'
    call "compare?from=$(fact '.builds[16]')&to=$(fact '.builds[17]')&limit=200&offset=$(
        fact '.between_drivers - 200')" '(.counts | add) == $f.between_drivers and
        (.cases | length) == 200 and .cases[-1].change == "fixed"'
}

# A sweep may end during one measurement, but most must have had writes beside them.
judge_figures() {
    awk -v target="$TARGET_MS" -v load="$(cut -d' ' -f1 /proc/loadavg) on $(nproc) cores" '
        $1 > worst { worst = $1 } { written += $4; beside += $4 > 0 }
        END { printf "The worst median is %.1f ms. The daemon stored %d outcomes, during %d of the" \
                  " %d measurements. Load: %s.\n\n", worst, written, beside, NR, load
              exit worst > target || beside < NR * 0.75 }' figures
}

benchmark() {
    configure_drivers
    copy_database
    start_writing
    echo "$SHAPE: $(fact .outcomes) outcomes, $(fact .generated) generated cases, $RUNS runs of each"
    echo '  median  slowest    bytes  written  (milliseconds; outcomes stored meanwhile)'
    measure_lists
    measure_bug
    measure_overview
    measure_grid
    stop_daemon
    judge_figures
}

# A driver build is known by its library's path too, so the folder is the same at every run.
SUITE_DIR=$BENCH_DIR/run
TEST_DIR=$SUITE_DIR
trap 'rm -rf "$SUITE_DIR"' EXIT
[ $# -gt 0 ] || set -- sweeps fuzzing
status=0
for SHAPE; do
    [ "${SWEEPS[$SHAPE]}" ] || fail "usage: $0 [sweeps] [fuzzing]"
    KEPT=$BENCH_DIR/$SHAPE
    rm -rf "$SUITE_DIR" && mkdir -p "$SUITE_DIR"
    (run_one benchmark)
    status=$((status | $?))
done
[ "$status" = 0 ]
