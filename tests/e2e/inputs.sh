#!/bin/bash
# Files as people have them: each gives the right result, or a message that names the cause.
# shellcheck source=lib.sh
. "$(dirname "$0")/lib.sh"

# expect_refusals <TABLE: each row is a file's name, a regex for the message, and its text.
expect_refusals() {
    local name regex text
    while IFS='|' read -r name regex text; do
        printf '%b\n' "$text" >"$name"
        expect_status 2 bugctl check "$name"
        expect_text err "$regex"
    done
}

test_host_programs_are_named_with_their_command() {
    expect_refusals <<'EOF'
a.py|host program in Python.*bugctl triage -o DIR -- python3 a.py$|import pyopencl as cl\nsrc = open("k.cl").read()
my script.txt|triage -o DIR -- python3 'my script.txt'$|import numpy as np\nSRC = """\n__kernel void k() {}\n"""
a.c|in C,.*cc -o host a.c -lOpenCL.*triage -o DIR -- ./host$|#include <CL/cl.h>\nint main(void) { return build("k.cl"); }
part.cl|in C,|void f(void) { clBuildProgram(p, 0, 0, 0, 0, 0); }
text.h|in C,|const char *kernel = "__kernel void k() {}";
a.cpp|in C\+\+.*c\+\+ -o host a.cpp|auto s = R"(\nkernel void k() {}\n)";\nvoid f() { cl::Program p(s); }
A.java|triage -o DIR -- java A.java$|class A {}
go|triage -o DIR -- ./go$|#!/bin/sh\ndarktable-cli in.raw out.jpg
a.cu|CUDA source|__global__ void k() {}\nint main() {}
EOF
    cp "$(type -P true)" app
    expect_status 2 bugctl run app
    expect_text err 'host program.*triage -o DIR -- ./app$'

    cat >kernel.c <<'EOF'
#ifndef __OPENCL_VERSION__
int main(void) { clGetPlatformIDs(0, 0, 0); }
#endif
// clSetKernelArg(k, 0, sizeof a, &a);
kernel void k(global int *a) { a[get_global_id(0)] = 1; }
EOF
    expect_status 0 bugctl check kernel.c
}

test_a_paste_without_its_line_breaks_is_named() {
    expect_refusals <<'EOF'
k.cl|k.cl:1: a // comment swallows|// doubles __kernel void k(__global int *a) { *a *= 2; }
k.cl|k.cl:1: a // comment swallows|kernel void k(global int *a) { // twice *a *= 2; }
k.cl|k.cl:2: a // comment swallows|#define N 2\nkernel void k(global int *a, // data int n) { *a = n; }
k.cl|a // comment swallows|kernel void k(global int *a) // twice { *a *= 2; }
k.cl|a // comment swallows|kernel void k(void) {} // and kernel void j(global int *a) { *a = 1; }
k.cl|a # directive swallows|#define N 2 kernel void k(global int *a) { *a = N; }
EOF
    printf '%s\n' '// kernel void old(global int *a) { *a = 1; }' \
        'kernel void k(global int *a) { *a = 2; } // was { *a = 1; }' >k.cl
    expect_status 0 bugctl check k.cl
}

test_a_hidden_kernel_is_named_with_the_option_that_shows_it() {
    local option before after
    while IFS='|' read -r option before after; do
        printf '%b\nkernel void k(global int *a) { *a = 1; }\n%b\n' "$before" "$after" >k.cl
        expect_status 2 bugctl check k.cl
        expect_text err "line [0-9]: the kernel k is hidden.*--options '$option'"
        expect_status 0 bugctl check k.cl --options "$option"
    done <<'EOF'
-DFAST|#ifdef FAST|#endif
-DA -DB|#if defined(A) && B|#endif
-DMODE=2|#if MODE == 1\n#elif MODE == 2|#endif
-DWIDTH=5|#if WIDTH > 4|#endif
-DSLOW|#ifndef SLOW\nint f(void);\n#else|#endif
-DINNER -DOUTER|#ifdef OUTER\n#ifdef INNER|#endif\n#endif
-cl-std=CL2.0|#if __OPENCL_C_VERSION__ >= 200|#endif
EOF
    printf '#ifdef X\nkernel void k(void) {}\n#endif\nkernel void j(void) {}\n' >two.cl
    expect_status 0 bugctl check two.cl
    expect_text out 'two.cl:1: note: hidden-kernel: k .*-DX'
    expect_status 2 bugctl check two.cl --kernel k
    printf '/*!\n[config]\nkernel_name: k\n[test]\n!*/\n' | cat - two.cl >headed.cl
    expect_status 1 bugctl check headed.cl --json
    expect_json out '.valid == null and (.reason | test("line 6.*-DX"))'
}

