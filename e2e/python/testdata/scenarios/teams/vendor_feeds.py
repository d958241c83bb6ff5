"""The dataset that a task updates is known only when it runs."""
from datetime import datetime

from airflow import DAG
from airflow.datasets import Dataset, DatasetAlias
from airflow.decorators import task

FEEDS = DatasetAlias("vendor-feeds-latest")

with DAG("vendor_feeds", schedule=None, start_date=datetime(2024, 1, 1), params={"vendor": "none"}):

    @task
    def locate(params=None):
        return f"gs://vendor-feeds/{params['vendor']}"

    @task(outlets=[FEEDS])
    def land(uri, *, outlet_events):
        outlet_events[FEEDS].add(Dataset(uri), extra={"files": 4})
        return uri

    land(locate())

for vendor in ("acme", "globex"):
    with DAG(f"vendor_feeds_{vendor}", schedule=[Dataset(f"gs://vendor-feeds/{vendor}")], start_date=datetime(2024, 1, 1), catchup=False):

        @task
        def ingest(**context):
            return {uri: [event.extra for event in events] for uri, events in context["triggering_dataset_events"].items()}

        ingest()
