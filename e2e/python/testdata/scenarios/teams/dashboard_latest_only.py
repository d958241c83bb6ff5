"""Old intervals load their data but do not refresh the dashboard. A run by hand does both."""
from datetime import datetime, timedelta

from airflow import DAG
from airflow.operators.bash import BashOperator
from airflow.operators.latest_only import LatestOnlyOperator


def build():
    load = BashOperator(task_id="load", bash_command="echo {{ data_interval_start | ts }} {{ data_interval_end | ts }}")
    refresh = BashOperator(task_id="refresh", bash_command="echo refreshed")
    log = BashOperator(task_id="log", bash_command="echo {{ dag_run.run_type }}", trigger_rule="none_failed")
    load >> LatestOnlyOperator(task_id="latest_only") >> refresh >> log


with DAG("dashboard_latest_only", schedule=timedelta(hours=6), start_date=datetime(2024, 3, 1), end_date=datetime(2024, 4, 1), catchup=False):
    build()

with DAG("dashboard_latest_only_history", schedule=timedelta(hours=6), start_date=datetime(2024, 3, 1, 1), end_date=datetime(2024, 3, 1, 8), catchup=True):
    build()
