"""Puts one question to a timetable class, as Airflow's scheduler would. Go's timetable.Question has its form."""

from __future__ import annotations

import datetime as dt
import itertools
from collections.abc import Callable, Iterator
from typing import Any

import pendulum
from airflow.timetables.base import DagRunInfo, DataInterval, TimeRestriction
from airflow.utils.types import DagRunType

from ...runtime import parsing
from ..documents import schedules

try:
    from airflow.serialization.decoders import decode_timetable
except ImportError:  # Airflow 3.1 has it elsewhere.
    from airflow.serialization.serialized_objects import decode_timetable


def run(job: dict[str, Any], loaded: Callable[[], None]) -> dict[str, Any]:
    parsing.limit(job)
    question = job["question"]
    try:
        timetable = decode_timetable({"__type": job["class"], "__var": job["data"] or {}})
        schedules.refuse_partitions(timetable)
        loaded()
        if "Next" in question:
            restriction = TimeRestriction(_read_time(job["start"]), _read_time(job["end"]), job["catchup"])
            return {"runs": _next_runs(timetable, restriction, question["Next"])}
        if "Backfill" in question:
            return {"runs": _backfill_runs(timetable, question["Backfill"])}
        return {"runs": [_manual_run(timetable, question["Manual"])]}
    except BaseException as error:
        return {"problem": parsing.locate(error, "", parsing.describe(error))}


def _next_runs(timetable: Any, restriction: Any, question: dict[str, Any]) -> list[dict[str, Any]]:
    last = question["Last"] and _read_run(question["Last"])
    runs: list[dict[str, Any]] = []
    ahead = 0
    try:
        for info in _following(timetable, last, restriction):
            run_id = timetable.generate_run_id(
                run_type=DagRunType.SCHEDULED, run_after=info.run_after, data_interval=info.data_interval
            )
            runs.append(_write_run(info.data_interval, info.run_after, run_id))
            ahead += info.run_after > pendulum.now("UTC")
            if len(runs) == question["Most"] or ahead == question["MostAhead"]:
                break
    except Exception:
        # Airflow looks only one run ahead, so a failure further on must not cost the runs before it.
        if not runs:
            raise
    return runs


def _backfill_runs(timetable: Any, question: dict[str, Any]) -> list[dict[str, Any]]:
    if not timetable.periodic:
        raise ValueError("it is not periodic, so it has no intervals to backfill")
    restriction = TimeRestriction(_read_time(question["From"]), _read_time(question["To"]), True)
    now = pendulum.now("UTC")
    complete = itertools.takewhile(lambda info: info.data_interval.end < now, _following(timetable, None, restriction))
    return [_write_run(info.data_interval, info.run_after) for info in itertools.islice(complete, question["Most"])]


def _manual_run(timetable: Any, question: dict[str, Any]) -> dict[str, Any]:
    run_after = _read_time(question["RunAfter"])
    interval = question["Given"] and _read_interval(question["Given"])
    if question["InferAt"]:
        interval = timetable.infer_manual_data_interval(run_after=_read_time(question["InferAt"]))
    run_id = timetable.generate_run_id(run_type=DagRunType.MANUAL, run_after=run_after, data_interval=interval)
    return _write_run(interval or DataInterval.exact(run_after), run_after, run_id)


def _following(timetable: Any, last: Any, restriction: Any) -> Iterator[Any]:
    while info := _ask(timetable, last, restriction):
        if getattr(info, "partition_key", None) is not None:
            raise ValueError("it gave a run with a partition_key, and Baram does not support partitions")
        if info.data_interval is None:
            raise ValueError("it gave a run without a data interval, which Airflow does not schedule either")
        if last and info.data_interval == last.data_interval:
            return
        yield info
        last = info


def _ask(timetable: Any, last: Any, restriction: Any) -> Any:
    if hasattr(timetable, "next_dagrun_info_v2"):
        return timetable.next_dagrun_info_v2(last_dagrun_info=last, restriction=restriction)
    return timetable.next_dagrun_info(last_automated_data_interval=last and last.data_interval, restriction=restriction)


def _read_time(text: str | None) -> Any:
    moment: Any = text and pendulum.parse(text)
    return moment and moment.in_timezone("UTC")


def _read_interval(fields: dict[str, str]) -> Any:
    return DataInterval(_read_time(fields["Start"]), _read_time(fields["End"]))


def _read_run(fields: dict[str, str]) -> Any:
    return DagRunInfo.interval(*_read_interval(fields))._replace(run_after=_read_time(fields["RunAfter"]))


def _write_time(moment: dt.datetime) -> str:
    if moment.tzinfo is None:
        raise ValueError(f"it gave the time {moment} without a time zone")
    return moment.astimezone(dt.timezone.utc).isoformat()


def _write_run(interval: Any, run_after: dt.datetime, run_id: str = "") -> dict[str, Any]:
    start, end = map(_write_time, interval)
    return {"Start": start, "End": end, "RunAfter": _write_time(run_after), "ID": str(run_id)}
