# shellcheck shell=bash
# Small cases, and a daemon to run them on the faulty driver. Source this after lib.sh.

# write_case FILE EXPRESSION VALUE [STATEMENTS]: a kernel that computes VALUE from x = 7.
write_case() {
    local name=${1##*/}
    mkdir -p "$(dirname "$1")"
    cat >"$1" <<CASE
/*!
[config]
name: ${name%.cl}
kernel_name: k
dimensions: 1
global_size: 1 0 0

[test]
arg_in: 0 buffer int[1] 0
arg_out: 0 buffer int[1] $3
arg_in: 1 int 7
!*/
kernel void k(global int *out, int x)
{
    ${4:-}
    out[0] = $2;
}
CASE
}

# write_random_case FILE COUNT: its buffer has so many random elements.
write_random_case() {
    write_case "$1" 'x + 2' 9
    sed -i "s/int\[1\] 0$/int[$2] random/; s/^arg_out.*/#@ compare: 0/" "$1"
}

# use_faulty RULE...: the faulty driver under test, Oclgrind beside it, and an empty folder `k`.
use_faulty() {
    only_drivers oclgrind
    faulty_driver "$@"
    mkdir -p k
}

# once [FLAG...]
once() {
    expect_status 0 clbugd --once --kernels k --driver faulty "$@"
}

# start_daemon [FLAG...]: sets DAEMON, and logs to daemon.log.
start_daemon() {
    clbugd --kernels k --driver faulty "$@" 2>>daemon.log &
    DAEMON=$!
    wait_for 120 status_is ".activity.pid == $DAEMON and .activity.state != \"starting\""
}

stop_daemon() {
    kill -TERM "$DAEMON"
    wait "$DAEMON" || fail "the daemon exited with $?: $(cat daemon.log)"
}

# is_true FILTER COMMAND...: whether jq's FILTER holds of the command's JSON. Waits a little if not,
# so that polling stays cheap.
is_true() {
    "${@:2}" --json 2>/dev/null | jq -e "$1" >/dev/null || ! sleep 0.3
}

status_is() {
    is_true "$1" bugctl status
}

bugs_are() {
    is_true ".bugs | $1" bugctl list
}

outcomes_are() {
    is_true ".outcomes | $1" bugctl list --outcomes
}

# expect_bugs FILTER [FLAG...]
expect_bugs() {
    bugctl list --json "${@:2}" >bugs.json
    expect_json bugs.json ".bugs | $1"
}

# expect_outcomes FILTER [FLAG...]
expect_outcomes() {
    bugctl list --outcomes --json "${@:2}" >outcomes.json
    expect_json outcomes.json ".outcomes | $1"
}

query() {
    sqlite3 -cmd '.timeout 20000' "$STATE_DIRECTORY/clbugd.db" "$1"
}
