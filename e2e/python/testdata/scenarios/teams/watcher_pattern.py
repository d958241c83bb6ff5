"""Cleanup always runs, and a watcher still fails the run."""
from datetime import datetime

from airflow import DAG
from airflow.decorators import task
from airflow.exceptions import AirflowException
from airflow.operators.bash import BashOperator
from airflow.utils.trigger_rule import TriggerRule


@task(trigger_rule=TriggerRule.ONE_FAILED, retries=0)
def watcher():
    raise AirflowException("An upstream task failed.")


with DAG("watcher_pattern", schedule=None, start_date=datetime(2024, 1, 1)) as dag:
    primary = BashOperator(task_id="primary_mirror", bash_command="exit 7")
    secondary = BashOperator(task_id="secondary_mirror", bash_command="echo secondary", trigger_rule=TriggerRule.ALL_FAILED)
    unpack = BashOperator(
        task_id="unpack",
        bash_command="echo from {{ ti.xcom_pull(task_ids=['primary_mirror', 'secondary_mirror']) | select | list | join }}",
        trigger_rule=TriggerRule.ONE_SUCCESS,
    )
    cleanup = BashOperator(task_id="cleanup", bash_command="echo {{ dag.tasks | length }} tasks", trigger_rule=TriggerRule.ALL_DONE)
    primary >> secondary
    [primary, secondary] >> unpack >> cleanup
    list(dag.tasks) >> watcher()