test_a_header_that_a_formatter_has_touched_still_counts() {
    only_drivers oclgrind
    local open mark close
    while IFS='|' read -r open mark close; do
        printf '%b\n' "$open" '[config]' 'kernel_name: k' '[test]' "$mark expect_stdout: 2" "$close" \
            'kernel void k(void) { printf("1\\n"); }' >k.cl
        expect_status 1 bugctl run k.cl --json
        expect_json out '.results[0].outcome == "wrong"'
    done <<'EOF'
/* !|#@|!*/
/*!|# @|!*/
/*\n!|#\t@|! */
/*|#@|*/
EOF
}

test_a_stdout_file_may_lack_or_gain_its_last_newline() {
    only_drivers oclgrind
    local outcome format text
    while IFS='|' read -r outcome format text; do
        printf '/*!\n[config]\nkernel_name: k\n[test]\n!*/\nkernel void k(void) { printf("%s"); }\n' \
            "$format" >k.cl
        printf %b "$text" >k.stdout
        bugctl run k.cl --json >out || true
        expect_json out ".results[0] | .outcome == \"$outcome\" and (.verdict == \"ok\") == (.outcome == \"pass\")"
    done <<'EOF'
pass|a\nb\n|a\nb
pass|a\nb|a\nb\n
wrong|a\nb\n|a\nc
wrong|a\nb\n|ab
EOF
}

# write_sim FIRST_LINE ARGUMENT ARGUMENT
write_sim() {
    printf '%s\n' "$1" k.cl k '2 1 1' '1 1 1' "$2" "$3" >k.sim
}

test_a_sim_file_is_read_in_full() {
    only_drivers oclgrind
    echo 'kernel void k(global int *in, global int *out) { size_t i = get_global_id(0); out[i] = VALUE; }' >k.cl
    write_sim '# ARGS: --data-races --build-options "-DUNUSED -DVALUE=in[i]"' \
        '<size=8 fill=1 ro>' '<size=8 fill=0 wo dump>'
    expect_status 0 bugctl run k.sim
    expect_no_text err 'not used'
    expect_status 1 bugctl check k.sim --options '-UVALUE -DVALUE=in[i]++'
    expect_text out "writes 'in', which is a read-only buffer"
    expect_status 1 bugctl check k.sim --options '-UVALUE -DVALUE=out[i]+1'
    expect_text out "reads 'out', which is a write-only buffer"

    write_sim '#ARGS: --build-options -DVALUE=1 --quick' '<size=0 fill=0>' '<size=8 fill=0 dump>'
    expect_status 0 bugctl run k.sim
    expect_text err "k.sim:1: '--quick' .* is not used"
    expect_status 1 bugctl check k.sim --options '-UVALUE -DVALUE=*in'
}

test_nesting_past_the_limit_blames_nobody() {
    only_drivers pocl
    local open close file
    printf -v open '(%.0s' {1..300}
    printf -v close ')%.0s' {1..300}
    echo "kernel void k(global int *a) { *a = ${open}1$close; }" >plain.cl
    printf '#define D(x) %s\nkernel void k(global int *a) { *a = D(D(D(1))); }\n' \
        "${open:200}x${close:200}" >macro.cl
    for file in plain.cl macro.cl; do
        expect_status 1 bugctl check $file --json
        expect_json out '.valid == null and (.reason | test("limit.*256"))'
        expect_status 1 bugctl run $file --json
        expect_json out '.results[0] | .verdict == "inconclusive" and (.detail | test("limit"))'
    done
}

run_tests
