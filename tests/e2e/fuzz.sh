#!/bin/bash
# bugctl fuzz, and the daemon's fuzzing.
# shellcheck source=tests/e2e/lib.sh
. "$(dirname "$0")/lib.sh"
# shellcheck source=tests/e2e/faulty-lib.sh
. "$SOURCE_DIR/tests/e2e/faulty-lib.sh"
# shellcheck source=tests/e2e/daemon-lib.sh
. "$SOURCE_DIR/tests/e2e/daemon-lib.sh"
# shellcheck source=tests/e2e/case-lib.sh
. "$SOURCE_DIR/tests/e2e/case-lib.sh"

# seeds_with WORD FIRST LAST: the seeds whose kernels have the word, as a JSON array of case names.
seeds_with() {
    local seed
    for seed in $(seq "$2" "$3"); do
        ! bugctl generate --seed "$seed" --driver faulty | grep -w "$1" >/dev/null || echo "\"seed-$seed\""
    done | jq -sc sort
}

test_a_range_of_seeds_gives_one_reduced_bug_for_one_cause() {
    use_faulty 'crash build if=rotate'
    local failing
    failing=$(seeds_with rotate 11 15)
    expect_status 1 bugctl fuzz --json --seeds 11:15 --driver faulty
    expect_json out ".kernels == 5 and .invalid == 0 and
        .drivers == [{name: \"faulty\", kernels: 5, failures: ($failing | length)}]"
    expect_json out "(.bugs | length) == 1 and .bugs[0].status == \"open\" and .bugs[0].hits > 1"
    expect_outcomes "map(select(.verdict == \"driver-bug\") | .case) | sort == $failing"
    expect_outcomes 'length == 5'
    bugctl export 1 bug >/dev/null
    [ "$(sed '1,/^!\*\//d' bug/case.cl | wc -c)" -lt 120 ] || fail "not reduced: $(cat bug/case.cl)"

    # A kernel that passed is kept as what makes it again.
    expect_equal "$(query "SELECT seed, text IS NULL FROM cases WHERE name = 'seed-14'")" '14|1'
    expect_equal "$(query "SELECT switches FROM cases WHERE name = 'seed-14'")" \
        "$(bugctl generate --json --driver faulty --seed 14 | jq -r '.kernels[0].features')"

    # A second run does only what is new, and still names the bug.
    expect_status 1 bugctl fuzz --json --seeds 11:16 --driver faulty
    expect_json out '.kernels == 1 and [.bugs[].id] == [1]'
}

test_a_wrong_result_needs_two_votes() {
    no_drivers
    faulty_driver 'wrong'
    expect_status 0 bugctl fuzz --json --seeds 2:3
    expect_json out '.bugs == []'
    expect_outcomes 'length == 2 and all(.outcome == "wrong" and .verdict == "inconclusive")'
}

test_kernels_share_a_program_where_builds_are_dear() {
    no_drivers
    faulty_driver 'slow=120 build' 'crash build site=1 min=2 if=kernel void'
    # The crash needs two kernels in one program. Alone, each passes, and nobody is blamed.
    CLBUGD_DEBUG=1 expect_status 0 bugctl fuzz --json --seeds 2:5 -j 1
    expect_text err 'a program of 2 kernels: crash'
    expect_outcomes 'length == 4 and all(.outcome == "pass" and .verdict == "ok")'
}

test_real_drivers_agree_on_seeds_that_hit_no_bug() {
    need_driver pocl 3.1
    need_driver oclgrind 21.10
    only_drivers pocl oclgrind
    expect_status 0 bugctl fuzz --seeds 2:4
    expect_text out '^pocl failed 0 of 3 kernels'
    expect_outcomes 'length == 6 and all(.outcome == "pass" and .verdict == "ok")'
}

test_a_failure_met_while_reducing_is_taken_up() {
    use_faulty 'crash build site=1 if=rotate' 'assert=empty build if=^kernel void \w+\([^)]*\)\{\}$'
    expect_status 1 bugctl fuzz --seeds 4:4 --driver faulty
    expect_bugs 'length == 1'
    bugctl fuzz --driver faulty -j 1 >out 2>err &
    wait_for 120 bugs_are 'any(.title | test("empty"))'
    kill -TERM $!
    wait $! || expect_equal $? 130
    expect_text out ' kernels in [0-9]+ s hit '
}

# Random kernels may hit bugs of Oclgrind's, which the test driver is made of. These take 30 s.
test_time_ends_it() {
    no_drivers
    faulty_driver 'slow=300 run'
    mkdir many
    local n
    for n in {1..100}; do
        OUT="$n $n $n $n" int_case "many/$n.cl" '' "out[g] = $n;"
    done
    expect_status 0 timeout 60 bugctl fuzz --json --time 3 --source cases --kernels many -j 1
    expect_json out '.bugs == [] and .invalid == 0 and .drivers[0].kernels == .kernels'
    expect_json out '.kernels > 0 and .kernels < 100'
    expect_outcomes "length == $(jq .kernels out) and all(.outcome == \"pass\" and .verdict == \"ok\")"
    # The generator has no end of its own.
    expect_status 0 timeout 60 bugctl fuzz --json --time 1 --source generator -j 1
}

test_mistakes_are_named() {
    use_faulty
    local range
    for range in 5 9:3 1:x :4 -1:4 1:2:3; do
        expect_status 2 bugctl fuzz --seeds="$range"
        expect_text err 'is not a range'
    done
    expect_status 2 bugctl fuzz --time 0
    expect_status 2 bugctl fuzz --seeds 1:1 --driver fawlty
    expect_text err faulty
}

test_the_daemon_fuzzes_only_if_configured() {
    use_faulty 'crash build if=for\('
    start_daemon --driver faulty
    wait_for 120 status_is '.activity.state == "idle"'
    expect_outcomes 'length == 0'
    printf '[daemon]\nfuzz_cpu = 50%%\njobs = 1\n' >>"$CLBUGD_CONFIG"
    kill -HUP "$DAEMON"
    wait_for 240 bugs_are 'any(.status == "open")'
    stop_daemon
}

run_tests
