"""What a DAG knows of its own schedule."""

from __future__ import annotations

import datetime as dt
import functools
import logging
from collections.abc import Collection, Iterator
from typing import Any

from pendulum import DateTime

from . import rules, timetables
from .configuration import conf
from .datasets import BaseDataset, DatasetAll
from .exceptions import AirflowDagInconsistent, AirflowException
from .states import NOTSET
from .timetables import DagRunInfo, DataInterval, Delta, TimeRestriction, Timetable
from .timetables.base import now
from .timezone import as_datetime, coerce_datetime, convert_to_utc

DEFAULT_SCHEDULE_INTERVAL = dt.timedelta(days=1)

_UNRESTRICTED = TimeRestriction(earliest=None, latest=None, catchup=True)


def create_timetable(interval: Any, timezone: Any) -> Timetable:
    """Returns the timetable that a DAG's schedule stands for."""
    if isinstance(interval, Timetable):
        return interval
    if interval is None:
        return timetables.NullTimetable()
    if interval is NOTSET:
        return timetables.DeltaDataIntervalTimetable(DEFAULT_SCHEDULE_INTERVAL)
    if isinstance(interval, Delta):  # Airflow 2.11 has the setting create_delta_data_intervals, but never reads it.
        return timetables.DeltaDataIntervalTimetable(interval)
    if isinstance(interval, str):
        return _from_text(interval, timezone)
    if isinstance(interval, BaseDataset):
        return timetables.DatasetTriggeredTimetable(interval)
    if not isinstance(interval, Collection):
        raise ValueError(f"{interval!r} is not a schedule: use a cron line, a timedelta, a timetable or datasets")
    if not all(isinstance(item, BaseDataset) for item in interval):
        raise ValueError("a schedule that is a list must hold datasets only")
    return timetables.DatasetTriggeredTimetable(DatasetAll(*interval))


def _from_text(line: str, timezone: Any) -> Timetable:
    if line == "@once":
        return timetables.OnceTimetable()
    if line == "@continuous":
        return timetables.ContinuousTimetable()
    if conf.getboolean("scheduler", "create_cron_data_intervals", fallback=True):
        return timetables.CronDataIntervalTimetable(line, timezone)
    return timetables.CronTriggerTimetable(line, timezone=timezone)


