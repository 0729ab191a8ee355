#!/bin/bash
# Makes a small database with the programs in BUILD_DIR, as SQL text, for every later release to
# open. Each release adds one and changes none. It needs Oclgrind and Debian 12's rusticl. The new
# bug and an open one are rusticl's; the others are the faulty driver's.
#
#     BUILD_DIR=build tests/databases/make.sh tests/databases/VERSION.sql
out=$(realpath -m "${1:?name the file to write}")
set --
# shellcheck source=tests/e2e/lib.sh
. "$(dirname "$0")/../e2e/lib.sh"
. "$SOURCE_DIR/tests/e2e/faulty-lib.sh"
. "$SOURCE_DIR/tests/e2e/tracker-lib.sh"
. "$SOURCE_DIR/tests/e2e/daemon-lib.sh"

id_of() {
    query "SELECT bug_id FROM hits JOIN cases ON id = case_id WHERE name = '$1'"
}

find_faults() {
    local rules=('crash site=1 if=add_sat' 'crash site=2 if=rotate' 'wrong if=mul24'
        'build-error if=popcount' 'api-error if=hadd')
    faulty_driver "${rules[@]}"
    write_case k/fixed.cl 'add_sat(x, 1)' 8
    write_case k/regressed.cl 'rotate(x, 1)' 14
    write_case k/ignored.cl 'popcount(x)' 3
    write_case k/duplicate.cl 'hadd(x, 1)' 4
    write_case k/passes.cl 'x + 1' 8
    write_case k/invalid.cl 'out[x]' 0
    write_case private.cl 'mul24(x, 3)' 21
    write_random_case random.cl 300
    bugctl add private.cl random.cl
    once --webhook "$TRACKER_URL/hook"
    bugctl ignore "$(id_of ignored)" --reason 'known to the vendor'
    bugctl dup "$(id_of duplicate)" "$(id_of ignored)"

    faulty_driver FAULTY_VERSION=2.0 "${rules[@]:2}"
    once --webhook "$TRACKER_URL/hook"
    faulty_driver FAULTY_VERSION=3.0 "${rules[@]:1}"
    once --webhook "$TRACKER_URL/hook"
}

find_real_bugs() {
    mkdir real unreduced
    cp "$KERNELS/mesa-sext-of-trunc.cl" real
    cp "$KERNELS/mesa-as_uint2-const.cl" unreduced
    clbugd --once --state-dir other --driver rusticl --kernels real
    bugctl fuzz --state-dir other --driver oclgrind --seeds 1:3 || [ $? = 1 ]
    clbugd --once --state-dir other --driver rusticl --kernels unreduced --reduce-time 0
    bugctl merge other
}

# Leaves nothing that tells where it was made.
scrub() {
    local table column
    query "UPDATE hosts SET name = 'lab' || id;
        UPDATE machines SET description = json_set(description,
            '\$.kernel', 'Linux 6.1.0', '\$.cpu', 'some processor', '\$.pci', json('[]'))"
    query "SELECT t.name || ' ' || c.name FROM sqlite_master t, pragma_table_info(t.name) c
        WHERE t.type = 'table' AND c.type = 'TEXT'" >columns
    while read -r table column; do
        query "UPDATE $table SET $column = replace(replace(replace($column, '$TEST_DIR', '/srv/lab'),
            '$BUILD_DIR', '/usr/libexec/clbugd'), '$SOURCE_DIR', '/usr/src/clbugd')
            WHERE $column LIKE '%/%'"
    done <columns
    {
        query .dump
        query "SELECT printf('PRAGMA application_id = %d; PRAGMA user_version = %d;', application_id,
            user_version) FROM pragma_application_id, pragma_user_version"
        echo 'PRAGMA journal_mode = WAL;'
    } >scrubbed.sql
    ! grep -oF -e "$SUITE_DIR" -e "$SOURCE_DIR" -e "$BUILD_DIR" scrubbed.sql || fail "a path is left"
}

test_making_it() {
    need_driver rusticl 22.3
    only_drivers oclgrind rusticl
    start_tracker tracker
    find_faults
    find_real_bugs
    expect_bugs 'map(.status) | unique == ["duplicate", "fixed", "ignored", "new", "open", "regressed"]'
    scrub
    cp scrubbed.sql "$out"
}

run_tests | tee /dev/stderr | grep -q '^ok 1 - making_it$'
