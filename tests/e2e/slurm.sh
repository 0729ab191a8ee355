#!/bin/bash
# contrib/slurm on a real Slurm of one node: `make check-slurm [SEEDS=A:B]`. Its daemons have their
# own key, configuration and spool, and listen on loopback.
# shellcheck source=tests/e2e/lib.sh
. "$(dirname "$0")/lib.sh"

PATH=$SOURCE_DIR/contrib/slurm:$PATH:/usr/sbin
# The first two thirds of these hit the same bug of Oclgrind 21.10, and the last one of rusticl 22.3.
SEEDS=${SEEDS:-39:50}
DRIVERS=(--driver rusticl --driver oclgrind)
command -v slurmctld >/dev/null || fail "this needs Slurm: contrib/install-packages slurm"

# Slurm's daemons listen either everywhere or at the address of the host's name.
if ! getent ahostsv4 "$(hostname)" | awk '{ exit $1 !~ /^127\./ } END { if (!NR) exit 1 }'; then
    [ "$(hostname)" != localhost ] || fail "localhost is not a loopback address"
    exec unshare --uts sh -c 'hostname localhost && exec "$@"' sh "$0" "$@"
fi

free_ports() {
    python3 -c 'import socket
print(*[s.getsockname()[1] for s in [socket.create_server(("127.0.0.1", 0)) for _ in "ab"]])'
}

configure_slurm() {
    local ports
    read -ra ports <<<"$(free_ports)"
    cat >"$SLURM_CONF" <<CONF
ClusterName=test
SlurmctldHost=$(hostname -s)(127.0.0.1)
SlurmctldPort=${ports[0]}
SlurmdPort=${ports[1]}
CommunicationParameters=NoInAddrAny,NoCtldInAddrAny
SlurmUser=$(id -un)
SlurmdUser=$(id -un)
AuthInfo=socket=$PWD/slurm/munge.socket,cred_expire=10
StateSaveLocation=$PWD/slurm/state
SlurmdSpoolDir=$PWD/slurm/spool
SlurmctldPidFile=$PWD/slurm/slurmctld.pid
SlurmdPidFile=$PWD/slurm/slurmd.pid
SlurmctldLogFile=$PWD/slurm/slurmctld.log
SlurmdLogFile=$PWD/slurm/slurmd.log
MailProg=/bin/true
ProctrackType=proctrack/linuxproc
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=sched_interval=2
SlurmdParameters=config_overrides
NodeName=$(hostname -s) NodeAddr=127.0.0.1 CPUs=2
PartitionName=all Nodes=ALL Default=YES
CONF
}

node_is_idle() {
    [ "$(sinfo --noheader --format=%t 2>/dev/null)" = idle ] || ! sleep 1
}

queue_is_empty() {
    local queue
    queue=$(squeue --noheader) && [ -z "$queue" ] || ! sleep 2
}

stop_slurm() {
    tail -n 15 slurm/*.log campaign/logs/* || true
    scancel --partition=all || true
    (wait_for 60 queue_is_empty) || true
    kill "${DAEMONS[@]}"
    wait "${DAEMONS[@]}" || true
}

start_slurm() {
    export SLURM_CONF=$PWD/slurm/slurm.conf
    mkdir -p slurm/state slurm/spool
    configure_slurm
    mungekey --create --keyfile=slurm/munge.key
    # --force: the test's folder is closed to other users, who have no business here.
    munged --foreground --force --key-file="$PWD/slurm/munge.key" \
        --socket="$PWD/slurm/munge.socket" --pid-file="$PWD/slurm/munged.pid" \
        --seed-file="$PWD/slurm/munge.seed" 2>slurm/munged.log &
    DAEMONS=($!)
    trap stop_slurm EXIT
    wait_for 30 test -S slurm/munge.socket
    slurmctld -D >/dev/null 2>&1 &
    DAEMONS+=($!)
    slurmd -D >/dev/null 2>&1 &
    DAEMONS+=($!)
    wait_for 60 node_is_idle
}

# Sets JOB.
submit() {
    expect_status 0 clbugd-slurm --seeds "$SEEDS" --tasks 3 "${DRIVERS[@]}" campaign -- "$@"
    JOB=$(awk '/^fuzzing is job/ { print $4 }' out)
}

# has_outcomes TASK: whether the running task has stored any.
has_outcomes() {
    local state
    state=$(sed -n 's/.*fuzzing .* into //p' "campaign/logs/fuzz-$JOB-$1.log" 2>/dev/null)
    [ "$state" ] && bugctl list --outcomes --json --state-dir "$state" |
        jq -e '.outcomes != []' >/dev/null || ! sleep 0.3
}

# kill_task TASK: as a failing node would. scancel always gives a warning first.
kill_task() {
    local id
    id=$(squeue --noheader --jobs="${JOB}_$1" --format=%A)
    # Some end by themselves when their parent does.
    scontrol listpids "$id" | awk 'NR > 1 { print $1 }' | xargs kill -KILL || true
}

last_merge_log() {
    find campaign/logs -name 'merge-*' | sort -V | tail -n 1
}

# describe STATE_DIR: each bug with the seeds that hit it, and each seed with its outcomes.
describe() {
    sqlite3 "$1/clbugd.db" "
        SELECT 'bug', driver, status, (SELECT group_concat(seed) FROM (
            SELECT DISTINCT seed FROM members m JOIN hits h ON h.bug_id = member_id
            JOIN cases c ON c.id = case_id WHERE m.bug_id = b.id ORDER BY seed))
        FROM bugs b WHERE status <> 'duplicate' ORDER BY 2, 4;
        SELECT 'seed', seed, driver, outcome, verdict, count(*) FROM outcomes
        JOIN cases c ON c.id = case_id JOIN builds b ON b.id = build_id
        GROUP BY 2, 3, 4, 5"
}

test_a_campaign_with_a_requeued_and_a_killed_task_equals_one_run() {
    need_driver rusticl 22.3
    need_driver oclgrind ''
    export TMPDIR=$PWD/local
    mkdir local
    start_slurm

    submit
    wait_for 600 has_outcomes 0
    scontrol requeue "${JOB}_0"
    wait_for 600 has_outcomes 2
    kill_task 2
    wait_for 1800 queue_is_empty
    expect_equal "$(grep -c ': fuzzing ' "campaign/logs/fuzz-$JOB-0.log")" 2
    expect_equal "$(find campaign/partial -mindepth 1 -maxdepth 1 | wc -l)" 1
    expect_equal "$(find campaign/done -mindepth 1 -maxdepth 1 | wc -l)" 2
    expect_text "$(last_merge_log)" "these seeds are not done: [0-9]+:${SEEDS#*:};"

    submit --cpus-per-task=2
    wait_for 1800 queue_is_empty
    expect_equal "$(cd campaign/logs && echo "fuzz-$JOB"-*)" "fuzz-$JOB-2.log"
    expect_text "$(last_merge_log)" "seeds $SEEDS are done"

    expect_status 1 bugctl fuzz --seeds "$SEEDS" "${DRIVERS[@]}" --state-dir alone
    describe alone | tee alone.txt
    expect_text alone.txt '^bug\|rusticl\|open\|'
    describe campaign/merged | diff alone.txt - || fail "the campaign differs from one run"
}

run_tests
