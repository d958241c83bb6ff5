"""The parts of a serialized timetable that both Airflows write alike, as a document has them."""

from __future__ import annotations

import datetime as dt
import json
from typing import Any

from . import parsing

_FIXED_LENGTHS = ("days", "hours", "minutes", "seconds", "microseconds")


class NeedsPython(Exception):
    """Go's timetables cannot give these dates."""


def span(encoded: float | dict[str, Any]) -> float | str:
    """Reads seconds, or the parts of a relativedelta."""
    if not isinstance(encoded, dict):
        if encoded < 0:
            raise NeedsPython
        return encoded
    if not encoded.keys() <= {"years", "months", *_FIXED_LENGTHS} or any(part < 0 for part in encoded.values()):
        raise NeedsPython
    months = 12 * encoded.get("years", 0) + encoded.get("months", 0)
    seconds = dt.timedelta(**{unit: encoded.get(unit, 0) for unit in _FIXED_LENGTHS}).total_seconds()
    return f"{months}mo{seconds:f}s" if months else seconds


def window(data: dict[str, Any]) -> dict[str, Any]:
    return {"interval": span(data["interval"])} if data["interval"] else {}


def zone(written: str | int) -> str:
    """Reads a zone's name, or the seconds of an offset."""
    return parsing.zone_name(written if isinstance(written, str) else dt.timezone(dt.timedelta(seconds=written)))


def class_rule(timetable: Any, serialized: dict[str, Any]) -> dict[str, Any]:
    """Returns the schedule of a timetable that runs in Python."""
    # Airflow keeps the data as JSON too, and refuses what has no such form.
    data = json.loads(json.dumps(serialized["__var"], allow_nan=False))
    description = getattr(timetable, "description", None) or getattr(timetable, "summary", None)
    return {
        "timetable": {"class": serialized["__type"], "data": data},
        **parsing.fields({"description": description or None}),
    }
