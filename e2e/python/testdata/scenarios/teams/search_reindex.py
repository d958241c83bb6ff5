"""An index is rebuilt on planned dates, and also when its source changes."""
import pendulum
from airflow import DAG
from airflow.datasets import Dataset
from airflow.decorators import task
from airflow.sensors.external_task import ExternalTaskSensor
from airflow.timetables.datasets import DatasetOrTimeSchedule
from airflow.timetables.events import EventsTimetable
from airflow.timetables.trigger import DeltaTriggerTimetable

ARTICLES = Dataset("s3://search-reindex/articles")

with DAG(
    "search_reindex_build",
    schedule=DatasetOrTimeSchedule(timetable=EventsTimetable([pendulum.datetime(2024, 3, 3, 3)]), datasets=[ARTICLES]),
    start_date=pendulum.datetime(2024, 3, 1),
    catchup=True,
):

    @task
    def why(dag_run=None, triggering_dataset_events=None):
        return [dag_run.run_type, sorted(triggering_dataset_events)]

    why()

with DAG("search_reindex_crawl", schedule=DeltaTriggerTimetable(pendulum.duration(days=5)), start_date=pendulum.datetime(2024, 3, 5), end_date=pendulum.datetime(2024, 3, 12), catchup=True):

    @task
    def crawl(data_interval_start=None, data_interval_end=None):
        return [data_interval_start.to_date_string(), data_interval_end.to_date_string()]

    crawl()

with DAG("search_reindex", schedule=None, start_date=pendulum.datetime(2024, 1, 1)):

    @task(outlets=[ARTICLES])
    def publish():
        return "published"

    ExternalTaskSensor(task_id="crawled", external_dag_id="search_reindex_crawl", deferrable=True, poll_interval=3) >> publish()
