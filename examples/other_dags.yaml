# Starts a run of etl.yaml, which must be uploaded too. Both waits hold no slot, and end as soon as the other DAG is ready.
dag_id: other_dags
description: Trigger another DAG, and wait for one of its tasks.
tags: [example]

tasks:
  - task_id: run_etl
    operator: trigger_dag_run
    trigger_dag_id: etl
    logical_date: "{{ logical_date }}"
    conf: {orders: 50}
    reset_dag_run: true
    wait_for_completion: true

  # A sensor looks for the other DAG's run with the same logical date.
  - task_id: asia_is_ready
    operator: external_task_sensor
    external_dag_id: etl
    external_task_id: total_asia
    failed_states: [failed, upstream_failed]
    timeout: 10m

  - task_id: report
    operator: bash
    upstream: [asia_is_ready, run_etl]
    bash_command: echo "etl ran as $RUN"
    env: {RUN: "{{ ti.xcom_pull(task_ids='run_etl', key='trigger_run_id') }}"}
