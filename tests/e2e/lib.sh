# shellcheck shell=bash
# End-to-end tests drive the built programs. A test file sources this, defines functions named
# test_*, and ends with run_tests. Each runs under `set -e` in an empty folder of its own.
#
#     BUILD_DIR=build tests/e2e/NAME.sh [PATTERN]

SOURCE_DIR=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
BUILD_DIR=$(cd "${BUILD_DIR:-$SOURCE_DIR/build}" && pwd) || exit 1
export SOURCE_DIR BUILD_DIR KERNELS=$SOURCE_DIR/kernels PATH=$BUILD_DIR:$PATH
pattern=${1:-}

fail() {
    echo "FAILED: $*" >&2
    exit 1
}

skip() {
    echo "$*" >"$TEST_DIR/.skipped"
    exit 0
}

# expect_status STATUS COMMAND...: leaves the command's output in the files `out` and `err`.
expect_status() {
    local want=$1 got=0
    shift
    "$@" >out 2>err || got=$?
    [ "$got" = "$want" ] || fail "$* exited with $got, not $want: $(head -c 4000 out err)"
}

# expect_equal ACTUAL EXPECTED
expect_equal() {
    [ "$1" = "$2" ] || fail "got '$1', expected '$2'"
}

# expect_json FILE FILTER: jq's FILTER must be true.
expect_json() {
    jq -e "$2" "$1" >/dev/null || fail "not true of $1: $2: $(head -c 4000 "$1")"
}

# expect_text FILE REGEX
expect_text() {
    grep -Eq -- "$2" "$1" || fail "no /$2/ in $1: $(head -c 4000 "$1")"
}

# expect_no_text FILE REGEX
expect_no_text() {
    [ -r "$1" ] || fail "cannot read $1"
    ! grep -E -- "$2" "$1" || fail "/$2/ is in $1"
}

# wait_for SECONDS COMMAND...
wait_for() {
    local deadline=$((SECONDS + $1))
    shift
    until "$@"; do
        [ "$SECONDS" -lt "$deadline" ] || fail "gave up waiting for: $*"
        sleep 0.1
    done
}

# The name of a file with this machine's drivers, whatever the test has configured.
drivers_file() {
    [ -s "$SUITE_DIR/drivers" ] || bugctl drivers --json --config /dev/null >"$SUITE_DIR/drivers"
    echo "$SUITE_DIR/drivers"
}

# need_driver NAME VERSION: skips a test that relies on that version of a real driver; '' is any.
need_driver() {
    local drivers found
    drivers=$(drivers_file)
    # A broken `bugctl drivers` must fail the test, not skip it.
    expect_json "$drivers" '.drivers | type == "array"'
    found=$(jq -r --arg n "$1" '.drivers[] | select(.name == $n) | .version' "$drivers")
    [[ $found && $found == *"$2"* ]] || skip "needs $1${2:+ $2}; this machine has ${found:-no $1}"
}

# need_program NAME
need_program() {
    command -v "$1" >/dev/null || skip "needs $1"
}

# only_drivers [NAME...]: disables this machine's other drivers in the test's configuration.
only_drivers() {
    local name
    for name; do
        need_driver "$name" ''
    done
    for name in $(jq -r '.drivers[].name' "$(drivers_file)"); do
        [[ " $* " == *" $name "* ]] || printf '[driver %s]\ndisabled = yes\n' "$name"
    done >>"$CLBUGD_CONFIG"
}

# no_drivers: disables them all; the checker stays.
no_drivers() {
    local none=()
    only_drivers "${none[@]}"
}

run_one() {
    set -e
    cd "$TEST_DIR"
    # No test sees the machine's own state or configuration, or leaves a process behind.
    : >.empty.conf
    export CLBUGD_CONFIG=$TEST_DIR/.empty.conf XDG_STATE_HOME=$TEST_DIR/.state
    export STATE_DIRECTORY=$XDG_STATE_HOME/clbugd
    trap 'jobs -p | xargs -r kill 2>/dev/null || true' EXIT
    "$1"
}

# Prints TAP.
run_tests() {
    local name status count=0
    SUITE_DIR=$(mktemp -d)
    trap 'rm -rf "$SUITE_DIR"' EXIT
    for name in $(compgen -A function test_ | grep -E -- "$pattern"); do
        count=$((count + 1))
        TEST_DIR=$SUITE_DIR/$count
        mkdir "$TEST_DIR"
        (run_one "$name") >"$TEST_DIR.log" 2>&1 </dev/null
        status=$?
        if [ "$status" != 0 ]; then
            sed 's/^/# /' "$TEST_DIR.log"
            echo "not ok $count - ${name#test_}"
        elif [ -e "$TEST_DIR/.skipped" ]; then
            echo "ok $count - ${name#test_} # SKIP $(cat "$TEST_DIR/.skipped")"
        else
            echo "ok $count - ${name#test_}"
        fi
    done
    echo "1..$count"
}
