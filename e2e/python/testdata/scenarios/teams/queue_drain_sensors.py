"""Sensors of a team's own, with the options that decide what an error or a timeout means."""
from datetime import datetime, timedelta

from airflow import DAG
from airflow.operators.python import PythonOperator
from airflow.sensors.base import BaseSensorOperator, PokeReturnValue, poke_mode_only


@poke_mode_only
class QueueEmptySensor(BaseSensorOperator):
    def __init__(self, *, depths, **kwargs):
        super().__init__(**kwargs)
        self.depths = depths
        self.seen = []

    def poke(self, context):
        depth = self.depths[min(len(self.seen), len(self.depths) - 1)]
        self.seen.append(depth)
        if depth is None:
            raise ConnectionError("the broker is away")
        return PokeReturnValue(depth == 0, xcom_value=self.seen)


with DAG("queue_drain_sensors", schedule=None, start_date=datetime(2024, 1, 1), default_args={"poke_interval": timedelta(seconds=1), "timeout": timedelta(minutes=2)}):
    sensors = [
        QueueEmptySensor(task_id="drains", depths=[9, 4, 0], exponential_backoff=True, max_wait=2),
        QueueEmptySensor(task_id="blip_ignored", depths=[None, 0], silent_fail=True),
        QueueEmptySensor(task_id="blip_fatal", depths=[None, 0]),
        QueueEmptySensor(task_id="blip_soft", depths=[None, 0], soft_fail=True),
        QueueEmptySensor(task_id="blip_never_fails", depths=[None, 0], never_fail=True),
        QueueEmptySensor(task_id="stuck", depths=[5], timeout=2, retries=2, retry_delay=timedelta(seconds=1)),
    ]
    sensors[:2] >> PythonOperator(task_id="switch_over", python_callable=lambda ti: list(ti.xcom_pull(["drains", "blip_ignored"])))
