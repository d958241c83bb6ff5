"""The timetables that repeat: those whose runs cover the time between two steps, and those that run at each step."""

from __future__ import annotations

import datetime as dt
from typing import Any

from pendulum import DateTime

from ..exceptions import ONLY_IN_AIRFLOW_3, UnsupportedError
from ..timezone import coerce_datetime
from .base import DagRunInfo, DataInterval, TimeRestriction, Timetable, is_too_late, now
from .encoding import decode_delta, decode_timezone, encode_delta, encode_timezone
from .steps import CronMixin, Delta, DeltaMixin


class _Stepping(Timetable):
    """A subclass takes these methods from CronMixin or DeltaMixin, or has its own."""

    def _get_next(self, current: DateTime) -> DateTime:
        raise NotImplementedError

    def _get_prev(self, current: DateTime) -> DateTime:
        raise NotImplementedError

    def _align_to_next(self, current: DateTime) -> DateTime:
        raise NotImplementedError

    def _align_to_prev(self, current: DateTime) -> DateTime:
        raise NotImplementedError


class _DataIntervalTimetable(_Stepping):
    def _skip_to_latest(self, earliest: DateTime | None) -> DateTime:
        """Returns the start of the latest interval that is complete, or else of the first that earliest allows."""
        raise NotImplementedError

    def next_dagrun_info(
        self, *, last_automated_data_interval: DataInterval | None, restriction: TimeRestriction
    ) -> DagRunInfo | None:
        bounds = []
        if last_automated_data_interval is not None:
            bounds.append(self._align_to_prev(last_automated_data_interval.end))
        if not restriction.catchup:
            bounds.append(self._skip_to_latest(restriction.earliest))
        elif restriction.earliest is not None:
            bounds.append(self._align_to_next(restriction.earliest))
        start = max(bounds, default=None)
        if start is None or is_too_late(start, restriction):
            return None
        return DagRunInfo.interval(start, self._get_next(start))


class CronDataIntervalTimetable(CronMixin, _DataIntervalTimetable):
    @classmethod
    def deserialize(cls, data: dict[str, Any]) -> Timetable:
        return cls(data["expression"], decode_timezone(data["timezone"]))

    def serialize(self) -> dict[str, Any]:
        return {"expression": self._expression, "timezone": encode_timezone(self._timezone)}

    def _skip_to_latest(self, earliest: DateTime | None) -> DateTime:
        start = self._get_prev(self._align_to_prev(now()))
        return start if earliest is None else max(start, self._align_to_next(earliest))

    def infer_manual_data_interval(self, *, run_after: DateTime) -> DataInterval:
        end = self._align_to_prev(run_after)
        return DataInterval(self._get_prev(end), end)


class DeltaDataIntervalTimetable(DeltaMixin, _DataIntervalTimetable):
    def __eq__(self, other: Any) -> bool:
        return self._delta == other._delta if isinstance(other, DeltaDataIntervalTimetable) else NotImplemented

    @classmethod
    def deserialize(cls, data: dict[str, Any]) -> Timetable:
        return cls(decode_delta(data["delta"]))

    def serialize(self) -> dict[str, Any]:
        return {"delta": encode_delta(self._delta)}

    def _round(self, moment: DateTime) -> DateTime:
        """Goes back to a multiple of the delta since 1970. To Airflow a month has 30 days here, and a year 365."""
        length = self._delta
        if not isinstance(length, dt.timedelta):
            days = 365 * length.years + 30 * length.months + length.days
            length = dt.timedelta(days=days, hours=length.hours, minutes=length.minutes, seconds=length.seconds)
        seconds = moment.timestamp()
        return DateTime.fromtimestamp(seconds - seconds % length.total_seconds(), moment.tzinfo)

    def _skip_to_latest(self, earliest: DateTime | None) -> DateTime:
        start = self._get_prev(self._round(now()))
        return start if earliest is None else max(start, earliest)

    def infer_manual_data_interval(self, run_after: DateTime) -> DataInterval:
        return DataInterval(self._get_prev(run_after), run_after)


class _TriggerTimetable(_Stepping):
    # How far back from its due time a run covers.
    _interval: Delta

    def infer_manual_data_interval(self, *, run_after: DateTime) -> DataInterval:
        return DataInterval(coerce_datetime(run_after - self._interval), run_after)

    def next_dagrun_info(
        self, *, last_automated_data_interval: DataInterval | None, restriction: TimeRestriction
    ) -> DagRunInfo | None:
        bounds = [] if restriction.catchup else [self._align_to_prev(now())]
        if last_automated_data_interval is not None:
            bounds.append(self._get_next(last_automated_data_interval.end))
        # Once a DAG that catches up has had a run, Airflow no longer looks at its start date.
        goes_on = restriction.catchup and last_automated_data_interval is not None
        if restriction.earliest is not None and not goes_on:
            bounds.append(self._align_to_next(restriction.earliest))
        due = max(bounds, default=None)
        if due is None or is_too_late(due, restriction):
            return None
        return DagRunInfo.interval(due - self._interval, due)


class CronTriggerTimetable(CronMixin, _TriggerTimetable):
    def __init__(
        self, cron: str, *, timezone: Any, interval: Delta = dt.timedelta(), run_immediately: Any = False
    ) -> None:
        """run_immediately is Airflow 3's. It matters only to a DAG without a start date, which Airflow 2 refuses."""
        super().__init__(cron, timezone)
        self._interval = interval or dt.timedelta()

    @classmethod
    def deserialize(cls, data: dict[str, Any]) -> Timetable:
        zone = decode_timezone(data["timezone"])
        return cls(data["expression"], timezone=zone, interval=decode_delta(data["interval"]))

    def serialize(self) -> dict[str, Any]:
        zone = encode_timezone(self._timezone)
        return {"expression": self._expression, "timezone": zone, "interval": encode_delta(self._interval)}


class DeltaTriggerTimetable(DeltaMixin, _TriggerTimetable):
    def __init__(self, delta: Delta, *, interval: Delta = dt.timedelta()) -> None:
        super().__init__(delta)
        self._interval = interval

    @classmethod
    def deserialize(cls, data: dict[str, Any]) -> Timetable:
        return cls(decode_delta(data["delta"]), interval=decode_delta(data["interval"]))

    def serialize(self) -> dict[str, Any]:
        return {"delta": encode_delta(self._delta), "interval": encode_delta(self._interval)}


class MultipleCronTriggerTimetable(Timetable):
    def __init__(self, *_: Any, **__: Any) -> None:
        raise UnsupportedError(f"MultipleCronTriggerTimetable is not supported: {ONLY_IN_AIRFLOW_3}")
