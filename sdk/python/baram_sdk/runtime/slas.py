"""Airflow 2's SLAs: what a document has of them, and the arguments of sla_miss_callback."""

from __future__ import annotations

import dataclasses
import datetime as dt
import functools
from collections.abc import Callable, Iterable
from typing import Any

from ..baseoperator import BaseOperator
from ..configuration import conf
from ..dag import DAG
from ..dagrun import DagRun
from ..helpers import as_list
from ..records import stored_time


@dataclasses.dataclass(repr=False)
class SlaMiss:
    """Has the columns of Airflow's row, as they are while the callback runs."""

    dag_id: str
    task_id: str
    execution_date: dt.datetime
    timestamp: dt.datetime
    email_sent: bool = False
    notification_sent: bool = False
    description: str | None = None

    @property
    def logical_date(self) -> dt.datetime:
        return self.execution_date

    def __repr__(self) -> str:
        return repr((self.dag_id, self.task_id, self.execution_date.isoformat()))


def of_task(task: BaseOperator) -> dt.timedelta | None:
    """Returns the SLA that Airflow would check."""
    if task.sla and isinstance(task.sla, dt.timedelta) and conf.getboolean("core", "check_slas"):
        return task.sla
    return None


def arguments(dag: DAG, job: dict[str, Any]) -> dict[str, Any]:
    """Returns the five, in order. Airflow dates a miss by the run that follows the late one, and looks at that run."""
    date, found_at = stored_time(job["sla"]["date"]), stored_time(job["end_date"])
    misses = [SlaMiss(dag.dag_id, task_id, date, found_at) for task_id in job["sla"]["task_ids"]]
    blocking = [
        ti
        for run in DagRun.find(dag_id=dag.dag_id, execution_date=date)
        for ti in run.get_task_instances()
        if ti.state not in (None, "success") and dag.has_task(ti.task_id)
    ]
    for ti in blocking:
        ti.task = dag.get_task(ti.task_id)
    return {
        "dag": dag,
        "task_list": _lines(misses),
        "blocking_task_list": _lines(blocking),
        "slas": misses,
        "blocking_tis": blocking,
    }


def _lines(rows: Iterable[Any]) -> str:
    return "\n".join(f"{row.task_id} on {row.execution_date.isoformat()}" for row in rows)


def callbacks_of(dag: DAG) -> list[Callable[[dict[str, Any]], None]]:
    """Returns the DAG's SLA callbacks, each as a function of all the arguments."""
    return [functools.partial(_call, callback) for callback in as_list(dag.sla_miss_callback)]


def _call(callback: Any, given: dict[str, Any]) -> None:
    callback(*given.values())
