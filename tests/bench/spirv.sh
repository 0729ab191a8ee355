#!/bin/bash
# `bugctl triage` on a program that loads SPIR-V, beside spirv-reduce and llvm-reduce: see
# docs/benchmarks.md. Run it from the build folder.
#
#     spirv.sh [CASE]      one launch on buffers of integers, whose module is wrong on Clover
#
# A peer is stopped once it has taken PATIENCE times as long as we did.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
case=$(realpath "${1:-$here/cases/rusticl-wrong-6021.cl}") bugctl=$PWD/bugctl
export HOST=$PWD/tests/bench/host LAUNCH=$PWD/bench/spirv/launch
rm -rf bench/spirv && mkdir -p bench/spirv && cd bench/spirv
dpkg-query -W spirv-tools llvm-15

sed '/^!\*\//q' "$case" >launch
clang-15 -c -target spir64 -cl-std=CL1.2 -O0 -w -emit-llvm -Xclang -no-opaque-pointers "$case" -o k.bc
llvm-spirv-15 --spirv-max-version=1.0 k.bc -o k.spv
llvm-dis-15 -opaque-pointers=0 k.bc -o k.ll
for file in k.spv k.ll; do
    "$here/interesting-module.sh" $file || { echo "the peers' test refuses $file" >&2 && exit 2; }
done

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
echo "the module has $(spirv-dis k.spv | instructions) instructions"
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
