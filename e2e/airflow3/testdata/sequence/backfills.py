from datetime import UTC, datetime

from airflow.providers.standard.operators.empty import EmptyOperator
from airflow.sdk import DAG, Param

# With this start, only backfills make runs.
NEVER = datetime(2900, 1, 1, tzinfo=UTC)

with DAG("backfills_daily", dag_display_name="Daily", schedule="@daily", start_date=NEVER, params={"n": Param(0, type="integer")}):
    EmptyOperator(task_id="work")

with DAG("backfills_ordered", schedule="@daily", start_date=NEVER):
    EmptyOperator(task_id="work", depends_on_past=True)

with DAG("backfills_manual"):
    EmptyOperator(task_id="work")

with DAG("backfills_forbidden", schedule="@daily", start_date=NEVER, allowed_run_types=["scheduled"]):
    EmptyOperator(task_id="work")
