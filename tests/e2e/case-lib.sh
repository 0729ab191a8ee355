# shellcheck shell=bash
# Writes small cases for tests.

# typed_case FILE TYPE INPUTS BEFORE BODY: a kernel k(out, in) on four work-items, g being the id.
# The output is compared between drivers, unless OUT is set to the rest of an arg_out line. CONFIG
# holds more lines for the header.
typed_case() {
    cat >"$1" <<CASE
/*!
[config]
kernel_name: k
global_size: 4 0 0
local_size: 4 0 0
${CONFIG:-}

[test]
arg_in: 0 buffer $2[4] repeat 0
arg_in: 1 buffer $2[4] $3
$([ -n "${OUT:-}" ] && echo "arg_out: 0 buffer $2[4] $OUT" || echo '#@ compare: 0')
!*/
$4
kernel void k(global $2 *out, global $2 *in)
{
    int g = get_global_id(0);
    $5
}
CASE
}

# int_case FILE BEFORE BODY
int_case() {
    typed_case "$1" int '1 2 3 4' "$2" "$3"
}

# float_case FILE BODY
float_case() {
    typed_case "$1" float '0.1 0.7 1.3 2.9' '' "$2"
}

# line_of FILE TEXT: the number of the last line that holds the text.
line_of() {
    grep -nF -- "$2" "$1" | tail -n 1 | cut -d: -f1
}

# expect_result DRIVER OUTCOME VERDICT [DETAIL_REGEX]: of `bugctl run --json` in the file `out`.
expect_result() {
    expect_json out "[.results[] | select(.driver == \"$1\")] | length > 0 and
        all(.outcome == \"$2\" and .verdict == \"$3\" and (.detail | test(\"${4:-}\")))"
}
