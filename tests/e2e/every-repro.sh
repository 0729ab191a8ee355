#!/bin/bash
# Checks the report and the repro.c of every bug in a state directory: the report is valid, and the
# program builds with no warning, fails on its driver and passes on another. With no STATE_DIR it
# first sweeps and reduces the shipped kernels, which takes a while.
# shellcheck source=report-lib.sh
. "$(dirname "$0")/report-lib.sh"

[ -z "${STATE_DIR:-}" ] || STATE_DIR=$(realpath "$STATE_DIR")

# Prints the first other driver on which the program passes.
passes_on() {
    local driver platform
    while read -r driver platform; do
        if [ "$driver" != "$2" ] && timeout 120 "$1/repro" "$platform" >/dev/null 2>&1; then
            echo "$driver"
            return
        fi
    done < <(jq -r '.drivers[] | "\(.name) \(.platform)"' "$(drivers_file)")
}

check_bug() {
    local id=$1 driver=$2 status=0 other
    bugctl export "$id" "$id" >/dev/null && expect_valid_reports "$id/report.json" && build_repro "$id" ||
        return 1
    "$id/repro" >"$id/output" 2>&1 || status=$?
    other=$(passes_on "$id" "$driver")
    echo "# bug $id: $(wc -l <"$id/repro.c") lines, status $status on $driver, passes on ${other:-none}" >&3
    [ "$status" != 0 ] && [ "$status" != 2 ] && [ "$other" ]
}

test_every_repro_fails_on_its_driver_and_passes_on_another() {
    if [ "${STATE_DIR:-}" ]; then
        mkdir -p "$XDG_STATE_HOME"
        ln -s "$STATE_DIR" "$STATE_DIRECTORY"
    else
        clbugd --once
    fi
    bugctl list --json | jq -r '.bugs[] | select(.status != "fixed") | "\(.id) \(.driver)"' >bugs
    [ -s bugs ] || fail "there are no bugs to check"
    local id driver bad=''
    while read -r id driver; do
        check_bug "$id" "$driver" </dev/null || bad+=" $id"
    done <bugs
    [ -z "$bad" ] || fail "of $(wc -l <bugs) bugs, these fall short:$bad"
}

run_tests 3>&1
