#!/bin/bash
# Files with no header: the guessed launch, the search for a valid one, and the flags over it.
# shellcheck source=lib.sh
. "$(dirname "$0")/lib.sh"
# shellcheck source=faulty-lib.sh
. "$(dirname "$0")/faulty-lib.sh"

PASTES=$SOURCE_DIR/tests/cases/pastes

# expect_valid REGEX [FLAG...] <SOURCE: the regex is for what was assumed.
expect_valid() {
    cat >k.cl
    expect_status 0 bugctl check k.cl --json "${@:2}"
    jq -r '.assumed[]' out >assumed
    expect_text assumed "$1"
}

write_sum() {
    cat >sum.cl <<'EOF'
typedef struct { char tag; float scale; int n; } setup;
kernel void sum(global const int *a, setup s, local int *scratch)
{
    int total = 0;
    for (int i = 0; i < s.n; i++)
        total += a[i];
    if (get_global_id(0) == 0)
        printf("%d %.1f %d %d\n", total, s.scale, (int)get_global_size(0), (int)get_local_size(0));
}
kernel void other(global int *b) { b[0] = 1; }
EOF
}

test_the_forum_paste_gets_its_non_portable_lines() {
    only_drivers oclgrind rusticl
    expect_status 1 bugctl check "$PASTES/miniTest1-forum.cl" --json
    expect_json out '[.problems[] | select(.kind == "not-portable") | .line] | unique == [1, 5]'
    expect_status 1 bugctl run "$PASTES/miniTest1-forum.cl" --json
    expect_json out '.results | length == 2 and all(.verdict == "inconclusive")'
    expect_json out '.results | all(.detail | test("line 1\\b") and test("line 5\\b"))'
}

test_the_portable_paste_shows_its_value_agreeing() {
    only_drivers oclgrind rusticl
    expect_status 0 bugctl run "$PASTES/miniTest1-portable.cl" --json
    expect_json out '.results | length == 2 and all(.outcome == "pass" and .verdict == "ok")'
    expect_json out '.results | all(.detail | contains("0x9ff9976db7ce4"))'
    expect_json out '.results[0].assumed[0] | startswith("miniTest1: global 1; local 1; result=")'
    expect_text err 'assumed: miniTest1: global 1'
}

test_a_paste_shows_a_driver_bug_and_reduces() {
    only_drivers oclgrind rusticl
    faulty_driver 'wrong if=add_sat'
    cat >k.cl <<'EOF'
kernel void good(global int *a) { a[get_global_id(0)] += 1; }
kernel void bad(global int *a) { a[get_global_id(0)] = add_sat(a[get_global_id(0)], 3); }
EOF
    expect_status 0 bugctl run k.cl --driver faulty --kernel good
    expect_status 1 bugctl run k.cl --driver faulty --json
    expect_json out '.results[0] | .outcome == "wrong" and .verdict == "driver-bug"'
    expect_status 0 bugctl reduce k.cl --driver faulty --kernel bad --global 2 -o small.cl
    expect_text small.cl add_sat
}

