# Sample alerts. Name this file under rule_files, and scrape /metrics as the job "clbugd".
groups:
  - name: clbugd
    rules:
      - alert: ClbugdDown
        expr: up{job="clbugd"} == 0 or clbugd_running == 0
        for: 10m
        labels: {severity: critical}
        annotations:
          summary: "clbugd is not running on {{ $labels.instance }}; see journalctl -u clbugd"

      - alert: ClbugdFailing
        expr: clbugd_activity{state="failing"} == 1
        for: 10m
        labels: {severity: critical}
        annotations:
          summary: "clbugd cannot work on {{ $labels.instance }}; bugctl status says why"

      # Raise the six hours if `interval` is longer than one or two.
      - alert: ClbugdSweepsStopped
        expr: time() - clbugd_last_sweep_timestamp_seconds > 6 * 3600
        labels: {severity: warning}
        annotations:
          summary: "No sweep has ended on {{ $labels.instance }} for six hours"

      - alert: ClbugdDriverGone
        expr: clbugd_driver_present == 0 and max_over_time(clbugd_driver_present[1d]) == 1
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.driver }} no longer loads; bugctl doctor says why"

      - alert: ClbugdBugRegressed
        expr: clbugd_bugs{status="regressed"} > 0
        labels: {severity: warning}
        annotations:
          summary: "A fixed bug of {{ $labels.driver }} is back; see bugctl list --status regressed"

      - alert: ClbugdBugOpened
        expr: increase(clbugd_bug_events_total{event="opened"}[1h]) > 0
        labels: {severity: info}
        annotations:
          summary: "{{ $labels.driver }} has a new bug; see bugctl list --since 1d"

      # Held messages wait for a person, or for the daily cap, by design.
      - alert: ClbugdDeliveryStuck
        expr: clbugd_messages{state=~"pending|refused"} > 0
        for: 2h
        labels: {severity: warning}
        annotations:
          summary: "Messages to {{ $labels.tracker }} are {{ $labels.state }}; see bugctl outbox"

      - alert: ClbugdSuspectCase
        expr: clbugd_suspect_cases > 0
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} went down while a case ran; bugctl status names it"
