# Runs once both datasets of dataset_producer.yaml have changed.
dag_id: dataset_consumer
description: Run when datasets have changed.
tags: [example]
schedule: {datasets: {all: ["example://orders", "example://customers"]}}

tasks:
  - task_id: join
    operator: bash
    bash_command: echo {{ triggering_dataset_events | sort | join(' and ') | quote }}
