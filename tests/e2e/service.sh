#!/bin/bash
# clbugd as a service: signals, systemd, restarts, and a database in trouble.
# shellcheck source=tests/e2e/lib.sh
. "$(dirname "$0")/lib.sh"
. "$SOURCE_DIR/tests/e2e/faulty-lib.sh"
. "$SOURCE_DIR/tests/e2e/tracker-lib.sh"
. "$SOURCE_DIR/tests/e2e/daemon-lib.sh"

# listen_as_systemd ADDRESS: appends each datagram to the file `notified`.
listen_as_systemd() {
    python3 - "$1" <<'PYTHON' &
import socket, sys
listener = socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM)
listener.bind(sys.argv[1].replace("@", "\0", 1))
with open("notified", "ab", buffering=0) as out:
    while True:
        out.write(listener.recv(4096) + b"\n")
PYTHON
    wait_for 60 test -e notified
    export NOTIFY_SOCKET=$1
}

# notified COUNT REGEX
notified() {
    [ "$(grep -Ec "$2" notified)" -ge "$1" ]
}

has_no_child() {
    ! pgrep -P "$DAEMON" -r D,R,S >/dev/null
}

has_best() {
    [ "$(query 'SELECT count(partial) FROM reproducers')" = 1 ]
}

test_systemd_hears_of_every_state() {
    use_faulty
    listen_as_systemd "$PWD/socket"
    WATCHDOG_USEC=600000 start_daemon
    wait_for 60 notified 3 '^WATCHDOG=1$'
    wait_for 60 notified 1 '^STATUS=idle'
    kill -HUP "$DAEMON"
    wait_for 60 notified 2 '^READY=1$'
    stop_daemon
    wait_for 60 notified 1 '^STOPPING=1$'
    expect_equal "$(grep -Eo '^(READY|RELOADING|MONOTONIC_USEC|STOPPING)' notified | xargs)" \
        'READY RELOADING MONOTONIC_USEC READY STOPPING'
}

test_an_abstract_socket_works_and_anothers_watchdog_is_left_alone() {
    use_faulty
    listen_as_systemd "@$PWD"
    WATCHDOG_USEC=1000 WATCHDOG_PID=$$ start_daemon
    stop_daemon
    wait_for 60 notified 1 '^STOPPING=1$'
    expect_no_text notified WATCHDOG
}

test_a_reload_takes_a_good_configuration_and_survives_a_bad_one() {
    use_faulty
    write_case k/a.cl x 7
    start_daemon
    wait_for 120 outcomes_are 'length == 1'
    printf '[daemon]\ninterval = 1\n' >>"$CLBUGD_CONFIG"
    kill -HUP "$DAEMON"
    wait_for 120 outcomes_are 'length >= 2'

    echo 'no_such_key = 1' >>"$CLBUGD_CONFIG"
    kill -HUP "$DAEMON"
    wait_for 60 grep -Eq 'conf:[0-9]+: .*no_such_key.*keeping the old' daemon.log
    write_case k/b.cl 'x + 1' 8
    CLBUGD_CONFIG=/dev/null wait_for 120 outcomes_are 'any(.case == "b")'
    stop_daemon
}

test_an_idle_daemon_is_alone_and_holds_no_worker() {
    use_faulty
    write_case k/a.cl x 7
    start_daemon
    wait_for 120 status_is '.activity.state == "idle" and .last_sweep.cases == 1'
    wait_for 60 has_no_child
    expect_no_text "/proc/$DAEMON/maps" 'libOpenCL|libclang|LLVM'
    expect_status 2 clbugd --once --kernels k
    expect_text err 'already running'
    stop_daemon
    status_is '.running == false and .activity == null' || fail "it still seems to run"
}

test_a_stop_ends_a_hanging_case_and_delivery_and_blames_nothing() {
    use_faulty 'crash if=add_sat' 'hang=asleep if=rotate'
    write_case k/a.cl 'add_sat(x, 1)' 8
    start_tracker
    tracker_fault POST hang
    start_daemon --webhook "$TRACKER_URL/hook"
    wait_for 120 test -s tracker/requests.jsonl

    write_case hangs.cl 'rotate(x, 1)' 14
    bugctl add hangs.cl
    wait_for 120 status_is '.in_hand | any(.name == "hangs")'
    stop_daemon
    expect_no_text daemon.log 'leaving without'
    expect_outcomes 'all(.case != "hangs")'
    expect_equal "$(query 'SELECT count(*) FROM running')" 0
}

test_a_killed_daemon_resumes_its_reduction() {
    use_faulty 'slow=300 if=add_sat' 'crash if=add_sat'
    write_case k/a.cl 'add_sat(x, 1)' 8 "$(printf 'if (x > %d) x += 2;' 10 20 30 40)"
    start_daemon
    wait_for 120 has_best
    status_is '.activity | .state == "reducing" and .bug == 1' || fail "no reduction is shown"
    kill -KILL "$DAEMON"
    wait "$DAEMON" || true

    faulty_driver 'crash if=add_sat'
    start_daemon
    wait_for 120 bugs_are '.[0].status == "open"'
    expect_text daemon.log 'resuming the reduction of bug 1'
    status_is '.suspect == []' || fail "a kill made a suspect"
    stop_daemon
}

