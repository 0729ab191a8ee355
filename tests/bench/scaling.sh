#!/bin/bash
# How the reducer's time grows with the kernel and falls with cores, its memory, and the two hangs.
# Run it from the build folder.
#
#     scaling.sh [size|cores|hangs|kinds|real|live]...
#
# `kinds` has the faulty driver, as a GPU, fail in three ways on the same builtin of a few cases. It
# always wraps the driver whose library is ICD, by default Oclgrind.
# `real` reduces KERNEL, an application's case named DRIVER-*.cl, alone and then behind the source
# of the captured case LIBRARY.
# `live` has the faulty driver miscompile each kernel in LIVE, a list of captured cases, three times.
# FAULT is its rule, and by default subtracts array elements that should be added or multiplied.
set -eu
live=()
for file in ${LIVE:-}; do live+=("$(realpath "$file")"); done
here=$(cd "$(dirname "$0")" && pwd)
bugctl=$PWD/bugctl host=$PWD/tests/bench/host faulty=$PWD/tests/faulty/faulty.so
kernel=$(realpath "${KERNEL:-.}") library=$(realpath "${LIBRARY:-.}")
[ $# -gt 0 ] || set -- size cores hangs kinds
mkdir -p bench/scaling && cd bench/scaling

descendants() {
    local child
    for child in $(cat /proc/"$1"/task/*/children 2>/dev/null || true); do
        echo "$child"
        descendants "$child"
    done
}

# Proportional set size of bugctl and its helpers, the workers aside, in kB.
own_memory() {
    local pid
    for pid in "$1" $(descendants "$1"); do
        grep -q worker "/proc/$pid/comm" || grep '^Pss:' "/proc/$pid/smaps_rollup" || true
    done 2>/dev/null | awk '{ sum += $2 } END { print sum + 0 }'
}

# reduce LABEL FILE [FLAG...]: the driver is the start of the label.
reduce() {
    local start=$EPOCHREALTIME peak=0 now pid
    "$bugctl" reduce "$2" --driver "${1%%-*}" -o "$1.small.cl" --json "${@:3}" >"$1.json" &
    pid=$!
    while kill -0 "$pid" 2>/dev/null; do
        now=$(own_memory "$pid")
        peak=$((now > peak ? now : peak))
        timeout 2 tail --pid="$pid" -s 0.05 -f /dev/null || true
    done
    wait "$pid"
    printf '%-32s %6.1f s  %4d MB  %s\n' "$1" "$(awk "BEGIN { print $EPOCHREALTIME - $start }")" \
        $((peak / 1024)) "$(jq -r '"\(.tokens_before) -> \(.tokens) tokens, \(.builds) builds"' "$1.json")"
}

# inject RULE LABEL FILE
inject() {
    printf '%s\n' '[driver faulty]' "icd = $faulty" ${FAULTY_GPU:+'env = FAULTY_GPU=1'} \
        ${ICD:+"env = FAULTY_ICD=$ICD"} "env = FAULTY_RULE_1=$1" |
        cat "${CLBUGD_CONFIG:-/dev/null}" - >faulty.conf
    CLBUGD_CONFIG=$PWD/faulty.conf reduce "faulty-$2" "$3"
}

for part; do
    case $part in
    size)
        for name in rusticl-wrong-6021 rusticl-crash-6024 oclgrind-wrong-4044 pocl-wrong-5136; do
            reduce "$name" "$here/cases/$name.cl"
            for form in '' tangled; do
                "$here/pad.sh" "$host" "$here/cases/$name.cl" 10 "$form" >"$name-x10$form.cl"
                reduce "$name-x10$form" "$name-x10$form.cl"
            done
        done
        ;;
    real)
        name=$(basename "$kernel" .cl)
        { sed '/^!\*\//q' "$kernel" && sed -s '1,/^!\*\//d' "$library" "$kernel"; } >"$name-large.cl"
        reduce "$name" "$kernel"
        reduce "$name-large" "$name-large.cl"
        ;;
    cores)
        for ((jobs = 1; jobs <= $(nproc); jobs *= 2)); do
            reduce "rusticl-wrong-2-j$jobs" "$here/cases/rusticl-wrong-2.cl" -j "$jobs"
        done
        ;;
    kinds)
        for name in pocl-wrong-5136:barrier rusticl-wrong-2:hadd rusticl-wrong-6021:mul_hi; do
            for fault in wrong crash api-error=-9999; do
                FAULTY_GPU=1 inject "$fault run if=${name#*:}" "${fault%=*}-${name#*:}" "$here/cases/${name%:*}.cl"
            done
        done
        ;;
    live)
        for file in "${live[@]}" "${live[@]}" "${live[@]}"; do
            inject "${FAULT:-rewrite=]-\\1 if=\\][+*](\\w+\\[)}" "$(basename "$file" .cl)" "$file"
        done
        ;;
    hangs)
        for file in "$here"/cases/*-hang-*.cl; do reduce "$(basename "$file" .cl)" "$file"; done
        ;;
    *) echo "no such part: $part" >&2 && exit 2 ;;
    esac
done
