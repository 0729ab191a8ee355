#!/bin/bash
# SPIR-V on the whole path. Of Debian's drivers Clover takes it, and Oclgrind runs it as SPIR.
# shellcheck source=report-lib.sh
. "$(dirname "$0")/report-lib.sh"
# shellcheck source=spirv-lib.sh
. "$(dirname "$0")/spirv-lib.sh"
# shellcheck source=daemon-lib.sh
. "$(dirname "$0")/daemon-lib.sh"
# shellcheck source=http-lib.sh
. "$(dirname "$0")/http-lib.sh"

APP=$BUILD_DIR/tests/capture/application
BUG=$KERNELS/mesa-sext-of-trunc.cl

# Mesa widens the second operand of the comparison as it was before it was cut.
write_bug() {
    cat >bug.cl <<'END'
int scramble(int x, int turns) { for (int i = 0; i < turns; i++) x = (x * 5 + i) % 1000; return x; }
kernel void unused(global float *f) { *f = sqrt(*f); }
kernel void k(global int *a, int n)
{
    size_t i = get_global_id(0);
    int table[3] = { scramble(a[i], 3), n, 7 };
    int mixed = table[i % 3] + scramble(n, 2);
    a[i] = mixed * 2 + (a[i] - n >= 1L);
}
END
    compile bug.cl bug.spv
}

test_drivers_says_who_takes_it() {
    only_drivers clover oclgrind
    expect_status 0 bugctl drivers --json
    expect_json out '.drivers | map({(.name): .spirv}) | add == {clover: "1.0", oclgrind: null}'
    expect_status 0 bugctl drivers
    expect_text out '^clover .* 1\.0 +Clover'
}

test_a_binary_runs_with_a_guessed_launch_or_a_given_one() {
    only_drivers clover oclgrind
    cat >k.cl <<'END'
typedef struct { char tag; float scale; } setup;
__attribute__((reqd_work_group_size(4, 2, 1)))
kernel void k(global float *out, constant setup *s, local int *scratch, setup own)
{
    size_t me = get_local_id(1) * 4 + get_local_id(0);
    scratch[me] = s->tag;
    barrier(CLK_LOCAL_MEM_FENCE);
    out[get_global_id(1) * get_global_size(0) + get_global_id(0)] = scratch[me ^ 1] * own.scale;
}
END
    compile k.cl k.spv
    expect_status 0 bugctl run --json k.spv
    expect_json out '.results | map(.outcome) == ["pass", "skip"] and .[0].verdict == "ok"'
    expect_text err 'local 4,2; '
    expect_status 1 bugctl check k.spv --arg '0=[3]' --global 4,2
    expect_text out 'out-of-bounds'
    expect_text out '^ +OpStore '

    module 'OpStore %out %n' | spirv-as --target-env spv1.0 - -o small.spv
    header 5 '5 0' | sed '1d; $d; s/^; //; s/^\[config\]/&\nprogram_binary_file: small.spv/' \
        >small.program_test
    expect_status 0 bugctl run --json --driver clover small.program_test
    expect_json out '.results[0].outcome == "pass"'
}

test_assembly_as_people_save_it_gives_one_case() {
    { header 5 '5 0' && module 'OpStore %out %n'; } >clean.spvasm
    sed 's/$/\r/' clean.spvasm | iconv -t UTF-16 >windows.SPVASM
    cp clean.spvasm named-otherwise.txt
    sed '1,9s/^; //' clean.spvasm >bare-header.spvasm
    expect_status 0 bugctl add --json clean.spvasm windows.SPVASM named-otherwise.txt \
        bare-header.spvasm
    expect_json out '.added | length == 4 and (map(.id) | unique | length == 1)'

    # Without the comment, the version is the oldest that will do.
    only_drivers clover
    grep -v Version clean.spvasm >old.spvasm
    module 'OpDecorate %r NoSignedWrap' '%r = OpIAdd %int %n %n' | grep -v Version >new.spvasm
    expect_status 0 bugctl run --json old.spvasm new.spvasm
    expect_json out '.results | .[0].outcome == "pass" and (.[1].detail | test("is SPIR-V 1.4"))'
}

test_what_is_no_whole_kernel_module_is_refused_by_its_cause() {
    local size
    module 'OpStore %out %n' | spirv-as --target-env spv1.0 - -o whole.spv
    for size in 6 20 44 50 $(($(stat -c %s whole.spv) - 4)); do
        head -c "$size" whole.spv >cut.spv
        expect_status 2 bugctl check cut.spv
        expect_text err 'cut.spv: .*truncated'
    done
    spirv-as --target-env spv1.0 -o shader.spv - <<<'OpCapability Shader
        OpMemoryModel Logical GLSL450 OpEntryPoint GLCompute %main "main"
        %void = OpTypeVoid %f = OpTypeFunction %void %main = OpFunction %void None %f
        %l = OpLabel OpReturn OpFunctionEnd'
    expect_status 2 bugctl check shader.spv
    expect_text err 'Vulkan'
    echo 'kernel void k(void) {}' >source.spv
    expect_status 2 bugctl check source.spv
    expect_text err 'no SPIR-V module'
}

