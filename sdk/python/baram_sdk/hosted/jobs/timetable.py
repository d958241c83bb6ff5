"""Puts one question to a timetable class, as Airflow's scheduler would."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any

from airflow.timetables.base import DagRunInfo, DataInterval, TimeRestriction
from airflow.utils.types import DagRunType

from ...runtime import parsing, questions
from ...runtime.questions import read_time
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
            restriction = TimeRestriction(read_time(job["start"]), read_time(job["end"]), job["catchup"])
            return {"runs": _next_runs(timetable, restriction, question["Next"])}
        if "Backfill" in question:
            return {"runs": _backfill_runs(timetable, question["Backfill"])}
        return {"runs": [_manual_run(timetable, question["Manual"])]}
    except BaseException as error:
        return {"problem": parsing.locate(error, "", parsing.describe(error))}


def _next_runs(timetable: Any, restriction: Any, question: dict[str, Any]) -> list[dict[str, Any]]:
    def name(info: Any) -> Any:
        kind = DagRunType.SCHEDULED
        return timetable.generate_run_id(run_type=kind, run_after=info.run_after, data_interval=info.data_interval)

    last = question["Last"] and _read_run(question["Last"])
    return questions.next_runs(_following(timetable, last, restriction), question, name)


def _backfill_runs(timetable: Any, question: dict[str, Any]) -> list[dict[str, Any]]:
    if not timetable.periodic:
        raise ValueError("it is not periodic, so it has no intervals to backfill")
    restriction = TimeRestriction(read_time(question["From"]), read_time(question["To"]), True)
    return questions.backfill_runs(_following(timetable, None, restriction), question)


def _manual_run(timetable: Any, question: dict[str, Any]) -> dict[str, Any]:
    run_after = read_time(question["RunAfter"])
    interval = question["Given"] and DataInterval(*questions.read_interval(question["Given"]))
    if question["InferAt"]:
        interval = timetable.infer_manual_data_interval(run_after=read_time(question["InferAt"]))
    run_id = timetable.generate_run_id(run_type=DagRunType.MANUAL, run_after=run_after, data_interval=interval)
    return questions.write_run(interval or DataInterval.exact(run_after), run_after, run_id)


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


def _read_run(fields: dict[str, str]) -> Any:
    return DagRunInfo.interval(*questions.read_interval(fields))._replace(run_after=read_time(fields["RunAfter"]))
