#!/bin/bash
# Fills a folder with bugs that no pass was tuned on, named DRIVER-OUTCOME-*.cl. Run it from the
# build folder.
#
#     finds.sh DIR
#
# WANTED lists DRIVER-OUTCOME:SIZE, one for each random kernel; a SIZE of 8 gives CLsmith's. SEED is
# the first seed, by default a random one. REAL names a folder that `bugctl capture` has filled, of
# which the first two sources that crash Clover's compiler are taken.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
# shellcheck source=tests/bench/drivers.sh
. "$here/drivers.sh"
bugctl=$PWD/bugctl host=$PWD/tests/bench/host seed=${SEED:-$((SRANDOM % 1000000000))}
usual='rusticl-wrong:1 rusticl-wrong:1 rusticl-crash:1 rusticl-crash:1 oclgrind-wrong:1
    oclgrind-wrong:1 clover-crash:1 pocl-wrong:1 rusticl-crash:8 oclgrind-wrong:8'
mkdir -p "$1" && cd "$1"
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# keeps FILE: it fails as its name says, and the peers' test sees that too.
keeps() {
    local driver outcome
    IFS=- read -r driver outcome _ <<<"$1"
    "$here/peer.sh" accepts "$host" "$1" "$work" 2>/dev/null &&
        "$bugctl" run --json --driver "$driver" "$1" |
        jq -e ".results[0] | .outcome == \"$outcome\" and .verdict == \"driver-bug\"" >/dev/null &&
        return
    rm "$1"
    return 1
}

for wanted in ${WANTED:-$usual}; do
    features=(--driver oclgrind --without "$BEYOND_HOST")
    # PoCL goes wrong only around barriers.
    [[ $wanted != pocl-* ]] || features+=(--with barriers)
    until file=${wanted%:*}-$((++seed)).cl &&
        "$bugctl" generate --seed "$seed" --driver "${wanted%%-*}" --size "${wanted#*:}" "${features[@]}" >"$file" &&
        keeps "$file"; do :; done
    echo "found $file" >&2
done

left=2
for captured in ${REAL:+"$REAL"/*.cl}; do
    ! grep -q '^build_options:' "$captured" || continue
    sed '1,/^!\*\//d' "$captured" >"$work/source"
    file=clover-crash-real$(cksum <"$work/source" | cut -d' ' -f1).cl
    [ ! -e "$file" ] || continue
    printf '/*!\n[config]\n!*/\n' | cat - "$work/source" >"$file"
    ! keeps "$file" || [ $((--left)) -gt 0 ] || break
done
