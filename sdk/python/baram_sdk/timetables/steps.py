"""The two ways to step from one time to the next. Teams' classes call these methods, so they have Airflow's names."""

from __future__ import annotations

import datetime as dt
from typing import Any, TypeAlias

from dateutil.relativedelta import relativedelta
from pendulum import DateTime

from ..exceptions import AirflowTimetableInvalid
from ..timezone import convert_to_utc, make_aware, make_naive, parse_timezone
from . import cron as cron_lines

Delta: TypeAlias = dt.timedelta | relativedelta


def _in_utc(moment: dt.datetime) -> DateTime:
    converted: DateTime = convert_to_utc(moment)
    return converted


class CronMixin:
    def __init__(self, cron: str, timezone: Any) -> None:
        self._expression = cron_lines.cron_presets.get(cron, cron)
        self._timezone = parse_timezone(timezone) if isinstance(timezone, str) else timezone

    def __eq__(self, other: Any) -> bool:
        if not isinstance(other, type(self)):
            return NotImplemented
        return (self._expression, self._timezone) == (other._expression, other._timezone)

    @property
    def summary(self) -> str:
        return self._expression

    def validate(self) -> None:
        try:
            cron_lines.parse(self._expression)
        except ValueError as error:
            raise AirflowTimetableInvalid(f"cron {self._expression!r}: {error}") from None

    def _get_next(self, current: DateTime) -> DateTime:
        return self._step(current, 1)

    def _get_prev(self, current: DateTime) -> DateTime:
        return self._step(current, -1)

    def _step(self, current: DateTime, direction: int) -> DateTime:
        line = cron_lines.parse(self._expression)
        wall = make_naive(current, self._timezone)
        tick = line.nearest(wall, direction)
        if line.covers_every_hour:  # It keeps its pace through a clock change, where any other keeps its time of day.
            return _in_utc(current) + (tick - wall)
        return _in_utc(make_aware(tick, self._timezone))

    def _align_to_next(self, current: DateTime) -> DateTime:
        following = self._get_next(current)
        return current if self._get_prev(following) == current else following

    def _align_to_prev(self, current: DateTime) -> DateTime:
        previous = self._get_prev(current)
        return current if self._get_next(previous) == current else previous


class DeltaMixin:
    def __init__(self, delta: Delta) -> None:
        self._delta = delta

    @property
    def summary(self) -> str:
        return str(self._delta)

    def validate(self) -> None:
        moment = dt.datetime.now()
        if moment + self._delta <= moment:
            raise AirflowTimetableInvalid(f"a schedule's interval must be positive, not {self._delta!r}")

    def _get_next(self, current: DateTime) -> DateTime:
        return _in_utc(current + self._delta)

    def _get_prev(self, current: DateTime) -> DateTime:
        return _in_utc(current - self._delta)

    def _align_to_next(self, current: DateTime) -> DateTime:
        return current

    def _align_to_prev(self, current: DateTime) -> DateTime:
        return current
