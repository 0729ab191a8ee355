#!/bin/bash
# The metrics and the sample alerts, by Prometheus's own tool: `make check-prometheus`.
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

command -v promtool >/dev/null || fail "this needs promtool (Debian: prometheus)"
RULES=$SOURCE_DIR/contrib/prometheus/alerts.yml

test_every_metric_has_a_sample_and_passes_the_check() {
    use_faulty 'wrong if=\*3' 'FAULTY_VERSION=1 "a\b"'
    write_case k/triple.cl 'x * 3' 21
    start_tracker
    start_daemon --listen 127.0.0.1:0 --webhook "$TRACKER_URL/hook"
    find_url daemon.log
    wait_for 300 status_is '.outbox.sent == 1'
    expect_http 200 /metrics
    expect_equal "$(grep -o '^clbugd_[a-z_]*' body | uniq)" "$(awk '$2 == "TYPE" { print $3 }' body)"
    expect_status 0 promtool check metrics <body
    stop_daemon
}

test_the_rules_pass_the_check() {
    expect_status 0 promtool check rules --lint-fatal "$RULES"
}

test_each_alert_fires_on_its_trouble_and_none_fires_otherwise() {
    cp "$RULES" "$SOURCE_DIR/tests/e2e/alerts-test.yml" .
    expect_status 0 promtool test rules alerts-test.yml
}

run_tests
