# shellcheck shell=bash
# The faulty test driver (tests/faulty): Oclgrind, unoptimised, under the platform name "Faulty", so
# with a vote of its own, and with faults injected by rule. Source this after lib.sh.
#
#     faulty_driver 'crash build if=add_sat' 'wrong share=30 if=\*3' FAULTY_VERSION=2.0
#
# A rule is ACTION[=VALUE] and then conditions, separated by single blanks.
#
#   crash[=segv|abort|kill|stack]  assert=TEXT  exit[=STATUS]  hang[=asleep]  slow=MILLISECONDS
#   flood[=forever]      32 MiB on each of standard output and error
#   say=TEXT             a line on standard error
#   scribble             junk on the worker's socket
#   needs=FILE           aborts unless it can read the file
#   api-error[=CODE]     CL_OUT_OF_RESOURCES by default; with `load`, there is no platform
#   build-error[=TEXT]   an internal compiler error
#   wrong                flips a bit in the first byte that the kernel changed
#   wrong=percent        adds 1% to a float that it changed, or to a bright byte of an image
#   unwritten            undoes the kernel's stores to the first buffer that it changed
#   outside[=before]     writes 4 bytes past the end of that buffer, or before its start
#   rewrite=TEXT         compiles TEXT, where \1 is a group, in place of each match of the pattern
#   narrow               cuts 64-bit products to 32 bits: see tests/faulty/narrow.h
#   perverse             conforms, and takes every liberty: see tests/faulty/perverse.h
#   move                 after each launch, sets the 32 bits that the build option
#                        -DFAULTY_MOVE=ARGUMENT,ELEMENT,BITS names; it takes no conditions
#
#   run, build, load     when; the default is run, and build for the actions of a compiler
#   thread               on another thread, which starts with all signals blocked
#   site=0|1|2           in the function faulty_site_N, which tells one backtrace from another
#   share=PERCENT        in that share of runs, at random
#   draws=FILE           by the same luck each time, counted in the file; this needs CLBUGD_UNCONFINED=1
#   unless=WORD          not with this build option, or this NAME=VALUE in the environment
#   with=WORD            only with it
#   while=FILE           only while the file exists
#   mark=FILE            creates the file; this needs CLBUGD_UNCONFINED=1
#   min=COUNT            the pattern must match that often
#   if=REGEX             last, to the end of the rule. It is matched against the source without
#                        comments and needless blanks, such as `int x=a[i]*3;`. At a launch, the
#                        functions that the kernel does not call are left out
#
# An argument FAULTY_NAME=VALUE is a setting: FAULTY_VERSION (1.0), FAULTY_PLATFORM (Faulty),
# FAULTY_GPU=1 (claim to be a GPU), FAULTY_ICD (the real driver's library), FAULTY_ASYNC=1
# (a build with a callback tells only that of its failure), FAULTY_OPENCL (the device's version),
# FAULTY_EVENTS=1 (each event ends in an error).

# What the drivers of four field reports did, to the kernels of these names.
export FAULT_MINITEST='narrow'
export FAULT_MASS_SPRING_BUILD='hang build min=64 if=\[\w+\+[0-9]+\*\w+\]'
export FAULT_GUARDED_STORE='rewrite= if=&&\w+\.x<-[0-9.f]+'
export FAULT_VECTOR_ADD='rewrite==0.0f; if==\w+\[\w+\]\+\w+\[\w+\];'
export FAULT_VECTOR_ADD_BUILD='build-error share=50 if==\w+\[\w+\]\+\w+\[\w+\];'

# faulty_install faulty|fixed: replaces the library, as an upgrade would. The fixed one ignores all
# rules, and has the same version strings and another build id.
faulty_install() {
    export FAULTY_LIBRARY=$TEST_DIR/.faulty/libfaulty.so
    mkdir -p "$TEST_DIR/.faulty"
    cp "$BUILD_DIR/tests/faulty/$1.so" "$FAULTY_LIBRARY.new"
    mv "$FAULTY_LIBRARY.new" "$FAULTY_LIBRARY"
}

# faulty_section NAME [RULE|SETTING]...: prints a section of the configuration.
faulty_section() {
    local word count=0
    printf '[driver %s]\nicd = %s\n' "$1" "$FAULTY_LIBRARY"
    for word in "${@:2}"; do
        [[ $word == FAULTY_*=* ]] || word="FAULTY_RULE_$((++count))=$word"
        printf 'env = %s\n' "$word"
    done
}

# faulty_driver [RULE|SETTING]...: puts [driver faulty] in the test's configuration, in place of any
# earlier one. Installs the faulty library, unless one is installed.
faulty_driver() {
    [ -e /usr/lib/oclgrind/liboclgrind-rt-icd.so ] || skip "the faulty driver needs Oclgrind"
    [ -e "$TEST_DIR/.faulty/libfaulty.so" ] || faulty_install faulty
    {
        awk '/^\[/ { ours = $0 == "[driver faulty]" } !ours' "$CLBUGD_CONFIG"
        faulty_section faulty "$@"
    } >"$CLBUGD_CONFIG.new"
    mv "$CLBUGD_CONFIG.new" "$CLBUGD_CONFIG"
}

# run_faulty STATUS ARGUMENT...
run_faulty() {
    expect_status "$1" bugctl run --json --driver faulty "${@:2}"
}

# faulty_gpu REGEX: a GPU that hangs on such kernels, and then fails every launch until the file
# $TEST_DIR/wedged is removed.
faulty_gpu() {
    export CLBUGD_UNCONFINED=1
    faulty_driver FAULTY_GPU=1 "api-error while=$TEST_DIR/wedged" \
        "hang=asleep mark=$TEST_DIR/wedged if=$1"
}
