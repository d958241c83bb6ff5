"""Waits for moments that have long passed, and for one a few seconds ahead."""
from datetime import datetime, time, timedelta

from airflow import DAG
from airflow.operators.bash import BashOperator
from airflow.sensors.date_time import DateTimeSensor, DateTimeSensorAsync
from airflow.sensors.time_delta import TimeDeltaSensor, TimeDeltaSensorAsync
from airflow.sensors.time_sensor import TimeSensor, TimeSensorAsync

with DAG("market_close_waits", schedule=None, start_date=datetime(2024, 1, 1), default_args={"poke_interval": 1}):
    [
        DateTimeSensor(task_id="close", target_time="{{ data_interval_end.replace(hour=16, minute=30) }}"),
        DateTimeSensorAsync(task_id="settle", target_time="{{ dag_run.start_date + macros.timedelta(seconds=5) }}"),
        TimeDeltaSensor(task_id="late_trades", delta=timedelta(hours=2), mode="reschedule"),
        TimeDeltaSensorAsync(task_id="corrections", delta=timedelta(days=1), end_from_trigger=True),
        TimeSensor(task_id="after_midnight", target_time=time(0, 0)),
        TimeSensorAsync(task_id="new_day", target_time=time(0, 0)),
    ] >> BashOperator(task_id="mark_to_market", bash_command="echo marked {{ ds }}")
