# Runs on PostgreSQL, MySQL and SQLite. Upload sql/load_sales.sql with it, and add a connection:
#   baram connections add warehouse --conn-uri sqlite:////tmp/warehouse.db
dag_id: sql
description: Load a day in one transaction, check it, and query it.
tags: [example]
params:
  region: asia
default_args:
  conn_id: warehouse

tasks:
  - task_id: load
    operator: sql
    sql: sql/load_sales.sql

  - task_id: wait_for_rows
    operator: sql_sensor
    upstream: [load]
    sql: SELECT count(*) FROM example_sales WHERE day = '{{ ds }}'
    timeout: 1h

  - task_id: total
    operator: sql
    upstream: [wait_for_rows]
    sql: SELECT region, sum(amount) FROM example_sales WHERE day = %(day)s AND region = %(region)s GROUP BY region
    parameters: {day: "{{ ds }}", region: "{{ params.region }}"}
