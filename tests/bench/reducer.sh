#!/bin/bash
# Our reducer beside its peers, on the same cores: see docs/benchmarks.md. Run it from the build
# folder.
#
#     reducer.sh [CASE...]      cases are named DRIVER-OUTCOME-*.cl; the default is new finds
#
# JOBS is the number of cores to use. Each of PEERS is stopped once it has taken longer than one
# before it, since only the fastest counts. An interrupted run still prints its table, whose last
# column names the peers that each case has had. RESUME=1 goes on with that run.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
bugctl=$PWD/bugctl host=$PWD/tests/bench/host jobs=${JOBS:-$(nproc)}
read -ra peers <<<"${PEERS:-cvise creduce}"
for tool in "${peers[@]}" clang-14 jq; do
    command -v "$tool" >/dev/null || { echo "the benchmark needs Debian's $tool" >&2 && exit 2; }
done
ulimit -c 0
if [ $# = 0 ]; then
    [ "${RESUME:-}" ] || { rm -rf bench/finds && "$here/finds.sh" bench/finds; }
    set -- bench/finds/*.cl
fi
cases=()
for case; do cases+=("$(realpath "$case")"); done
[ "${RESUME:-}" ] || rm -rf bench/reducer
mkdir -p bench/reducer && cd bench/reducer
dpkg-query -W "${peers[@]}"

# One ruler for all: clang's lexer, without comments.
count_tokens() {
    clang-14 -x cl -fsyntax-only -Xclang -dump-raw-tokens "$1" 2>&1 |
        grep -E "^[a-z_]+ '" | grep -cvE '^(unknown|comment) '
}

# check_ours DRIVER OUTCOME
check_ours() {
    "$bugctl" check ours.cl >/dev/null 2>&1 || { echo invalid && return; }
    "$bugctl" run --json --driver "$1" ours.cl | jq -r --arg outcome "$2" \
        '.results[0] | if .outcome == $outcome and .verdict == "driver-bug" then "ok" else "lost" end'
}

# Each case has a folder, and there the files `ours` and `fastest` for its row.
measure_ours() {
    local driver outcome start=$EPOCHREALTIME seconds
    IFS=- read -r driver outcome _ <<<"$(basename "$1")"
    "$bugctl" reduce "$1" --driver "$driver" -o ours.cl -j "$jobs" --json --stats >ours.json 2>ours.log
    seconds=$(awk "BEGIN { print $EPOCHREALTIME - $start }")
    echo "$(count_tokens "$1") $seconds $(count_tokens ours.cl)" \
        "$(jq '.stats.work | .driver / add' ours.json) $(check_ours "$driver" "$outcome")" >ours
}

# measure_peer CASE PEER
measure_peer() {
    local best=0 seconds
    [ ! -e fastest ] || read -r best _ <fastest
    seconds=$("$here/peer.sh" "$2" "$host" "$1" "$2" "$jobs" "$best")
    [ "$seconds" = over ] || echo "$seconds $(count_tokens "$2/kernel.cl") $2" >fastest
    echo "$2" >>had
    echo "$2 on $(basename "$1"): $seconds" >&2
}

print_table() {
    local row
    for row in */fastest; do
        row=${row%/*}
        [ ! -e "$row/had" ] || echo "$row $(cat "$row/ours" "$row/fastest" | xargs) $(paste -sd, "$row/had")"
    done | awk -v cases="${#cases[@]}" -v peers="${#peers[@]}" '
    BEGIN {
        print "                                            seconds               tokens"
        print "case                              before   ours   peer faster  ours  peer ratio driver"
    }
    {
        faster = $7 / $3; ratio = $4 / $8; speeds += log(faster); sizes += log(ratio); driver += $5
        if (NR == 1 || faster < slowest) slowest = faster
        bad += $6 != "ok" || split($10, had, ",") < peers
        printf "%-33s %6d %6.1f %6.0f %6.1f %5d %5d %5.2f %5.0f%%  %s, %s of %s\n",
            $1, $2, $3, $7, faster, $4, $8, ratio, 100 * $5, $6, $9, $10
    }
    END {
        if (NR == 0) exit 1
        printf "faster: geometric mean %.1f (target 70), least %.1f (target 25)\n", exp(speeds / NR), slowest
        printf "tokens: geometric mean %.2f (target 0.85)\n", exp(sizes / NR)
        printf "the driver has %.0f%% of our time\n", 100 * driver / NR
        exit NR != cases || bad || exp(speeds / NR) < 70 || slowest < 25 || exp(sizes / NR) > 0.85
    }'
}

trap 'print_table || exit' EXIT
for peer in '' "${peers[@]}"; do
    for case in "${cases[@]}"; do
        mkdir -p "$(basename "$case" .cl)"
        (
            cd "$(basename "$case" .cl)"
            if [ -z "$peer" ]; then
                [ -s ours ] || measure_ours "$case"
            elif ! grep -qsx "$peer" had; then
                rm -rf "$peer"
                measure_peer "$case" "$peer"
            fi
        )
    done
done
