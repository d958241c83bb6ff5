"""A task reads the past events of its inlets, directly and through an alias."""
from datetime import datetime

from airflow import DAG
from airflow.datasets import Dataset, DatasetAlias
from airflow.datasets.metadata import Metadata
from airflow.decorators import task

TABLE = Dataset("warehouse://lineage-history/orders")
SNAPSHOTS = DatasetAlias("lineage-history-snapshots")

with DAG("lineage_history", schedule=None, start_date=datetime(2024, 1, 1)):

    @task(outlets=[TABLE])
    def append(rows, outlet_events=None):
        outlet_events[TABLE].extra["rows"] = rows

    @task(outlets=[SNAPSHOTS])
    def snapshot(ds=None):
        yield Metadata(Dataset(f"s3://lineage-history/{ds}"), extra={"bytes": 2048}, alias=SNAPSHOTS)

    @task(inlets=[TABLE, SNAPSHOTS])
    def growth(inlet_events=None, inlets=None):
        events = inlet_events[TABLE]
        return {
            "updates": len(events),
            "delta": events[-1].extra["rows"] - events[-2].extra["rows"],
            "writers": [event.source_task_id for event in events],
            "snapshot": [inlet_events[SNAPSHOTS][-1].uri, inlet_events[SNAPSHOTS][-1].extra],
            "inlets": len(inlets),
        }

    append(100) >> append(130) >> snapshot() >> growth()
