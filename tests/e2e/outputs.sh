#!/bin/bash
# No command replaces what the user gave it.
# shellcheck source=lib.sh
. "$(dirname "$0")/lib.sh"
# shellcheck source=faulty-lib.sh
. "$(dirname "$0")/faulty-lib.sh"
# shellcheck source=daemon-lib.sh
. "$(dirname "$0")/daemon-lib.sh"

# Two cases that fail on the faulty driver. One has a header, which includes another.
set_up() {
    use_faulty 'wrong if=\*3'
    write_case k/a.cl 'x * 3' 21
    write_case k/b.cl 'x * 3' 21 '#include "outer.h"'
    echo '#include "inner.txt"' >k/outer.h
    echo 'x += 0;' >k/inner.txt
    ln -s k/inner.txt link
    cp -r k before
}

expect_refusal() {
    expect_status 2 bugctl "$@" --driver faulty
    expect_text err 'is not replaced'
    diff -r before k
}

test_results_replace_no_case_and_no_header() {
    set_up
    local flag file
    for flag in --junit --write-baseline; do
        for file in k/a.cl k/b.cl k/outer.h link "$CLBUGD_CONFIG"; do
            expect_refusal run "$flag" "$file" k/b.cl
        done
    done
    expect_refusal run --baseline k/outer.h --write-baseline k/outer.h k/b.cl
}

test_results_replace_earlier_results() {
    set_up
    : >results.xml
    expect_status 0 bugctl run -d faulty --junit results.xml --write-baseline known k/a.cl
    expect_status 0 bugctl run -d faulty --junit results.xml --write-baseline known k/b.cl
    expect_text results.xml k/b.cl
    sed -i 1d known
    expect_refusal run --baseline known --junit known k/a.cl
    expect_status 1 bugctl run -d faulty --baseline known --write-baseline ./known k/a.cl
    expect_text known k/a.cl
}

test_a_reduction_replaces_nothing_that_it_read() {
    set_up
    local file
    for file in k/b.cl k/outer.h k/inner.txt link "$CLBUGD_CONFIG"; do
        expect_refusal reduce k/b.cl -o "$file"
    done
    cp k/a.cl small.twin.diff
    expect_refusal reduce small.twin.diff -o small.cl
    cmp k/a.cl small.twin.diff
}

run_tests
