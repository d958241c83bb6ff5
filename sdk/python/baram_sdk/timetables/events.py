"""The timetable that lists its runs."""

from __future__ import annotations

import datetime as dt
from collections.abc import Iterable
from typing import Any

from pendulum import DateTime

from ..timezone import coerce_datetime
from .base import DagRunInfo, DataInterval, TimeRestriction, Timetable, is_too_late, now


class EventsTimetable(Timetable):
    def __init__(
        self,
        event_dates: Iterable[DateTime],
        restrict_to_events: bool = False,
        presorted: bool = False,
        description: str | None = None,
    ) -> None:
        self.event_dates = dates = list(event_dates) if presorted else sorted(event_dates)
        self.restrict_to_events = restrict_to_events
        self._summary = f"{len(dates)} events" if description is None else description
        if description is None:
            description = f"{self._summary} between {dates[0]} and {dates[-1]}" if dates else "No events"
        self.description = description

    def __repr__(self) -> str:
        return self.summary

    @property
    def summary(self) -> str:
        return self._summary

    @classmethod
    def deserialize(cls, data: dict[str, Any]) -> Timetable:
        dates = [coerce_datetime(dt.datetime.fromisoformat(date)) for date in data["event_dates"]]
        return cls(dates, data["restrict_to_events"], presorted=True)

    def serialize(self) -> dict[str, Any]:
        return {"event_dates": [str(date) for date in self.event_dates], "restrict_to_events": self.restrict_to_events}

    def next_dagrun_info(
        self, *, last_automated_data_interval: DataInterval | None, restriction: TimeRestriction
    ) -> DagRunInfo | None:
        earliest, last = restriction.earliest, last_automated_data_interval
        if not restriction.catchup:
            earliest = max(earliest, now()) if earliest else now()
        for date in self.event_dates:
            if (earliest is None or date >= earliest) and (last is None or date > last.end):
                return None if is_too_late(date, restriction) else DagRunInfo.exact(date)
        return None

    def infer_manual_data_interval(self, *, run_after: DateTime) -> DataInterval:
        if not (self.restrict_to_events and self.event_dates):
            return DataInterval.exact(run_after)
        past = [date for date in self.event_dates if date <= run_after]
        return DataInterval.exact(past[-1] if past else self.event_dates[0])
