#!/bin/bash
# The dashboard in headless Chromium. Each test prepares a state, and a file of tests/browser looks at it.
# With SCREENSHOTS=DIR, every page is saved there: light, dark and on a phone.
# shellcheck disable=SC2119 # the helpers' arguments are optional
# shellcheck source=lib.sh
. "$(dirname "$0")/lib.sh"
# shellcheck source=faulty-lib.sh
. "$(dirname "$0")/faulty-lib.sh"
# shellcheck source=daemon-lib.sh
. "$(dirname "$0")/daemon-lib.sh"
# shellcheck source=http-lib.sh
. "$(dirname "$0")/http-lib.sh"
# shellcheck source=tracker-lib.sh
. "$(dirname "$0")/tracker-lib.sh"

need_browser() {
    need_program chromium
    need_program node
    [ -d "$SOURCE_DIR/node_modules/playwright-core" ] || skip "needs playwright-core: run npm ci"
}

browse() {
    node "$SOURCE_DIR/tests/browser/$1.js"
}

test_real_bugs_on_a_running_daemon() {
    need_browser
    need_driver oclgrind 21.10
    need_driver rusticl 22.3
    only_drivers oclgrind rusticl
    mkdir k
    cp "$KERNELS"/{vector-add,oclgrind-mad_sat-long,rusticl-struct-copy}.cl k
    clbugd --kernels k --listen 127.0.0.1:0 2>daemon.log &
    find_url daemon.log
    wait_for 600 status_is '.activity.state == "idle"'
    browse real
}

# The daemon's first word on a reduction's progress stays its last, for the browser to find.
freeze_progress() {
    query "DELETE FROM activity; CREATE TRIGGER freeze BEFORE INSERT ON activity
        WHEN (SELECT description ->> 'tokens_before' FROM activity) BEGIN SELECT RAISE(IGNORE); END"
}

test_markup_a_tracker_and_a_driver_update() {
    local markup='<img/src=x/onerror=alert(1)></pre><script>alert(2)</script>'
    need_browser
    use_faulty 'wrong if=\*3' 'crash if=\^5' "say=$markup if=\\^5" "FAULTY_VERSION=<b>1</b>"
    start_tracker
    echo mock-token-7f3a9c >token
    printf '[tracker team]\ntype = github\nurl = %s\nproject = team/bugs\nsecret_file = token\n' \
        "$TRACKER_URL" >>"$CLBUGD_CONFIG"
    write_case k/crash.cl 'x ^ 5' 2
    write_case k/invalid.cl 'x * 3 + 2147483647' 0
    write_case markup.cl 'x * 3' 21 "/* $markup */"
    sed -i "s|^name: .*|name: $markup|" markup.cl
    once
    bugctl add markup.cl
    faulty_driver 'wrong if=\*3' "say=$markup if=\\*3" 'slow=300 if=\*3' "FAULTY_VERSION=<b>2</b>"
    freeze_progress
    # Delivery makes another try after a first 422, so the refusal has to last.
    for _ in 1 2 3; do tracker_fault POST 422; done
    start_daemon --listen 127.0.0.1:0
    find_url daemon.log
    wait_for 600 status_is '.outbox.held == 1 and .outbox.refused == 1'
    MARKUP=$markup browse life
}

test_every_way_to_a_bug_or_a_case() {
    need_browser
    use_faulty 'wrong unless=-cl-opt-disable if=\*3' 'wrong if=<<2'
    printf '[driver twin]\nicd = /usr/lib/oclgrind/liboclgrind-rt-icd.so\n' >>"$CLBUGD_CONFIG"
    printf '[release faulty 2.0]\nicd = %s\nenv = FAULTY_VERSION=2.0\n' \
        "$BUILD_DIR/tests/faulty/fixed.so" >>"$CLBUGD_CONFIG"
    write_case k/first-file.cl 'x * 3' 21
    write_case k/second-file.cl 'x * 3' 21 'out[0] = 1;'
    sed -i 's/^name: first-file/name: triple/; s/^name: second-file/name: another/' k/*.cl
    write_case k/invalid.cl 'x + LARGEST' 0
    printf '/* Two lines. */\n#define LARGEST 2147483647\n' >k/largest.h
    sed -i 's/^kernel void/#include "largest.h"\n&/' k/invalid.cl
    once --driver oclgrind
    write_case k/shift.cl 'x << 20' '7340032 961'
    sed -i 's/int\[1\] 0$/int[2] 0 961/; s/int\[1\]/int[2]/; s/buffer int/buffer uint/
        s/global int/global uint/' k/shift.cl
    once --driver oclgrind --reduce-time 0
    expect_status 1 bugctl retest 3
    start_serve
    browse ways
}

test_empty_states_behind_a_token() {
    need_browser
    use_faulty 'wrong if=\*3'
    write_case k/triple.cl 'x * 3' 21
    export TOKEN=a-token-0123456789
    echo "$TOKEN" >token
    printf '[http]\nsecret_file = token\n' >>"$CLBUGD_CONFIG"
    start_serve
    browse empty
}

run_tests
