#!/bin/bash
# Runs a cmocka program and prints one TAP stream: cmocka gives each group of tests its own plan
# and numbers, and marks a skipped test "not ok".
set -o pipefail

CMOCKA_MESSAGE_OUTPUT=TAP "$@" | awk '
    /^1\.\.[0-9]+$/ { planned += substr($0, 4); next }
    /^not ok [0-9]+ # SKIP/ { sub(/^not /, "") }
    /^(not )?ok [0-9]+/ { sub(/[0-9]+/, ++count) }
    { print }
    END { if (planned) print "1.." planned }'
