"""Marts wait for a group of the staging DAG, whose run is two hours earlier."""
from datetime import datetime, timedelta

from airflow import DAG
from airflow.operators.bash import BashOperator
from airflow.sensors.external_task import ExternalTaskMarker, ExternalTaskSensor
from airflow.utils.task_group import TaskGroup

with DAG("marts_after_staging_source", schedule="0 2 * * *", start_date=datetime(2024, 3, 10), end_date=datetime(2024, 3, 10, 23), catchup=True):
    with TaskGroup("core") as core:
        BashOperator(task_id="users", bash_command="echo {{ ts }}") >> BashOperator(task_id="orders", bash_command="echo {{ run_id }}")
    core >> BashOperator(task_id="extras", bash_command="exit 99")
    core >> ExternalTaskMarker(task_id="marker", external_dag_id="marts_after_staging", external_task_id="core_ready")

with DAG("marts_after_staging", schedule=None, start_date=datetime(2024, 1, 1)):
    common = {"external_dag_id": "marts_after_staging_source", "mode": "reschedule", "poke_interval": 5, "timeout": 500}
    ready = ExternalTaskSensor(task_id="core_ready", external_task_group_id="core", execution_delta=timedelta(hours=2), check_existence=True, **common)
    extras = ExternalTaskSensor(
        task_id="extras_ready", external_task_id="extras", execution_date_fn=lambda logical_date, **_: logical_date.replace(hour=2), skipped_states=["skipped"], **common
    )
    ready >> BashOperator(task_id="core_mart", bash_command="echo built")
    extras >> BashOperator(task_id="extras_mart", bash_command="echo built")
