"""The forms of xcom_pull, what becomes of values on the way, and the keys of the context."""
import datetime as dt
import decimal
import pickle
import zoneinfo

import pendulum
from airflow import DAG
from airflow.decorators import task
from airflow.models import Param

VALUES = {
    "nested": [(1, 2), {"a": (3,)}, {(4, 5)}],
    "outermost": (1, [(2,)], {True: (3,), None: 4}),
    "keys": {1: "a", False: "b", None: "c", 1.5: "d"},
    "decimals": [decimal.Decimal("1.10"), decimal.Decimal("3"), decimal.Decimal("1E+2")],
    "times": [
        dt.datetime(2024, 1, 2, 3, 4, 5, 6),
        dt.datetime(2024, 1, 2, tzinfo=dt.timezone.utc),
        dt.datetime(2024, 1, 2, tzinfo=zoneinfo.ZoneInfo("Europe/Paris")),
        pendulum.datetime(2024, 1, 2, tz="Asia/Seoul"),
        dt.date(2024, 1, 2),
        dt.timedelta(hours=1, microseconds=5),
    ],
    "zones": [zoneinfo.ZoneInfo("Europe/Paris"), pendulum.timezone(3600), pendulum.UTC],
    "numbers": [2**70, 1.0],
}

with DAG("xcom_forms", schedule=None, start_date=dt.datetime(2024, 1, 1)):

    @task
    def give(ti=None):
        for name, value in VALUES.items():
            ti.xcom_push(name, value)
        return "given"

    @task
    def square(number):
        return None if number == 2 else number * number

    @task
    def take(ti=None):
        return {name: repr(ti.xcom_pull("give", key=name)) for name in VALUES}

    @task
    def pull(squares, ti=None):
        again = ti.xcom_pull("square")
        return {
            "shown": [str(squares), str(ti.xcom_pull(["give"])), isinstance(squares, list)],
            "items": [again[1], again[-1], len(again), again[1:], list(reversed(again)), again == [0, 1, 9]],
            "pickled": list(pickle.loads(pickle.dumps(squares))),
            "one": [ti.xcom_pull("square", map_indexes=3), ti.xcom_pull("square", map_indexes=2, default="none")],
            "indexes": [list(ti.xcom_pull("square", map_indexes=given)) for given in ([3, 0], range(1, 9), [])],
            "tasks": list(ti.xcom_pull(["square", "missing", "give"])),
            "nothing": [bool(ti.xcom_pull(["missing"], default=1)), ti.xcom_pull("missing", default=1)],
            "no_key": ti.xcom_pull("give", key=None),
            "no_task": ti.xcom_pull(key="keys"),
        }

    @task
    def keys(**context):
        return [sorted(context), context["conn"].get("xcom_forms_none"), context["var"]["json"].get("xcom_forms_none", 1)]

    @task(params={"size": Param(1, type="integer", maximum=5)})
    def too_large(params=None):
        return params["size"]

    squares = square.expand(number=[0, 1, 2, 3])
    give() >> [take(), pull(squares)]
    keys()
    too_large()
