from airflow.providers.standard.operators.bash import BashOperator
from airflow.sdk import DAG

with DAG("fan", schedule=None, max_active_tasks=32, is_paused_upon_creation=False):
    for i in range(500):
        BashOperator(task_id=f"t{i}", bash_command="true")
