#!/bin/bash
# bugctl merge on real state directories, in every condition that one may be found in.
# shellcheck source=tests/e2e/lib.sh
. "$(dirname "$0")/lib.sh"
. "$SOURCE_DIR/tests/e2e/faulty-lib.sh"
. "$SOURCE_DIR/tests/e2e/tracker-lib.sh"
. "$SOURCE_DIR/tests/e2e/daemon-lib.sh"

sql() {
    sqlite3 -cmd '.timeout 20000' "$1/clbugd.db" "$2"
}

# two_sources: `a` has an open bug. `b` has hit it with another case, and has a second bug; both
# wait for their reduction. They are made once for all tests.
two_sources() {
    use_faulty 'crash site=1 if=add_sat' 'crash site=2 if=rotate'
    if [ ! -d "$SUITE_DIR/b" ]; then
        write_case ka/a.cl 'add_sat(x, 1)' 8
        write_case kb/b.cl 'add_sat(x, 2) + 1' 10
        write_case kb/c.cl 'rotate(x, 1)' 14
        expect_status 0 clbugd --once --driver faulty --kernels ka --state-dir a
        expect_status 0 clbugd --once --driver faulty --kernels kb --state-dir b --reduce-time 0
        sql a "UPDATE hosts SET name = 'alpha'"
        sql b "UPDATE hosts SET name = 'beta'"
        mv a b "$SUITE_DIR"
    fi
    cp -a "$SUITE_DIR/a" "$SUITE_DIR/b" .
}

expect_both_merged() {
    expect_bugs 'map([.status, .hits]) | sort == [["new", 1], ["open", 2]]' "$@"
}

fingerprint() {
    find "$@" -printf '%p %m %T@\n' -type f -exec cksum {} \; | sort
}

# merge_untouched DIR...
merge_untouched() {
    local before
    before=$(fingerprint "$@")
    expect_status 0 bugctl merge --json "$@"
    expect_equal "$(fingerprint "$@")" "$before"
}

test_bugs_are_joined_then_reduced_and_filed_once() {
    two_sources
    merge_untouched a b
    expect_json out '.errors == [] and (.sources | map([.source, .outcomes, .new_bugs, .updated_bugs]))
        == [["a", 1, 1, 0], ["b", 2, 1, 1]]'
    expect_both_merged
    expect_status 0 bugctl show 1
    expect_equal "$(grep -A2 '^Hosts:' out | xargs)" 'Hosts: alpha 1 hit beta 1 hit'
    expect_status 0 bugctl merge b a --state-dir other/order
    expect_text out '^1 +2 +2 +2 +0 +0 +b$'
    expect_both_merged --state-dir other/order

    start_tracker
    once --webhook "$TRACKER_URL/hook"
    expect_bugs 'length == 2 and all(.status == "open")'
    expect_status 0 bugctl merge --json a b ./a "$STATE_DIRECTORY" other/order
    expect_json out '[.sources[] | .cases, .outcomes, .new_bugs, .updated_bugs, .messages] | add == 0'
    expect_status 0 bugctl outbox --json --unsent
    expect_json out '.outbox == []'
    expect_received 'length == 2 and all(.body.event == "opened")'
}

