# For `promtool test rules`: a healthy machine, then one with every trouble.
rule_files: [alerts.yml]
evaluation_interval: 5m
tests:
  - interval: 5m
    input_series:
      - {series: 'up{job="clbugd"}', values: 1+0x90}
      - {series: clbugd_running, values: 1+0x90}
      - {series: 'clbugd_activity{state="idle"}', values: 1+0x90}
      - {series: clbugd_last_sweep_timestamp_seconds, values: 0+300x90}
      - {series: 'clbugd_driver_present{driver="here"}', values: 1+0x90}
      - {series: 'clbugd_driver_present{driver="long-gone"}', values: 0+0x90}
      - {series: 'clbugd_bugs{status="open"}', values: 3+0x90}
      - {series: 'clbugd_bug_events_total{event="opened"}', values: 3+0x90}
      - {series: 'clbugd_messages{state="held"}', values: 1+0x90}
      - {series: clbugd_suspect_cases, values: 0+0x90}
    promql_expr_test:
      - {expr: ALERTS, eval_time: 7h, exp_samples: []}

  - interval: 5m
    input_series:
      - {series: clbugd_running, values: 0+0x90}
      - {series: 'clbugd_activity{state="failing"}', values: 1+0x90}
      - {series: clbugd_last_sweep_timestamp_seconds, values: 0+0x90}
      - {series: clbugd_driver_present, values: 1 0+0x90}
      - {series: 'clbugd_bugs{status="regressed"}', values: 1+0x90}
      - {series: 'clbugd_bug_events_total{event="opened"}', values: 0+1x90}
      - {series: 'clbugd_messages{state="refused"}', values: 1+0x90}
      - {series: clbugd_suspect_cases, values: 1+0x90}
    promql_expr_test:
      - expr: count(ALERTS{alertstate="firing"})
        eval_time: 7h
        exp_samples: [{labels: '{}', value: 8}]
