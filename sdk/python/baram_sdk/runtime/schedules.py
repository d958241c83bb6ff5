"""The fields of a document that say when a DAG runs, and when each of its tasks may start."""

from __future__ import annotations

import datetime as dt
from typing import Any

from .. import timetables
from ..baseoperator import BaseOperator
from ..configuration import conf
from ..dag import DAG
from ..datasets import Asset, DatasetAlias, encode_dataset_condition
from ..exceptions import UnsupportedError
from ..helpers import as_list
from ..operators.marker import ExternalTaskMarker
from ..states import NOTSET
from ..timetables import DatasetOrTimeSchedule, DatasetTriggeredTimetable, Timetable
from ..timezone import as_datetime
from . import parsing, time_rules, weights

_STOCK = "airflow.timetables."
_PRESETS = {"simple.OnceTimetable": "@once", "simple.ContinuousTimetable": "@continuous"}
_UNTIMED = ("simple.NullTimetable", "simple.DatasetTriggeredTimetable")


def bounds(dag: DAG) -> tuple[dt.datetime | None, dt.datetime | None]:
    """Returns the first and the last date of a DAG's schedule."""
    start, end, _ = dag._time_restriction
    if not dag.tasks:  # No task has taken up the dates of default_args.
        start = start or as_datetime(dag.default_args.get("start_date"), dag.timezone)
        end = end or as_datetime(dag.default_args.get("end_date"), dag.timezone)
    return start, end


def has_plain_intervals(dag: DAG) -> bool:
    """Tells whether the ticks that Go finds on either side of a logical date are Airflow's prev_ds and next_ds."""
    timetable = dag.timetable
    if type(timetable) is timetables.DeltaDataIntervalTimetable:
        return isinstance(timetable._delta, dt.timedelta)
    return type(timetable) is timetables.CronDataIntervalTimetable


def of_dag(dag: DAG, start_date: dt.datetime | None) -> dict[str, Any]:
    timetable = dag.timetable
    dag._check_schedule_is_consistent()
    # Airflow 2 would catch up by default. Only a file or a setting that asks for it gets that flood of runs.
    has_setting = conf.written("scheduler", "catchup_by_default") is not None
    is_chosen = dag._catchup is not None or (has_setting and start_date is not None)
    rule = {} if dag.schedule is NOTSET and not start_date else _time_rule(dag, _timed_part(timetable))
    repeats = rule and rule.get("cron") not in _PRESETS.values()
    zone = rule.pop("timezone", None) or parsing.zone_name(dag.timezone)
    if condition := _condition(timetable):
        rule["datasets"] = condition
    return {
        "schedule": rule["cron"] if rule.keys() == {"cron"} else rule or None,
        "timezone": zone,
        "start_date": parsing.storable(start_date),
        "catchup": bool(is_chosen and dag.catchup),
        "fill_gaps": bool(repeats and not is_chosen and dag.catchup) or None,
    }


def _timed_part(timetable: Timetable) -> Timetable:
    if type(timetable) is DatasetOrTimeSchedule:
        timetable.validate()
        return timetable.timetable
    return timetable


def _time_rule(dag: DAG, timetable: Timetable) -> dict[str, Any]:
    if type(timetable) is DatasetTriggeredTimetable:
        return {}
    serialized = timetables.encode_timetable(timetable)
    try:
        return _stock_rule(dag, timetable, serialized["__type"].removeprefix(_STOCK), serialized["__var"])
    except time_rules.NeedsPython:
        dag._check_timetable()
        return time_rules.class_rule(timetable, serialized)


def _stock_rule(dag: DAG, timetable: Timetable, kind: str, data: dict[str, Any]) -> dict[str, Any]:
    if kind in _UNTIMED:
        return {}
    if kind in _PRESETS:
        return {"cron": _PRESETS[kind]}
    if kind == "interval.CronDataIntervalTimetable":
        return {"cron": _as_written(dag, data["expression"]), "timezone": time_rules.zone(data["timezone"])}
    if kind == "trigger.CronTriggerTimetable":
        line = _as_written(dag, data["expression"])
        return {"at": line, "timezone": time_rules.zone(data["timezone"]), **time_rules.window(data)}
    if kind == "trigger.DeltaTriggerTimetable":
        return {"every": time_rules.span(data["delta"]), "data_intervals": False, **time_rules.window(data)}
    if kind == "interval.DeltaDataIntervalTimetable":
        every = time_rules.span(data["delta"])
        if isinstance(every, str) and not dag.catchup:  # Airflow 2 then finds the latest interval by months of 30 days.
            raise time_rules.NeedsPython
        return {"every": every}
    if kind == "events.EventsTimetable":
        return _events_rule(timetable, data)
    raise time_rules.NeedsPython


