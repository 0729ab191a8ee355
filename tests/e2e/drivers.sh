#!/usr/bin/env bash
# Discovery, and [driver] sections.
# shellcheck source=tests/e2e/lib.sh
. "$(dirname "$0")/lib.sh"
# shellcheck source=tests/e2e/faulty-lib.sh
. "$(dirname "$0")/faulty-lib.sh"

OCLGRIND=/usr/lib/oclgrind/liboclgrind-rt-icd.so

# Leaves the loaders an empty folder, `vendors`.
no_vendors() {
    [ -e "$OCLGRIND" ] || skip "needs Debian's Oclgrind"
    mkdir vendors
    export OCL_ICD_VENDORS=$PWD/vendors
    unset OCL_ICD_FILENAMES
}

# expect_names NAME...: leaves the listing in `out`.
expect_names() {
    expect_status 0 bugctl drivers --json
    expect_equal "$(jq -r '[.drivers[].name] | join(" ")' out)" "$*"
}

test_finds_debians_drivers_with_no_configuration() {
    local name
    for name in pocl rusticl mesa; do
        [ -e "/etc/OpenCL/vendors/$name.icd" ] || skip "$name.icd is not installed"
    done
    [ -e "$OCLGRIND" ] || skip "needs Debian's Oclgrind"
    mkdir scratch
    TMPDIR=$PWD/scratch expect_status 0 env -u OCL_ICD_VENDORS bugctl drivers --json
    expect_json out '[.drivers[] | select(.hardware | not) | "\(.name)/\(.stack)"][:4] ==
        ["pocl/pocl", "rusticl/mesa", "clover/mesa", "oclgrind/oclgrind"]'
    expect_json out 'all(.drivers[]; .platform != "" and .device != "" and .version != "")'
    expect_json out '.drivers[] | select(.name == "clover") | .env == ["LP_CL=1"] and .llvm != null'
    wait_for 30 rmdir scratch
}

test_no_driver_is_no_error() {
    no_vendors
    expect_names
    expect_text err 'no OpenCL driver was found'
}

test_honours_the_loaders_variables() {
    no_vendors
    OCL_ICD_FILENAMES=$OCLGRIND expect_names oclgrind
    OCL_ICD_VENDORS=$OCLGRIND expect_names oclgrind
    printf '%s\r\n' "$OCLGRIND" >one.icd
    OCL_ICD_VENDORS=one.icd expect_names oclgrind
}

test_one_library_is_one_driver_and_namesakes_are_numbered() {
    no_vendors
    faulty_install faulty
    ln -s "$FAULTY_LIBRARY" link.so
    cp "$BUILD_DIR/tests/faulty/fixed.so" other.so
    echo "$FAULTY_LIBRARY" >vendors/a.icd
    echo "$PWD/link.so" >vendors/b.icd
    echo "$PWD/other.so" >vendors/c.icd
    expect_names faulty faulty-2
    expect_json out '.drivers[0].build != .drivers[1].build'

    printf '[driver faulty]\ndisabled = yes\n[driver faulty-2]\nenv = FAULTY_VERSION=7\n' \
        >"$CLBUGD_CONFIG"
    expect_names faulty-2
    expect_json out '.drivers[0].version == "7"'
}

test_each_device_is_a_driver() {
    [ -e /etc/OpenCL/vendors/pocl.icd ] || skip "needs PoCL"
    need_driver pocl 3.1
    export OCL_ICD_VENDORS=pocl.icd
    printf '[driver pocl]\nenv = POCL_DEVICES=pthread basic\n' >"$CLBUGD_CONFIG"
    expect_names pocl pocl-2
    echo 'device = pthread' >>"$CLBUGD_CONFIG"
    expect_names pocl
    expect_json out '.drivers[0].device | startswith("pthread")'
}

