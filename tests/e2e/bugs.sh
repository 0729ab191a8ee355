#!/bin/bash
# From a failing case to a filed bug, and on through its life.
# shellcheck source=tests/e2e/lib.sh
. "$(dirname "$0")/lib.sh"
. "$SOURCE_DIR/tests/e2e/faulty-lib.sh"
. "$SOURCE_DIR/tests/e2e/tracker-lib.sh"
. "$SOURCE_DIR/tests/e2e/daemon-lib.sh"

test_a_real_bug_is_stored_and_posted_once() {
    need_driver pocl 3.1
    only_drivers pocl oclgrind
    # A short search keeps this cheap; the bug then opens with its best case.
    printf '[daemon]\nreduce_time = 2\n' >>"$CLBUGD_CONFIG"
    mkdir k
    cp "$KERNELS/untaken-barrier-ragged-loop.cl" k
    start_tracker
    for _ in 1 2; do
        expect_status 0 clbugd --once --kernels k --driver pocl --webhook "$TRACKER_URL/hook"
        expect_bugs 'length == 1 and .[0].driver == "pocl" and .[0].status == "open" and .[0].hits == 1'
        expect_received 'length == 1 and .[0].body.event == "opened"'
    done
    expect_outcomes 'length >= 2 and all(.driver == "pocl" and .bug == 1)'
}

test_minitest_is_reduced_stored_and_posted() {
    use_faulty "$FAULT_MINITEST"
    cp "$KERNELS"/miniTest[12].cl k
    start_tracker
    once --webhook "$TRACKER_URL/hook"
    expect_bugs 'length == 1 and .[0].outcome == "wrong" and .[0].status == "open"'
    expect_outcomes 'map({ (.case[:9]): .verdict }) | add == { miniTest1: "driver-bug", miniTest2: "ok" }'
    expect_received 'length == 1'
    expect_outcomes 'any(.detail | contains("expected 0x9ff9976db7ce4, got 0x9ff7376db7ce4"))'
    query 'SELECT text FROM cases WHERE origin = "reduced"' | sed '1,/^!\*\//d' >reduced
    expect_text reduced '= *(0x[0-9a-fA-F]+|[0-9]+)[uUlL]*;'
    expect_text reduced '[])a-z0-9UL] \* '
}

test_wrong_results_with_one_cause_are_one_report() {
    use_faulty 'wrong if=add_sat'
    write_case k/a.cl 'add_sat(x, 1)' 8
    write_case k/b.cl 'add_sat(y, 2) + 1' 11 'int y = x + 1;'
    start_tracker
    for _ in 1 2; do
        once --webhook "$TRACKER_URL/hook"
        expect_bugs 'length == 1 and .[0].hits == 2 and .[0].status == "open"'
        expect_received 'length == 1'
    done
    expect_no_text err 'reducing bug'
    expect_outcomes 'length == 5'
}

test_two_faults_with_one_construct_are_two_reports() {
    use_faulty 'wrong if=add_sat\(\w+,\w+\)\*' 'wrong if=~add_sat'
    write_case k/a.cl 'add_sat(x, 1) * x' 56
    write_case k/b.cl '~add_sat(x, 1)' -9
    start_tracker
    once --webhook "$TRACKER_URL/hook"
    expect_bugs 'map(.status) == ["open", "open"]'
    expect_received 'length == 2 and (map(.body.markers[]) | length == (unique | length))'
    expect_status 0 bugctl show 2 --json
    expect_json out '.possible_duplicates == [1]'
    expect_status 0 bugctl show 1
    expect_text out 'May duplicate.* bug 2: '
}

test_a_reduced_case_that_an_update_makes_crash_is_a_new_bug() {
    use_faulty 'wrong if=add_sat'
    write_case k/a.cl 'add_sat(x, 1) + rotate(x, 1)' 22
    once
    rm k/a.cl
    faulty_driver FAULTY_VERSION=2 'crash if=add_sat'
    once
    expect_bugs 'map([.outcome, .status]) == [["wrong", "open"], ["crash", "open"]]'
    expect_outcomes 'all(.bug)' --verdict driver-bug
}