def _as_written(dag: DAG, expression: str) -> str:
    """Keeps a preset, which a timetable has turned into its cron line."""
    written = dag.schedule
    return written if isinstance(written, str) and timetables.cron_presets.get(written) == expression else expression


def _events_rule(timetable: Any, data: dict[str, Any]) -> dict[str, Any]:
    dates = timetable.event_dates
    if any(getattr(date, "tzinfo", None) is None for date in dates):
        raise ValueError("each date of an EventsTimetable needs a time zone, as pendulum.datetime gives it")
    if dates != sorted(dates):  # With presorted=True, Airflow goes through them as they stand.
        raise time_rules.NeedsPython
    options = {
        "restrict_to_events": bool(data["restrict_to_events"]) or None,
        "description": timetable.description or None,
    }
    return {"events": [date.isoformat() for date in dates], **parsing.fields(options)}


def _condition(timetable: Timetable) -> Any:
    """Returns what must be updated for a run to start. As in Airflow, datasets start no other kind of timetable."""
    if not isinstance(timetable, DatasetTriggeredTimetable):
        return None
    kind = type(timetable)
    for method in ("data_interval_for_events", "generate_run_id"):
        if not getattr(kind, method).__module__.startswith(timetables.__name__):
            raise UnsupportedError(
                f"the {method} of {kind.__name__} is not supported, since Baram itself dates and names "
                "the runs that datasets start: remove the method"
            )
    written = _write(encode_dataset_condition(timetable.dataset_condition))
    return None if written in ({"all": []}, {"any": []}) else written


def _write(encoded: dict[str, Any]) -> Any:
    kind = encoded["__type"]
    if kind == "dataset":
        return {"uri": encoded["uri"], "extra": parsing.plain(encoded["extra"])} if encoded["extra"] else encoded["uri"]
    if kind == "dataset_alias":
        return {"alias": encoded["name"]}
    return {kind.removeprefix("dataset_"): [_write(part) for part in encoded["objects"]]}


def _datasets(lineage: Any) -> list[Any]:
    """Returns a task's inlets or outlets, without the other objects that they may have for lineage."""
    datasets = (item for item in as_list(lineage) if isinstance(item, Asset | DatasetAlias))
    return [_write(encode_dataset_condition(dataset)) for dataset in datasets]


def _marker(task: BaseOperator) -> dict[str, Any] | None:
    """As in Airflow, a clear follows a class by its name, and so passes over a subclass that has another."""
    kind = getattr(task, "operator_class", type(task))
    if not (issubclass(kind, ExternalTaskMarker) and kind.__name__ == "ExternalTaskMarker"):
        return None
    if not isinstance(task, ExternalTaskMarker):
        raise UnsupportedError(f"the ExternalTaskMarker {task.task_id!r} cannot be mapped: make one for each target")
    return {
        "dag_id": task.external_dag_id,
        "task_id": task.external_task_id,
        "logical_date": task.execution_date,
        "recursion_depth": task.recursion_depth,
    }


def _may_predate_start(timetable: Timetable) -> bool:
    """Tells whether a scheduled run's logical date can lie before the DAG's start_date."""
    is_stock = type(timetable).__module__.startswith(f"{timetables.__name__}.")
    return not is_stock or bool(getattr(timetable, "_interval", None))


def of_task(task: BaseOperator) -> dict[str, Any]:
    has_past = task.depends_on_past or task.wait_for_downstream
    # Airflow gives such a run no tasks. Each task's own start_date has it skipped there.
    own_start = {"start_date": parsing.storable(task.start_date)}
    return {
        **(own_start if _may_predate_start(_timed_part(task.dag.timetable)) else {}),
        **weights.of_task(task),
        "ignore_first_depends_on_past": False if has_past and not task.ignore_first_depends_on_past else None,
        "clears": _marker(task),
        "inlets": _datasets(task.inlets),
        "outlets": _datasets(task.outlets),
    }
