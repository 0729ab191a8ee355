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
    expect_status 0 bugctl check "$PASTES/miniTest1-forum.cl" --json
    expect_json out '[.problems[] | select(.kind == "not-portable") | .line] == [1]'
    expect_json out '.assumed[0] | test("^built with -cl-std=CL3.0, for line 5: not-portable")'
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

# expect_answers VALID <TABLE: each row is a regex for the answer, a bar, and a source.
expect_answers() {
    local regex source wrong=
    while IFS='|' read -r regex source; do
        printf '%b\n' "$source" >k.cl
        bugctl check k.cl --json >out 2>err || true
        jq -e ".valid == $1" out >/dev/null && jq -c . out | grep -Eq -- "$regex" ||
            wrong+=$'\n'"$source: $(jq -c . out) $(head -c 200 err)"
    done
    [ -z "$wrong" ] || fail "not valid=$1 as described:$wrong"
}

test_a_fault_of_any_launch_is_the_kernels() {
    expect_answers false <<'EOF'
data-race|kernel void k(global int *a) { a[0] += get_global_id(0); }
data-race|kernel void k(global int *next) { barrier(CLK_GLOBAL_MEM_FENCE); next[0]++; }
data-race|kernel void k(global int *a) { a[1] = atomic_inc(a); }
data-race|kernel void k(global int *a, global int *n) { if (a[get_global_id(0)] == 3 || a[get_global_id(0)] == 4) n[0]++; }
data-race|kernel void k(global int *a, global int *bins) { bins[a[get_global_id(0)] % 4]++; }
data-race|kernel void k(global int *a, int n) { if (get_global_id(0) < n) a[n] += 1; }
data-race|kernel void k(global int *a) { local int t[16]; int l = get_local_id(0); t[l] = l; a[get_global_id(0)] = t[15 - l]; }
another work-group|kernel void k(global int *a) { if (get_local_id(0) == 0) a[0] += get_group_id(0); }
data-race|template <int D> int id() { return get_global_id(D); }\nkernel void k(global int *a) { a[0] = id<0>(); }
barrier-divergence|kernel void k(global int *a) { if (atomic_inc(a) & 1) barrier(CLK_GLOBAL_MEM_FENCE); }
barrier-divergence|kernel void k(global int *a) { if (atomic_inc(a) == 0) barrier(CLK_GLOBAL_MEM_FENCE); }
data-race|kernel void k(global int *a) { local int t; t = 1; t++; *a = t; }
barrier-divergence|kernel void k(int n) { for (int i = 0; i < n; i++) if (get_local_id(0) & 1) barrier(CLK_LOCAL_MEM_FENCE); }
out-of-bounds|kernel void k(global int *a, global int *b, int n) { int i = get_global_id(0); if (i < n) b[i * n] = a[i - 1]; }
out-of-bounds|kernel void k(global int *a) { int t[4]; for (int i = 0; i <= 4; i++) t[i] = a[i]; *a = t[1]; }
uninitialised|kernel void k(global int *a, int n) { int s; for (int i = 0; i < n; i++) s += a[i]; *a = s; }
signed-overflow|kernel void k(global int *a) { int x = INT_MAX; a[get_global_id(0)] = x + 1; }
endless-loop|kernel void k(global int *a) { int x = 1; while (x) *a = 0; }
EOF
}

test_what_follows_from_a_guess_is_not_the_kernels_fault() {
    expect_answers null <<'EOF'
out-of-bounds.*--arg|kernel void k(global int *a, int at) { a[at - 100]++; }
out-of-bounds|kernel void k(global int *a) { a[get_global_id(0) + 100000000] = 1; }
out-of-bounds|int at(global int *p) { return *p - 1000; }\nkernel void k(global int *a) { int i = at(a);\na[i] = 1; }
out-of-bounds|constant int t[2] = { 1, 2 };\nkernel void k(global int *a) { a[get_global_id(0)] = t[get_global_id(0)]; }
signed-overflow|kernel void k(global int *a, int n) { *a = INT_MAX - 1 + n + n; }
uninitialised|kernel void k(global int *a, int mode) { int x; if (mode == 7) x = 1; *a = x; }
barrier-divergence|kernel void k(global int *a) { for (int i = 0; i < a[get_global_id(0)]; i++) barrier(CLK_LOCAL_MEM_FENCE); }
endless-loop|kernel void k(global int *a, int step) { int x = 5; while (x) x -= step == 99; }
EOF
}

