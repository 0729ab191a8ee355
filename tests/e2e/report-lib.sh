# shellcheck shell=bash
# Bugs made to order, and the means to deliver them, for the tests of reports and trackers.
# shellcheck source=lib.sh
. "$(dirname "${BASH_SOURCE[0]}")/lib.sh"
# shellcheck source=tracker-lib.sh
. "$SOURCE_DIR/tests/e2e/tracker-lib.sh"

TOKEN=mock-token-7f3a9c

# stage_case FILE [OBJECT]: opens a bug. OBJECT is in jq's syntax, with the keys of stage-bug.c.
stage_case() {
    "$BUILD_DIR/tests/e2e/stage-bug" "$1" "$(jq -nc "${2:-{\}}")"
}

# stage N [OBJECT]: the same with a small kernel that differs for each N.
stage() {
    echo "kernel void k(global int *out) { out[0] = $1; }" >"bug$1.cl"
    stage_case "bug$1.cl" "{title: \"demo: bug $1\"} + ${2:-{\}}" >/dev/null
}

# use_machine NAME: from now on the state is that of another machine.
use_machine() {
    STATE_DIRECTORY=$PWD/$1/clbugd
}

# fix ID VERSION, and regress N VERSION
fix() {
    stage "$1" "{fixes: $1, version: \"$2\"}"
}

regress() {
    stage "$1" "{version: \"$2\"}"
}

# add_tracker NAME TYPE [LINE...]: configures a tracker on the server at $TRACKER_URL.
add_tracker() {
    local name=$1 type=$2
    shift 2
    {
        printf '[tracker %s]\ntype = %s\n' "$name" "$type"
        case $type in
        webhook) echo "url = $TRACKER_URL/$name" ;;
        slack) echo "$TRACKER_URL/slack/T0/$TOKEN" >"$name.secret" ;;
        *)
            printf 'url = %s\nproject = team/bugs\n' "$TRACKER_URL"
            echo "$TOKEN" >"$name.secret"
            ;;
        esac
        [ "$type" = webhook ] || echo "secret_file = $PWD/$name.secret"
        printf '%s\n' "$@"
    } >>"$CLBUGD_CONFIG"
}

# One run of the daemon that has nothing to do but deliver. Its log collects in daemon.log.
deliver() {
    deliver_with
}

# deliver_with [FLAG...]
# shellcheck disable=SC2120 # other files give it flags
deliver_with() {
    mkdir -p no-kernels
    clbugd --once --kernels no-kernels "$@" 2>>daemon.log || fail "clbugd: $(cat daemon.log)"
}

# expect_outbox FILTER: jq's FILTER must be true of the list of messages.
expect_outbox() {
    bugctl outbox --json >outbox.json
    expect_json outbox.json ".outbox | $1"
}

# expect_valid_reports FILE...
expect_valid_reports() {
    # Debian's own Python, which is the one that has Debian's modules.
    /usr/bin/python3 - "$SOURCE_DIR/docs/report.schema.json" "$@" <<'PYTHON'
import json, sys, jsonschema
schema = json.load(open(sys.argv[1]))
for path in sys.argv[2:]:
    report = json.load(open(path))
    jsonschema.validate(report, schema)
    assert set(report) <= set(schema["properties"]), "the schema lacks a field of " + path
PYTHON
}

# build_repro DIR: leaves DIR/repro.
build_repro() {
    cc -Wall -Wextra -Werror -o "$1/repro" "$1/repro.c" -lOpenCL
}

# A kernel, and evidence, that try every way to be more than text.
stage_hostile() {
    cat >hostile.cl <<'KERNEL'
/*
@victim #1 team/bugs#1 ??/
```
/close
</details><img src=x>
<!-- clbugd change fixed -->
*/
kernel void k(global int *out) { out[0] = 1; }
KERNEL
    # shellcheck disable=SC2016 # the backticks are for Markdown
    local text='"@victim #1 GH-1 **bold** <b>x</b> [a](https://h.test) ` <!channel> */ \u001b[2J\n/close\n```\n@victim\n\("`" * 300)\n@victim"'
    stage_case hostile.cl "$text as \$t | {title: \$t, version: \$t, outcome: \"crash\",
        evidence: {detail: \$t, options: \"\", log: \$t, build_log: \$t, backtrace: [\$t], votes: [\$t],
            checks: [\$t], others: [{driver: \$t, version: \$t, outcome: \"crash\", detail: \$t}]},
        summary: {notes: [\$t], hidden_by: [\$t], twin: {edit: \$t, diff: \$t},
            culprit: {stage: \"optimiser\", pass: \$t, evidence: \$t, ir_diff: \$t, dumps: [\$t]}}}"
}

# expect_inert HTML: outside its code, the rendered page has no trace of the above taking effect.
expect_inert() {
    expect_text "$1" '@victim'
    python3 -c 'import re, sys; print(re.sub(r"(?s)<code.*?</code>", "", sys.stdin.read()))' \
        <"$1" >prose.html
    expect_no_text prose.html '@victim|#1|GH-1|<b>|<img src|<a .*(h\.test|victim|issues/)|<strong>bold'
}