test_the_geometry_follows_the_source() {
    only_drivers oclgrind
    expect_valid '^k: global 8,8; local 4,4; .*width=8; height=8; offset=0' <<'EOF'
int row(void) { return get_global_id(1); }
kernel void k(global float *a, int width, int height, int offset)
{
    a[offset + row() * width + get_global_id(0)] /= height;
}
EOF
    expect_valid '^k: global 24,4; local 12,2' <<'EOF'
#define W 3
kernel __attribute__((reqd_work_group_size((W + 3) * 2, 8 / 4, 1))) void k(global int *a)
{
    a[get_global_id(1) * get_global_size(0) + get_global_id(0)] = 1;
}
EOF
    expect_valid '^k: global 128; local 64' <<'EOF'
kernel void k(global int *a)
{
    local int tile[64];
    tile[get_local_id(0)] = a[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    a[get_global_id(0)] = tile[63 - get_local_id(0)];
}
EOF
}

test_structs_local_memory_images_and_samplers_are_guessed() {
    only_drivers oclgrind rusticl
    expect_valid 'in=8x8 image of uint4; out=8x8 image of float4' <<'EOF'
typedef struct { char tag; float4 weight; int index[2]; } item;
kernel void k(read_only image2d_t in, write_only image2d_t out, sampler_t s, global item *items,
              constant short *table, local float *scratch, item one)
{
    int2 at = (int2)(get_global_id(0), get_global_id(1));
    int me = get_local_id(1) * get_local_size(0) + get_local_id(0);
    global item *it = &items[at.y * get_global_size(0) + at.x];
    scratch[me] = read_imageui(in, s, at).x + 100 / table[it->index[1]];
    it->weight += scratch[me] + one.weight;
    write_imagef(out, at, it->weight);
}
EOF
    expect_no_text assumed dropped
    expect_status 0 bugctl run k.cl --driver oclgrind --json
    expect_json out '.results[0].outcome == "pass"'
}

test_a_refused_guess_gives_way_to_another() {
    only_drivers oclgrind
    expect_valid 'dropped: line 1: out-of-bounds' \
        <<<'kernel void k(global int *a, int n) { a[get_global_id(0) * n + n - 1] = 1; }'
    expect_valid 'dropped: line 1: data-race' \
        <<<'kernel void k(global int *a, global int *to) { a[to[get_global_id(0)]] = get_global_id(0); }'
    expect_valid 'n=4' \
        <<<'kernel void k(global int *a, int n) { int f = 1; while (n) f *= n--; *a = f; }'
    expect_valid 'global 3;' --arg a=1,2,3 <<<'kernel void k(global int *a) { a[get_global_id(0)]++; }'
}

test_an_invalid_guess_says_which_flag_to_give() {
    only_drivers oclgrind
    echo 'kernel void k(global int *a) { a[0] += get_global_id(0); }' >race.cl
    expect_status 1 bugctl run race.cl --json
    expect_json out '.results[0] | .verdict == "invalid-kernel" and
        (.detail | test("data-race.*guess may be at fault.*--global"))'
    expect_status 0 bugctl check race.cl --global 1

    echo 'kernel void k(global int *a, int at) { a[at - 100]++; }' >bounds.cl
    expect_status 1 bugctl check bounds.cl --json
    expect_json out '[.problems[].kind] == ["out-of-bounds", "guessed-launch"]'
    expect_status 0 bugctl check bounds.cl --arg at=100
    expect_status 1 bugctl check bounds.cl --arg at=0 --arg a=0 --global 1 --local 1
    expect_no_text out guess

    echo 'kernel void k(global int *a) { a[0] = b; }' >typo.cl
    expect_status 1 bugctl run typo.cl --json
    expect_json out '.results[0].detail | contains("compile-error") and (contains("guess") | not)'
}

test_flags_reach_the_kernel() {
    only_drivers oclgrind rusticl
    write_sum
    printf '\1\0\0\0\2\0\0\0\4\0\0\0' >a.bin
    expect_status 0 bugctl run sum.cl -d oclgrind -k sum --global 6 --arg a=@a.bin --arg s=0,2.5,3
    expect_text out '7 2.5 6 6'
    expect_status 0 bugctl run sum.cl -d oclgrind -k sum --local 5 --arg '0=[9]1,2' \
        --arg s=0,1,9 --arg scratch=64
    expect_text out '13 1.0 20 5'

    mkdir 'my headers'
    echo '#define A 4' >'my headers/a.h'
    printf '#include "a.h"\nkernel void k(void) { printf("%%d\\n", A * B); }\n' >k.cl
    expect_status 0 bugctl run k.cl -d oclgrind -I 'my headers' --options -DB=11
    expect_text out '44'
}

test_mistakes_in_flags_are_refused() {
    only_drivers oclgrind
    write_sum
    local flags
    while IFS='|' read -r flags message; do
        # shellcheck disable=SC2086
        expect_status 2 bugctl check sum.cl $flags
        expect_text err "$message"
    done <<'EOF'
--kernel nope|no such kernel; the source has sum, other
--kernel other --arg a=1|no such parameter.*: b
--arg a=1.5|not a value of type int
--arg s=1,2|each element takes 3
--arg s=int:1|4 bytes, but the parameter has 12
--arg a=@missing|cannot open missing
--arg a=[999999999999]|not a number of elements
--arg scratch=1,2|number of bytes
--global 4000000000|above the limits of 256 MiB.*--arg .a=
--global 0|one to three sizes
--global 10 --local 4|does not divide
-I missing|no such folder
EOF
}

test_flags_override_a_header_and_drop_its_expectations() {
    only_drivers oclgrind rusticl
    expect_status 0 bugctl run "$KERNELS/vector-add.cl" --global 2 --json
    expect_json out '.results | all(.outcome == "pass" and (.assumed[0] | contains("compared")))'
    expect_status 1 bugctl check "$KERNELS/vector-add.cl" --global 65536 --json
    expect_json out '[.problems[].kind] == ["out-of-bounds"]'
}

test_source_with_no_kernel_is_only_built() {
    only_drivers oclgrind
    echo 'int twice(int x) { return 2 * x; }' >k.cl
    expect_status 0 bugctl run k.cl --json
    expect_json out '.results[0] | .outcome == "pass" and .assumed == null'
    expect_valid 'only built, as .*image3d_t' <<<'kernel void k(read_only image3d_t volume) {}'
}

test_add_stores_the_guessed_launch() {
    only_drivers oclgrind
    write_sum
    expect_status 0 bugctl add sum.cl --json
    expect_json out '.added[0] | .new and (.assumed | length == 2)'
    expect_status 0 bugctl add sum.cl --json
    expect_json out '.added[0].new | not'
    expect_status 0 bugctl add sum.cl --global 2 --json
    expect_json out '.added[0].new'
}

run_tests
