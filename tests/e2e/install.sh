#!/bin/bash
# What `make install` puts in place: the programs, the unit, the sample configuration, the man pages.
# shellcheck source=lib.sh
. "$(dirname "$0")/lib.sh"

# staged TARGET: not as a part of the make that runs the tests.
staged() {
    env -u MAKEFLAGS -u MAKELEVEL make -s -C "$BUILD_DIR" "$1" DESTDIR="$PWD/root"
}

test_a_moved_installation_finds_its_parts_and_uninstalls_cleanly() {
    only_drivers oclgrind
    staged install
    "$(find root -name bugctl -path '*/bin/*')" doctor --json >doctor.json || true
    expect_json doctor.json '.checks[] | select(.name == "syntax") | .status == "ok"'
    expect_json doctor.json '.checks[] | select(.name == "driver") | .status == "ok"'
    jq -r '.checks[] | select(.name == "kernels") | .detail' doctor.json >kernels
    expect_text kernels "^$(pwd -P)/root/"
    expect_equal "$(ls "$(cat kernels)")" "$(ls "$KERNELS")"
    expect_equal "$(find root -name '*faulty*')" ''

    staged uninstall
    expect_equal "$(find root ! -type d)" ''
}

test_the_unit_passes_verify() {
    need_program systemd-analyze
    # ExecStart must exist.
    sed "s|^ExecStart=.*/clbugd|ExecStart=$BUILD_DIR/clbugd|" \
        "$BUILD_DIR/contrib/systemd/clbugd.service" >clbugd.service
    expect_status 0 systemd-analyze verify --recursive-errors=no --man=no ./clbugd.service
    expect_status 0 systemd-analyze security --offline=true --threshold=35 ./clbugd.service

    sed -i s/^OOMPolicy/OomPolicy/ clbugd.service
    expect_status 1 systemd-analyze verify --recursive-errors=no --man=no ./clbugd.service
}

test_sysusers_puts_the_user_in_the_gpu_groups() {
    need_program systemd-sysusers
    mkdir -p root/etc
    systemd-sysusers --root="$PWD/root" - <"$SOURCE_DIR/contrib/systemd/clbugd.conf"
    expect_text root/etc/passwd '^clbugd:.*nologin'
    expect_text root/etc/group '^render:.*:clbugd$'
    expect_text root/etc/group '^video:.*:clbugd$'
}

uncommented_sample() {
    sed -E 's/^#([[a-z])/\1/' "$SOURCE_DIR/contrib/clbugd.conf"
}

test_the_sample_configuration_is_valid_when_uncommented() {
    uncommented_sample >all.conf
    expect_text all.conf '^\[tracker team\]'
    expect_status 0 bugctl add --config all.conf "$KERNELS/vector-add.cl"
}

# keys_of SECTION: from the message about an unknown one.
keys_of() {
    printf '[%s]\nzzzzzz = 1\n' "$1" >unknown.conf
    expect_status 2 bugctl list --config unknown.conf
    expect_text err 'this section has '
    sed 's/.*this section has //; s/,//g' err
}

test_every_key_is_in_the_sample_the_manual_and_the_man_page() {
    local keys key
    keys="$(keys_of daemon) $(keys_of 'driver d')"
    uncommented_sample >all.conf
    for key in $keys; do
        expect_text all.conf "^$key = "
        expect_text "$SOURCE_DIR/docs/configuration.md" "^\\| \`$key\` "
        expect_text "$BUILD_DIR/man/clbugd.conf.5" "\"$key = \""
    done
}

# plain PAGE: its source, without escapes.
plain() {
    sed 's/\\-/-/g; s/\\f[BIRP]//g' "$BUILD_DIR/man/$1"
}

test_the_man_page_of_bugctl_names_every_command_and_flag() {
    local name flags flag
    plain bugctl.1 >page
    sed -n '/^\.SH OPTIONS/,/^\.SH COMMANDS/p' page >common
    bugctl help --json | jq -r '.commands[] | [.name, .flags[].name] | join(" ")' >commands
    expect_text commands '^list .*json'
    while read -r name flags; do
        awk -v name="$name" '/^\.S[SH]/ { on = $2 == name } on' page >"$name"
        [ -s "$name" ] || fail "man/bugctl.1.in has no section for $name"
        cat common >>"$name"
        for flag in $flags; do
            grep -Eq -- "--$flag([^a-z-]|$)" "$name" || fail "man/bugctl.1.in lacks $name --$flag"
        done
    done <commands
}

test_the_man_page_of_clbugd_names_every_flag() {
    local flag
    plain clbugd.8 >page
    clbugd --help | grep -Eo -- '--[a-z-]+' >flags
    expect_text flags '^--once$'
    while read -r flag; do
        grep -Eq -- "$flag([^a-z-]|$)" page || fail "man/clbugd.8.in lacks $flag"
    done <flags
}

test_the_man_pages_are_well_formed() {
    need_program mandoc
    expect_status 0 mandoc -T lint -W warning "$BUILD_DIR"/man/*.[158]
    cat "$BUILD_DIR"/man/*.[158] "$BUILD_DIR/contrib/systemd/clbugd.service" >all
    expect_no_text all '@[A-Za-z_]+@'
}

run_tests
