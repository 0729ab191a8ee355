# shellcheck shell=bash
# For tests of capture. Source this after tests/e2e/lib.sh.

# on_driver NAME: makes it the only driver that `application` and `capture` show to a program.
on_driver() {
    need_driver "$1" ''
    case $1 in
    oclgrind) APP_ENV=(OCL_ICD_VENDORS=/usr/lib/oclgrind/liboclgrind-rt-icd.so) ;;
    pocl) APP_ENV=(OCL_ICD_VENDORS=pocl.icd "POCL_CACHE_DIR=$SUITE_DIR/pocl-cache") ;;
    esac
}

application() {
    env "${APP_ENV[@]}" "$@"
}

# capture [FLAG...] -- COMMAND...: into the folder `cases`. A deadlock ends in a failure.
capture() {
    application timeout 300 bugctl capture -o cases "$@"
}

# expect_same_outputs DRIVER: the cases, captured with --outputs, give what the application got.
expect_same_outputs() {
    local path name
    for path in cases/*.cl; do
        name=${path##*/}
        sed -Ei "s|^#@ compare: ([0-9]+)$|#@ expect_file: \1 outputs/${name%%-*}-\1.dat|" "$path"
    done
    bugctl run cases --driver "$1" --json >replay.json || true
    expect_json replay.json '.errors == [] and (.results | length > 0 and all(.outcome == "pass"))'
}
