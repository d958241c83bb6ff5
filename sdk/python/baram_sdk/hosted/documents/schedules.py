"""A timetable as a document's schedule. Go has Airflow's stock classes, and calls Python for any other."""

from __future__ import annotations

from typing import Any

from ...runtime import parsing, time_rules
from . import assets
from .arguments import Unsupported

_STOCK = "airflow.timetables."
_PRESETS = {"simple.OnceTimetable": "@once", "simple.ContinuousTimetable": "@continuous"}
_UNTIMED = ("simple.NullTimetable", "simple.AssetTriggeredTimetable")
_PARTITIONED = ("CronPartitionTimetable", "PartitionedAssetTimetable", "PartitionedAtRuntime", "PartitionAtRuntime")


def refuse_partitions(timetable: Any) -> None:
    kinds = {kind.__name__ for kind in type(timetable).__mro__ if kind.__module__.startswith("airflow.")}
    flags = (getattr(timetable, flag, False) for flag in ("partitioned", "partitioned_at_runtime"))
    if any(flags) or kinds.intersection(_PARTITIONED):
        what = f"{type(timetable).__name__}, which makes runs for partitions,"
        raise Unsupported(what, "schedule by time or by assets")
    if inner := getattr(timetable, "timetable", None):
        refuse_partitions(inner)


def schedule(timetable: Any, serialized: dict[str, Any], zone: str) -> Any:
    """Serialized is Airflow's own form of the timetable, and zone is the DAG's."""
    kind = serialized["__type"].removeprefix(_STOCK)
    if kind == "assets.AssetOrTimeSchedule":
        rule = _time_rule(timetable.timetable, serialized["__var"]["timetable"], zone)
    else:
        rule = _time_rule(timetable, serialized, zone)
    if condition := assets.condition(timetable):
        rule["datasets"] = condition
    if rule.keys() in ({"cron"}, {"at"}):
        (line,) = rule.values()
        return line if isinstance(line, str) else rule
    return rule or None


def _time_rule(timetable: Any, serialized: dict[str, Any], zone: str) -> dict[str, Any]:
    try:
        return _stock_rule(serialized["__type"].removeprefix(_STOCK), serialized["__var"], zone)
    except time_rules.NeedsPython:
        return time_rules.class_rule(timetable, serialized)


def _stock_rule(kind: str, data: dict[str, Any], zone: str) -> dict[str, Any]:
    if kind in _UNTIMED:
        return {}
    if kind in _PRESETS:
        return {"cron": _PRESETS[kind]}
    if kind in ("trigger.CronTriggerTimetable", "trigger.MultipleCronTriggerTimetable"):
        lines = data.get("expression") or data["expressions"]
        rule = {"at": lines, **_zone(data, zone), **time_rules.window(data)}
        immediacy = data["run_immediately"]
        return rule if immediacy is False else {**rule, "run_immediately": immediacy}
    if kind == "trigger.DeltaTriggerTimetable":
        return {"every": time_rules.span(data["delta"]), **time_rules.window(data)}
    if kind == "interval.CronDataIntervalTimetable":
        return {"cron": data["expression"], "data_intervals": True, **_zone(data, zone)}
    if kind == "interval.DeltaDataIntervalTimetable":
        return {"every": time_rules.span(data["delta"]), "data_intervals": True}
    if kind == "events.EventsTimetable":
        options = {key: data.get(key) or None for key in ("restrict_to_events", "description")}
        return {"events": data["event_dates"], **parsing.fields(options)}
    raise time_rules.NeedsPython


def _zone(data: dict[str, Any], zone: str) -> dict[str, str]:
    own = time_rules.zone(data["timezone"])
    return {} if own == zone else {"timezone": own}
