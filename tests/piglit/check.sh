#!/bin/bash
# Runs piglit's OpenCL program tests on every driver, and compares with what piglit's own runner says
# of the hand-written ones (outcomes.tsv). docs/piglit.md must explain each difference, by naming the
# file. Run it from the build folder.
#
#     check.sh [RESULTS.json]     judges the results of an earlier `bugctl run --json` instead
set -eu
here=$(cd "$(dirname "$0")" && pwd)
results=${1:-piglit-results.json} bugctl=$PWD/bugctl
if [ $# = 0 ]; then
    root=$("$here/fetch.sh" piglit)
    (cd "$root" && "$bugctl" run --json tests/cl/program generated_tests/cl) >"$results" || [ $? = 1 ]
fi

jq -r '"\([.results[].case] | unique | length) files, \(.errors | length) unreadable",
    (.results | group_by(.driver)[] | "\(.[0].driver): " +
        (group_by(.outcome, .verdict) | map("\(length) \(.[0].outcome)/\(.[0].verdict)") | join(", ")) +
        "; \(map(.signature // empty) | unique | length) signatures")' "$results"

# piglit's "fail" covers wrong values, build errors and API errors.
jq -r '.results[] | [.case, .driver, (.outcome | sub("wrong|build-error|api-error"; "fail")), .verdict]
    | @tsv' "$results" | awk -F'\t' -v page="$here/../../docs/piglit.md" '
    BEGIN { while ((getline line <page) > 0) explained = explained line }
    FNR == NR {
        for (i = 2; i <= NF; i++) if (FNR == 1) driver[i] = $i; else theirs[$1, driver[i]] = $i
        next
    }
    ($1, $2) in theirs {
        compared++
        if (theirs[$1, $2] == $3) { same++; next }
        name = $1; sub(/.*\//, "", name)
        known = index(explained, "`" name "`")
        unexplained += !known
        print $1, "on " $2 ": piglit " theirs[$1, $2] ", we " $3 " (" $4 ")" (known ? "" : ": UNEXPLAINED")
    }
    END {
        print same + 0, "of", compared + 0, "outcomes are the same;", unexplained + 0, "unexplained"
        exit !compared || unexplained
    }' "$here/outcomes.tsv" -
