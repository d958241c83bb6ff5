"""A report waits for another DAG's earlier run and for a file, without holding a slot, and does without an optional feed."""

from datetime import datetime, timedelta

from airflow.providers.standard.operators.empty import EmptyOperator
from airflow.providers.standard.sensors.external_task import ExternalTaskSensor
from airflow.sdk import DAG, PokeReturnValue, task

ONE_DAY = {"start_date": datetime(2026, 1, 1), "end_date": datetime(2026, 1, 1, 23), "catchup": True}

with DAG("sensors_load", schedule="0 2 * * *", **ONE_DAY):
    EmptyOperator(task_id="done")


@task.sensor(mode="reschedule", poke_interval=1)
def say_file(task_reschedule_count=None, ti=None):
    return PokeReturnValue(is_done=task_reschedule_count > 0, xcom_value=[task_reschedule_count, ti.try_number])


@task.sensor(poke_interval=0.2, timeout=0.5, soft_fail=True)
def optional_feed():
    return False


with DAG("sensors_report", schedule="0 5 * * *", **ONE_DAY):
    loaded = ExternalTaskSensor(
        task_id="loaded",
        external_dag_id="sensors_load",
        external_task_id="done",
        execution_delta=timedelta(hours=3),
        mode="reschedule",
        poke_interval=2,
    )
    [loaded, say_file(), optional_feed()] >> EmptyOperator(task_id="report", trigger_rule="none_failed")
