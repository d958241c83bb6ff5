"""A timetable as a document's schedule. Go has Airflow's stock classes, and calls Python for any other."""

from __future__ import annotations

import datetime as dt
import json
from typing import Any

from ...runtime import parsing
from . import assets
from .arguments import Unsupported

_STOCK = "airflow.timetables."
_PRESETS = {"simple.OnceTimetable": "@once", "simple.ContinuousTimetable": "@continuous"}
_UNTIMED = ("simple.NullTimetable", "simple.AssetTriggeredTimetable")
_PARTITIONED = ("CronPartitionTimetable", "PartitionedAssetTimetable", "PartitionedAtRuntime", "PartitionAtRuntime")
_FIXED_LENGTHS = ("days", "hours", "minutes", "seconds", "microseconds")


class _NeedsPython(Exception):
    """Go's timetables have no such span."""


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
    name, data = serialized["__type"], serialized["__var"]
    try:
        return _stock_rule(name.removeprefix(_STOCK), data, zone)
    except _NeedsPython:
        description = getattr(timetable, "description", None) or getattr(timetable, "summary", None)
        return {
            "timetable": {"class": name, "data": _as_stored(data)},
            **parsing.fields({"description": description or None}),
        }


def _as_stored(data: Any) -> Any:
    """Airflow keeps it as JSON too, and refuses what has no such form."""
    return json.loads(json.dumps(data, allow_nan=False))


def _stock_rule(kind: str, data: dict[str, Any], zone: str) -> dict[str, Any]:
    if kind in _UNTIMED:
        return {}
    if kind in _PRESETS:
        return {"cron": _PRESETS[kind]}
    if kind in ("trigger.CronTriggerTimetable", "trigger.MultipleCronTriggerTimetable"):
        lines = data.get("expression") or data["expressions"]
        rule = {"at": lines, **_zone(data, zone), **_window(data)}
        immediacy = data["run_immediately"]
        return rule if immediacy is False else {**rule, "run_immediately": immediacy}
    if kind == "trigger.DeltaTriggerTimetable":
        return {"every": _span(data["delta"]), **_window(data)}
    if kind == "interval.CronDataIntervalTimetable":
        return {"cron": data["expression"], "data_intervals": True, **_zone(data, zone)}
    if kind == "interval.DeltaDataIntervalTimetable":
        return {"every": _span(data["delta"]), "data_intervals": True}
    if kind == "events.EventsTimetable":
        options = {key: data.get(key) or None for key in ("restrict_to_events", "description")}
        return {"events": data["event_dates"], **parsing.fields(options)}
    raise _NeedsPython


def _zone(data: dict[str, Any], zone: str) -> dict[str, str]:
    written = data["timezone"]
    own = parsing.zone_name(written if isinstance(written, str) else dt.timezone(dt.timedelta(seconds=written)))
    return {} if own == zone else {"timezone": own}


def _window(data: dict[str, Any]) -> dict[str, Any]:
    return {"interval": _span(data["interval"])} if data["interval"] else {}


def _span(encoded: float | dict[str, Any]) -> float | str:
    """Reads seconds, or the parts of a relativedelta."""
    if not isinstance(encoded, dict):
        if encoded < 0:
            raise _NeedsPython
        return encoded
    if not encoded.keys() <= {"years", "months", *_FIXED_LENGTHS} or any(part < 0 for part in encoded.values()):
        raise _NeedsPython
    months = 12 * encoded.get("years", 0) + encoded.get("months", 0)
    seconds = dt.timedelta(**{unit: encoded.get(unit, 0) for unit in _FIXED_LENGTHS}).total_seconds()
    return f"{months}mo{seconds:f}s" if months else seconds
