# Starts one task for each item that an earlier task found, and adds up their results.
dag_id: mapping
description: Map over a list that is known only at run time, and reduce.
tags: [example]

tasks:
  - task_id: list_parts
    operator: bash
    bash_command: |
      echo '[{"ROWS": "10"}, {"ROWS": "20"}, {"ROWS": "30"}]'
    output_processor: json

  - task_id: sum_part
    operator: bash
    expand: {env: {xcom: list_parts}}
    append_env: true
    map_index_template: "{{ task.env.ROWS }} rows"
    bash_command: echo $((ROWS * (ROWS + 1) / 2))

  - task_id: total
    operator: bash
    upstream: [sum_part]
    bash_command: echo {{ ti.xcom_pull(task_ids='sum_part') | map('int') | sum | int }}
