#!/bin/bash
# The fuzzer's sources besides the generator, a driver's settings, and what becomes of known causes.
# shellcheck source=tests/e2e/lib.sh
. "$(dirname "$0")/lib.sh"
# shellcheck source=tests/e2e/faulty-lib.sh
. "$SOURCE_DIR/tests/e2e/faulty-lib.sh"
# shellcheck source=tests/e2e/case-lib.sh
. "$SOURCE_DIR/tests/e2e/case-lib.sh"
# shellcheck source=tests/e2e/daemon-lib.sh
. "$SOURCE_DIR/tests/e2e/daemon-lib.sh"
# shellcheck source=tests/e2e/http-lib.sh
. "$SOURCE_DIR/tests/e2e/http-lib.sh"

NARROW=LP_NATIVE_VECTOR_WIDTH=128

holds() {
    [ -e "$STATE_DIRECTORY/clbugd.db" ] && [ "$(query "SELECT $1" 2>/dev/null)" = 1 ]
}

# fuzz_until CONDITION SOURCES: until that SQL is true. Leaves the summary in `out`.
fuzz_until() {
    bugctl fuzz --json --driver faulty --kernels k -j 1 --source "$2" >out 2>err &
    wait_for 240 holds "$1"
    kill -TERM $!
    wait $! || expect_equal $? 130
}

# The test driver is made of Oclgrind, whose own bugs a mutant may hit too.
INJECTED="FROM bugs WHERE status = 'open' AND title LIKE '%faulty_site%'"
IT_IS_OPEN="EXISTS (SELECT 1 $INJECTED) AND (SELECT sum(causes) FROM yields) > 0"

export_injected() {
    BUG=$(query "SELECT id $INJECTED")
    bugctl export "$BUG" bug >/dev/null
}

test_a_mutant_of_an_added_case_waits_for_approval() {
    use_faulty 'crash build if=(mul_hi|_sat|rotate|mad_hi)\('
    write_case mine/secret.cl 'hadd(x, 3)' 5
    bugctl add mine >/dev/null
    fuzz_until "$IT_IS_OPEN AND (SELECT count(*) > 5 FROM outcomes WHERE verdict = 'ok')" mutants
    expect_json out '.causes >= 1 and any(.sources[]; .name == "mutants" and .causes >= 1)'
    expect_bugs 'all(.needs_approval)'
    expect_equal "$(query 'SELECT count(*) FROM cases WHERE NOT private')" 0
    # No mutant is held to the 5 that its parent expects.
    expect_outcomes 'map(select(.outcome != "crash")) | length < 1.5 * (map(select(.verdict == "ok")) | length)'
    export_injected
    expect_json bug/report.json '.case.found_by == "mutants" and .case.reduced'
}

test_a_splice_is_as_private_as_its_donor() {
    use_faulty 'crash build if=424242.*313131|313131.*424242'
    write_case k/public.cl '(x ^ 313131) & 0' 0
    write_case mine/secret.cl '(x ^ 424242) & 0' 0
    bugctl add mine >/dev/null
    fuzz_until "(SELECT count(*) >= 3 FROM hits) AND $IT_IS_OPEN" splices
    export_injected
    expect_json bug/report.json '.needs_approval'
    expect_equal "$(query "SELECT count(*) FROM cases WHERE NOT private AND text LIKE '%424242%'")" 0
}

test_a_variant_says_that_the_driver_contradicts_itself() {
    use_faulty 'crash build if=outlined.*313131'
    write_case k/plain.cl '(x * 3 + 1) ^ 313131' 313149
    fuzz_until "$IT_IS_OPEN" variants
    export_injected
    expect_json bug/report.json '.needs_approval == false and .case.found_by == "variants" and
        (.case.equivalence | test("^faulty gets a kernel right .* an outlined expression"))'
    expect_text bug/report.md 'It contradicts itself'
    expect_text bug/case.cl '^#@ note: .*faulty gets a kernel right'
}

