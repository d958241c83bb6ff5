"""Has Airflow's sensors in poke mode yield when their runner shuts down. See baram_sdk.sensing."""

from __future__ import annotations

import datetime as dt
import functools
import time
from typing import Any

from airflow.sdk.bases import sensor

from .. import sensing
from . import deferral
from .exceptions import AirflowRescheduleException


class _Clock:
    """Stands for the module time, where Airflow's sensors sleep between pokes."""

    def __getattr__(self, name: str) -> Any:
        return getattr(time, name)

    def sleep(self, seconds: float) -> None:
        left = sensing.rest(seconds)
        if left is not None:
            raise AirflowRescheduleException(deferral.now() + dt.timedelta(seconds=left))


def prepare(task: Any, context: Any, job: dict[str, Any]) -> None:
    """Runs before a task is executed. A sensor that has yielded before has only what is left of its timeouts."""
    if not (isinstance(task, sensor.BaseSensorOperator) and not task.reschedule and sensing.may_yield(task, context)):
        return
    if job["has_yielded"]:
        spent = deferral.now() - deferral.moment(job["started"])
        task.timeout = max(0, task.timeout - spent.total_seconds())
        if task.execution_timeout:
            task.execution_timeout = max(task.execution_timeout - spent, dt.timedelta(milliseconds=1))
    execute = sensor.BaseSensorOperator.execute

    @functools.wraps(execute)
    def execute_and_yield(self: Any, *args: Any, **kwargs: Any) -> Any:
        if self is not task:
            return execute(self, *args, **kwargs)
        sensor.time = _Clock()
        sensing.tell(True)
        result = execute(self, *args, **kwargs)
        sensor.time = time
        sensing.tell(False)
        return result

    sensor.BaseSensorOperator.execute = execute_and_yield