test_a_known_crash_is_a_hit_and_another_crash_a_bug() {
    use_faulty 'crash site=1 if=add_sat' 'crash site=2 if=rotate'
    write_case k/a.cl 'add_sat(x, 1)' 8
    write_case k/b.cl 'add_sat(x, 2) + 1' 10
    write_case k/c.cl 'rotate(x, 1)' 14
    once --reduce-time 0
    expect_bugs 'map(.hits) | sort == [1, 2]'
    expect_bugs 'all(.status == "new" and .pending)'
    expect_status 0 bugctl list
    expect_text out 'new .*\[pending\] faulty: '

    once
    expect_equal "$(grep -c 'reducing bug' err)" 2
    expect_bugs 'length == 2 and all(.status == "open")'
}

test_an_update_fixes_and_going_back_regresses() {
    use_faulty 'crash if=add_sat'
    write_case k/a.cl 'add_sat(x, 1)' 8
    start_tracker
    start_daemon --webhook "$TRACKER_URL/hook"
    wait_for 120 bugs_are '.[0].status == "open"'
    faulty_install fixed
    wait_for 120 bugs_are '.[0].status == "fixed"'
    expect_bugs '.[0].fixed_in == .[0].version'
    faulty_install faulty
    wait_for 120 bugs_are '.[0].status == "regressed"'
    wait_for 120 status_is '.outbox.sent == 3'
    stop_daemon
    expect_received 'map(.body.event) == ["opened", "fixed", "regressed"]'
    expect_bugs 'length == 1'
}

test_nothing_but_a_pass_of_both_cases_on_a_new_build_fixes() {
    use_faulty 'crash if=add_sat'
    write_case k/a.cl 'add_sat(x, 1) + rotate(x, 1)' 22
    once
    rm k/a.cl

    touch broken
    faulty_driver FAULTY_VERSION=2 "api-error load while=$PWD/broken"
    CLBUGD_UNCONFINED=1 expect_status 1 bugctl retest 1
    expect_text out 'unsettled; faulty is not among the drivers'

    # The reduced case has no rotate.
    faulty_driver FAULTY_VERSION=3 'crash if=rotate'
    once
    expect_bugs 'length == 1 and .[0].status == "open" and (.[0].note | startswith("the original"))'

    faulty_driver FAULTY_VERSION=3
    expect_status 0 bugctl retest 1
    expect_bugs '.[0].status == "open"'

    faulty_driver FAULTY_VERSION=4
    expect_status 0 bugctl retest --json
    expect_json out '.bugs[0] | .status == "fixed" and (.fixed_in | contains("4"))'
}

test_an_intermittent_bug_has_its_rate_and_is_not_fixed_by_luck() {
    export CLBUGD_UNCONFINED=1
    local fault="wrong share=30 draws=$PWD/draws if=add_sat"
    use_faulty "$fault"
    write_case k/a.cl 'add_sat(x, 1)' 8
    # A sweep runs a case once, so it meets the fault only now and then.
    for i in $(seq 40); do
        once --reduce-time 0
        ! bugs_are 'length == 1' || break
    done
    expect_outcomes '.[0].detail | contains("intermittent")'
    # Four standard deviations of 80 runs; a slow machine may manage fewer.
    expect_outcomes '.[0] | .runs < 80 or (.failures / .runs | . > 0.09 and . < 0.52)'
    for i in 2 3; do
        faulty_driver "$fault" "FAULTY_VERSION=$i"
        expect_status 1 bugctl retest 1
        expect_bugs '.[0].status == "new"'
    done
}

test_a_failure_that_has_gone_is_not_filed() {
    export CLBUGD_UNCONFINED=1
    use_faulty "crash while=$PWD/broken if=add_sat"
    write_case k/a.cl 'add_sat(x, 1)' 8
    touch broken
    once --reduce-time 0
    rm broken
    once
    expect_bugs '.[0] | .status == "new" and (.pending | not) and (.note | startswith("not filed"))'
    touch broken
    once
    expect_bugs 'map(.status) == ["open"]'
}