test_a_bad_source_is_refused_and_the_good_ones_are_merged() {
    two_sources
    mkdir empty text zero foreign
    echo 'not a database, but long enough to be taken for a header' >text/clbugd.db
    : >zero/clbugd.db
    sql foreign 'CREATE TABLE t (x)'
    local name
    for name in newer cut damaged dangling lacking; do
        cp -a a "$name"
    done
    sql newer 'PRAGMA user_version = 999'
    truncate -s 20000 cut/clbugd.db
    dd if=/dev/zero of=damaged/clbugd.db bs=4096 seek=1 count=1 conv=notrunc status=none
    sql dangling 'DELETE FROM cases'
    sql lacking 'DROP TABLE machines'

    local bad=(absent empty text zero foreign newer cut damaged dangling a/clbugd.db)
    expect_status 2 bugctl merge "${bad[@]}"
    [ ! -e "$STATE_DIRECTORY" ] || fail "a state directory was made for nothing"
    expect_text err 'cannot merge absent: .*No such file'
    expect_text err 'cannot merge empty: .*not a state directory'
    expect_text err 'cannot merge text: .*not a database'
    expect_text err 'cannot merge foreign: .*not a clbugd database'
    expect_text err 'cannot merge newer: .*newer clbugd'
    expect_text err 'cannot merge damaged: damaged/clbugd.db.* malformed'
    expect_text err 'cannot merge dangling: .*refers to one that is missing'
    expect_text err 'cannot merge a/clbugd.db: .*not a folder'

    mkdir scratch
    TMPDIR=$PWD/scratch expect_status 2 bugctl merge --json a "${bad[@]}" lacking b
    expect_json out '(.sources | map(.source)) == ["a", "b"] and (.errors | length) == 11'
    expect_text err 'cannot merge lacking: .*lacks machines'
    expect_both_merged
    rmdir scratch
    expect_status 2 bugctl merge
}

test_a_source_of_the_first_schema_is_read_and_not_migrated() {
    two_sources
    mkdir old
    local table columns
    sql old ".read '$SOURCE_DIR/db/001-core.sql'"
    sql old "PRAGMA application_id = $(sql a 'PRAGMA application_id'); PRAGMA user_version = 1"
    for table in hosts builds cases outcomes bugs reproducers keys hits bad_builds events; do
        columns=$(sql old "SELECT group_concat(name) FROM pragma_table_info('$table')")
        sql old "ATTACH 'a/clbugd.db' AS a; REPLACE INTO $table SELECT $columns FROM a.$table"
    done
    merge_untouched old b
    expect_both_merged
    merge_untouched a
    expect_json out '.sources[0] | .outcomes + .new_bugs + .updated_bugs == 0'
}

test_a_source_that_cannot_be_written_is_read() {
    two_sources
    local unprivileged=()
    [ "$EUID" != 0 ] || unprivileged=(setpriv --bounding-set=-dac_override)
    "${unprivileged[@]}" true || skip "cannot give up the right to write anywhere"
    # That leaves `a` with an empty WAL; `b` has none.
    expect_status 0 bugctl ignore 1 --state-dir a
    expect_status 0 bugctl reopen 1 --state-dir a
    chmod -R a-w a b
    expect_status 0 "${unprivileged[@]}" bugctl merge a b
    chmod -R u+w a b
    expect_both_merged
}

test_a_running_daemon_may_be_the_source_or_the_target_and_may_be_killed() {
    two_sources
    # It tests another driver, and so leaves the bugs as they are.
    clbugd --kernels k --driver oclgrind 2>daemon.log &
    DAEMON=$!
    wait_for 120 status_is .running
    expect_status 0 bugctl merge a b
    expect_both_merged
    expect_status 0 bugctl merge "$STATE_DIRECTORY" --state-dir live
    expect_both_merged --state-dir live

    kill -KILL "$DAEMON"
    wait "$DAEMON" || true
    mv "$STATE_DIRECTORY" killed
    [ -s killed/clbugd.db-wal ] || fail "the daemon left no WAL"
    merge_untouched killed
    expect_both_merged

    rm -r killed/clbugd.db-shm "$STATE_DIRECTORY"
    merge_untouched killed
    expect_both_merged
}

# `make check-slurm` runs the rest of that script.
test_the_merge_of_a_campaign_names_the_seeds_that_are_not_done() {
    two_sources
    local script=$SOURCE_DIR/contrib/slurm/clbugd-slurm
    expect_status 2 "$script" --seeds 9:1 campaign
    expect_text err '9 comes after 1'
    mkdir "done" partial
    echo '1 10 3 faulty' >plan
    mv a done/5-7
    mv b partial/8-10.1.0
    expect_status 2 "$script" --as-merge
    expect_text err 'these seeds are not done: 1:4 8:10;'
    expect_both_merged --state-dir merged
}

run_tests
