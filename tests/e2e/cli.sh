#!/bin/bash
# What all of bugctl's commands share: help, flags, errors and exit statuses.
# shellcheck source=lib.sh
. "$(dirname "$0")/lib.sh"

commands() {
    bugctl help --json | jq -r '.commands[].name'
}

test_help_lists_sorted_commands_that_each_have_help() {
    expect_status 0 bugctl --help
    mv out overview
    commands >names
    LC_ALL=C sort -cu names
    expect_text names '^list$'
    while read -r name; do
        expect_text overview "^  $name +[a-z]"
        expect_status 0 bugctl "$name" --help
        expect_text out "^Usage: bugctl $name "
        expect_text out '^ +--state-dir DIR '
        expect_equal "$(bugctl help "$name")" "$(cat out)"
    done <names
}

test_no_command_has_a_flag_or_letter_twice() {
    bugctl help --json >help.json
    expect_json help.json 'all(.commands[].flags | map(.name, .letter // empty); sort == unique)'
}

test_help_works_with_a_broken_configuration() {
    echo nonsense >"$CLBUGD_CONFIG"
    expect_status 0 bugctl list --help
}

test_version() {
    expect_status 0 bugctl --version
    expect_text out '^bugctl [0-9]+\.[0-9]+'
}

test_bad_usage_exits_with_2_and_says_what_to_do() {
    expect_status 2 bugctl
    expect_text err 'bugctl --help'
    expect_status 2 bugctl lsit
    expect_text err "unknown command 'lsit'; did you mean 'list'"
    expect_status 2 bugctl --config x list
    expect_text err 'the command comes first'
    expect_status 2 bugctl list --jsno
    expect_text err "did you mean '--json'"
    expect_status 2 bugctl show
    expect_text err 'too few operands; usage: bugctl show'
    expect_status 2 bugctl show 1 2
    expect_text err "unexpected operand '2'"
    [ ! -s out ] || fail "an error went to standard output"
}

test_with_json_an_error_is_one_document() {
    local line
    echo '[daemon' >bad.conf
    for line in 'lsit --json' 'list --nope --json' 'show --json' 'list --json --config bad.conf' \
        $'show --json \xff'; do
        # shellcheck disable=SC2086 # several words
        expect_status 2 bugctl $line
        jq -s . out >documents
        expect_json documents 'length == 1 and (.[0] | keys == ["error"])'
        expect_text err '^bugctl: '
    done
}

test_a_bad_configuration_gets_file_line_and_cause() {
    printf '[daemon]\r\n\r\ninterval = soon\r\n' >bad.conf
    expect_status 2 bugctl list --config=bad.conf
    expect_text err "^bugctl: bad.conf:3: interval: 'soon' is not a duration"
    expect_status 2 bugctl list --config absent.conf
    expect_text err 'absent.conf: .*No such file'
}

test_a_failed_write_is_an_error() {
    expect_status 2 bash -c 'bugctl --help >/dev/full'
    expect_text err 'cannot write to standard output: No space left'
    expect_status 2 bash -c 'bugctl --version >&-'
}

test_an_interrupted_command_exits_with_130() {
    local status=0
    mkfifo slow.conf
    bugctl list --json --config slow.conf >out 2>err &
    # This returns once bugctl is reading, and so has set up its signals.
    exec 3>slow.conf
    kill -INT $!
    exec 3>&-
    wait $! || status=$?
    expect_equal "$status" 130
    jq -s . out >documents
    expect_json documents 'length == 1'
}

# completions WORD...: what bash would offer for the last word.
completions() {
    # shellcheck source=../../contrib/completions/bugctl
    . "$SOURCE_DIR/contrib/completions/bugctl"
    COMP_WORDS=("$@") COMP_CWORD=$(($# - 1))
    "_$1" "$1" || true
    echo "${COMPREPLY[*]}"
}

test_completion_follows_the_tables() {
    expect_equal "$(completions bugctl help '')" "$(commands | xargs)"
    expect_equal "$(completions bugctl doc)" doctor
    expect_equal "$(completions bugctl list --)" \
        "$(bugctl help list --json | jq -r '"--" + .flags[].name' | xargs)"
    expect_equal "$(completions clbugd --onc)" --once
}

test_completion_knows_the_kinds_of_values() {
    mkdir some-dir
    touch some.cl
    expect_equal "$(completions bugctl list --state-dir so)" some-dir
    expect_equal "$(completions bugctl list --state-dir = so)" some-dir
    expect_equal "$(completions bugctl add --json a.cl some.)" some.cl
    expect_equal "$(completions bugctl export --config c 1 so)" some-dir
    expect_equal "$(completions bugctl doctor so)" ''
    expect_equal "$(completions bugctl list --driver oclg)" oclgrind
}

run_tests
