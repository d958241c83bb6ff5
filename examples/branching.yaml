# Loads either everything or one day, between a setup task and the teardown that always follows it.
dag_id: branching
description: Branch, join, and clean up.
tags: [example]
params:
  full: false   # take the other branch with {"conf": {"full": true}}
task_groups:
  - {group_id: reload, upstream: [choose]}

tasks:
  - {task_id: prepare, operator: bash, is_setup: true, bash_command: mktemp -d}

  - task_id: choose
    operator: branch
    upstream: [prepare]
    follow: "{{ 'reload' if params.full else 'append' }}"

  - task_id: append
    operator: bash
    upstream: [choose]
    env: &folder {FOLDER: "{{ ti.xcom_pull(task_ids='prepare') }}"}
    append_env: true
    bash_command: echo {{ ds }} >> "$FOLDER/days"
  - {task_id: truncate, group: reload, operator: bash, env: *folder, append_env: true, bash_command: ': > "$FOLDER/days"'}
  - task_id: fill
    group: reload
    operator: bash
    upstream: [reload.truncate]
    env: *folder
    append_env: true
    bash_command: seq 365 >> "$FOLDER/days"

  # One branch is always skipped, so the join needs a rule that allows for it.
  - task_id: count
    operator: bash
    upstream: [append, reload]
    trigger_rule: none_failed_min_one_success
    env: *folder
    append_env: true
    bash_command: grep -c . "$FOLDER/days"

  - task_id: clean_up
    operator: bash
    is_teardown: true
    upstream: [prepare, count]
    env: *folder
    append_env: true
    bash_command: rm -r "$FOLDER"
