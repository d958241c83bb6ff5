"""Producers describe their update, and the consumer reads what triggered it."""
from datetime import datetime

from airflow import DAG, Dataset
from airflow.datasets.metadata import Metadata
from airflow.decorators import task
from airflow.operators.bash import BashOperator

USERS = Dataset("s3://feature-refresh/users.parquet", extra={"team": "ml"})
CLICKS = Dataset("s3://feature-refresh/clicks.parquet")

with DAG("feature_refresh", schedule=None, start_date=datetime(2024, 1, 1)):

    @task(outlets=[USERS])
    def users(*, outlet_events):
        outlet_events[USERS].extra = {"rows": 120}

    @task(outlets=[CLICKS])
    def clicks(ds=None):
        yield Metadata(CLICKS, {"rows": 9000, "day": ds})

    users() >> clicks()

with DAG("feature_refresh_train", schedule=[USERS, CLICKS], start_date=datetime(2024, 1, 1), catchup=False):

    @task
    def inspect(triggering_dataset_events=None, dag_run=None):
        seen = {
            uri: [[e.source_dag_id, e.source_task_id, e.source_run_id, e.extra, e.source_dag_run.logical_date.isoformat()] for e in events]
            for uri, events in triggering_dataset_events.items()
        }
        return {"events": seen, "run_type": dag_run.run_type}

    inspect() >> BashOperator(
        task_id="train",
        bash_command="echo {{ triggering_dataset_events['s3://feature-refresh/clicks.parquet'][0].extra['rows'] }} {{ data_interval_start | ds }}",
    )
