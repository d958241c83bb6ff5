# Every kind of field, for the tests that read a document in other encodings and load its compiled form again.
dag_id: 매출_etl
description: "Sales 📈 by region"
tags: [sales, daily, sales]
schedule_interval: "0 6 * * *"
timezone: Asia/Seoul
start_date: 2026-01-01
catchup: yes
dagrun_timeout: 1d12h
params: {table: orders, limit: 12345678901234567890, ratio: 1.0, zip: 01234, day: 2026-01-31, debug: True}
params_schema:
  table: {type: string, enum: [orders, refunds]}
on_failure_callback: {conn_id: alerts, format: slack}
default_args:
  retries: 2
  retry_delay: 90
  conn_id: warehouse
  execution_timeout: 1h
x-shell: &shell
  operator: BashOperator
  env: {VERSION: 1.10, VERBOSE: true}
task_groups:
  - group_id: each
    parent: load
    expand: {region: {xcom: regions}}
  - group_id: load
    upstream: wait
tasks:
  - task_id: wait
    operator: external_task_sensor
    external_dag_id: orders
    execution_delta: -1h
    execution_timeout: null
  - <<: *shell
    task_id: regions
    bash_command: |
      test -n "$VERSION" && echo '["kr", "jp"]'
    output_processor: json
    skip_on_exit_code: 3
  - {task_id: create, group: load, operator: sql, sql: "create table t (n int)", is_setup: true}
  - task_id: copy
    group: each
    operator: sql
    sql: sql/copy.sql
    upstream: [create]
  - {task_id: count, group: each, operator: sql, sql: [select 1], upstream: [copy], trigger_rule: none_failed_or_skipped}
  - {task_id: drop, group: load, operator: sql, sql: "drop table t", is_teardown: true, upstream: [create, each]}
  - <<: *shell
    task_id: report
    upstream: load
    expand:
      bash_command: [true, "echo done"]
      params: {concat: [[{n: 1}], {xcom: regions, key: extra}]}
    outlets: s3://sales/report
    on_retry_callback:
      - {url: "https://ops.example.com/hook?token=s3cret", headers: {Authorization: Bearer s3cret}}
