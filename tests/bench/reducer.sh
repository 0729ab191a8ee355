#!/bin/bash
# Our reducer beside its peers, on the same cores: see docs/benchmarks.md. Run it from the build
# folder.
#
#     reducer.sh [CASE...]      cases are named DRIVER-OUTCOME-*.cl; the default is new finds
#
# JOBS is the number of cores to use. Each of PEERS is stopped once it has taken longer than one
# before it, since only the fastest counts.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
bugctl=$PWD/bugctl host=$PWD/tests/bench/host jobs=${JOBS:-$(nproc)}
read -ra peers <<<"${PEERS:-cvise creduce}"
for tool in "${peers[@]}" clang-14 jq; do
    command -v "$tool" >/dev/null || { echo "the benchmark needs Debian's $tool" >&2 && exit 2; }
done
ulimit -c 0
if [ $# = 0 ]; then
    rm -rf bench/finds
    "$here/finds.sh" bench/finds
    set -- bench/finds/*.cl
fi
cases=()
for case; do cases+=("$(realpath "$case")"); done
mkdir -p bench && cd bench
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

measure() {
    local name driver outcome start seconds peer best=0 fastest time
    name=$(basename "$1" .cl)
    IFS=- read -r driver outcome _ <<<"$name"
    mkdir -p "$name" && cd "$name"
    start=$EPOCHREALTIME
    "$bugctl" reduce "$1" --driver "$driver" -o ours.cl -j "$jobs" --json --stats >ours.json 2>ours.log
    seconds=$(awk "BEGIN { print $EPOCHREALTIME - $start }")
    for peer in "${peers[@]}"; do
        time=$("$here/peer.sh" "$peer" "$host" "$1" "$peer" "$jobs" "$best")
        [ "$time" = over ] || best=$time fastest=$peer
    done
    echo "$name $(count_tokens "$1") $seconds $best $(count_tokens ours.cl)" \
        "$(count_tokens "$fastest/kernel.cl") $(jq '.stats.work | .driver / add' ours.json)" \
        "$fastest $(check_ours "$driver" "$outcome")"
    cd ..
}

for case in "${cases[@]}"; do measure "$case"; done | awk '
    BEGIN {
        print "                                      seconds               tokens"
        print "case                        before   ours   peer faster  ours  peer ratio driver"
    }
    {
        faster = $4 / $3; ratio = $5 / $6; speeds += log(faster); sizes += log(ratio); driver += $7
        if (NR == 1 || faster < slowest) slowest = faster
        bad += $9 != "ok"
        printf "%-27s %6d %6.1f %6.0f %6.1f %5d %5d %5.2f %5.0f%%  %s %s\n",
            $1, $2, $3, $4, faster, $5, $6, ratio, 100 * $7, $8, $9
        fflush()
    }
    END {
        printf "faster: geometric mean %.1f (target 70), least %.1f (target 25)\n", exp(speeds / NR), slowest
        printf "tokens: geometric mean %.2f (target 0.85)\n", exp(sizes / NR)
        printf "the driver has %.0f%% of our time\n", 100 * driver / NR
        exit NR != '"${#cases[@]}"' || bad || exp(speeds / NR) < 70 || slowest < 25 || exp(sizes / NR) > 0.85
    }'
