#!/bin/bash
# The test that a skilled user would give spirv-reduce or llvm-reduce, for a wrong result of Clover.
# The benchmark sets HOST and LAUNCH.
#
#     interesting-module.sh FILE      SPIR-V, or LLVM's text
# shellcheck source=tests/bench/drivers.sh
. "$(dirname "$0")/drivers.sh"
ulimit -c 0
file=$(realpath "$1") work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work" || exit
exec 2>/dev/null

if [[ $file == *.ll ]]; then
    llvm-as-15 -opaque-pointers=0 "$file" -o m.bc && llvm-spirv-15 --spirv-max-version=1.0 m.bc -o m.spv &&
        spirv-val m.spv || exit 1
else
    cp "$file" m.spv
fi
llvm-spirv-15 -r m.spv -o spir.bc || exit 1
OCLGRIND_DATA_RACES=1 OCLGRIND_UNINITIALIZED=1 OCLGRIND_LOG=checker.log deadline_s=5 \
    on_driver oclgrind "$HOST" "$LAUNCH" spir.bc >expected || exit 1
[ ! -s checker.log ] || exit 1
on_driver clover "$HOST" "$LAUNCH" m.spv >actual || exit 1
! cmp -s expected actual || exit 1
# spirv-reduce writes its result only at the end.
[ -z "${BEST:-}" ] || cp m.spv "$BEST"
