"""The functions of airflow.utils.dates."""

from __future__ import annotations

import bisect
import datetime as dt
import itertools
from collections.abc import Collection
from typing import Any

from . import timezone
from .exceptions import UnsupportedError

_FIRST_MOMENT = dt.datetime.min.replace(tzinfo=timezone.utc)
_SECONDS_IN = {"minutes": 60, "hours": 60 * 60, "days": 24 * 60 * 60}


def date_range(
    start_date: dt.datetime, end_date: dt.datetime | None = None, num: int | None = None, delta: Any = None
) -> list[dt.datetime]:
    """Returns the dates a delta apart from start_date: up to end_date, or num of them, backwards if num is negative."""
    if not delta:
        return []
    if isinstance(delta, str):
        raise UnsupportedError("date_range with a cron line is not supported: use dag.iter_dagrun_infos_between")
    if end_date and (num or start_date > end_date):
        raise ValueError("date_range takes either num, or an end_date that is not before start_date")
    step = -abs(delta) if num and num < 0 else abs(delta)
    moments = itertools.accumulate(itertools.repeat(step), lambda moment, step: moment + step, initial=start_date)
    dates = (timezone.make_aware(moment) if timezone.is_naive(moment) else moment for moment in moments)
    if num:
        return sorted(itertools.islice(dates, abs(num)))
    end = timezone.coerce_datetime(end_date or timezone.utcnow())
    return list(itertools.takewhile(lambda date: date <= end, dates))


def parse_execution_date(execution_date_str: str) -> Any:
    return timezone.parse(execution_date_str)


def datetime_to_nano(datetime: dt.datetime) -> int:
    return int(datetime.timestamp() * 1_000_000_000)


def round_time(dt: Any, delta: Any, start_date: Any = _FIRST_MOMENT) -> Any:
    """Returns the time nearest to dt that is a whole number of deltas after start_date. Of two, it is the later."""
    if isinstance(delta, str):
        raise UnsupportedError("round_time with a cron line is not supported: use dag.previous_schedule")
    moment = dt.replace(microsecond=0)
    bound = 1
    while start_date + bound * delta < moment:
        bound *= 2
    steps = max(1, bisect.bisect_left(range(bound), moment, key=lambda count: start_date + count * delta))
    earlier, later = start_date + (steps - 1) * delta, start_date + steps * delta
    return later if later - moment <= moment - earlier else earlier


def infer_time_unit(time_seconds_arr: Collection[float]) -> str:
    if not time_seconds_arr:
        return "hours"
    longer = [unit for unit, seconds in _SECONDS_IN.items() if max(time_seconds_arr) > 2 * seconds]
    return longer[-1] if longer else "seconds"


def scale_time_units(time_seconds_arr: Collection[float], unit: str) -> list[float]:
    return [seconds / _SECONDS_IN.get(unit, 1) for seconds in time_seconds_arr]
