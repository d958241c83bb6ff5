"""Runs callback functions: in a task's own process, and on the server for a run, or for a try that could not."""

from __future__ import annotations

import builtins
import logging
from typing import Any

from .. import context as contexts
from .. import exceptions
from ..baseoperator import BaseOperator, Context
from ..dag import DAG
from ..helpers import as_list
from ..records import stored_time
from . import failures, slas

Job = dict[str, Any]


def call_each(callbacks: Any, context: Context) -> list[str]:
    """Returns the errors. As in Airflow, one callback's failure stops neither the others nor the task."""
    errors = []
    for callback in as_list(callbacks):
        try:
            callback(context)
        except Exception as error:
            logging.getLogger(__name__).exception("A callback failed")
            errors.append(failures.describe(error))
    return errors


def run_on_server(dag: DAG, task: BaseOperator | None, job: Job) -> dict[str, Any]:
    if "sla" in job:
        errors = call_each(slas.callbacks_of(dag), slas.arguments(dag, job))
    else:
        context = _context_of_try(task, job) if task else _context_of_run(dag, job)
        errors = call_each(getattr(task or dag, job["attribute"]), context)
    if errors:
        return {"status": "failed", "error": "; ".join(errors)}
    return {"status": "success"}


def _context_of_try(task: BaseOperator, job: Job) -> Context:
    context = contexts.start(task, job, job["state"])
    ti = context["ti"]
    ti.end_date = stored_time(job["end_date"])
    ti.set_duration()
    if job["error"]:
        context["exception"] = _exception(job["error"])
    return context


def _context_of_run(dag: DAG, job: Job) -> Context:
    context = contexts.start_of_run(dag, job)
    context["reason"] = job["reason"]
    return context


def _exception(error: str) -> BaseException:
    """Only the error's text outlives the try. This has that text, and a class of the name that it starts with."""
    name, _, message = error.partition(": ")
    if not (name.isidentifier() and name[0].isupper() and message):
        return exceptions.AirflowException(error)
    known = getattr(builtins, name, None) or getattr(exceptions, name, None)
    base = known if isinstance(known, type) and issubclass(known, BaseException) else Exception
    kind = type(name, (base,), {"__init__": BaseException.__init__, "__str__": BaseException.__str__})
    return kind(message)  # type: ignore[no-any-return]
