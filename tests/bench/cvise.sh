#!/bin/bash
# Reduces one case with C-Vise. The case is named DRIVER-OUTCOME-*.cl.
#
#     cvise.sh HOST CASE WORK_DIR JOBS
#
# Leaves kernel.cl and launch in WORK_DIR, and prints "SECONDS CPU_SECONDS CANDIDATES BUILDS".
set -eu
here=$(cd "$(dirname "$0")" && pwd)
HOST=$(realpath "$1") case=$(realpath "$2") jobs=$4
IFS=- read -r DRIVER OUTCOME _ <<<"$(basename "$case")"
mkdir -p "$3" && cd "$3"
LAUNCH=$PWD/launch COUNTS=$PWD/counts
export HOST LAUNCH DRIVER OUTCOME COUNTS CRASH='' CVISE_LIBCLC_INCLUDE_PATH=/usr/include

sed '/^!\*\//q' "$case" >launch
sed '1,/^!\*\//d' "$case" >kernel.cl
[ "$OUTCOME" != crash ] || CRASH=$("$here/interesting.sh" --print-crash 2>/dev/null)
# C-Vise itself would end at once, as if it had reduced the case.
"$here/interesting.sh" || { echo "C-Vise's test refuses $case: see $PWD" >&2 && exit 2; }
rm -f checker.log
: >counts

TIMEFORMAT='%R %U %S'
{ time cvise --n "$jobs" --tidy "$here/interesting.sh" kernel.cl >cvise.log 2>&1; } 2>seconds
echo "$(awk '{ print $1, $2 + $3 }' seconds) $(grep -c candidate counts) $(grep -c build counts)"
