from airflow.providers.standard.operators.bash import BashOperator
from airflow.sdk import DAG, chain

with DAG("chain", schedule=None, max_active_tasks=32, is_paused_upon_creation=False):
    chain(*(BashOperator(task_id=f"t{i}", bash_command="true") for i in range(100)))
