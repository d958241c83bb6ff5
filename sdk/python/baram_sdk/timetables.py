"""Timetables. They only describe a schedule: the server works out the dates, and never runs Python to do so."""

from __future__ import annotations

import datetime as dt
from typing import Any, NamedTuple

from .datasets import AssetAll, BaseAsset
from .exceptions import UnsupportedError


class DataInterval(NamedTuple):
    start: dt.datetime
    end: dt.datetime


class TimeRestriction(NamedTuple):
    earliest: dt.datetime | None
    latest: dt.datetime | None
    catchup: bool


class DagRunInfo(NamedTuple):
    run_after: dt.datetime
    data_interval: DataInterval


class Timetable:
    timezone: Any = None

    def describe(self) -> Any:
        """Returns the document's schedule."""
        raise UnsupportedError(
            f"the timetable {type(self).__name__} is not supported: "
            "use a cron line, a timedelta, CronTriggerTimetable or datasets, or trigger the DAG through the API"
        )


class NullTimetable(Timetable):
    def describe(self) -> Any:
        return None


class OnceTimetable(Timetable):
    def describe(self) -> Any:
        return "@once"


class ContinuousTimetable(Timetable):
    def describe(self) -> Any:
        return "@continuous"


class CronDataIntervalTimetable(Timetable):
    def __init__(self, cron: str, timezone: Any) -> None:
        self.cron = cron
        self.timezone = timezone

    def describe(self) -> Any:
        return self.cron


class CronTriggerTimetable(Timetable):
    def __init__(self, cron: str, *, timezone: Any, interval: Any = None, run_immediately: Any = False) -> None:
        self.cron = cron
        self.timezone = timezone
        self.interval = interval

    def describe(self) -> Any:
        if self.interval:
            raise UnsupportedError(
                "the interval of CronTriggerTimetable is not supported: "
                "leave it out, and subtract it from data_interval_end in the tasks"
            )
        return {"at": self.cron}


class DeltaDataIntervalTimetable(Timetable):
    def __init__(self, delta: Any) -> None:
        self.delta = delta

    def describe(self) -> Any:
        if getattr(self.delta, "months", 0) or getattr(self.delta, "years", 0):
            raise UnsupportedError("a schedule of months or years is not supported: use a cron line")
        origin = dt.datetime(2000, 1, 1)
        return {"every": (origin + self.delta - origin).total_seconds()}


class _Unsupported(Timetable):
    def __init__(self, *_: Any, **__: Any) -> None: ...


class EventsTimetable(_Unsupported): ...


class MultipleCronTriggerTimetable(_Unsupported): ...


class DeltaTriggerTimetable(_Unsupported): ...


class DatasetOrTimeSchedule(_Unsupported): ...


class AssetOrTimeSchedule(_Unsupported): ...


def describe_schedule(schedule: Any) -> Any:
    if schedule is None or isinstance(schedule, str):
        return schedule
    if isinstance(schedule, (list, tuple, set)):
        if not all(isinstance(item, BaseAsset) for item in schedule):
            raise TypeError("a schedule that is a list must hold datasets only")
        return describe_schedule(AssetAll(*schedule)) if schedule else None
    if isinstance(schedule, BaseAsset):
        return {"datasets": schedule.condition()}
    if isinstance(schedule, dt.timedelta) or type(schedule).__name__ == "relativedelta":
        return DeltaDataIntervalTimetable(schedule).describe()
    # A subclass may have changed the dates, and its parent's schedule would then run at the wrong times.
    return schedule.describe() if type(schedule).__module__ == __name__ else Timetable.describe(schedule)
