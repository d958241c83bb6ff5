# No task or callback here uses a connection, so nothing that a fuzzer stores makes the server dial out.
dag_id: sample
description: A sample
tags: [demo]
params: {table: orders}
dagrun_timeout: 1h
tasks:
  - {task_id: emit, operator: bash, bash_command: echo value, outlets: ["store://bucket/orders"], execution_timeout: 5m}
  - {task_id: each, operator: bash, expand: {bash_command: [echo a, echo b]}, upstream: [emit]}
