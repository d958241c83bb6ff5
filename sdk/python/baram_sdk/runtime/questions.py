"""The answers of a timetable class to the scheduler, for both runtimes. Go's timetable.Question has their form."""

from __future__ import annotations

import datetime as dt
import itertools
from collections.abc import Callable, Iterable, Iterator
from typing import Any

import pendulum

Run = dict[str, Any]


def read_time(text: str | None) -> Any:
    moment: Any = text and pendulum.parse(text)
    return moment and moment.in_timezone("UTC")


def read_interval(fields: dict[str, str]) -> tuple[Any, Any]:
    return read_time(fields["Start"]), read_time(fields["End"])


def _write_time(moment: dt.datetime) -> str:
    if moment.tzinfo is None:
        raise ValueError(f"it gave the time {moment} without a time zone")
    return moment.astimezone(dt.timezone.utc).isoformat()


def write_run(interval: Any, run_after: dt.datetime, run_id: str = "") -> Run:
    start, end = map(_write_time, interval)
    return {"Start": start, "End": end, "RunAfter": _write_time(run_after), "ID": str(run_id)}


def next_runs(infos: Iterable[Any], question: dict[str, Any], name: Callable[[Any], str]) -> list[Run]:
    """Takes as many of a timetable's runs as the question asks for. name gives each its id."""
    runs: list[Run] = []
    ahead = 0
    try:
        for info in infos:
            runs.append(write_run(info.data_interval, info.run_after, name(info)))
            ahead += info.run_after > pendulum.now("UTC")
            if len(runs) == question["Most"] or ahead == question["MostAhead"]:
                break
    except Exception:
        # Airflow looks only one run ahead, so a failure further on must not cost the runs before it.
        if not runs:
            raise
    return runs


def backfill_runs(infos: Iterator[Any], question: dict[str, Any]) -> list[Run]:
    now = pendulum.now("UTC")
    complete = itertools.takewhile(lambda info: info.data_interval.end < now, infos)
    return [write_run(info.data_interval, info.run_after) for info in itertools.islice(complete, question["Most"])]
