#!/bin/bash
# Our reducer beside C-Vise, on the same cores: see docs/benchmarks.md. Run it from the build folder.
#
#     reducer.sh [CASE...]      cases are named DRIVER-OUTCOME-*.cl; the default is all but the hangs
#
# JOBS is the number of cores to use. With KEEP_CVISE=1, a case that C-Vise has already reduced in
# bench/ keeps that result, since C-Vise takes hours and does not change when we do.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
# shellcheck source=tests/bench/drivers.sh
. "$here/drivers.sh"
bugctl=$PWD/bugctl host=$PWD/tests/bench/host jobs=${JOBS:-$(nproc)}
for tool in cvise clang-14 jq; do
    command -v "$tool" >/dev/null || { echo "the benchmark needs Debian's $tool" >&2 && exit 2; }
done
piglit=$("$here/../piglit/fetch.sh" piglit)
cases=()
[ $# -gt 0 ] || set -- "$here"/cases/*-{crash,wrong}-*.cl
for case; do cases+=("$(realpath "$case")"); done
mkdir -p bench && cd bench
ulimit -c 0

# One ruler for both: clang's lexer, without comments.
count_tokens() {
    clang-14 -x cl -fsyntax-only -Xclang -dump-raw-tokens "$1" 2>&1 |
        grep -E "^[a-z_]+ '" | grep -cvE '^(unknown|comment) '
}

# check_ours DRIVER: it is valid, and piglit's runner fails it there and passes it on the references.
check_ours() {
    local reference
    "$bugctl" check ours.cl >/dev/null || { echo invalid && return; }
    ! piglit_passes "$1" ours.cl || { echo passes && return; }
    # As a reference, Oclgrind does not optimise.
    sed 's/^\[config\]/&\nbuild_options: -cl-opt-disable/' ours.cl >unoptimised.cl
    for reference in $(jq -r '.references[]' ours.json); do
        piglit_passes "$reference" "$([ "$reference" = oclgrind ] && echo unoptimised.cl || echo ours.cl)" ||
            { echo "fails-on-$reference" && return; }
    done
    echo "ok/$(jq '.references | length' ours.json)"
}

# check_cvise DRIVER OUTCOME: it still fails under the host program, and is it valid?
check_cvise() {
    local right=(oclgrind "$host" launch kernel.cl -cl-opt-disable) status=0
    [ "$1" != oclgrind ] || right=(pocl "$host" launch kernel.cl)
    on_driver "$1" "$host" launch kernel.cl >actual 2>/dev/null || status=$?
    if [ "$2" = crash ]; then
        [ "$status" -gt 128 ] && echo ok || echo passes
    elif on_driver "${right[@]}" 2>/dev/null | cmp -s - actual; then
        echo passes
    else
        echo ok
    fi
}

measure() {
    local name driver outcome start seconds
    name=$(basename "$1" .cl)
    IFS=- read -r driver outcome _ <<<"$name"
    echo "reducing $name" >&2
    mkdir -p "$name" && cd "$name"
    start=$EPOCHREALTIME
    "$bugctl" reduce "$1" --driver "$driver" -o ours.cl -j "$jobs" --json >ours.json
    seconds=$(awk "BEGIN { print $EPOCHREALTIME - $start }")
    [[ ${KEEP_CVISE:-} && -s cvise.result ]] || "$here/cvise.sh" "$host" "$1" . "$jobs" >cvise.result
    read -r cvise_seconds _ _ cvise_builds <cvise.result
    echo "$name $(count_tokens "$1") $seconds $cvise_seconds $(count_tokens ours.cl)" \
        "$(count_tokens kernel.cl) $(jq .builds ours.json) $cvise_builds" \
        "$(check_ours "$driver") $(check_cvise "$driver" "$outcome" 2>/dev/null)"
    cd ..
}

for case in "${cases[@]}"; do measure "$case"; done | awk '
    BEGIN {
        print "                             seconds                tokens            builds       checked"
        print "case                 before   ours  C-Vise faster   ours C-Vise ratio  ours C-Vise  ours C-Vise"
    }
    {
        faster = $4 / $3; ratio = $5 / $6; speeds += log(faster); sizes += log(ratio)
        if (NR == 1 || faster < slowest) slowest = faster
        if (ratio > largest) largest = ratio
        bad += $9 !~ /^ok/
        printf "%-20s %6d %6.1f %7.0f %6.1f %6d %6d %5.2f %5d %6d  %-4s %s\n",
            $1, $2, $3, $4, faster, $5, $6, ratio, $7, $8, $9, $10
        fflush()
    }
    END {
        printf "faster: geometric mean %.1f (target 20), least %.1f (target 5)\n", exp(speeds / NR), slowest
        printf "tokens: geometric mean %.2f (target 1), most %.2f (target 1.5)\n", exp(sizes / NR), largest
        exit NR != '"${#cases[@]}"' || bad || exp(speeds / NR) < 20 || slowest < 5 || sizes > 0 || largest > 1.5
    }'
