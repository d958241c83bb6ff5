"""People run a scheduled DAG for dates of their choice. Another DAG allows no manual runs."""

from airflow.providers.standard.operators.bash import BashOperator
from airflow.providers.standard.operators.empty import EmptyOperator
from airflow.sdk import DAG, CronDataIntervalTimetable
from pendulum import datetime

JANUARY = {"start_date": datetime(2026, 1, 1), "end_date": datetime(2026, 1, 31)}
COMMAND = "echo {{ macros.ds_add(ds, -1) }} {{ ts_nodash }} {{ data_interval_start | ds }} {{ dag_run.run_after | ts }}"

for name, schedule in (("cron", "@daily"), ("intervals", CronDataIntervalTimetable("@daily", timezone="UTC"))):
    with DAG(f"manual_dates_{name}", schedule=schedule, **JANUARY):
        BashOperator(task_id="say", bash_command=COMMAND + " {{ dag_run.triggering_user_name }}")

with DAG("manual_dates_closed", schedule="@daily", allowed_run_types=["scheduled"], **JANUARY):
    EmptyOperator(task_id="t")
