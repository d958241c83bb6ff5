# Needs an SMTP server:
#   baram connections add smtp_default --conn-uri 'smtp://USER:PASSWORD@HOST:587?from_email=baram@example.com'
dag_id: email
description: Mail the result of a task.
tags: [example]
params:
  to: team@example.com

tasks:
  - {task_id: count, operator: bash, bash_command: echo 42}

  - task_id: send
    operator: email
    upstream: [count]
    to: "{{ params.to }}"
    subject: Orders of {{ ds }}
    html_content: <p>There were <b>{{ ti.xcom_pull(task_ids='count') | e }}</b> orders.</p>
