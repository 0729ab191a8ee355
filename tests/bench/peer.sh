#!/bin/bash
# Reduces one case with a peer. The case is named DRIVER-OUTCOME-*.cl.
#
#     peer.sh cvise|creduce|accepts HOST CASE WORK_DIR [JOBS [SECONDS]]
#
# Leaves kernel.cl in WORK_DIR, and prints the seconds, or `over` if it was stopped after SECONDS.
# `accepts` only sees whether the peers' test takes the case.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
peer=$1 HOST=$(realpath "$2") case=$(realpath "$3")
IFS=- read -r DRIVER OUTCOME _ <<<"$(basename "$case")"
mkdir -p "$4" && cd "$4"
LAUNCH=$PWD/launch
export HOST LAUNCH DRIVER OUTCOME CRASH='' CVISE_LIBCLC_INCLUDE_PATH=/usr/include \
    CREDUCE_LIBCLC_INCLUDE_PATH=/usr/include

sed '/^!\*\//q' "$case" >launch
sed '1,/^!\*\//d' "$case" >kernel.cl
if [ "$OUTCOME" = crash ]; then
    CRASH=$("$here/interesting.sh" --print-crash 2>/dev/null)
    # If the build is enough, no candidate need be launched.
    : >no-launch
    [ "$(LAUNCH=$PWD/no-launch "$here/interesting.sh" --print-crash 2>/dev/null)" != "$CRASH" ] ||
        LAUNCH=$PWD/no-launch
fi
# A peer would end at once, as if it had reduced the case.
[[ $OUTCOME != crash || ${CRASH%% *} -gt 128 ]] && "$here/interesting.sh" || exit 2
[ "$peer" != accepts ] || exit 0
rm -f checker.log

start=$EPOCHREALTIME status=0
timeout "${6:-0}" "$peer" --n "$5" --tidy "$here/interesting.sh" kernel.cl >log 2>&1 || status=$?
case $status in
0) awk "BEGIN { print $EPOCHREALTIME - $start }" ;;
124) echo over ;;
*) echo "$peer failed on $case: see $PWD/log" >&2 && exit 2 ;;
esac
