#!/bin/bash
# Cases in the store: adding, replacing and removing them, and what of them may leave the machine.
# shellcheck source=tests/e2e/lib.sh
. "$(dirname "$0")/lib.sh"
. "$SOURCE_DIR/tests/e2e/faulty-lib.sh"
. "$SOURCE_DIR/tests/e2e/tracker-lib.sh"
. "$SOURCE_DIR/tests/e2e/daemon-lib.sh"

# expect_added NAMES
expect_added() {
    expect_equal "$(bugctl cases --json | jq -r '[.cases[].name] | join(" ")')" "$1"
}

test_an_edited_case_replaces_its_old_version() {
    use_faulty
    write_case a.cl x 7
    bugctl add a.cl
    write_case a.cl 'x + 1' 8
    expect_status 0 bugctl add "$PWD/a.cl" --json
    mv out added.json
    once
    expect_outcomes 'length == 1'
    expect_json added.json '.added[0] | .id == 2 and .replaces == 1'
    expect_added a
}

test_other_flags_or_another_file_keep_a_case() {
    write_case a.cl x 7
    cp a.cl copy.cl
    bugctl add a.cl copy.cl
    bugctl add a.cl --options -DONE
    write_case a.cl 'x + 1' 8
    expect_status 0 bugctl add a.cl --json
    expect_json out '.added[0].replaces == null'
    expect_status 0 bugctl cases
    expect_text out '^1 .* a +/.*/copy.cl$'
    expect_text out '/a.cl --options -DONE$'
    expect_text out '/a.cl$'
}

test_a_case_is_removed_by_number_file_or_folder() {
    use_faulty 'crash if=add_sat'
    expect_added ''
    write_case a.cl 'add_sat(x, 1)' 8
    write_case b.cl x 7
    write_case d/c.cl 'x + 1' 8
    write_case d2/e.cl 'x + 2' 9
    bugctl add a.cl b.cl d d2
    once --reduce-time 0
    bugctl merge --state-dir other "$STATE_DIRECTORY"
    rm -r b.cl d
    expect_status 0 bugctl remove 1 b.cl d/ --json
    expect_json out '.removed == [1, 2, 3]'
    expect_equal "$(query 'SELECT name FROM cases WHERE text NOT NULL' | xargs)" 'a e'
    expect_status 0 bugctl show 1
    bugctl merge other
    expect_added e
    for bad in 9 b.cl '' d2/e; do
        expect_status 2 bugctl remove "$bad"
        expect_text err 'names no added case'
    done
    bugctl add a.cl
    expect_added 'a e'
}

test_a_random_buffer_is_stored_as_its_seed() {
    write_random_case big.cl 25000000
    (ulimit -d 400000 && bugctl add big.cl)
    expect_equal "$(query 'SELECT length(text) < 1000 FROM cases')" 1
    query "SELECT writefile('stored.cl', text) FROM cases" >/dev/null
    expect_status 0 bugctl add stored.cl
    expect_text out 'already added'
}

test_an_export_spells_out_a_random_buffer_for_piglit() {
    use_faulty 'crash if=x\+2'
    write_random_case k/a.cl 300
    once --reduce-time 0
    expect_equal "$(query 'SELECT length(text) < 1000 FROM cases')" 1
    expect_status 0 bugctl export 1 bug
    expect_no_text bug/case.cl 'random|require_platform'
    # The expectation came from the original, and has all of its input but the first element.
    expect_text bug/case.cl '^arg_out: 0 buffer int\[300\] 9 '
    expect_status 0 bugctl run bug/case.cl --driver oclgrind
}

test_a_case_that_reads_outside_its_folder_needs_approval() {
    use_faulty 'crash site=0 if=add_sat' 'crash site=1 if=rotate' 'crash site=2 if=hadd' \
        'build-error if=mul24'
    mkdir k-private
    echo '#define ONE 1' | tee k/inside.h >k-private/h.h
    ln -s ../k-private/h.h k/link.h
    printf '\1\2\3\4' >k-private/data
    write_case k/inside.cl 'add_sat(x, ONE)' 8 '#include "inside.h"'
    write_case k/outside.cl 'rotate(x, ONE)' 14 '#include "../k-private/h.h"'
    write_case k/link.cl 'hadd(x, ONE)' 4 '#include "link.h"'
    write_case k/data.cl 'mul24(x, 3)' 21
    sed -i '/^arg_out/a #@ file: 0 ../k-private/data' k/data.cl
    once --reduce-time 0
    # As the release would have stored them.
    query 'UPDATE cases SET private = false; UPDATE bugs SET needs_approval = false'
    start_tracker
    once --webhook "$TRACKER_URL/hook"
    expect_bugs 'length == 4 and all(.status == "open") and (map(select(.needs_approval)) | length == 3)'
    expect_received 'map(.body.case.name) == ["inside"]'
}

test_a_case_whose_include_a_macro_names_is_private() {
    use_faulty
    echo '#define ONE 1' >h.h
    write_case k/a.cl ONE 1 "#define HEADER \"$PWD/h.h\""$'\n#include HEADER'
    once
    expect_equal "$(query 'SELECT private FROM cases')" 1
}

test_control_and_bidi_characters_in_a_name_go_nowhere() {
    local name=$'a\e[31m\xc2\x9b\xe2\x80\xae\xe2\x81\xa7z' file
    use_faulty 'crash if=add_sat'
    write_case "k/$name.cl" 'add_sat(x, 1)' 8
    once --reduce-time 0
    bugctl list >list.txt
    bugctl list --outcomes >>list.txt
    bugctl list --outcomes --json | jq -r '.. | strings' >>list.txt
    # As the release would have stored it.
    query "UPDATE cases SET name = '$name', text = readfile('k/$name.cl') || '';
        UPDATE bugs SET title = '$name'"
    bugctl list >>list.txt
    bugctl export 1 bug
    start_tracker
    once --webhook "$TRACKER_URL/hook"
    received | jq -r '.[0].body | .. | strings' >posted.txt
    for file in list.txt posted.txt bug/{report.md,case.cl,repro.c}; do
        LC_ALL=C expect_text "$file" 'a.*\[31m.*z'
        LC_ALL=C expect_no_text "$file" $'\e|\xc2\x9b|\xe2\x80\xae|\xe2\x81\xa7'
    done
}

run_tests
