# Its task prints a line, and goes on until the file that the conf names exists.
dag_id: held
tasks:
  - task_id: hold
    operator: bash
    retries: 1
    retry_delay: 0
    bash_command: echo before$((1)); until [ -e "{{ dag_run.conf.file }}" ]; do sleep 0.05; done; echo after$((2))