class Scheduled:
    """The part of DAG that works out dates."""

    dag_id: str
    timezone: Any
    start_date: Any
    end_date: Any
    max_active_runs: Any
    task_dict: dict[str, Any]
    # None if the file does not say.
    _catchup: bool | None = None

    @property
    def schedule(self) -> Any:
        """What the DAG was made with, or NOTSET. As in Airflow 2, a later assignment does nothing."""
        return vars(self)["_schedule"]

    @schedule.setter
    def schedule(self, value: Any) -> None:
        vars(self).setdefault("_schedule", value)

    @property
    def catchup(self) -> bool | None:
        if self._catchup is None:
            return bool(conf.getboolean("scheduler", "catchup_by_default", fallback=True))
        return self._catchup

    @catchup.setter
    def catchup(self, value: bool | None) -> None:
        self._catchup = value

    @functools.cached_property
    def timetable(self) -> Timetable:
        return create_timetable(self.schedule, self.timezone)

    @functools.cached_property
    def schedule_interval(self) -> Any:
        if self.schedule is NOTSET:
            return DEFAULT_SCHEDULE_INTERVAL
        if self.schedule is None or isinstance(self.schedule, str | Delta):
            return self.schedule
        return create_timetable(self.schedule, self.timezone).summary

    @property
    def normalized_schedule_interval(self) -> Any:
        interval = self.schedule_interval
        if interval == "@once":
            return None
        return timetables.cron_presets.get(interval, interval) if isinstance(interval, str) else interval

    @property
    def allow_future_exec_dates(self) -> bool:
        allowed = conf.getboolean("scheduler", "allow_trigger_in_future", fallback=False)
        return bool(allowed) and not self.timetable.can_be_scheduled

    def _baram_validate_schedule(self) -> None:
        self._check_schedule_is_consistent()
        if not rules.uploading:  # An upload's stock timetable is checked by the server, which says more of a mistake.
            self._check_timetable()

    def _check_schedule_is_consistent(self) -> None:
        """Refuses a DAG on which only one of timetable and schedule_interval has been assigned since it was made."""
        summary = self.timetable.summary
        if summary not in (self.schedule_interval, create_timetable(self.schedule_interval, self.timezone).summary):
            raise AirflowDagInconsistent(
                f"its timetable {summary!r} does not match its schedule_interval {self.schedule_interval!r}: "
                "give the schedule when the DAG is made"
            )

    def _check_timetable(self) -> None:
        self.timetable.validate()
        limit = self.timetable.active_runs_limit
        if limit is not None and (self.max_active_runs is None or self.max_active_runs > limit):
            raise AirflowException(f"its schedule {self.timetable.summary} needs max_active_runs of at most {limit}")

    @property
    def _time_restriction(self) -> TimeRestriction:
        tasks = self.task_dict.values()
        starts = [self._in_utc(owner.start_date) for owner in (self, *tasks) if owner.start_date]
        ends = [self._in_utc(owner.end_date) for owner in (self, *tasks) if owner.end_date]
        # The tasks end the schedule only if every one of them ends.
        latest = max(ends, default=None) if all(task.end_date for task in tasks) else self._in_utc(self.end_date)
        return TimeRestriction(min(starts, default=None), latest, bool(self.catchup))

    def _in_utc(self, date: Any) -> Any:
        return convert_to_utc(as_datetime(date, self.timezone))

    def _ask_timetable(self, last: DataInterval | None, restriction: TimeRestriction) -> DagRunInfo | None:
        try:
            return self.timetable.next_dagrun_info(last_automated_data_interval=last, restriction=restriction)
        except Exception:  # Airflow takes a failure for the end of the schedule.
            logging.getLogger(__name__).exception("The timetable of DAG %r failed after %s", self.dag_id, last)
            return None

    def next_dagrun_info(
        self, last_automated_dagrun: dt.datetime | DataInterval | None, *, restricted: bool = True
    ) -> DagRunInfo | None:
        last = last_automated_dagrun
        if isinstance(last, dt.datetime):
            last = self.infer_automated_data_interval(last)
        return self._ask_timetable(last, self._time_restriction if restricted else _UNRESTRICTED)

    def next_dagrun_after_date(self, date_last_automated_dagrun: DateTime | None) -> DateTime | None:
        info = self.next_dagrun_info(date_last_automated_dagrun)
        return info.run_after if info else None

    def iter_dagrun_infos_between(
        self, earliest: DateTime | None, latest: DateTime, *, align: bool = True
    ) -> Iterator[DagRunInfo]:
        """Without align, the time from earliest to the first logical date is a run too."""
        first, last = coerce_datetime(earliest or self._time_restriction.earliest), coerce_datetime(latest)
        if first is None:
            raise ValueError(f"DAG {self.dag_id!r} has no start_date, so earliest must be given")
        restriction = TimeRestriction(first, last, catchup=True)
        info = self._ask_timetable(None, restriction)
        if not align and (info is None or info.logical_date != first):
            yield DagRunInfo.interval(first, info.logical_date if info else last)
        while info is not None:
            yield info
            info = self._ask_timetable(info.data_interval, restriction)

    def get_run_dates(self, start_date: Any, end_date: Any = None) -> list[DateTime]:
        return [info.logical_date for info in self.iter_dagrun_infos_between(start_date, end_date or now())]

    def date_range(self, start_date: DateTime, num: int | None = None, end_date: Any = None) -> list[DateTime]:
        """With num, gives that many steps from start_date on, or back from it if num is negative."""
        if num is None:
            infos = self.iter_dagrun_infos_between(start_date, end_date or now(), align=False)
            return [info.logical_date for info in infos]
        interval = self.normalized_schedule_interval
        if not interval:
            return []
        start = coerce_datetime(start_date)
        steps: timetables.CronMixin | timetables.DeltaMixin
        steps = (
            timetables.CronMixin(interval, start.tzinfo)
            if isinstance(interval, str)
            else timetables.DeltaMixin(interval)
        )
        dates = [start]
        while len(dates) < abs(num):
            dates.append(steps._get_next(dates[-1]) if num > 0 else steps._get_prev(dates[-1]))
        return sorted(dates[: abs(num)])

    def following_schedule(self, dttm: dt.datetime) -> DateTime | None:
        info = self.next_dagrun_info(dttm, restricted=False)
        return info.logical_date if info else None

    def previous_schedule(self, dttm: dt.datetime) -> DateTime | None:
        if not isinstance(self.timetable, timetables._DataIntervalTimetable):
            return None
        return self.timetable._get_prev(coerce_datetime(dttm))

    def normalize_schedule(self, dttm: dt.datetime) -> dt.datetime:
        following = self.following_schedule(dttm)
        return following if following and self.previous_schedule(following) != dttm else dttm

    def is_fixed_time_schedule(self) -> bool:
        if not isinstance(self.timetable, timetables.CronMixin):
            return True
        steps = timetables.CronMixin(self.timetable._expression, "UTC")
        first = steps._get_next(now())
        second = steps._get_next(first)
        return (first.hour, first.minute) == (second.hour, second.minute)

    def infer_automated_data_interval(self, logical_date: dt.datetime) -> DataInterval:
        start, timetable = coerce_datetime(logical_date), self.timetable
        if isinstance(
            timetable, timetables.NullTimetable | timetables.OnceTimetable | timetables.DatasetTriggeredTimetable
        ):
            return DataInterval.exact(start)
        if isinstance(timetable, timetables.CronDataIntervalTimetable | timetables.DeltaDataIntervalTimetable):
            return DataInterval(start, timetable._get_next(start))
        raise ValueError(f"a logical date alone does not give a data interval of {type(timetable).__name__}")

    def get_run_data_interval(self, run: Any) -> DataInterval:
        self._check_is_own(run)
        if run.data_interval_start is None:
            return self.infer_automated_data_interval(run.execution_date)
        return DataInterval(coerce_datetime(run.data_interval_start), coerce_datetime(run.data_interval_end))

    def get_next_data_interval(self, dag_model: Any) -> DataInterval | None:
        self._check_is_own(dag_model)
        if dag_model.next_dagrun is None:
            return None
        return dag_model.next_dagrun_data_interval or self.infer_automated_data_interval(dag_model.next_dagrun)

    def _check_is_own(self, other: Any) -> None:
        if other.dag_id not in (None, self.dag_id):
            raise ValueError(f"it belongs to DAG {other.dag_id!r}, not to {self.dag_id!r}")