test_a_hang_on_hardware_is_filed_unreduced_and_not_rerun() {
    use_faulty FAULTY_GPU=1 'hang=asleep if=add_sat'
    write_case k/a.cl 'add_sat(x, 1)' 8
    sed -i '/^name:/a #@ timeout: 0.5' k/a.cl
    once
    expect_bugs 'length == 1 and (.[0] | .outcome == "hang" and .status == "open")'
    expect_bugs '.[0].note | contains("hardware")'
    once
    expect_outcomes 'length == 1'
    faulty_install fixed
    once
    expect_bugs 'map(.status) == ["fixed"]'
}

test_an_added_case_runs_at_once_and_waits_for_approval() {
    use_faulty 'crash if=add_sat'
    write_case mine.cl 'add_sat(x, ONE)' 8 '#include "one.h"'
    echo '#define ONE 1' >one.h
    start_tracker
    start_daemon --webhook "$TRACKER_URL/hook"
    wait_for 120 status_is '.activity.state == "idle"'
    expect_status 0 bugctl add mine.cl
    rm mine.cl one.h
    wait_for 120 status_is '.outbox.held == 1 and .awaiting_approval == 1'
    [ ! -s tracker/requests.jsonl ] || fail "the case left without approval"
    expect_status 0 bugctl approve 1
    wait_for 120 status_is '.outbox.sent == 1'

    expect_status 1 bugctl retest 1
    expect_text err 'waiting for the daemon'
    expect_text out 'bug 1: fails'
    stop_daemon
}

test_what_is_not_a_driver_bug_is_stored_and_not_filed() {
    use_faulty 'wrong if=add_sat'
    write_case k/invalid.cl 'add_sat(x, 1) + out[x]' 8
    write_case k/fine.cl x 7
    write_case k/malformed.cl x seven
    once
    expect_text err 'k/malformed.cl:10: '
    expect_bugs 'length == 0'
    expect_outcomes 'length == 2'
    expect_outcomes 'map(.case) == ["invalid"]' --verdict invalid-kernel,inconclusive
    expect_status 0 bugctl status
    expect_text out 'k/malformed.cl:10: '
    rm k/malformed.cl
    once
    status_is '.unreadable == []' || fail "a file that has gone is still listed"
}

test_list_filters_and_triage() {
    use_faulty 'crash site=1 if=add_sat' 'crash site=2 if=rotate' 'wrong if=hadd'
    write_case k/a.cl 'add_sat(x, 1)' 8
    write_case k/b.cl 'rotate(x, 1)' 14
    write_case k/c.cl 'hadd(x, 1)' 4
    printf '[daemon]\njobs = 1\n' >>"$CLBUGD_CONFIG"
    once --reduce-time 0
    expect_bugs 'map(.id) == [1, 2]' --outcome crash --driver faulty --since 1h --until 2999-01-01
    expect_bugs '. == []' --driver oclgrind
    expect_bugs '. == []' --until 1d
    expect_bugs '. == []' --since 2999-01-01

    expect_status 0 bugctl dup 2 1
    expect_status 0 bugctl ignore 3 --reason 'known upstream'
    expect_bugs 'map([.status, .hits]) == [["new", 2], ["duplicate", 1], ["ignored", 1]]'
    expect_bugs 'map(.id) == [2, 3]' --status duplicate --status ignored
    expect_status 0 bugctl reopen 2 '#3' --json
    expect_json out '.bugs | map(.status) == ["new", "new"]'

    local bad
    for bad in 'list --status closed' 'list --since soon' 'dup 1 1' 'ignore 1 9' 'approve one' \
        'retest 9' 'retest --driver fualty'; do
        # shellcheck disable=SC2086
        expect_status 2 bugctl $bad
    done
    expect_bugs 'all(.status == "new")'
}

test_add_takes_the_good_files_and_names_the_bad() {
    write_case d/good.cl x 7
    write_case d/bad.cl x seven
    expect_status 2 bugctl add d missing.cl --json
    expect_json out '(.added | map(.case, .new)) == ["d/good.cl", true] and (.errors | length) == 2'
    expect_text err 'd/bad.cl:10: '
    expect_status 0 bugctl add d/good.cl
    expect_text out 'already added'
}

test_with_no_database_the_list_is_empty() {
    expect_bugs '. == []' 2>err
    expect_text err 'clbugd --once'
    expect_status 0 bugctl status
    expect_status 2 bugctl ignore 1
    [ ! -e "$STATE_DIRECTORY" ] || fail "reading made a state directory"
}

run_tests
