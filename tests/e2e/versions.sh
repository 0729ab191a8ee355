#!/bin/bash
# Which releases and which commit have a bug.
# shellcheck source=lib.sh
. "$(dirname "$0")/lib.sh"
# shellcheck source=faulty-lib.sh
. "$(dirname "$0")/faulty-lib.sh"
# shellcheck source=daemon-lib.sh
. "$(dirname "$0")/daemon-lib.sh"

export GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_NOSYSTEM=1 EMAIL=tests@example.org
export GIT_AUTHOR_NAME=tests GIT_COMMITTER_NAME=tests
unset GIT_DIR GIT_INDEX_FILE GIT_WORK_TREE

# Bug 1, with the faulty library.
find_bug() {
    use_faulty 'wrong if=\*3'
    write_case k/triple.cl 'x * 3' 21
    once --reduce-time 0
}

# release NAME faulty|fixed|missing [RULE]: of the faulty driver, with NAME as its version.
release() {
    printf '[release faulty %s]\nicd = %s\nenv = FAULTY_VERSION=%s\n' \
        "$1" "$BUILD_DIR/tests/faulty/$2.so" "$1"
    [ -z "${3:-}" ] || echo "env = FAULTY_RULE_1=$3"
} >>"$CLBUGD_CONFIG"

test_blame_finds_the_range_among_the_releases() {
    use_faulty 'wrong if=\*3' FAULTY_VERSION=3.5
    write_case triple.cl 'x * 3' 21
    release 1.0 fixed
    release 2.0 missing
    release 3.0 faulty
    release 4.0 faulty 'crash if=\*3'
    release 5.0 faulty 'wrong'
    release 6.0 fixed
    release 10.0 fixed
    expect_status 0 bugctl blame triple.cl --driver faulty --json
    expect_json out '.versions | [.last_good, .first_bad, .last_bad, .first_fixed] ==
        ["1.0", "3.0", "3.5", "6.0"]'
    expect_json out '[.versions.releases[] | select(.result == "unsettled") | .name] ==
        ["2.0", "4.0", "5.0"]'
    expect_status 0 bugctl drivers --json
    expect_json out '[.drivers[].name] == ["oclgrind", "faulty"]'
}

test_a_silent_crash_is_the_bug_and_another_assertion_is_not() {
    use_faulty 'assert=first if=\*3'
    write_case triple.cl 'x * 3' 21
    release 2.0 faulty 'crash=abort if=\*3'
    release 3.0 faulty 'assert=second if=\*3'
    expect_status 0 bugctl blame triple.cl --driver faulty --json
    expect_json out '[.versions.releases[].result] == ["fails", "fails", "unsettled"] and
        .versions.last_bad == null'
}

test_a_bug_that_comes_back_is_not_fixed() {
    use_faulty 'wrong if=\*3'
    write_case triple.cl 'x * 3' 21
    release 2.0 fixed
    release 3.0 faulty
    expect_status 0 bugctl blame triple.cl --driver faulty
    expect_text out 'First bad +1.0 or earlier'
    expect_text out 'Fails on +1.0, 3.0'
    expect_no_text out 'First fixed'
    printf '[release fualty 1.0]\nicd = x\n' >>"$CLBUGD_CONFIG"
    expect_status 0 bugctl doctor
    expect_text out 'fualty 1.0\] is of no driver'
}

test_the_daemon_tries_a_new_release_on_the_original_too() {
    use_faulty 'wrong if=\*3'
    write_case k/triple.cl 'x * 3 + (x ^ 5)' 23
    release 2.0 faulty 'wrong if=\^5'
    once
    expect_status 0 bugctl show 1 --json
    expect_json out '.versions | .first_fixed == null and .releases[-1].result == "unsettled"'
    release 3.0 fixed
    once
    expect_text err 'the culprit of bug 1'
    expect_status 0 bugctl show 1 --json
    expect_json out '.versions | .first_fixed == "3.0" and
        (.releases[1].detail | contains("the original still fails"))'
    once
    expect_no_text err culprit
}

# commit SUBJECT: of everything in `repo`, with a tag of that name.
commit() {
    git -C repo add --all
    git -C repo commit -q --allow-empty -m "$1"
    git -C repo tag "$1"
}

# history KIND...: commits c1, c2 and so on, each of which $COPY builds into that kind of library.
COPY="cp \"$BUILD_DIR/tests/faulty/\$(cat kind).so\" libdriver.so"
history() {
    local kind n=0
    need_program git
    git init -q -b trunk repo
    echo '*.so' >repo/.gitignore
    for kind; do
        echo "$kind" >repo/kind
        commit "c$((++n))"
    done
}

# bisect STATUS GOOD BAD [BUILD]
bisect() {
    expect_status "$1" bugctl bisect 1 --json --repo repo --good "$2" --bad "$3" \
        --build "${4:-$COPY}" --icd libdriver.so
}

