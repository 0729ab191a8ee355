#!/bin/bash
# What contrib/slurm does with a refusal, against stand-ins. slurm.sh has the real Slurm.
# shellcheck source=lib.sh
. "$(dirname "$0")/lib.sh"

set_up() {
    mkdir bin
    printf '#!/bin/sh\necho "MaxArraySize            = 4"\n' >bin/scontrol
    printf '#!/bin/sh\ncase "$*" in *--partition=absent*) exit 1 ;; esac\necho 7\n' >bin/sbatch
    chmod +x bin/*
    PATH=$PWD/bin:$SOURCE_DIR/contrib/slurm:$PATH
}

test_too_many_tasks_are_refused_before_the_plan() {
    set_up
    expect_status 2 clbugd-slurm --seeds 1:100 --tasks 5 campaign
    expect_text err 'at most 4 .*MaxArraySize'
    expect_status 0 clbugd-slurm --seeds 1:100 --tasks 4 campaign
}

test_only_a_submitted_plan_binds_its_folder() {
    set_up
    expect_status 2 clbugd-slurm --seeds 1:100 --tasks 4 campaign -- --partition=absent
    expect_status 0 clbugd-slurm --seeds 1:100 --tasks 3 campaign
    expect_status 2 clbugd-slurm --seeds 1:100 --tasks 3 campaign -- --partition=absent
    expect_status 2 clbugd-slurm --seeds 1:100 --tasks 2 campaign
    expect_text err 'holds a campaign'
}

run_tests
