#!/bin/bash
# bugctl fuzz --builtins: its table, and one bug for each faulty builtin.
# shellcheck source=tests/e2e/lib.sh
. "$(dirname "$0")/lib.sh"
# shellcheck source=tests/e2e/faulty-lib.sh
. "$SOURCE_DIR/tests/e2e/faulty-lib.sh"
# shellcheck source=tests/e2e/daemon-lib.sh
. "$SOURCE_DIR/tests/e2e/daemon-lib.sh"

# row BUILTIN TYPE: a jq filter for that row of the table.
row() {
    echo ".builtins[] | select(.builtin == \"$1\" and .type == \"$2\")"
}

is_running() {
    [ -e "$STATE_DIRECTORY/clbugd.db" ] && [ "$(query "SELECT count(*) FROM running
        JOIN cases ON id = case_id WHERE name LIKE '$1'" 2>/dev/null)" = 1 ]
}

test_the_table_has_the_worst_error_beside_the_allowed_one() {
    need_driver oclgrind 21.10
    only_drivers oclgrind
    expect_status 0 bugctl fuzz --builtins --only cbrt,erf,native_sin,floor --json
    expect_json out '(.builtins | length) == 7 and .bugs == [] and .sources[0].name == "builtins"'
    expect_json out "$(row erf float) | .error <= 1 and .allowed >= 15 and .allowed <= 32"
    expect_json out "$(row floor double) | .error == 0 and .allowed == 0 and .values > 6144"
    expect_json out "$(row native_sin float) | .allowed == null and .free == .values"
    expect_status 0 bugctl fuzz --builtins --only erf,floor
    expect_text out '^oclgrind +erf +float +[01] +(15|16|3[0-2]) '
    expect_text out 'not shown are 2 that were exact'
}

test_a_faulty_builtin_is_one_bug_and_hides_no_neighbour() {
    use_faulty 'rewrite==rhadd( if==hadd\(' 'crash build if=\bclz\(' \
        'rewrite==trunc( if==floor\('
    expect_status 1 bugctl fuzz --builtins --only clz,hadd,rhadd,floor --driver faulty --json
    expect_json out '[.bugs[] | [.outcome, .status]] | sort ==
        [["crash", "open"], ["wrong", "open"], ["wrong", "open"]]'
    expect_json out '[.bugs[].title | scan("hadd|floor")] | sort == ["floor", "hadd"]'
    expect_json out "$(row hadd ulong) | .error == 1 and .allowed == 0 and .wrong > 1000"
    expect_json out "$(row clz int) | .values == 0 and .untested == 12"
    expect_json out "$(row rhadd int) | .wrong == 0 and .untested == 0 and .values > 6144"
}

test_the_wrong_zero_is_found() {
    use_faulty 'rewrite==0.0f+ceil( if==ceil\('
    expect_status 1 bugctl fuzz --builtins --only ceil --driver faulty --json
    expect_json out "(.bugs | length) == 1 and ($(row ceil float) | .error == 0 and .wrong > 0)"
}

test_a_device_is_marked_with_the_pack_that_it_runs() {
    use_faulty FAULTY_GPU=1 'hang=asleep if=\bclz\('
    bugctl fuzz --builtins --only clz --driver faulty -j 1 >out 2>err &
    wait_for 120 is_running "clz on int %"
    kill -TERM $!
    wait $! || expect_equal $? 130
    expect_text err 'only 0% of the builtins were swept'
    expect_equal "$(query 'SELECT count(*) FROM running')" 0
}

test_a_device_that_hangs_is_swept_no_further() {
    use_faulty FAULTY_GPU=1 'hang=asleep if=\bclz\('
    CLBUGD_DEBUG=1 bugctl fuzz --builtins --only clz --driver faulty -j 1 >out 2>err &
    wait_for 120 grep -q 'hung on clz.*swept no further' err
    # What runs next is the judge's confirmation of that very kernel, not a half of it.
    wait_for 120 is_running "$(sed -n 's/.*hung on \(.*\), so its.*/\1/p' err)"
    kill -TERM $!
    wait $! || expect_equal $? 130
    expect_equal "$(query 'SELECT count(*) FROM cases')" 1
}

test_mistakes_are_named() {
    expect_status 2 bugctl fuzz --builtins --only convert_int
    expect_text err "no builtin of the sweep is called 'convert_int'"
    expect_status 2 bugctl fuzz --only pow
    expect_text err 'needs --builtins'
    expect_status 2 bugctl fuzz --builtins --seeds 1:2
}

run_tests