test_an_invalid_module_has_the_validators_message_and_reaches_no_driver() {
    only_drivers clover
    { header 1 '0 0' && module '%r = OpIAdd %float %n %n'; } >wrong.spvasm
    { header 1 '0 0' && module 'OpStoer %out %n'; } >misspelt.spvasm
    expect_status 1 bugctl run --json wrong.spvasm misspelt.spvasm
    expect_json out '.results | all(.verdict == "invalid-kernel" and .outcome == "skip")'
    expect_text out "line $(grep -n OpIAdd wrong.spvasm | cut -d: -f1): invalid-module: Expected int"
    expect_text out "line $(grep -n OpStoer misspelt.spvasm | cut -d: -f1): invalid-module: .*OpStoer"
}

test_a_device_without_a_capability_or_an_extension_skips() {
    only_drivers clover
    CAPABILITIES='OpCapability GenericPointer' module '' >generic.spvasm
    CAPABILITIES='OpExtension "SPV_KHR_linkonce_odr"' module '' >extended.spvasm
    module '' | sed s/Physical64/Physical32/ >narrow.spvasm
    expect_status 0 bugctl run --json generic.spvasm extended.spvasm narrow.spvasm
    expect_json out '.results | all(.outcome == "skip") and (map(.detail) | join(" ") |
        test("GenericPointer.*linkonce_odr.*64 bits"))'
}

test_specialisation_constants_are_part_of_the_case() {
    local index='%p = OpPtrAccessChain %pointer %out %at OpStore %p %n'
    { header 1 '0 1' && module 'OpDecorate %at SpecId 7' '%at = OpSpecConstant %int 1' "$index"; } \
        >usual.spvasm
    sed 's/^; \[config\]/&\n; #@ spec_constant: 7 int 2/' usual.spvasm >set.spvasm
    expect_status 0 bugctl check usual.spvasm
    expect_status 1 bugctl check set.spvasm
    expect_text out out-of-bounds
    expect_status 0 bugctl check set.spvasm --spec 7=0
    expect_status 2 bugctl check usual.spvasm --spec 8=0
    expect_text err 'no such constant'
    expect_status 0 bugctl add --json usual.spvasm set.spvasm
    expect_json out '.added | map(.id) | unique | length == 2'
    expect_equal "$(query 'SELECT count(*) FROM cases WHERE text LIKE "%7 int 2%"')" 1
}

test_triage_of_a_program_that_loads_a_module_ends_in_a_small_one() {
    need_driver clover 22.3
    need_program cc
    only_drivers clover oclgrind
    write_bug
    MODULE=bug.spv expect_status 1 bugctl triage --json --driver clover -o found -- "$APP" module
    expect_json out '.reports | length == 1 and .[0].case == "found/case.spvasm"'
    [ "$(count_instructions found/case.spvasm)" -lt 40 ] || fail "$(cat found/case.spvasm)"
    spirv-as --target-env spv1.0 found/case.spvasm -o small.spv
    spirv-val --target-env opencl2.2 small.spv
    expect_json found/report.json '.case | .language == "spirv" and (.source | test("OpSConvert"))'
    expect_json found/report.json '.others | any(.driver == "oclgrind" and .outcome == "pass")'
    expect_text found/report.md '```spirv'
    expect_status 1 bugctl run --json --driver clover found/case.spvasm
    expect_json out '.results[0].verdict == "driver-bug"'
    cc -Wall -Werror found/repro.c -lOpenCL -o repro
    expect_status 1 ./repro
    expect_text out '^FAIL'
}

test_capture_follows_the_extension_and_linking() {
    only_drivers clover
    echo 'int twice(int); kernel void k(global int *a, int n) { a[get_global_id(0)] += twice(n); }' \
        >main.cl
    echo 'int twice(int n) { return 2 * n; }' >library.cl
    compile main.cl main.spv
    compile library.cl library.spv
    BY_EXTENSION=1 MODULE=main.spv LIBRARY=library.spv \
        expect_status 0 bugctl capture -o cases -- \
        env OCL_ICD_VENDORS=libMesaOpenCL.so.1 LP_CL=1 "$APP" linked-modules
    expect_status 0 bugctl run --json cases
    expect_json out '.results | length == 1 and .[0].verdict == "ok" and
        .[0].case == "cases/000001-k.spvasm"'
}

