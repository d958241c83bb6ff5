"""Dates and times. A naive one is taken as UTC, or as Airflow's [core] default_timezone where that is set."""

from __future__ import annotations

import datetime as dt
from typing import Any

import pendulum

from .configuration import conf

utc = pendulum.timezone("UTC")


def default_timezone() -> Any:
    name = conf.get("core", "default_timezone")
    return pendulum.now().timezone if name == "system" else parse_timezone(name)


def parse_timezone(name: str | int) -> Any:
    return utc if name == "utc" else pendulum.timezone(name)


def utcnow() -> dt.datetime:
    return dt.datetime.now(utc)


def is_localized(value: dt.datetime) -> bool:
    return value.utcoffset() is not None


def is_naive(value: dt.datetime) -> bool:
    return value.utcoffset() is None


def make_aware(value: Any, timezone: dt.tzinfo | None = None) -> Any:
    if value is None:
        return None
    if is_localized(value):
        raise ValueError(f"{value} already has a time zone")
    # As in Airflow, a time that a clock change repeats is its second occurrence, and one that it skips moves forward.
    zone, value = timezone or default_timezone(), value.replace(fold=1)
    convert = getattr(zone, "localize", None) or getattr(zone, "convert", None)  # Those of pytz and of pendulum.
    return convert(value) if convert else value.replace(tzinfo=zone)


def make_naive(value: dt.datetime, timezone: dt.tzinfo | None = None) -> dt.datetime:
    if is_naive(value):
        raise ValueError(f"{value} has no time zone to convert from")
    local = value.astimezone(timezone or default_timezone())
    return dt.datetime.combine(local.date(), local.time())


def coerce_datetime(v: dt.datetime | None, tz: dt.tzinfo | None = None) -> Any:
    if v is None or (isinstance(v, pendulum.DateTime) and v.tzinfo):
        return v
    return pendulum.instance(v if is_localized(v) else make_aware(v, tz))


def convert_to_utc(value: dt.datetime | None) -> Any:
    if value is None:
        return None
    aware = value if is_localized(value) else pendulum.instance(value, default_timezone())
    return pendulum.instance(aware.astimezone(utc))


def datetime(*args: Any, **kwargs: Any) -> dt.datetime:
    kwargs.setdefault("tzinfo", default_timezone())
    return dt.datetime(*args, **kwargs)


def parse(string: str, timezone: Any = None, *, strict: bool = False) -> Any:
    return pendulum.parse(string, tz=timezone or default_timezone(), strict=strict)


def from_timestamp(timestamp: float, tz: Any = utc) -> pendulum.DateTime:
    return pendulum.from_timestamp(timestamp, local_timezone() if str(tz).lower() == "local" else tz)


def local_timezone() -> Any:
    return pendulum.now().timezone


def utc_epoch() -> dt.datetime:
    return dt.datetime(1970, 1, 1, tzinfo=utc)


def td_format(td_object: dt.timedelta | float | None) -> str | None:
    """Writes a duration such as 1d:2h:3M:4s, with months of 30 days."""
    if not td_object:
        return None
    span = td_object if isinstance(td_object, dt.timedelta) else dt.timedelta(seconds=max(int(td_object), 0))
    months, days = divmod(span.days, 30)
    years, months = divmod(max(months, 0), 12)
    hours, seconds = divmod(span.seconds, 3600)
    minutes, seconds = divmod(seconds, 60)
    counts = {"y": years, "m": months, "d": days, "h": hours, "M": minutes, "s": seconds}
    return ":".join(f"{count}{letter}" for letter, count in counts.items() if count) or "<1s"


def days_ago(n: int, hour: int = 0, minute: int = 0, second: int = 0, microsecond: int = 0) -> dt.datetime:
    today = utcnow()  # In Airflow 2.11 it is UTC, whatever the default time zone.
    return today.replace(hour=hour, minute=minute, second=second, microsecond=microsecond) - dt.timedelta(days=n)


def as_timedelta(value: dt.timedelta | float) -> dt.timedelta:
    """Takes a number as seconds."""
    return value if isinstance(value, dt.timedelta) else dt.timedelta(seconds=value)


def as_datetime(value: Any, tz: Any = None) -> Any:
    """Takes None, text, a date or a datetime, as the start_date of a DAG or a task may be."""
    if isinstance(value, str):
        return parse(value, tz)
    if isinstance(value, dt.date) and not isinstance(value, dt.datetime):
        value = dt.datetime.combine(value, dt.time())
    return coerce_datetime(value, tz)
