#!/bin/bash
# Fills a folder with bugs that no pass was tuned on, named DRIVER-OUTCOME-*.cl. Run it from the
# build folder.
#
#     finds.sh DIR
#
# WANTED lists DRIVER-OUTCOME:SIZE, one for each random kernel; a SIZE of 8 gives CLsmith's. SEED is
# the first seed, by default a random one. REAL lists folders that `bugctl capture` has filled. From
# each, one source that crashes Clover's compiler is drawn.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
# shellcheck source=tests/bench/drivers.sh
. "$here/drivers.sh"
bugctl=$PWD/bugctl host=$PWD/tests/bench/host seed=${SEED:-$((SRANDOM % 1000000000))}
usual='rusticl-wrong:1 rusticl-wrong:1 rusticl-crash:1 rusticl-crash:1 clover-crash:1
    oclgrind-wrong:1 oclgrind-wrong:1 pocl-wrong:1 clover-crash:8 clover-crash:8'
mkdir -p "$1" && cd "$1"
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# takes_one DRIVER OUTCOME: of the cases in $work/lot, one that fails so, also in the peers' test.
takes_one() {
    local case file
    compgen -G "$work/lot/*" >/dev/null || return
    # A hang would keep us waiting for a minute.
    rm -rf "$work/brief" && cp -r "$work/lot" "$work/brief"
    sed -i '/^\[config\]/a #@ timeout: 2' "$work"/brief/*
    for case in $("$bugctl" run --json --driver "$1" "$work/brief" 2>/dev/null | jq -r --arg outcome "$2" \
        '.results[] | select(.outcome == $outcome and .verdict == "driver-bug") | .case' | shuf); do
        file=$1-$2-${case##*/}
        cp "$work/lot/${case##*/}" "$file"
        if "$here/peer.sh" accepts "$host" "$file" "$work/peer" 2>/dev/null; then
            echo "found $file" >&2
            return
        fi
        rm "$file"
    done
    return 1
}

new_lot() {
    rm -rf "$work/lot" && mkdir "$work/lot"
}

for wanted in ${WANTED-$usual}; do
    IFS=-: read -r driver outcome size <<<"$wanted"
    features=(--size "$size" --without "$BEYOND_HOST,$BEYOND_DEBIAN")
    # PoCL goes wrong only around barriers.
    [ "$driver" != pocl ] || features+=(--with barriers)
    while new_lot; do
        for ((i = 0; i < 24 / size; i++, seed++)); do
            "$bugctl" generate --seed "$seed" "${features[@]}" >"$work/lot/$seed.cl"
        done
        ! takes_one "$driver" "$outcome" || break
    done
done

for folder in ${REAL:-}; do
    new_lot
    for captured in "$folder"/*.cl; do
        # The peers' test passes no options.
        grep -q '^build_options:' "$captured" ||
            { printf '/*!\n[config]\n!*/\n' && sed '1,/^!\*\//d' "$captured"; } \
                >"$work/lot/$(basename "$folder").$(basename "$captured" | cut -d- -f2-)"
    done
    takes_one clover crash || echo "nothing in $folder crashes Clover" >&2
done
