"""Tasks hand on dataclasses, dates, sets and tuples."""
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from typing import TypedDict

from airflow.decorators import dag, task


class Window(TypedDict):
    first: date
    length: timedelta


@dataclass
class Batch:
    table: str
    rows: int


@dag(schedule=None, start_date=datetime(2024, 1, 1))
def typed_handoffs():
    @task
    def window(logical_date=None) -> Window:
        return {"first": date(logical_date.year, logical_date.month, 1), "length": timedelta(days=7, hours=12)}

    @task
    def keys(logical_date=None):
        return {"seen": {"b", "a"}, "range": (10, 20), "by_id": {7: "seven"}, "at": logical_date}

    @task
    def batch():
        from dataclasses import asdict

        return asdict(Batch("orders", 12))

    @task
    def describe(first, length, keys, batch):
        return {
            "last": (first + length).isoformat(),
            "seen": [type(keys["seen"]).__name__, sorted(keys["seen"])],
            "range": repr(keys["range"]),
            "by_id": repr(keys["by_id"]),
            "at": keys["at"].isoformat(),
            "batch": repr(Batch(**batch)),
        }

    bounds = window()
    describe(bounds["first"], bounds["length"], keys(), batch())


typed_handoffs()