test_a_case_that_took_the_machine_down_is_suspect() {
    use_faulty 'hang=asleep if=rotate'
    write_case k/a.cl 'rotate(x, 1)' 14
    start_daemon
    wait_for 120 status_is '.in_hand | length == 1'
    kill -KILL "$DAEMON"
    wait "$DAEMON" || true
    query "UPDATE running SET boot_id = 'an earlier boot'"

    faulty_driver
    write_case k/b.cl x 7
    once
    expect_text err 'a was running when the machine went down'
    expect_outcomes 'map(.case) == ["b"]'
    status_is '.suspect | map(.name) == ["a"]' || fail "the suspect is not shown"
    expect_status 0 bugctl retest --suspects
    once
    expect_outcomes 'any(.case == "a")'
}

test_one_stall_does_not_disable_a_case() {
    export CLBUGD_UNCONFINED=1
    use_faulty "hang=asleep while=$PWD/stalls mark=$PWD/stalled if=rotate"
    write_case k/a.cl 'rotate(x, 1)' 14
    sed -i '/^name:/a #@ timeout: 2' k/a.cl
    touch stalls
    (wait_for 60 test -e stalled && rm stalls) &
    once
    expect_outcomes 'length == 1 and .[0].verdict != "driver-bug"'
    once
    expect_outcomes 'length == 2 and any(.outcome == "pass" and .verdict == "ok")'
}

test_by_default_the_shipped_cases_are_swept() {
    no_drivers
    faulty_driver "$FAULT_MINITEST"
    expect_status 0 clbugd --once --reduce-time 0
    expect_equal "$(query "SELECT count(*) FROM cases JOIN latest ON case_id = id WHERE origin = 'shipped'")" \
        "$(find "$KERNELS" -type f | wc -l)"
    expect_outcomes 'any((.case | startswith("miniTest1")) and .verdict == "driver-bug" and .bug)'
    expect_outcomes 'any((.case | startswith("miniTest2")) and .verdict == "ok")'
    expect_outcomes 'map(select(.verdict == "ok")) | length > 30'
}

test_reductions_share_the_cores() {
    use_faulty 'slow=300 if=add_sat|rotate' 'crash site=1 if=add_sat' 'crash site=2 if=rotate'
    write_case k/a.cl 'add_sat(x, 1)' 8
    write_case k/b.cl 'rotate(x, 1)' 14
    printf '[daemon]\njobs = 2\nreduce_time = 1\n' >>"$CLBUGD_CONFIG"
    once
    expect_equal "$(grep -Eo '(swept|reducing bug|reduced bug)' err | xargs)" \
        'swept reducing bug reducing bug reduced bug reduced bug'
}

test_a_file_size_limit_is_named_and_loses_nothing() {
    write_case small.cl x 7
    write_case big.cl x 7 "$(seq -f 'int unused_%g;' 30000)"
    bugctl add small.cl
    # The limit leaves room for the log and the WAL's index, but not for the case.
    (ulimit -f 128 && expect_status 2 bugctl add big.cl)
    expect_text err 'clbugd.db: .*disk is full'
    expect_equal "$(query 'PRAGMA integrity_check; SELECT name FROM cases' | xargs)" 'ok small'
    expect_status 0 bugctl add big.cl
}

fill_a_small_disk() {
    mount -t tmpfs -o size=4m none "$STATE_DIRECTORY"
    once --reduce-time 0
    ! cat /dev/zero >"$STATE_DIRECTORY/filler" || fail "the disk did not fill"
    expect_status 2 clbugd --once --kernels k --driver faulty
    expect_text err 'clbugd.db: .*disk is full'
    expect_bugs 'length == 1'
    rm "$STATE_DIRECTORY/filler"
    once --reduce-time 0
    expect_outcomes 'length == 2'
    expect_equal "$(query 'PRAGMA integrity_check')" ok
}

test_a_full_disk_is_named_and_loses_nothing() {
    use_faulty 'crash if=add_sat'
    write_case k/a.cl 'add_sat(x, 1)' 8
    mkdir -p "$STATE_DIRECTORY"
    unshare -rm mount -t tmpfs none k || skip "may not mount a file system of its own"
    unshare -rm bash -ec "$(declare -f); fill_a_small_disk"
}

test_a_user_who_cannot_write_can_read() {
    use_faulty 'crash if=add_sat'
    write_case k/a.cl 'add_sat(x, 1)' 8
    once --reduce-time 0
    chmod -R a+rX "$SUITE_DIR"
    cp "$BUILD_DIR/bugctl" .
    local reader=(./bugctl)
    [ "$(id -u)" != 0 ] || reader=(setpriv --reuid 65534 --regid 65534 --clear-groups ./bugctl)
    # The second time, the sqlite3 shell has taken the WAL away.
    for _ in 1 2; do
        chmod -R a-w "$STATE_DIRECTORY"
        expect_status 0 "${reader[@]}" list --json
        expect_json out '.bugs | length == 1'
        expect_status 0 "${reader[@]}" status
        expect_status 2 "${reader[@]}" ignore 1
        expect_text err 'join the group'
        chmod -R u+w "$STATE_DIRECTORY"
        query 'SELECT 1 FROM bugs'
    done
}

test_bad_input_is_refused() {
    use_faulty
    local bad
    for bad in '--kernels missing' '--driver missing' '--webhook nonsense' '--reduce-time soon' operand; do
        # shellcheck disable=SC2086
        expect_status 2 clbugd --once $bad
        expect_text err 'missing|webhook|soon|operand'
    done

    mkdir -p "$STATE_DIRECTORY"
    rm -f "$STATE_DIRECTORY"/clbugd.db*
    seq 1000 | tee before >"$STATE_DIRECTORY/clbugd.db"
    expect_status 2 clbugd --once
    expect_status 2 bugctl list
    expect_text err 'clbugd.db: file is not a database'
    cmp before "$STATE_DIRECTORY/clbugd.db"
}

run_tests
