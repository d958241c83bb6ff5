"""Runs a run's callbacks or a deadline's, or the callbacks and mail of a try that could not run its own."""

from __future__ import annotations

import datetime as dt
import functools
from collections.abc import Callable
from typing import Any

import structlog
from airflow.sdk.api.datamodels._generated import TaskInstanceState
from airflow.sdk.execution_time import task_runner

from .. import deadline_callbacks, failures, supervisor, upload
from ..exceptions import AirflowException

_log = structlog.get_logger(logger_name="task")


def run(job: dict[str, Any], loaded: Callable[[], None]) -> dict[str, Any]:
    details = supervisor.startup_details()
    bag = upload.dag_bag(job["file"])
    loaded()
    dag = bag.dags.get(details.ti.dag_id)
    task = dag and dag.task_dict.get(details.ti.task_id)
    if not dag or (not task and not job["is_of_run"]):
        return {"status": "failed", "error": f"{job['file']} fails to load, or no longer defines the DAG or the task"}

    context = _context(task, details, job) if task else {"dag": dag, "run_id": details.ti.run_id}
    if "deadline" in job:
        errors = _call_each(functools.partial(deadline_callbacks.call, dag), job["deadline"])
    elif job["is_of_run"]:
        context["reason"] = job["reason"]
        errors = _call_each(getattr(dag, job["attribute"]), context)
    else:
        context["exception"] = AirflowException(job["error"])
        errors = _call_each(getattr(task, job["attribute"]), context)
        _send_mail(task, context, is_retry=job["attribute"] == "on_retry_callback")
    return {"status": "failed", "error": "; ".join(errors)} if errors else {"status": "success"}


def _context(task: Any, details: Any, job: dict[str, Any]) -> Any:
    ti = task_runner.RuntimeTaskInstance.model_construct(
        **details.ti.model_dump(exclude_unset=True),
        task=task,
        _ti_context_from_server=details.ti_context,
        max_tries=details.ti_context.max_tries,
        start_date=details.start_date,
        end_date=dt.datetime.fromtimestamp(job["end_seconds"], dt.timezone.utc),
        state=TaskInstanceState(job["state"]),
    )
    return ti.get_template_context()


def _call_each(callbacks: Any, context: Any) -> list[str]:
    """Returns the errors. One callback's failure does not stop the others."""
    errors = []
    for callback in callbacks if isinstance(callbacks, list | tuple) else filter(None, [callbacks]):
        try:
            callback(context)
        except Exception as error:
            _log.exception("A callback failed")
            errors.append(failures.describe(error))
    return errors


def _send_mail(task: Any, context: Any, *, is_retry: bool) -> None:
    if not (task.email and (task.email_on_retry if is_retry else task.email_on_failure)):
        return
    if hasattr(task_runner, "_send_error_email_notification"):
        task_runner._send_error_email_notification(task, context["ti"], context, context["exception"], _log)
    else:  # Airflow 3.1.
        task_runner._send_task_error_email(task.email, context["ti"], context["exception"], _log)