test_a_case_is_sent_as_spirv_and_a_fault_of_the_translator_is_not_the_drivers() {
    need_driver clover 22.3
    only_drivers clover oclgrind
    expect_status 1 bugctl run --json --via spirv --driver clover "$BUG" "$KERNELS/vector-add.cl" \
        "$KERNELS/mesa-as_uint2-const.cl"
    expect_json out '.results | map(.outcome) == ["wrong", "pass", "skip"] and
        .[0].verdict == "driver-bug" and (.[2].detail | test("not sent as SPIR-V: llvm-spirv"))'

    # Each work-item's lane is its own in OpenCL C, but the translation writes the whole vector.
    echo 'kernel void k(global int2 *v) { if (get_global_id(0)) v->x = 1; else v->y = 2; }' >lanes.cl
    echo 'kernel void k(global int *sum) { atomic_add(sum, get_global_id(0)); }' >atomic.cl
    echo 'kernel void k(global int *a) { int unset; *a = unset; }' >invalid.cl
    expect_status 1 bugctl run --json --via spirv --driver clover --global 2 --local 1 \
        lanes.cl invalid.cl
    expect_json out '.results[0] | .outcome == "skip" and (.detail | test("translation.*data-race"))'
    expect_json out '.results[1].verdict == "invalid-kernel"'
    expect_status 0 bugctl check --via SPIR-V --global 8 --local 2 atomic.cl
    expect_status 2 bugctl run --via ptx atomic.cl
    expect_text err 'there is: spirv'
}

# Clover crashes on a function that has no name and calls its library.
test_a_crash_of_the_compiler_is_reduced() {
    need_driver clover 22.3
    only_drivers clover oclgrind
    cat >k.cl <<'END'
kernel void k(global uint *a, uint n)
{
    uint sum = 0;
    for (uint i = 0; i < n; i++)
        sum += i & 1 ? rotate(a[0], i) : i * i;
    a[1] = sum;
}
END
    compile k.cl named.spv
    spirv-opt --strip-debug named.spv -o k.spv
    expect_status 0 bugctl reduce --json --driver clover k.spv -o small.spvasm
    expect_json out '.title | test("rotate")'
    [ "$(count_instructions small.spvasm)" -lt 25 ] || fail "$(cat small.spvasm)"
}

# The plain form has no names, and so has that crash.
test_the_failure_that_is_reduced_is_that_of_the_module_as_given() {
    need_driver clover 22.3
    only_drivers clover oclgrind
    cat >k.cl <<'END'
float wrap(float x) { return fmod(x, 255.0f); }
kernel void k(global uint *a, uint n) { a[1] = wrap(a[1]); a[0] = (float)n; }
END
    expect_status 0 bugctl reduce --json --via spirv --driver clover k.cl -o small.spvasm \
        --global 1 --arg 1=0xb84c0f83
    expect_json out '.title | test("wrong result")'
}

test_a_sweep_by_that_route_stores_a_bug_that_the_dashboard_shows() {
    need_driver clover 22.3
    only_drivers clover oclgrind
    mkdir k
    cp "$BUG" "$KERNELS/vector-add.cl" k
    expect_status 0 clbugd --once --kernels k --via spirv
    expect_bugs 'length == 1 and .[0].driver == "clover" and .[0].status == "open"'
    expect_status 0 bugctl export 1 files
    expect_equal "$(cd files && echo *)" 'case.spvasm report.json report.md repro.c'
    bugctl serve --listen 127.0.0.1:0 2>serve.log &
    find_url serve.log
    curl -sf "$URL/api/v1/bugs/1/case.spvasm" | diff - files/case.spvasm
    expect_text files/case.spvasm '^OpCapability Kernel'
}

test_a_removed_case_leaves_no_translation_behind() {
    only_drivers clover
    echo 'kernel void secret(global int *a) { a[get_global_id(0)] = 7; }' >k.cl
    mkdir none
    cp "$KERNELS/vector-add.cl" none
    printf '[daemon]\nvia = spirv\n' >>"$CLBUGD_CONFIG"
    expect_status 0 bugctl add k.cl
    expect_status 0 clbugd --once --kernels none
    expect_text err 'swept 2 of 2'
    expect_status 0 bugctl remove k.cl
    expect_equal "$(query 'SELECT count(*) FROM cases WHERE text LIKE "%secret%"')" 0
}

test_fuzzing_by_that_route_sends_modules() {
    only_drivers clover
    bugctl fuzz --json --via spirv --seeds 1:3 --time 20s >out || [ $? = 1 ]
    expect_json out '.kernels > 0'
    expect_equal "$(query 'SELECT count(*) FROM cases WHERE seed NOT NULL OR
        text NOT LIKE "%OpEntryPoint%"')" 0
}

run_tests
