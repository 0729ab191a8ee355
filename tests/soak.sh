#!/bin/bash
# Runs the daemon as a lab would, but much more busily, and fails unless what it holds stays flat. It
# sweeps, fuzzes, reduces, delivers to a webhook and serves a poller, with the faulty driver among the
# real ones. After each of nine intervals in which the daemon came to rest, that driver is upgraded,
# so its bugs are fixed and regress, and its hang runs again. Below about ten minutes there is no time
# for all that, and the test says so. The logs and samples stay in BUILD_DIR/soak.
#
#     [DURATION=MINUTES] [JOBS=N] [FUZZ_CPU=PERCENT] BUILD_DIR=build tests/soak.sh
here=$(dirname "$0")
# shellcheck source=tests/e2e/lib.sh
. "$here/e2e/lib.sh"
# shellcheck source=tests/e2e/daemon-lib.sh
. "$here/e2e/daemon-lib.sh"
# shellcheck source=tests/e2e/faulty-lib.sh
. "$here/e2e/faulty-lib.sh"
# shellcheck source=tests/e2e/http-lib.sh
. "$here/e2e/http-lib.sh"
# shellcheck source=tests/e2e/tracker-lib.sh
. "$here/e2e/tracker-lib.sh"

intervals=9
interval_s=$((${DURATION:-45} * 60 / intervals))
rules=('crash if=x\+1;' 'hang if=x\+2;' 'flood if=x\+3;' 'wrong if=x\+4;' 'exit if=x\+5;'
    'scribble if=x\+6;' 'api-error if=x\+7;' 'wrong share=50 if=x\+8;' 'build-error if=x\+9;'
    'crash=abort build site=1 min=3 if=rotate')
family=() version=0

write_cases() {
    local n
    for n in {1..9}; do
        write_case "k/plus-$n.cl" "x + $n" $((7 + n))
    done
    sed -i '/^name:/a #@ timeout: 0.5' k/plus-2.cl
    cp "$KERNELS"/{vector-add,mesa-sext-of-trunc}.cl k
}

configure() {
    cat >"$CLBUGD_CONFIG" <<CONFIG
[daemon]
kernels = $PWD/k
interval = 45s
keep_passes = 10s
reduce_time = 20s
jobs = ${JOBS:-1}
fuzz_cpu = ${FUZZ_CPU:-30}
CONFIG
}

# Every third version has no faults.
upgrade() {
    if ((++version % 3 == 2)); then faulty_install fixed; else faulty_install faulty; fi
    faulty_driver "${rules[@]}" "FAULTY_VERSION=$version.0"
}

poll_dashboard() {
    local path
    for (( ; ; )); do
        for path in / /metrics /healthz /api/v1/{status,bugs,search,drivers,changes,grid,builds} \
            /api/v1/bugs/1{,/context,/repro.c}; do
            echo "$(fetch "$path") $path"
            sleep 1
        done
    done
}

# Sets `family` to the daemon's descendants, zombies too, and those that have outlived their parent.
find_family() {
    mapfile -t family < <(ps -e -o pid=,ppid= | awk -v root="$DAEMON" -v known="${family[*]}" '
        { parent[$1] = $2 }
        END {
            split(known " " root, pids)
            for (i in pids) ours[pids[i]]
            for (pid in parent) {
                for (p = pid; p in parent && !(p in ours);) p = parent[p]
                if (p in ours && pid != root) print pid
            }
        }')
}

# Prints the columns that soak.awk names.
sample() {
    local descriptors=("/proc/$DAEMON"/fd/*) threads=("/proc/$DAEMON"/task/*)
    find_family
    echo "$(ps -o rss= -p "$DAEMON") ${#descriptors[@]} ${#threads[@]} ${#family[@]}" \
        "$(find scratch -mindepth 1 2>/dev/null | wc -l)" \
        "$(du -ck --apparent-size "$STATE_DIRECTORY"/clbugd.db* | awk 'END { print $1 }')"
}

# watch_interval INTERVAL: sets `rested` once the daemon has no process.
watch_interval() {
    local end=$((SECONDS + interval_s))
    while ((SECONDS < end)); do
        kill -0 "$DAEMON" || fail "the daemon has ended: $(tail daemon.log)"
        printf '%s ' "$1"
        sample
        ((${#family[@]} > 0)) || rested=true
        sleep 2
    done
}

# An idle daemon would be flat too.
expect_work_done() {
    local outcome
    fetch /metrics >/dev/null
    grep ^clbugd_outcomes_total body >outcomes || fail "the daemon stored no outcome"
    for outcome in pass wrong crash hang build-error api-error; do
        expect_text outcomes "driver=\"faulty\",outcome=\"$outcome\""
    done
    received tracker | jq '[.[].body.event]' >events
    expect_json events 'unique == ["fixed", "opened", "regressed"]'
    expect_text poller/answers '^200 /api/v1/bugs/1/repro.c'
    expect_no_text poller/answers '^(000|5)'
    echo "$(query 'SELECT count(*) FROM sweeps') sweeps," \
        "$(awk '{ n += $2 } END { print n }' outcomes) outcomes," \
        "$(bugctl list --json | jq '.bugs | length') bugs, $(jq length events) deliveries," \
        "$(wc -l <poller/answers) requests"
}

nothing_is_left() {
    find_family
    [[ ${#family[@]} == 0 && -z $(ls -A scratch) ]]
}

soak() {
    local interval rested
    mkdir scratch poller
    write_cases
    configure
    upgrade
    start_tracker tracker
    TMPDIR=$PWD/scratch clbugd --listen 127.0.0.1:0 --webhook "$TRACKER_URL/hook" 2>daemon.log &
    DAEMON=$!
    find_url daemon.log
    (cd poller && poll_dashboard >answers) &

    for ((interval = 1; interval <= intervals; interval++)); do
        rested=false
        watch_interval "$interval" >>samples
        if $rested && ((interval < intervals)); then
            upgrade
            kill -HUP "$DAEMON"
        fi
    done
    local flat=true
    awk -v interval_s="$interval_s" -f "$SOURCE_DIR/tests/soak.awk" samples || flat=false
    expect_work_done
    stop_daemon
    wait_for 10 nothing_is_left
    $flat || fail "something grew: see above"
}

SUITE_DIR=$BUILD_DIR/soak TEST_DIR=$BUILD_DIR/soak
rm -rf "$TEST_DIR" && mkdir "$TEST_DIR"
run_one soak
