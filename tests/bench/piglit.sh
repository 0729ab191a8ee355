#!/bin/bash
# `bugctl run` beside piglit's own runner, on the files of piglit's suite that pass under both: see
# docs/benchmarks.md. Run it from the build folder.
#
#     [EVERY=N] [JOBS=N] piglit.sh [DRIVER...]      the default is pocl and rusticl
#
# EVERY takes every Nth file, in the order of their names. A round in which a file does not pass is
# run again without it. Such files are kept in bench/piglit/*.left-out, which spares the next
# benchmark of that driver build the extra round.
set -eu
export LC_ALL=C
here=$(cd "$(dirname "$0")" && pwd)
# shellcheck source=tests/bench/drivers.sh
. "$here/drivers.sh"
bugctl=$PWD/bugctl jobs=${JOBS:-$(nproc)} every=${EVERY:-1}
deadline_s=120 # slow files gain least, so none may be left out for that
piglit=$("$here/../piglit/fetch.sh" piglit)
[ $# -gt 0 ] || set -- pocl rusticl
mkdir -p bench/piglit && cd bench/piglit
ln -sfn "$piglit/tests" "$piglit/generated_tests" .
ulimit -c 0

# A sweep is given a driver and files, and prints the files that pass.
sweep_theirs() {
    local file started=0
    for file in "${@:2}"; do
        ((started++ < jobs)) || wait -n || true
        { piglit_passes "$1" "$file" && echo "$file"; } &
    done
    wait
}

sweep_ours() {
    "$bugctl" run --json --config /dev/null --driver "$1" -j "$jobs" "${@:2}" |
        jq -r '.results[] | select(.outcome == "pass" and .verdict == "ok") | .case'
}

# time_sweep theirs|ours DRIVER LEFT_OUT: fails if it has to add a file to that list.
time_sweep() {
    local files start=$EPOCHREALTIME
    comm -23 sample <(sort "$3") >"$2.files"
    mapfile -t files <"$2.files"
    [ ${#files[@]} -gt 0 ] || { echo "no file passes on $2; see $PWD/$3" >&2 && exit 1; }
    "sweep_$1" "$2" "${files[@]}" 2>"$2.$1.log" | sort >"$2.$1.passed"
    awk "BEGIN { print $EPOCHREALTIME - $start }" >"$2.$1.seconds"
    comm -23 "$2.files" "$2.$1.passed" >>"$3"
    cmp -s "$2.files" "$2.$1.passed"
}

compare_on() {
    local build settled=false
    build=$("$bugctl" drivers --json --config /dev/null |
        jq -er --arg name "$1" '.drivers[] | select(.name == $name) | .build') ||
        { echo "no such driver: $1" >&2 && exit 2; }
    touch "$1-$build.left-out"
    until $settled; do
        settled=true
        time_sweep ours "$1" "$1-$build.left-out" || settled=false
        time_sweep theirs "$1" "$1-$build.left-out" || settled=false
    done
    echo "$1 $(wc -l <sample) $(wc -l <"$1.files") $(<"$1.ours.seconds") $(<"$1.theirs.seconds")" |
        awk '{ printf "%-10s %6d %6d %9.1f %9.1f %7.2f\n", $1, $2, $3, $4, $5, $5 / $4 }'
}

find tests/cl/program/ generated_tests/cl/ -name '*.cl' -o -name '*.program_test' | sort |
    awk -v every="$every" 'NR % every == 0' >sample
printf '%-10s %6s %6s %9s %9s %7s\n' driver files pass 'ours, s' 'piglit, s' faster
for driver; do
    compare_on "$driver"
done
