"""Command-line tools driven by the Bash operator's options."""
import json
from datetime import datetime

from airflow import DAG
from airflow.operators.bash import BashOperator
from airflow.operators.python import PythonOperator

with DAG("shell_toolbox", schedule=None, start_date=datetime(2024, 1, 1), default_args={"owner": "platform"}):
    run = BashOperator(
        task_id="run_model",
        bash_command='''echo compiling; printf '{"model": "%s", "target": "%s", "rows": 7}\\n' "$MODEL" "$SHELL_TOOLBOX_TARGET"''',
        env={"MODEL": "{{ dag_run.conf['model'] }}"},
        append_env=True,
        output_processor=json.loads,
    )
    where = BashOperator(task_id="where", bash_command='echo "$(pwd) $AIRFLOW_CTX_DAG_OWNER $AIRFLOW_CTX_TASK_ID $AIRFLOW_CTX_EXECUTION_DATE $AIRFLOW_CTX_TRY_NUMBER"', cwd="/usr")
    changes = BashOperator(task_id="has_changes", bash_command="echo nothing | grep changed", skip_on_exit_code=[1])
    deploy = BashOperator(task_id="deploy", bash_command="echo deployed")
    isolated = BashOperator(task_id="isolated", bash_command='echo "${SHELL_TOOLBOX_TARGET:-unset} $ROWS"', env={"ROWS": "{{ ti.xcom_pull(task_ids='run_model')['rows'] + 1 }}"})
    rows = PythonOperator(task_id="rows", python_callable=lambda result: result["rows"] * 2, op_args=[run.output])
    run >> [where, changes, isolated]
    changes >> deploy
