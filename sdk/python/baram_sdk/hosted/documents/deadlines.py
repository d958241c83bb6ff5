"""A DAG's DeadlineAlerts in its document. Their callbacks stay in the file, since their kwargs can be secret."""

from __future__ import annotations

import datetime as dt
import functools
from typing import Any

from airflow.sdk import Variable

from ...runtime import parsing
from .arguments import Unsupported

# By the name of Airflow's class. Its module differs between releases.
_REFERENCES = {
    "DagRunQueuedAtDeadline": "queued",
    "DagRunLogicalDateDeadline": "logical_date",
    "FixedDatetimeDeadline": "fixed",
    "AverageRuntimeDeadline": "average_runtime",
}


def alerts_of(dag: Any) -> list[Any]:
    alerts = dag.deadline or []
    return alerts if isinstance(alerts, list) else [alerts]


def look_up_intervals(dag: Any) -> None:
    """To be called while the file's reads are watched, so that a change of a VariableInterval makes a new version."""
    for alert in alerts_of(dag):
        if hasattr(alert.interval, "key"):
            _variable(alert.interval.key)


def write(dag: Any, file: str) -> dict[str, Any]:
    written = [_write_alert(alert) for alert in alerts_of(dag)]
    return {"deadline": written, "on_deadline_callback": [{"python": file}]} if written else {}


def _write_alert(alert: Any) -> dict[str, Any]:
    _check_callback(alert.callback)
    fields = {
        "after": _interval(alert.interval),
        **_reference(alert.reference),
        "needs_success": True,  # Airflow drops a deadline only when its run succeeds.
        "name": getattr(alert, "name", None),
    }
    return parsing.fields(fields)


def _reference(reference: Any) -> dict[str, Any]:
    kind = type(reference)
    name = _REFERENCES.get(kind.__name__) if kind.__module__.startswith("airflow.") else None
    if name is None:
        remedy = "use DAGRUN_QUEUED_AT, DAGRUN_LOGICAL_DATE, FIXED_DATETIME or AVERAGE_RUNTIME"
        raise Unsupported(f"the custom deadline reference {kind.__name__}", remedy)
    stored = reference.serialize_reference()
    at = dt.datetime.fromtimestamp(stored["datetime"], dt.timezone.utc) if name == "fixed" else None
    return {"reference": name, "at": at, "max_runs": stored.get("max_runs"), "min_runs": stored.get("min_runs")}


@functools.cache
def _variable(key: str) -> Any:
    return Variable.get(key, default=None)


def _interval(interval: Any) -> dt.timedelta:
    if isinstance(interval, dt.timedelta):
        return interval
    if not hasattr(interval, "key"):
        raise Unsupported(f"a deadline's interval of type {type(interval).__name__}", "give a timedelta")
    try:
        return dt.timedelta(seconds=int(_variable(interval.key)))
    except (TypeError, ValueError):
        message = f"the variable {interval.key!r}, a deadline's interval, must exist and hold a whole number of seconds"
        raise ValueError(message) from None


def _check_callback(callback: Any) -> None:
    if "<" in callback.path:  # As in <lambda> and <locals>. Airflow would fail only once the deadline is missed.
        what = f"the deadline callback {callback.path.partition('.')[2]}, which cannot be imported,"
        raise Unsupported(what, "use a function at the top level of a module")
    executor = getattr(callback, "executor", None)
    if executor and executor.rpartition(".")[2] != "LocalExecutor":
        raise Unsupported(f"SyncCallback(executor={executor!r})", "callbacks run on the server, so remove it")
