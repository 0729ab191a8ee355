#!/bin/bash
# `bugctl triage` on a program that loads SPIR-V, beside spirv-reduce and llvm-reduce: see
# docs/benchmarks.md. Run it from the build folder.
#
# The bug is the first wrong result of Clover from SEED on, by default a random one. A peer is
# stopped once it has taken PATIENCE times as long as we did.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
# shellcheck source=tests/bench/drivers.sh
. "$here/drivers.sh"
bugctl=$PWD/bugctl seed=${SEED:-$((SRANDOM % 1000000000))}
export HOST=$PWD/tests/bench/host LAUNCH=$PWD/bench/spirv/launch
rm -rf bench/spirv && mkdir -p bench/spirv && cd bench/spirv
dpkg-query -W spirv-tools llvm-15

is_a_bug() {
    "$bugctl" generate --seed "$seed" --driver clover --without "$BEYOND_HOST" >k.cl &&
        sed '/^!\*\//q' k.cl >launch &&
        clang-15 -c -target spir64 -cl-std=CL1.2 -O0 -w -emit-llvm -Xclang -no-opaque-pointers k.cl -o k.bc &&
        llvm-spirv-15 --spirv-max-version=1.0 k.bc -o k.spv && "$here/interesting-module.sh" k.spv &&
        llvm-dis-15 -opaque-pointers=0 k.bc -o k.ll && "$here/interesting-module.sh" k.ll &&
        "$bugctl" run --json --via spirv --driver clover k.cl |
        jq -e '.results[0].verdict == "driver-bug"'
}
until is_a_bug >>log 2>&1; do seed=$((seed + 1)); done

instructions() {
    grep -v '^ *;' | grep -c Op
}

# timed COMMAND...: sets seconds and status.
timed() {
    local start=$EPOCHREALTIME
    status=0
    "$@" >>log 2>&1 || status=$?
    seconds=$(awk "BEGIN { printf \"%.1f\", $EPOCHREALTIME - $start }")
}

timed "$bugctl" triage --driver clover -o ours -- "$HOST" launch k.spv
ours=$seconds size=$(instructions <ours/case.spvasm)
"$bugctl" run --json --driver clover ours/case.spvasm | jq -e '.results[0].verdict == "driver-bug"' >>log
echo "the module of seed $seed has $(spirv-dis k.spv | instructions) instructions"
echo "bugctl triage: $ours s, $size instructions"
missed=$((size >= 60))

# peer MODULE COMMAND...: the command leaves its best so far in MODULE, or in reduced.ll.
peer() {
    timed timeout "$(awk "BEGIN { print $ours * ${PATIENCE:-12} }")" "${@:2}"
    [[ $status == 0 || $status == 124 ]] || { echo "$2 failed: see $PWD/log" >&2 && exit 2; }
    if [ -e reduced.ll ]; then
        llvm-as-15 -opaque-pointers=0 reduced.ll -o reduced.bc
        llvm-spirv-15 reduced.bc -o "$1"
    fi
    echo "$2: $seconds s$([ "$status" = 0 ] || echo ' and stopped'), $(spirv-dis "$1" | instructions) instructions"
    awk "BEGIN { exit $seconds < 5 * $ours }" || missed=1
}

cp k.spv best.spv
BEST=$PWD/best.spv peer best.spv spirv-reduce --step-limit=1000000 k.spv -o best.spv -- \
    "$here/interesting-module.sh"
cp k.ll reduced.ll
peer reduced.spv llvm-reduce-15 -opaque-pointers=0 -j "$(nproc)" --test="$here/interesting-module.sh" k.ll
exit "$missed"