checkout_state() {
    git -C repo status --porcelain=v2 --branch
    git -C repo for-each-ref
    find repo/.git -iname '*bisect*' -type f ! -path '*/hooks/*'
}

test_bisect_finds_a_planted_commit_among_fifty() {
    local n before
    find_bug
    history
    cp "$SOURCE_DIR"/tests/faulty/{icd.c,*.h} repo
    echo '#define FAULTY_FIXED' >repo/options.h
    for n in {1..50}; do
        echo "/* $n */" >>repo/icd.c
        [ "$n" != 31 ] || : >repo/options.h
        # Git starts at one of these, by their hashes.
        case $n in
        25 | 26) echo '#error it does not build' >repo/broken.h ;;
        *) : >repo/broken.h ;;
        esac
        commit "c$n"
    done
    echo notes >repo/untracked
    before=$(checkout_state)
    # Its parts are in a folder of their own, as those of a real driver are before it is installed.
    mkdir repo/parts
    bisect 0 HEAD~49 HEAD "cc -shared -o parts/libpart.so -x c /dev/null &&
        cc -shared -fPIC -D_GNU_SOURCE -DCL_TARGET_OPENCL_VERSION=300 -I '$SOURCE_DIR/src' \
            -include options.h -include broken.h -o libdriver.so icd.c \
            '$BUILD_DIR/tests/faulty/libparts.a' -Wl,--no-as-needed \"\$PWD/parts/libpart.so\""
    expect_json out ".first_bad == \"$(git -C repo rev-parse c31)\" and
        .last_good == \"$(git -C repo rev-parse c30)\" and [.candidates[].subject] == [\"c31\"]"
    expect_json out '.steps | .[2].result == "unsettled" and
        all((.result == "unsettled") == (.subject == "c25" or .subject == "c26"))'
    expect_equal "$(checkout_state)" "$before"
}

is_gone() {
    ! kill -0 "$1" 2>/dev/null || grep -q '^State:.Z' "/proc/$1/status"
}

# interrupt SIGNAL COUNT: once so many builds have started in all.
interrupt() {
    echo "$2" >stall
    bugctl bisect 1 --repo repo --good HEAD~7 --bad HEAD --build "$STALLING" --icd libdriver.so &
    wait_for 120 test -s stalled
    kill "-$1" $!
    wait $! || true
    wait_for 120 is_gone "$(cat stalled)"
    rm stalled
}

test_bisect_resumes_after_a_signal_and_after_a_kill() {
    local before STALLING="git describe --tags >>../builds
        if [ \$(wc -l <../builds) = \$(cat ../stall) ]; then echo \$\$ >../stalled; sleep 600; fi
        $COPY"
    find_bug
    history fixed fixed fixed fixed fixed faulty faulty faulty
    before=$(checkout_state)
    interrupt TERM 3
    expect_equal "$(checkout_state | grep -v clbugd-bisect)" "$before"
    interrupt KILL 5
    bisect 0 HEAD~7 HEAD "$STALLING"
    expect_json out '[.candidates[].subject] == ["c6"]'
    expect_equal "$(xargs <builds)" 'c8 c1 c4 c4 c6 c6 c5'
    expect_equal "$(checkout_state)" "$before"
}

test_bisect_finds_a_fix_and_admits_what_skips_hide() {
    find_bug
    history faulty missing fixed fixed
    git -C repo checkout -q --detach c2
    bisect 1 c4 c1
    expect_json out '.seeks == "first_fixed" and .first_fixed == null and
        [.candidates[].subject] == ["c3", "c2"]'
    expect_equal "$(git -C repo describe --tags)" c2
}

test_bisect_refuses_wrong_ends_and_loses_no_work() {
    find_bug
    history fixed
    echo old >repo/local.so
    git -C repo add --force local.so
    commit c2
    git -C repo rm -q local.so
    echo faulty >repo/kind
    commit c3
    commit c4
    bisect 2 c3 c4
    expect_text err 'good c3 has the bug too'
    bisect 2 c4 c1
    expect_text err 'bad c1 does not show the bug'
    bisect 2 c1 c4 false
    expect_text err 'exited with 1'
    bisect 2 c1 nothing
    expect_text err "has no commit 'nothing'"

    echo mine >>repo/kind
    bisect 2 c1 c4
    expect_text err 'commit or stash'
    expect_text repo/kind mine
    git -C repo checkout -q kind
    git -C repo bisect start
    bisect 2 c1 c4
    expect_text err 'another bisection'
    git -C repo bisect reset

    # An ignored file that c2 would overwrite, and a build that changes a tracked one.
    echo mine >repo/local.so
    bisect 1 c1 c3 "$COPY && echo edited >>.gitignore"
    expect_json out '.steps[-1] | .subject == "c2" and (.detail | contains("local.so"))'
    expect_text repo/local.so mine
    grep -q '^+edited' repo/.git/clbugd-changes-*.patch
    expect_equal "$(git -C repo status --short --branch)" '## trunk'
}

run_tests
