"""A running total over daily intervals in New York, across the night on which the clocks go forward."""

from airflow.sdk import DAG, CronDataIntervalTimetable, task
from pendulum import datetime

ZONE = "America/New_York"


@task(depends_on_past=True)
def say(ti=None, data_interval_start=None, data_interval_end=None, prev_data_interval_end_success=None, run_id=None):
    previous = ti.get_previous_dagrun(state="success")
    before = ti.xcom_pull(task_ids="say", run_id=previous.run_id)["total_hours"] if previous else 0
    return {
        "run_id": run_id,
        "total_hours": before + (data_interval_end - data_interval_start).in_hours(),
        "previous": previous and previous.run_id,
        "previous_end": prev_data_interval_end_success.isoformat() if previous else None,
        "previous_state": previous and ti.get_previous_ti().state,
    }


with DAG(
    "previous_runs",
    schedule=CronDataIntervalTimetable("0 0 * * *", timezone=ZONE),
    start_date=datetime(2026, 3, 7, tz=ZONE),
    end_date=datetime(2026, 3, 9, tz=ZONE),
    catchup=True,
    max_active_runs=1,
):
    say()
