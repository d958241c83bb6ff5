dag_id: greet
params: {name: nobody, code: 0}
tasks:
  - task_id: hello
    operator: bash
    bash_command: cat "$BARAM_FILES/lib/인사.txt"; echo "{{ params.name }}"; exit {{ params.code }}
