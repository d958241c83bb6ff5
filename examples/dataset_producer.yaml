# Each task that succeeds announces a dataset. See dataset_consumer.yaml.
dag_id: dataset_producer
description: Announce that datasets have changed.
tags: [example]

tasks:
  - {task_id: orders, operator: bash, bash_command: echo loaded orders, outlets: ["example://orders"]}
  - {task_id: customers, operator: bash, bash_command: echo loaded customers, outlets: ["example://customers"]}
