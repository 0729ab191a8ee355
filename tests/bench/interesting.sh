#!/bin/bash
# The test that a skilled user would give C-Vise or C-Reduce: the cheapest check first, each in a new process.
# Reads kernel.cl in the current folder. The benchmark sets HOST, LAUNCH, DRIVER, OUTCOME and
# CRASH (what the original's crash prints, and its status).
# shellcheck source=tests/bench/drivers.sh
. "$(dirname "$0")/drivers.sh"
ulimit -c 0

on_target() {
    on_driver "$DRIVER" "$HOST" "$LAUNCH" kernel.cl
}

# The exit status, and the first message without its numbers.
crash_text() {
    on_target >/dev/null 2>crash.log
    echo "$? $(grep -v -m1 -e '^$' -e warning -e Killed -e 'timeout' crash.log | tr -d 0-9 | cut -c1-60)"
}

if [ "${1:-}" = --print-crash ]; then
    crash_text
    exit
fi

clang-14 -x cl -cl-std=CL1.2 -fsyntax-only -Werror=uninitialized -Werror=sometimes-uninitialized \
    -Werror=unsequenced -Werror=return-type -Werror=implicit-int -Werror=int-conversion \
    -Werror=incompatible-pointer-types -Werror=implicit-function-declaration \
    kernel.cl 2>/dev/null || exit 1

if [ "$OUTCOME" = crash ]; then
    [ "$(crash_text)" = "$CRASH" ]
    exit
fi

OCLGRIND_DATA_RACES=1 OCLGRIND_UNINITIALIZED=1 OCLGRIND_LOG=checker.log \
    on_driver oclgrind timeout -s KILL 5 "$HOST" "$LAUNCH" kernel.cl -cl-opt-disable \
    >expected 2>/dev/null || exit 1
[ ! -s checker.log ] || exit 1
on_target >actual 2>/dev/null || exit 1
if [ "$DRIVER" = oclgrind ]; then
    on_driver pocl "$HOST" "$LAUNCH" kernel.cl >expected 2>/dev/null || exit 1
fi
! cmp -s expected actual
