# Example alerts for a job named baram. Every replica reports the same gauges of work, hence max().
groups:
  - name: baram
    rules:
      - alert: BaramDown
        expr: up{job="baram"} == 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} does not answer. It may have lost its database, without which it cannot check the scraper's token."

      - alert: BaramHasNoLeader
        expr: max by (job) (baram_leader) == 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: No replica is scheduling. The server's log has the cause.

      - alert: BaramDatabaseSlow
        expr: baram_database_up == 0
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} cannot read its metrics from the database in 5 s."

      - alert: BaramTasksNotPickedUp
        expr: max by (job) (baram_task_lag_seconds{state="queued"}) > 600
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: A task has been queued for {{ $value | humanizeDuration }}. Check the workers of its queue.

      - alert: BaramPoolFull
        expr: >-
          max by (job, pool) (baram_pool_used_slots) >= max by (job, pool) (baram_pool_slots >= 0)
          and max by (job, pool) (baram_pool_wanted_slots) > 0
        for: 1h
        labels: {severity: warning}
        annotations:
          summary: Tasks have waited an hour for the pool {{ $labels.pool }}.

      - alert: BaramScheduleBehind
        expr: max by (job) (baram_schedule_lag_seconds) > 3600
        for: 1h
        labels: {severity: warning}
        annotations:
          summary: A scheduled run is {{ $value | humanizeDuration }} overdue. Its DAG is catching up, or is at max_active_runs.

      - alert: BaramDAGLate
        expr: max by (job, dag_id) (baram_dag_late) == 1
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.dag_id }} has missed a deadline, and is still not done. See /api/v1/deadlines."

      - alert: BaramDeliveriesStuck
        expr: max by (job) (baram_delivery_lag_seconds) > 1800
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: A receiver has been failing for {{ $value | humanizeDuration }}. See /api/v1/webhookDeliveries?state=pending.

      - alert: BaramDeliveriesLost
        expr: max by (job) (delta(baram_deliveries{state="failed"}[1h])) > 0
        labels: {severity: warning}
        annotations:
          summary: A notification has failed for good. See /api/v1/webhookDeliveries?state=failed.

      - alert: BaramImportErrors
        expr: max by (job) (baram_import_errors) > 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: A file of the synced folder does not load. See /api/v1/importErrors.
