"""Asks the server about runs and task instances, a page at a time. The answers are the fields of its protocol."""

from __future__ import annotations

import datetime as dt
import sys
from collections.abc import Iterator
from types import NoneType
from typing import Any

from . import server, shellguard
from .exceptions import AirflowException, UnsupportedError
from .helpers import is_container

# The server's largest page.
_PAGE = 1000

Fields = dict[str, Any]


def ask(op: str, **arguments: Any) -> Any:
    try:
        return server.call(op, **arguments)
    except AirflowException as error:
        if server.channel is not None and not str(error).endswith("works only in a running task"):
            raise
        raise UnsupportedError(
            f"{_what_was_called()} reaches into Airflow's database, and no Baram server is here to answer for it: "
            "call it in a task or a callback"
        ) from None


def _what_was_called() -> str:
    """Names the function through which the user's code has entered the SDK, such as DagRun.find."""
    frame = sys._getframe()
    while frame.f_back and frame.f_back.f_globals.get("__package__") == __package__:
        frame = frame.f_back
    owner = frame.f_locals.get("cls") or type(frame.f_locals.get("self"))
    if owner is NoneType:
        return getattr(frame.f_code, "co_qualname", frame.f_code.co_name)
    return f"{owner.__name__}.{frame.f_code.co_name}"


def as_text(moment: dt.datetime | str | None) -> str | None:
    """Writes a time for a query."""
    if moment is None:
        return None
    if not isinstance(moment, dt.datetime):
        raise TypeError(f"a run is looked up by a datetime, not by {moment!r}")
    if moment.utcoffset() is None:
        raise ValueError(f"naive datetime is disallowed: give {moment} a time zone")
    return moment.astimezone(dt.timezone.utc).isoformat()


def each(values: Any) -> list[Any] | None:
    """Reads a filter that is one value or several. None selects everything, and an empty list nothing."""
    if values is None:
        return None
    return list(values) if is_container(values) else [values]


def states(wanted: Any) -> list[str] | None:
    """Reads a filter of states, in which None is the state of an instance that has none."""
    return [str(state or "none") for state in each(wanted) or ()] if wanted else None


def runs(limit: int | None = None, **listing: Any) -> Iterator[Fields]:
    """Yields the runs of a protocol.RunListing."""
    if [] in listing.values():
        return
    while limit is None or limit > 0:
        size = min(limit or _PAGE, _PAGE)
        page = ask("runs", runs={**listing, "limit": size}) or []
        for run in page:
            shellguard.note_run_id(run["dag_id"], run["run_id"])
            yield run
        if len(page) < size:
            return
        limit = None if limit is None else limit - size
        listing["after"] = {"date": page[-1]["logical_date"] or page[-1]["run_after"], "id": page[-1].get("id")}


def instances(dag_id: str, **query: Any) -> Iterator[Fields]:
    """Yields the task instances of a protocol.InstanceQuery."""
    if [] in query.values():
        return
    position: Fields = {}
    while True:
        page = ask("instances", instances={**query, "dag_id": dag_id, "page": {**position, "limit": _PAGE}}) or []
        for instance in page:
            shellguard.note_run_id(dag_id, instance["run_id"])
            yield instance
        if len(page) < _PAGE:
            return
        position = {name: page[-1][name] for name in ("run_pk", "task_id", "map_index")}


def count_runs(**query: Any) -> int:
    return int(ask("count_runs", runs=query))


def count_instances(**query: Any) -> int:
    return int(ask("count_instances", instances=query))


def trigger_of(dag_id: str, run_id: str) -> Fields:
    """Returns a run's conf. From then on, all that the run's trigger has sent is escaped in commands and SQL."""
    shellguard.other_runs.add((dag_id, run_id))
    run = next(runs(1, dag_id=dag_id, run_ids=[run_id], with_conf=True), None)
    if run is None:
        raise AirflowException(f"the run {run_id} of {dag_id} was deleted while this task read it")
    return run["conf"] or {}
