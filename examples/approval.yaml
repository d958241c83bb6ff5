# A release waits for a person. Answer with: baram tasks approve approval sign_off RUN --param replicas=3
dag_id: approval
tasks:
  - task_id: build
    operator: bash
    bash_command: echo 1.4.2

  # It holds no slot while it waits. A rejection skips deploy, and so does a day without an answer.
  - task_id: sign_off
    operator: approval
    upstream: build
    subject: Release {{ ti.xcom_pull('build') }}?
    body: The build has passed its tests.
    params_schema:
      replicas: {type: integer, minimum: 1, default: 2, description: How many to start}
      note: {type: string, default: ""}
    timeout: 24h
    defaults: Reject

  # What the person has typed is escaped, as a run's conf is, so the shell cannot take it for code.
  - task_id: deploy
    operator: bash
    upstream: sign_off
    bash_command: |
      {% set answer = ti.xcom_pull('sign_off') %}
      echo "{{ answer.params_input.replicas }} replicas for {{ answer.responded_by_user.name }} ({{ answer.params_input.note }})"
