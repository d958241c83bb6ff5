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

  # A person's text goes through env, where the shell cannot take it for code.
  - task_id: deploy
    operator: bash
    upstream: sign_off
    env:
      REPLICAS: "{{ ti.xcom_pull('sign_off').params_input.replicas }}"
      APPROVER: "{{ ti.xcom_pull('sign_off').responded_by_user.name }}"
      NOTE: "{{ ti.xcom_pull('sign_off').params_input.note }}"
    append_env: true
    bash_command: echo "$REPLICAS replicas for $APPROVER ($NOTE)"
