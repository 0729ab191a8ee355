#!/bin/bash
# Holds the checker's results against the expectations of piglit's OpenCL program tests. It needs no
# driver. Each file must meet them, or come out as exceptions.tsv says; docs/piglit.md tells why.
# Run it from the build folder. PIGLIT_ROOT names a copy of piglit, in place of Debian's package.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
program=$PWD/tests/reference/expected
cd "${PIGLIT_ROOT:-$("$here/fetch.sh" piglit)}"

"$program" tests/cl/program generated_tests/cl | awk -F'\t' '
    FNR == NR { pattern[NR] = "/" $2 "$"; how[NR] = $1; next }
    {
        files++
        count[$1]++
        listed = "meets"
        for (i in pattern) if ($2 ~ pattern[i]) listed = how[i]
        if ($1 == listed) next
        print $2 ": " $1 ", where it should be " listed ($3 ? ": " $3 : "")
        unexplained++
    }
    END {
        n = split("meets admits free differs invalid unchecked", kinds, " ")
        printf "%d files:", files
        for (i = 1; i <= n; i++) printf " %d %s,", count[kinds[i]], kinds[i]
        print " " unexplained + 0, "unexplained"
        exit !count["meets"] || unexplained
    }' "$here/exceptions.tsv" -
