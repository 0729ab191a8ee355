#!/bin/bash
# Prints one of the benchmark's cases grown to FACTOR times its source's size, around the same bug.
# The new statements are live: they stand between the old ones and flow into the result. With
# "tangled" they also flow, as zeroes, into the kernel's own variables, which then depend on them.
#
#     pad.sh HOST CASE FACTOR [tangled]
set -eu
here=$(cd "$(dirname "$0")" && pwd)
# shellcheck source=tests/bench/drivers.sh
. "$here/drivers.sh"
host=$(realpath "$1") case=$(realpath "$2")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

sed '1,/^!\*\//d' "$case" >source.cl
awk -v extra=$((($3 - 1) * $(wc -c <source.cl))) -v slots="$(grep -c '^  [a-z]' source.cl)" \
    -v tangled="${4:-}" '
    function pick(n) { seed = (seed * 75 + 74) % 65537; return seed % n }
    function term() { return "(w" pick(6) " " substr("+^-|", 1 + pick(4), 1) " (w" pick(6) " >> " 1 + pick(9) "U))" }
    function store() { return "w" pick(6) " += " term() " * " 3 + 2 * pick(99) "U + (" term() " ^ in[" pick(64) "]);" }
    inside && /^  [a-z]/ && !/^  else/ {
        for (owed += extra / slots; owed > 0; owed -= length(line) + 3) {
            line = pick(5) ? store() : "if ((" term() " & 4U) != 0U) { " store() " }"
            print "  " line
        }
        if (tangled && own != "")
            print "  " own " ^= w" (n = pick(6)) " & ~w" n ";"
    }
    inside && /^}/ { print "  out[get_global_id(0)] += w0 ^ w1 ^ w2 ^ w3 ^ w4 ^ w5;"; inside = 0 }
    { print }
    inside && /^  u?(char|short|int|long) [a-z0-9_]+ =/ { own = $2 }
    /kernel void/ { inside = 1; print "  uint w0 = get_global_id(0), w1 = 1, w2 = 2, w3 = 3, w4 = 4, w5 = 5;" }
' source.cl >padded.cl

sed '/^arg_out/,$d' "$case"
echo "arg_out: 0 buffer ulong[16] $(on_driver oclgrind "$host" "$case" padded.cl -cl-opt-disable | head -n 16 | xargs)"
echo '!*/'
cat padded.cl
