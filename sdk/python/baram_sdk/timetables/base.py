"""What every timetable is asked, and what it answers."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

from pendulum import DateTime

from .. import timezone
from ..datasets import BaseDataset, NoDataset


class DataInterval(NamedTuple):
    start: DateTime
    end: DateTime

    @classmethod
    def exact(cls, at: DateTime) -> DataInterval:
        return cls(at, at)


class TimeRestriction(NamedTuple):
    """A DAG's first and last dates, which are inclusive, and whether it catches up."""

    earliest: DateTime | None
    latest: DateTime | None
    catchup: bool


class DagRunInfo(NamedTuple):
    run_after: DateTime
    data_interval: DataInterval

    @classmethod
    def exact(cls, at: DateTime) -> DagRunInfo:
        return cls.interval(at, at)

    @classmethod
    def interval(cls, start: DateTime, end: DateTime) -> DagRunInfo:
        return cls(end, DataInterval(start, end))

    @property
    def logical_date(self) -> DateTime:
        return self.data_interval.start


class Timetable:
    description: str = ""
    periodic: bool = True
    run_ordering: Sequence[str] = ("data_interval_end", "execution_date")
    active_runs_limit: int | None = None
    dataset_condition: BaseDataset = NoDataset()
    _can_be_scheduled: bool = True

    @property
    def can_be_scheduled(self) -> bool:
        return getattr(self, "can_run", self._can_be_scheduled)  # Its name before Airflow 2.7.

    @property
    def summary(self) -> str:
        return type(self).__name__

    @classmethod
    def deserialize(cls, data: dict[str, Any]) -> Timetable:
        return cls()

    def serialize(self) -> dict[str, Any]:
        return {}

    def validate(self) -> None:
        """Raises AirflowTimetableInvalid if the timetable cannot work."""

    def infer_manual_data_interval(self, *, run_after: DateTime) -> DataInterval:
        raise NotImplementedError(f"{type(self).__name__} has no infer_manual_data_interval")

    def next_dagrun_info(
        self, *, last_automated_data_interval: DataInterval | None, restriction: TimeRestriction
    ) -> DagRunInfo | None:
        raise NotImplementedError(f"{type(self).__name__} has no next_dagrun_info")

    def generate_run_id(
        self, *, run_type: Any, logical_date: DateTime, data_interval: DataInterval | None, **extra: Any
    ) -> str:
        return f"{run_type.value}__{logical_date.isoformat()}"


def now() -> DateTime:
    moment: DateTime = timezone.coerce_datetime(timezone.utcnow())
    return moment


def is_too_late(moment: DateTime, restriction: TimeRestriction) -> bool:
    return restriction.latest is not None and moment > restriction.latest
