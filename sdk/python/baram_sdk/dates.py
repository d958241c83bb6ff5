"""The functions of airflow.utils.dates."""

from __future__ import annotations

import datetime as dt
import itertools
from typing import Any

from . import timezone
from .exceptions import UnsupportedError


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
