# A delivery arrives after two seconds, while four sensors wait. None of them holds a slot between its checks.
dag_id: sensors
description: Wait for a file, a command and the clock.
tags: [example]
default_args:
  poke_interval: 1s
  timeout: 10m

tasks:
  - {task_id: inbox, operator: bash, bash_command: mktemp -d}

  - {task_id: two_seconds, operator: time_delta_sensor, delta: 2s}
  - task_id: deliver
    operator: bash
    upstream: [inbox, two_seconds]
    env: &inbox {INBOX: "{{ ti.xcom_pull(task_ids='inbox') }}"}
    append_env: true
    bash_command: mkdir "$INBOX/{{ ds }}" && seq 3 > "$INBOX/{{ ds }}/orders.csv"

  - task_id: file_is_there
    operator: file_sensor
    upstream: [inbox]
    filepath: "{{ ti.xcom_pull(task_ids='inbox') }}/**/*.csv"
    recursive: true

  - task_id: file_is_complete
    operator: bash_sensor
    upstream: [file_is_there]
    env: *inbox
    bash_command: grep -qx 3 "$INBOX/{{ ds }}/orders.csv"

  - task_id: opening_time
    operator: date_time_sensor
    target_time: "{{ logical_date + macros.timedelta(seconds=1) }}"

  - task_id: load
    operator: bash
    upstream: [file_is_complete, opening_time]
    env: *inbox
    append_env: true
    bash_command: grep -c . "$INBOX/{{ ds }}/orders.csv" && rm -r "$INBOX"