test_a_feature_that_no_other_driver_has_hides_no_bug() {
    only_drivers rusticl
    faulty_driver 'rewrite=add_sat( if=mul_hi\('
    mkdir k
    CONFIG='require_device_extensions: cl_khr_fp64' int_case k/k.cl \
        '#pragma OPENCL EXTENSION cl_khr_fp64 : enable' 'double d = in[g] * 2.0;
    int sum = 0;
    for (int i = 0; i < 3; i++)
        sum += in[(g + i) % 4] * (i + 1) + (in[i] > 2 ? i : 7);
    out[g] = (int)(d + d) + mul_hi(in[g], 7) + (sum & 15);'
    bugctl run --json --driver faulty k/k.cl >out || true
    expect_result faulty wrong inconclusive 'only the checker'
    local injected="FROM bugs WHERE status = 'open' AND title LIKE '%from mul_hi%'"
    fuzz_until "EXISTS (SELECT 1 $injected)" mutants
    bugctl show "$(query "SELECT min(id) $injected")" --json >report.json
    expect_json report.json '.votes | index("rusticl")'
    expect_json report.json '.case.source | test("mul_hi") and (test("double") | not)'
}

test_a_find_keeps_the_setting_that_it_needs() {
    use_faulty FAULTY_PLATFORM=rusticl "crash build with=$NARROW if=313131"
    write_case k/plain.cl 'x ^ 313131' 313132
    fuzz_until "$IT_IS_OPEN" mutants
    export_injected
    expect_json bug/report.json ".case.settings == [\"$NARROW\"] and .case.reduced and
        (.culprit.evidence | test(\"had the case's $NARROW\"))"
    expect_text bug/case.cl "^#@ settings: $NARROW"
    expect_text bug/report.md "Needs in the environment.*$NARROW"
    expect_status 1 bugctl retest "$BUG"
    cc -o repro bug/repro.c -lOpenCL
    expect_status 139 ./repro
    expect_status 0 env LP_NATIVE_VECTOR_WIDTH=256 ./repro
}

test_a_setting_that_a_failure_does_not_need_makes_no_second_bug() {
    use_faulty FAULTY_PLATFORM=rusticl 'wrong if=mul_hi'
    write_case k/plain.cl 'mul_hi(x, 3) + 1' 1
    sed "s/^\[config\]/&\n#@ settings: $NARROW/" k/plain.cl >k/narrow.cl
    once --reduce-time 10m
    expect_bugs 'map(select(.status != "duplicate")) | length == 1 and .[0].hits == 2'
    bugctl show --json "$(jq '.bugs[] | select(.status != "duplicate") | .id' bugs.json)" >report.json
    expect_json report.json '.case.reduced and .case.settings == []'
}

test_fuzzing_stores_a_find_without_a_needless_setting() {
    use_faulty FAULTY_PLATFORM=rusticl 'crash build if=turn'
    write_case k/plain.cl 'x' 7
    CLBUGD_DEBUG=1 bugctl fuzz --driver faulty --kernels k -j 1 --source mutants >out 2>err &
    # A round is logged once its failures have been judged.
    wait_for 240 grep -qzE "fails without ${NARROW}[^:]*:[^:]*: crash, to be judged.*a round of" err
    kill -TERM $!
    wait $! || expect_equal $? 130
    expect_equal "$(query "SELECT max(text LIKE '%settings%') FROM hits JOIN cases ON id = case_id
        WHERE text LIKE '%turn%'")" 0
}

test_blame_takes_no_change_of_method_for_the_vectoriser() {
    local cbs=POCL_WORK_GROUP_METHOD=cbs
    use_faulty 'FAULTY_PLATFORM=Portable Computing Language' FAULTY_VERSION=7.1 "wrong with=$cbs"
    write_case plain.cl 'x' 7
    sed "s/^\[config\]/&\n#@ settings: $cbs/" plain.cl >cbs.cl
    bugctl blame --json --driver faulty cbs.cl >out
    expect_json out '.culprit.stage == "work-group"'
}

test_real_drivers_run_under_their_settings() {
    only_drivers pocl rusticl
    write_case plain.cl 'x' 7
    sed -i "s/^\[config\]/&\n#@ settings: POCL_WORK_GROUP_METHOD=loops $NARROW/" plain.cl
    expect_status 0 bugctl run --json plain.cl
    expect_json out '[.results[].outcome] == ["pass", "pass"]'
}

test_a_case_sets_no_other_variable() {
    use_faulty FAULTY_PLATFORM=rusticl 'crash with=OTHER=1' 'crash with=POCL_WORK_GROUP_METHOD=loops'
    write_case plain.cl 'x' 7
    sed 's/^\[config\]/&\n#@ settings: OTHER=1/' plain.cl >other.cl
    sed 's/^\[config\]/&\n#@ settings: POCL_WORK_GROUP_METHOD=loops/' plain.cl >pocl.cl
    run_faulty 0 other.cl pocl.cl
    expect_json out '[.results[].outcome] == ["skip", "pass"] and
        (.results[0].detail | test("OTHER=1, which is no setting"))'
}

test_a_known_cause_is_seldom_reduced_again() {
    use_faulty 'wrong if=mul_hi'
    write_case k/known.cl 'mul_hi(x, 3) + 1' 1
    fuzz_until "(SELECT sum(repeats) >= 5 FROM yields)" mutants
    # The parent is the find, though no source gave it.
    expect_json out '.sources | map({(.name): .}) | add |
        .cases.causes == 1 and .mutants.failures < .mutants.repeats'
    expect_bugs 'any(.title | test("mul_hi"))'
}

test_hardware_gets_only_what_ends_and_stays_in_bounds() {
    use_faulty FAULTY_GPU=1
    # Most changes to this take it out of its buffer, or keep it in its loop.
    write_case mine/edgy.cl 'out[x - 7]' 32 \
        'for (uint i = 1; i != 0; i <<= 1) out[x * 9 - 63] += 1;'
    bugctl add mine >/dev/null
    query 'CREATE TABLE sent (id PRIMARY KEY, text);
        CREATE TRIGGER keep AFTER INSERT ON running BEGIN
            INSERT OR IGNORE INTO sent SELECT id, text FROM cases WHERE id = new.case_id; END'
    fuzz_until "(SELECT count(*) = 3 AND min(kernels) >= 4 AND sum(discarded) >= 6 FROM yields
        WHERE kernels > 0)" mutants,splices,variants
    expect_equal "$(query 'SELECT count(*) FROM outcomes WHERE case_id NOT IN (SELECT id FROM sent)')" 0
    expect_outcomes 'all(.outcome != "hang")'
    mkdir sent
    query "SELECT writefile('sent/' || id || '.cl', text) FROM sent WHERE text NOT NULL" >/dev/null
    local file
    for file in sent/*.cl; do
        expect_status 0 bugctl check --json "$file"
        expect_json out '.valid == true'
    done
}

test_it_tells_its_yield_and_ends_when_the_sources_are_dry() {
    use_faulty 'crash build if=mul_hi'
    write_case k/good.cl 'x' 7
    write_case k/bad.cl 'mul_hi(x, 3)' 0
    expect_status 1 bugctl fuzz --driver faulty --kernels k --source cases
    expect_text out '^cases +[0-9]+ +2 +0 +0 +1 +1$'
    expect_text out '^[0-9.]+ kernels a second; last new cause [0-9]+ s ago \(cases 1\)$'
    expect_text err 'fuzzing: [0-9]+ kernels in [0-9]+ s, [0-9.]+ kernels a second'
    start_serve --state-dir "$STATE_DIRECTORY"
    expect_api fuzzing '.last_cause_at and .latest.at and .latest.kernels == 2 and
        .latest.kernels_per_second > 0 and .latest.seconds_since_new_cause >= 0 and
        (.sources | map([.driver, .name, .kernels, .causes])) == [["faulty", "cases", 2, 1]]'
    expect_http 200 /metrics
    expect_text body '^clbugd_fuzz_causes_total\{driver="faulty",source="cases"\} 1$'
    expect_text body '^clbugd_fuzz_last_cause_timestamp_seconds\{driver="faulty"\} [0-9]{10}$'

    expect_status 0 bugctl fuzz --json --driver faulty --kernels k --source cases
    expect_json out '.kernels == 0 and .seconds_since_new_cause == null'
    expect_status 2 bugctl fuzz --source mutant
    expect_text err "no source is called 'mutant'; there are .*mutants"
    expect_status 2 bugctl fuzz --source mutants --seeds 1:2
}

run_tests
