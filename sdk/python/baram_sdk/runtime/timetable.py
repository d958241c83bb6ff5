"""Puts one question to a timetable class, as Airflow 2's scheduler would."""

from __future__ import annotations

import collections
import itertools
from collections.abc import Callable, Iterator
from typing import Any

from ..states import DagRunType
from ..timetables import DagRunInfo, DataInterval, TimeRestriction, Timetable, decode_timetable
from ..timetables.base import now
from ..timezone import coerce_datetime
from . import parsing, questions
from .questions import Run, read_time

# How many runs of the past are walked through to find the latest. Beyond that, the class's own catchup=False chooses.
_MOST_PASSED_OVER = 10_000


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
    """Yields the runs of a DAG that catches up, without those before the latest that is due."""
    present = now()
    endless = _following(timetable, None, restriction._replace(latest=None))
    due = itertools.takewhile(lambda info: info.run_after <= present, endless)
    latest_two = collections.deque(itertools.islice(due, _MOST_PASSED_OVER), maxlen=2)
    if restriction.earliest is not None and next(due, None) is None:
        yield from _following(timetable, latest_two[0].data_interval if len(latest_two) == 2 else None, restriction)
    elif first := next(_following(timetable, None, restriction._replace(catchup=False)), None):
        yield first
        yield from _following(timetable, first.data_interval, restriction)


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
