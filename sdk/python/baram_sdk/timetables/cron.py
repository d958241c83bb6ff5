"""Cron lines in the dialect of croniter, which Airflow uses. The scheduler has internal/dag/timetable."""

from __future__ import annotations

import datetime as dt
import functools
from collections.abc import Iterator
from typing import NamedTuple

cron_presets = {
    "@hourly": "0 * * * *",
    "@daily": "0 0 * * *",
    "@weekly": "0 0 * * 0",
    "@monthly": "0 0 1 * *",
    "@quarterly": "0 0 1 */3 *",
    "@yearly": "0 0 1 1 *",
}
_ALL_PRESETS = {**cron_presets, "@midnight": "0 0 * * *", "@annually": "0 0 1 1 *"}

_DAY = dt.timedelta(days=1)
# Within 28 years every date falls on every weekday, so a line that has not fired by then never does.
_MOST_DAYS = 28 * 366
# Stands for the last day of a month, and for the last of its weekdays of one name.
_LAST = 0


class _Field(NamedTuple):
    name: str
    low: int
    high: int
    words: tuple[str, ...] = ()

    def read(self, column: str) -> set[int]:
        return {number for item in column.split(",") for number in self.read_item(item)}

    def read_item(self, item: str) -> list[int]:
        """Reads *, a or a-b, each with an optional /step. A range may wrap round, as in 22-1."""
        span, has_step, step = item.partition("/")
        if has_step and not (step.isdecimal() and int(step)):
            raise ValueError(f"the step in {item!r} must be a whole number above 0")
        first, is_range, last = span.partition("-")
        if span == "*":
            low, high = self.low, self.high
        elif is_range:
            low, high = self._number(first), self.high if self is _DAYS and last == "L" else self._number(last)
        else:
            low = self._number(first)
            high = self.high if has_step else low
        size = self.high - self.low + 1
        numbers = range(low, high + 1 + (size if high < low else 0), int(step or 1))
        return [self.low + (number - self.low) % size for number in numbers]

    def _number(self, text: str) -> int:
        if text in self.words:
            return self.low + self.words.index(text)
        high = 7 if self is _WEEKDAYS else self.high  # Sunday is 0 or 7.
        if not (text.isdecimal() and self.low <= int(text) <= high):
            raise ValueError(f"{text!r} is not allowed in the {self.name} field: use {self.low}-{high}")
        return int(text)


_SECONDS = _Field("second", 0, 59)
_MINUTES = _Field("minute", 0, 59)
_HOURS = _Field("hour", 0, 23)
_DAYS = _Field("day-of-month", 1, 31)
_MONTHS = _Field("month", 1, 12, tuple("JAN FEB MAR APR MAY JUN JUL AUG SEP OCT NOV DEC".split()))
_WEEKDAYS = _Field("day-of-week", 0, 6, tuple("SUN MON TUE WED THU FRI SAT".split()))


def _read_days(column: str) -> set[int]:
    return {day for item in column.split(",") for day in ([_LAST] if item == "L" else _DAYS.read_item(item))}


def _read_weekdays(column: str) -> Iterator[tuple[int, int | None]]:
    """Yields each weekday, with which of its kind in the month it must be, or None for all."""
    for item in column.split(","):
        weekdays, has_week, written = item.partition("#")
        week = None
        if has_week:
            if written not in ("1", "2", "3", "4", "5"):
                raise ValueError(f"the week after # must be 1-5, not {written!r}")
            week = int(written)
        elif item.startswith("L"):
            weekdays, week = item[1:], _LAST
        for weekday in _WEEKDAYS.read_item(weekdays):
            yield weekday, week


def _restricts(column: str, other: str, lists_all: bool) -> bool:
    """A day column that lists every day is still a restriction to croniter, unless the other one has a star."""
    return column != "*" and not (lists_all and "*" in other)


class CronLine:
    """Matches wall times, and knows nothing of zones."""

    def __init__(self, line: str) -> None:
        columns = _ALL_PRESETS.get(line.strip().lower(), line).upper().split()
        if len(columns) not in (5, 6):
            raise ValueError(f"it needs five fields, or six with seconds, not {len(columns)}")
        minutes, hours, days, months, weekdays, seconds = [*columns, "0"][:6]
        days, weekdays = ("*" if column == "?" else column for column in (days, weekdays))
        self._seconds = sorted(_SECONDS.read(seconds))
        self._minutes = sorted(_MINUTES.read(minutes))
        self._hours = sorted(_HOURS.read(hours))
        self._months = _MONTHS.read(months)
        self._days = _read_days(days)
        self._weekdays = set(_read_weekdays(weekdays))
        lists_all_days = self._days >= _DAYS.read("*")
        lists_all_weekdays = self._weekdays >= set(_read_weekdays("*"))
        self._either_day = _restricts(days, weekdays, lists_all_days) and _restricts(weekdays, days, lists_all_weekdays)
        self.covers_every_hour = len(self._hours) == 24

    def nearest(self, wall: dt.datetime, direction: int) -> dt.datetime:
        """Returns the first matching time strictly after wall, or with the direction -1 before it."""
        day = wall.date()
        for _ in range(_MOST_DAYS):
            if self._fires_on(day):
                for tick in self._ticks_on(day, wall, direction):
                    if (tick - wall) * direction > dt.timedelta():
                        return tick
            day += direction * _DAY
        raise ValueError("it never fires")

    def _ticks_on(self, day: dt.date, wall: dt.datetime, direction: int) -> Iterator[dt.datetime]:
        for hour in self._hours[::direction]:
            if day == wall.date() and (hour - wall.hour) * direction < 0:
                continue
            for minute in self._minutes[::direction]:
                for second in self._seconds[::direction]:
                    yield dt.datetime(day.year, day.month, day.day, hour, minute, second)

    def _fires_on(self, day: dt.date) -> bool:
        if day.month not in self._months:
            return False
        by_date = day.day in self._days or (_LAST in self._days and (day + _DAY).month != day.month)
        weeks = [None, (day.day + 6) // 7]
        if (day + 7 * _DAY).month != day.month:
            weeks.append(_LAST)
        by_weekday = any((day.isoweekday() % 7, week) in self._weekdays for week in weeks)
        return by_date or by_weekday if self._either_day else by_date and by_weekday


@functools.lru_cache(maxsize=256)
def parse(line: str) -> CronLine:
    return CronLine(line)
