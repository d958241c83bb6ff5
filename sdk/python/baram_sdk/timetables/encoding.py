"""A timetable and its parts as JSON data, in Airflow's form."""

from __future__ import annotations

import datetime as dt
import importlib
from typing import Any

from dateutil.relativedelta import relativedelta, weekday

from .. import registered
from ..timezone import parse_timezone
from .base import Timetable
from .steps import Delta

# By class, the module of airflow.timetables that has it.
_STOCK = {
    "ContinuousTimetable": "simple",
    "CronDataIntervalTimetable": "interval",
    "CronTriggerTimetable": "trigger",
    "DatasetOrTimeSchedule": "datasets",
    "DatasetTriggeredTimetable": "simple",
    "DeltaDataIntervalTimetable": "interval",
    "DeltaTriggerTimetable": "trigger",
    "EventsTimetable": "events",
    "NullTimetable": "simple",
    "OnceTimetable": "simple",
}
_STOCK_NAMES = {name: f"airflow.timetables.{module}.{name}" for name, module in _STOCK.items()}


def encode_timetable(var: Timetable) -> dict[str, Any]:
    kind = type(var)
    if kind.__module__.startswith(f"{__package__}.") and kind.__name__ in _STOCK_NAMES:
        name = _STOCK_NAMES[kind.__name__]
    else:
        name = registered.name_of(kind, "timetables")
    return {"__type": name, "__var": var.serialize()}


def decode_timetable(var: dict[str, Any]) -> Timetable:
    name = var["__type"]
    if name in _STOCK_NAMES.values():
        kind = getattr(importlib.import_module(__package__), name.rpartition(".")[2])
    else:
        kind = registered.find(name, "timetables")
    timetable: Timetable = kind.deserialize(var["__var"])
    return timetable


def encode_timezone(var: Any) -> str | int:
    """Returns a zone's name, or the seconds of a fixed offset."""
    if name := getattr(var, "key", None) or getattr(var, "zone", None):  # Those of zoneinfo and of pytz.
        return str(name)
    offset = getattr(var, "offset", None)
    if offset is None and hasattr(var, "name"):  # That of pendulum 2.
        return str(var.name)
    return int(var.utcoffset(None).total_seconds()) or "UTC"


def decode_timezone(var: str | int) -> Any:
    return parse_timezone(var)


def encode_relativedelta(var: relativedelta) -> dict[str, Any]:
    parts = {name: value for name, value in vars(var).items() if value and not name.startswith("_")}
    if day := var.weekday:
        parts["weekday"] = [day.weekday, day.n] if day.n else [day.weekday]
    return parts


def decode_relativedelta(var: dict[str, Any]) -> relativedelta:
    day = {"weekday": weekday(*var["weekday"])} if "weekday" in var else {}
    return relativedelta(**{**var, **day})


def encode_delta(delta: Delta) -> float | dict[str, Any]:
    return delta.total_seconds() if isinstance(delta, dt.timedelta) else encode_relativedelta(delta)


def decode_delta(encoded: float | dict[str, Any]) -> Delta:
    return decode_relativedelta(encoded) if isinstance(encoded, dict) else dt.timedelta(seconds=encoded)
