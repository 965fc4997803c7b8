# Alerts on the textfiles that `faultlab publish` writes. See docs/staging/schedules.md.
groups:
  - name: faultlab
    rules:
      - alert: FaultlabServiceFailed
        expr: faultlab_schedule_outcome{outcome="service_failed"} == 1
        labels: {severity: warning}
        annotations:
          summary: The service failed {{ $labels.schedule }} on {{ $labels.instance }}.
          description: The experiment worked. Its report says what the service did not withstand.

      - alert: FaultlabExperimentBroke
        expr: faultlab_schedule_outcome{outcome="experiment_broke"} == 1
        labels: {severity: warning}
        annotations:
          summary: The experiment {{ $labels.schedule }} broke on {{ $labels.instance }}.
          description: It says nothing of the service. Its log has the cause.

      - alert: FaultlabCleanUpIncomplete
        expr: faultlab_schedule_leftovers > 0
        labels: {severity: critical}
        annotations:
          summary: Clean-up after {{ $labels.schedule }} is incomplete on {{ $labels.instance }}.
          description: A fault may still be in place. Run `sudo faultlab clean` there.

      # 26 hours suits a daily schedule. Looking back a week also catches one whose metrics are gone.
      - alert: FaultlabHasNotRun
        expr: |
          time() - max by (instance, schedule) (
            max_over_time(faultlab_schedule_last_run_time_seconds[7d])
          ) > 26 * 3600
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: The experiment {{ $labels.schedule }} has not run on {{ $labels.instance }}.
          description: Look at its timer or CronJob, at the kill switch, and at node_exporter.

      - alert: FaultlabHasNotRun
        expr: absent_over_time(faultlab_schedule_last_run_time_seconds[7d])
        for: 15m
        labels: {severity: warning, schedule: any}
        annotations:
          summary: No experiment has published its metrics.
          description: Look at the timers or CronJobs, and at node_exporter's textfile folder.
