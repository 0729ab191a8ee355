#!/bin/bash
# bugctl doctor, on a machine that is broken in one way at a time.
# shellcheck source=lib.sh
. "$(dirname "$0")/lib.sh"

# expect_check NAME STATUS DETAIL [REMEDY]: regular expressions, on the JSON in `out`.
expect_check() {
    expect_json out "any(.checks[]; .name == \"$1\" and .status == \"$2\" and
        (.detail | test(\"$3\")) and (.remedy // \"\" | test(\"${4:-^$}\")))"
}

test_a_healthy_machine_has_no_problem_and_gets_no_state() {
    only_drivers oclgrind rusticl
    expect_status 0 bugctl doctor --json
    expect_json out '.ok'
    expect_check driver ok '^oclgrind .* runs'
    expect_check votes ok '^2 '
    expect_check checker ok runs
    expect_check syntax ok parses
    expect_check spirv ok translate
    expect_check state ok 'no database yet'
    [ ! -e "$STATE_DIRECTORY" ] || fail "doctor made the state directory"
}

test_one_vote_is_a_warning_with_its_remedy() {
    only_drivers oclgrind
    expect_status 0 bugctl doctor
    expect_text out '^votes +warning +fewer than two'
    expect_text out '^  Remedy: apt-get install pocl'
}

test_no_driver_is_a_problem() {
    no_drivers
    expect_status 1 bugctl doctor --json
    expect_json out '.ok == false'
    expect_check driver problem 'no OpenCL driver' 'apt-get install'
}

test_a_driver_that_does_not_load_is_a_problem() {
    only_drivers oclgrind
    printf '[driver broken]\nicd = %s/absent.so\n' "$PWD" >>"$CLBUGD_CONFIG"
    expect_status 1 bugctl doctor --json
    expect_check driver problem 'broken' 'correct .icd.'
    expect_check driver ok '^oclgrind'
}

test_a_driver_that_fails_a_trivial_kernel_is_a_problem() {
    only_drivers oclgrind
    printf '[driver oclgrind]\nenv = OCLGRIND_BUILD_OPTIONS=-no-such-option\n' >>"$CLBUGD_CONFIG"
    expect_status 1 bugctl doctor --json
    expect_check driver problem 'oclgrind' 'CLBUGD_UNCONFINED'
}

test_missing_helpers_and_cases_are_problems() {
    only_drivers oclgrind
    # In what passes for a build tree, the programs look nowhere else.
    mkdir tree
    touch tree/config.status
    cp "$BUILD_DIR"/{bugctl,clbugd-keeper,clbugd-worker} tree
    printf '[daemon]\nkernels = absent\n' >>"$CLBUGD_CONFIG"
    expect_status 1 tree/bugctl doctor --json
    expect_check checker problem 'cannot check' 'clbugd-checker, is missing: install'
    expect_check syntax problem 'clbugd-syntax' 'libclang'
    expect_check kernels problem 'absent: No such file' 'kernels'
}

test_no_confinement_is_a_warning() {
    only_drivers oclgrind
    CLBUGD_UNCONFINED=1 expect_status 0 bugctl doctor --json
    expect_check confinement warning 'can read and write' 'CLBUGD_UNCONFINED|landlock'
}

test_an_unusable_state_is_a_problem() {
    only_drivers oclgrind
    touch file
    expect_status 1 bugctl doctor --json --state-dir file/state
    expect_check state problem 'file is no folder' 'state-dir'

    bugctl add --state-dir state "$KERNELS/vector-add.cl"
    expect_status 0 bugctl doctor --json --state-dir state
    expect_check state ok 'no daemon'
    rm -f state/*-wal state/*-shm
    seq 2000 | tee state/*.db >/dev/null
    expect_status 1 bugctl doctor --json --state-dir state
    expect_check state problem 'not a database' 'backup'
}

test_a_state_that_is_not_writable_is_a_problem() {
    local as_user=()
    only_drivers oclgrind
    mkdir -m 555 state
    # Without these, root is refused like anyone.
    [ "$(id -u)" != 0 ] || as_user=(setpriv '--bounding-set=-dac_override,-dac_read_search')
    "${as_user[@]}" test ! -w state || skip "cannot give up the right to write"
    expect_status 1 "${as_user[@]}" bugctl doctor --json --state-dir state
    expect_check state problem 'cannot write to state' 'right to read and write'
}

test_secrets_are_checked_and_never_shown() {
    local name
    only_drivers oclgrind
    for name in good open empty absent; do
        printf '[tracker %s]\ntype = gitea\nurl = http://127.0.0.1:1\nproject = a/b\n' $name
        echo "secret_file = $name"
    done >>"$CLBUGD_CONFIG"
    printf '[http]\nlisten = 0.0.0.0:0\nsecret_file = good\n' >>"$CLBUGD_CONFIG"
    echo hunter2 | tee good >open
    touch empty
    chmod 600 good empty
    chmod 644 open
    expect_status 1 bugctl doctor --json
    expect_check secret ok '^good'
    expect_check secret warning '^open: anyone may read' chmod
    expect_check secret problem '^empty: .* is empty' token
    expect_check secret problem '^absent: .*No such file' token
    expect_check dashboard problem 'at least 16 characters' 'its token'
    expect_no_text out hunter2
}

run_tests