test_a_section_adds_a_driver_whose_vote_is_its_platforms() {
    no_vendors
    printf '[driver pocl]\nicd = %s\nenv = A=b\n' "$OCLGRIND" >"$CLBUGD_CONFIG"
    faulty_driver FAULTY_GPU=1
    expect_names faulty pocl
    expect_json out '.drivers[0].hardware and .drivers[1].stack == "oclgrind"'
    expect_json out '.drivers[1].env == ["A=b"]'
}

test_a_driver_that_fails_to_load_costs_a_warning() {
    no_vendors
    faulty_install faulty
    : >vendors/empty.icd
    {
        faulty_section sound
        faulty_section crashes 'assert=no_licence load'
        faulty_section hides 'api-error load'
        faulty_section confined "needs=$CLBUGD_CONFIG load"
        faulty_section elsewhere
        printf 'device = 5\n[driver absent]\nicd = /no/such.so\n[driver typo]\nenv = A=b\n'
    } >"$CLBUGD_CONFIG"
    expect_status 0 bugctl drivers
    expect_text out '^sound +1\.0 '
    expect_text err 'empty.icd: names no library'
    expect_text err 'crashes: .*SIGABRT while loading: .*no_licence'
    expect_text err 'hides: .*offers no OpenCL device'
    expect_text err "elsewhere: .*no device '5': 0 is Faulty test device"
    expect_text err 'absent: /no/such.so: .*No such file'
    expect_text err 'typo: no such driver'
    expect_text err 'confined: .*only when confined|has no Landlock'
}

test_the_checker_is_no_driver_but_its_section_can_disable_it() {
    no_vendors
    expect_names
    expect_json out '.checker.name == "checker"'
    printf '[driver checker]\nicd = %s\n' "$OCLGRIND" >"$CLBUGD_CONFIG"
    expect_names
    expect_json out '.checker.name == "checker"'
    printf '[driver checker]\ndisabled = yes\n' >"$CLBUGD_CONFIG"
    expect_names
    expect_json out '.checker == null'
    expect_text err 'checker is disabled'
}

test_programs_copied_into_one_folder_use_only_that_folder() {
    no_vendors
    echo "$OCLGRIND" >vendors/oclgrind.icd
    mkdir folder
    cp "$BUILD_DIR"/{bugctl,clbugd-keeper,clbugd-worker} folder
    PATH=$PWD/folder:$PATH expect_names oclgrind
    chmod -x folder/clbugd-worker
    PATH=$PWD/folder:$PATH expect_names
    expect_text err "$PWD/folder/clbugd-worker: Permission denied"
}

test_a_limit_on_the_size_of_files_blames_no_driver() {
    only_drivers oclgrind pocl
    printf '%s\n' '/*!' '[config]' '[test]' 'kernel_name: k' '#@ compare: stdout' '!*/' \
        'kernel void k(void) { for (int i = 0; i < 500; i++) printf("%d\n", 1000000); }' >loud.cl
    ulimit -f 2
    bugctl run "$KERNELS/vector-add.cl" --json >out || true
    expect_json out '.results | map(.outcome) == ["skip", "pass"]'
    expect_json out '.results[0] | .verdict == "inconclusive" and (.detail | test("ulimit -f"))'
    bugctl run loud.cl --driver oclgrind --json >out || true
    expect_json out '.results[0].outcome == "skip"'
}

test_a_limit_on_memory_blames_no_driver() {
    no_drivers
    faulty_driver crash
    ulimit -d 200000
    bugctl run "$KERNELS/vector-add.cl" --json >out || true
    expect_json out '.results[0] | .verdict == "inconclusive" and (.detail | test("ulimit -v"))'
}

test_a_full_disk_blames_no_driver() {
    only_drivers oclgrind pocl
    mkdir small
    unshare -rm mount -t tmpfs none small || skip 'cannot mount a small file system'
    TMPDIR=$PWD/small unshare -rm sh -c 'mount -t tmpfs -o size=4k none small && exec "$@"' sh \
        bugctl run "$KERNELS/vector-add.cl" --driver pocl --json >out || true
    expect_json out '.results[0] | .verdict == "inconclusive" and (.detail | test("TMPDIR"))'
}

run_tests
