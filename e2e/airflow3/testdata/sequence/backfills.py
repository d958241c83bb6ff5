from datetime import UTC, datetime

from airflow.providers.standard.operators.empty import EmptyOperator
from airflow.sdk import DAG, Param

# Their schedules have ended, so only backfills make runs.
PAST = {"schedule": "@daily", "start_date": datetime(2025, 1, 1, tzinfo=UTC), "end_date": datetime(2025, 3, 1, tzinfo=UTC)}

with DAG("backfills_daily", dag_display_name="Daily", params={"n": Param(0, type="integer")}, **PAST):
    EmptyOperator(task_id="work")

with DAG("backfills_ordered", **PAST):
    EmptyOperator(task_id="work", depends_on_past=True)

with DAG("backfills_manual"):
    EmptyOperator(task_id="work")

with DAG("backfills_forbidden", allowed_run_types=["scheduled"], **PAST):
    EmptyOperator(task_id="work")
