# Processes every day, and publishes only the latest. Backfill it to see the older runs skip that step.
dag_id: latest_only
description: Skip a step in every run but the latest.
tags: [example]
schedule: "@daily"
start_date: 2026-01-01

tasks:
  - {task_id: process, operator: bash, bash_command: "echo processed {{ ds }}"}
  - {task_id: is_latest, operator: latest_only, upstream: [process]}
  - {task_id: publish, operator: bash, upstream: [is_latest], bash_command: "echo published {{ ds }}"}