test_a_race_of_the_guess_gives_way_and_is_named() {
    expect_answers true <<'EOF'
only as one work-group|kernel void k(global int *a, global int *sum) { local int t[8]; t[get_local_id(0)] = a[get_global_id(0)]; barrier(CLK_LOCAL_MEM_FENCE); if (get_local_id(0) == 0) *sum = t[7]; }
only as one work-item|kernel void k(global int *a) { a[0]++; }
only for some launches|kernel void k(global int *a, int stride) { size_t i = get_global_id(0); a[i] += a[i + stride]; }
local 8;|kernel void k(global int *a) { a[get_group_id(0) * 8 + get_local_id(0)] += 1; }
only for some launches|kernel void k(global float *x, global int *a) { a[(int)x[get_global_id(0)]]++; }
division-by-zero|kernel void k(global int *a) { int zero = 0; *a /= zero; }
EOF
}

test_a_poor_guess_is_inconclusive_and_flags_settle_it() {
    only_drivers oclgrind
    echo 'kernel void k(global int *a) { a[0] += get_global_id(0); }' >race.cl
    expect_status 1 bugctl run race.cl --json
    expect_json out '.results[0] | .verdict == "invalid-kernel" and (.detail | test("data-race"))'
    expect_status 0 bugctl check race.cl --global 1
    expect_status 1 bugctl check race.cl --global 17
    expect_text err 'local 17'

    echo 'kernel void k(global int *a, int at) { a[at - 100]++; }' >bounds.cl
    expect_status 1 bugctl run bounds.cl --json
    expect_json out '.results[0] | .verdict == "inconclusive" and
        (.detail | test("line 1: out-of-bounds.*--arg"))'
    expect_status 0 bugctl check bounds.cl --arg at=100
    expect_status 1 bugctl check bounds.cl --arg at=0 --json
    expect_json out '.valid == false'
    expect_status 1 bugctl check bounds.cl --arg at=0 --arg a=0 --global 1 --local 1
    expect_no_text out guess

    echo 'kernel void k(global int *a) { a[0] = b; }' >typo.cl
    expect_status 1 bugctl run typo.cl --json
    expect_json out '.results[0].detail | contains("compile-error") and (contains("guess") | not)'
}

test_later_languages_are_launched() {
    expect_answers true <<'EOF'
global 16; local 16; n=\[64\] from 0 to 0|kernel void k(global atomic_int *n) { atomic_fetch_add(n, 1); }
global 8,8|template <class T> T row() { return get_global_id(1); }\nkernel void k(global int *a) { a[row<int>() * 8 + get_global_id(0)]++; }
local 64|kernel void k(global int *a) { a[get_global_id(0)] = sub_group_reduce_add(1); }
global 64|#pragma OPENCL EXTENSION cl_khr_fp16 : enable\nkernel void k(global half *a, half by) { a[get_global_id(0)] *= by; }
EOF
}

test_what_the_checker_lacks_is_unsupported() {
    expect_answers null <<'EOF'
line 2 uses inline assembly|kernel void k(global uint *a) { uint x;\nasm volatile("mov.u32 %0, %%laneid;" : "=r"(x)); *a = x; }
line 2 uses inline assembly|kernel void k(global uint *a) { uint x;\n__asm__("v_mov_b32 %0, 1" : "=v"(x)); *a = x; }
line 2 uses inline assembly|kernel void k(global uint *a) { uint x = 1;\n__asm__ volatile("" : "+r"(x)); *a = x; }
line 2 uses inline assembly|#define ONE(x) asm("mov.b64 %0, 1;" : "=l"(x))\nkernel void k(global ulong *a) { ONE(*a); }
line 2 uses __builtin_amdgcn_mbcnt_lo|kernel void k(global uint *a) {\n*a = __builtin_amdgcn_mbcnt_lo(~0u, 0); }
line 2 uses .*amd_bitalign|kernel void k(global uint *a) {\n*a = amd_bitalign(a[1], a[2], 3u); }
line 2 uses arm_dot|kernel void k(global uint *a) {\n*a = arm_dot((uchar4)1, (uchar4)2); }
unsupported: line 2.*pipe|\nkernel void k(read_only pipe int in, global int *a) { read_pipe(in, a); }
unsupported: line 2.*queue|\nkernel void k(queue_t q) { enqueue_kernel(q, 0, ndrange_1D(1), ^{}); }
line 2 uses .*queue|kernel void k(global int *a) {\nenqueue_kernel(get_default_queue(), 0, ndrange_1D(1), ^{ *a = 1; }); }
unsupported: line 1.*image3d_t|kernel void k(read_only image3d_t volume) {}
line 1 .*limit|template <int N> struct deep { enum { v = deep<N - 1>::v }; };\ntemplate <> struct deep<0> { enum { v = 0 }; };\nkernel void k(global int *a) { *a = deep<1100>::v; }
limit|constexpr int f(int n) { return n ? f(n - 1) : 0; }\nkernel void k(global int *a) { constexpr int v = f(600); *a = v; }
EOF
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
    expect_json out '.results[0] | .outcome == "pass" and (.assumed[0] | contains("no kernel"))'
    expect_status 1 bugctl check k.cl --json
    expect_json out '.valid == null and (.reason | contains("no kernel"))'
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
