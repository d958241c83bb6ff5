"""Puts one question to a timetable class, as Airflow 2's scheduler would."""

from __future__ import annotations

import datetime as dt
import itertools
from collections.abc import Callable, Iterator
from typing import Any

from ..states import DagRunType
from ..timetables import DagRunInfo, DataInterval, TimeRestriction, Timetable, decode_timetable
from ..timetables.base import now
from ..timezone import coerce_datetime
from . import parsing, questions
from .questions import Run, read_time

# A class that looks up holidays may take 10 ms for each run, so not all of the past can be walked through.
# The number is a multiple of the length of most patterns of runs.
_RUNS_IN_A_STRIDE = 120


def run(job: dict[str, Any], loaded: Callable[[], None]) -> dict[str, Any]:
    parsing.limit(job)
    question = job["question"]
    try:
        timetable = decode_timetable({"__type": job["class"], "__var": job["data"] or {}})
        loaded()
        if "Next" in question:
            return {"runs": _next_runs(timetable, job, question["Next"])}
        if "Backfill" in question:
            asked = question["Backfill"]
            restriction = TimeRestriction(read_time(asked["From"]), read_time(asked["To"]), catchup=True)
            return {"runs": questions.backfill_runs(_following(timetable, None, restriction), asked)}
        return {"runs": [_manual_run(timetable, question["Manual"])]}
    except BaseException as error:
        return {"problem": parsing.locate(error, "", parsing.describe(error))}


def _next_runs(timetable: Timetable, job: dict[str, Any], question: dict[str, Any]) -> list[Run]:
    def name(info: DagRunInfo) -> str:
        kind = DagRunType.SCHEDULED
        return timetable.generate_run_id(
            run_type=kind, logical_date=info.logical_date, data_interval=info.data_interval
        )

    if not timetable.can_be_scheduled:
        return []
    last = question["Last"] and DataInterval(*questions.read_interval(question["Last"]))
    restriction = TimeRestriction(read_time(job["start"]), read_time(job["end"]), job["catchup"] or job["fill_gaps"])
    if last or job["catchup"] or not job["fill_gaps"]:
        return questions.next_runs(_following(timetable, last, restriction), question, name)
    return questions.next_runs(_from_latest(timetable, restriction), question, name)


def _from_latest(timetable: Timetable, restriction: TimeRestriction) -> Iterator[DagRunInfo]:
    """Yields the runs of a DAG that catches up, without those before the latest that is due.

    The class is never asked with catchup=False. Airflow has never asked it so, and its own example fails then.
    """
    restriction = restriction._replace(earliest=_recent_start(timetable, restriction.earliest))
    due = list(_due_since(timetable, restriction.earliest))
    return _following(timetable, due[-2].data_interval if len(due) > 1 else None, restriction)


def _recent_start(timetable: Timetable, start: Any) -> Any:
    """Moves an old start date on by whole strides, so that a class which counts from it keeps its times."""
    due = list(itertools.islice(_due_since(timetable, start), _RUNS_IN_A_STRIDE + 1))
    if start is None or len(due) <= _RUNS_IN_A_STRIDE:
        return start
    stride = due[-1].logical_date.timestamp() - due[0].logical_date.timestamp()
    if stride <= 0:
        return start
    strides = (now().timestamp() - due[-1].run_after.timestamp()) // stride
    return start + dt.timedelta(seconds=strides * stride)


def _due_since(timetable: Timetable, start: Any) -> Iterator[DagRunInfo]:
    present = now()
    runs = _following(timetable, None, TimeRestriction(start, latest=None, catchup=True))
    return itertools.takewhile(lambda info: info.run_after <= present, runs)


def _following(timetable: Timetable, last: DataInterval | None, restriction: TimeRestriction) -> Iterator[DagRunInfo]:
    while info := timetable.next_dagrun_info(last_automated_data_interval=last, restriction=restriction):
        if info.run_after.tzinfo is None or any(moment.tzinfo is None for moment in info.data_interval):
            raise ValueError(f"it gave the run at {info.run_after} without a time zone")
        # Airflow hands a class its last interval from the database, so in UTC, whatever zone the class gave it in.
        interval = DataInterval(*(coerce_datetime(moment).in_timezone("UTC") for moment in info.data_interval))
        if interval == last:
            return
        yield DagRunInfo(info.run_after, interval)
        last = interval


def _manual_run(timetable: Timetable, question: dict[str, Any]) -> Run:
    date = read_time(question["LogicalDate"])
    if question["Given"]:
        interval = DataInterval(*questions.read_interval(question["Given"]))
    else:
        interval = timetable.infer_manual_data_interval(run_after=date)
    run_id = timetable.generate_run_id(run_type=DagRunType.MANUAL, logical_date=date, data_interval=interval)
    return questions.write_run(interval, read_time(question["RunAfter"]), run_id)
