"""Callables that are wrapped, partial, bound or objects."""
from __future__ import annotations

import functools
from datetime import datetime
from typing import TYPE_CHECKING, Any

from airflow import DAG
from airflow.decorators import task
from airflow.operators.python import PythonOperator

if TYPE_CHECKING:
    from airflow.models.taskinstance import TaskInstance


def tagged(function):
    @functools.wraps(function)
    def wrapper(*args, **kwargs):
        return {"by": function.__name__, "value": function(*args, **kwargs)}

    return wrapper


def export(table, ds, limit=10):
    return f"{table}/{ds}/{limit}"


class Exporter:
    def __init__(self, prefix):
        self.prefix = prefix

    def __call__(self, ds_nodash, **_):
        return self.prefix + ds_nodash

    def key(self, ti: TaskInstance):
        return list(ti.key)


team_task = functools.partial(task, retries=3, owner="growth")

with DAG("callable_styles", schedule=None, start_date=datetime(2024, 1, 1)):
    PythonOperator(task_id="partial", python_callable=functools.partial(export, "users", limit=5))
    PythonOperator(task_id="object", python_callable=Exporter("dump_"))
    PythonOperator(task_id="method", python_callable=Exporter("").key)
    PythonOperator(task_id="wrapped", python_callable=tagged(export), op_kwargs={"table": "events", "ds": "overridden"})

    @team_task()
    @tagged
    def cohort(size: int, *, task=None) -> dict[str, Any]:
        """Builds the cohort."""
        return [size, task.owner, task.retries, task.doc_md]

    @task
    def reuse(value):
        return cohort.function.__name__, value

    reuse(cohort(3)["by"])
