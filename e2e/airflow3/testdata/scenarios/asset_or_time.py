"""A dashboard is refreshed each morning, and also whenever its prices change."""

from airflow.sdk import DAG, Asset, AssetOrTimeSchedule, CronTriggerTimetable, task
from pendulum import datetime

SCHEDULE = AssetOrTimeSchedule(timetable=CronTriggerTimetable("0 7 * * *", timezone="UTC"), assets=[Asset("asset_or_time_prices")])


@task
def say(dag_run=None, triggering_asset_events=None):
    return [dag_run.run_id.split("__")[0], [asset.name for asset in triggering_asset_events]]


with DAG("asset_or_time", schedule=SCHEDULE, start_date=datetime(2026, 1, 1), end_date=datetime(2026, 1, 2, 12), catchup=True):
    say()
