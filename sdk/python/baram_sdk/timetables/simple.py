"""The timetables that have no period, and those that datasets start."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from typing import Any

from pendulum import DateTime

from ..datasets import BaseDataset, DatasetAll, decode_dataset_condition, encode_dataset_condition
from ..exceptions import ONLY_IN_AIRFLOW_3, AirflowTimetableInvalid, UnsupportedError
from .base import DagRunInfo, DataInterval, TimeRestriction, Timetable, is_too_late, now
from .encoding import decode_timetable, encode_timetable


class _TrivialTimetable(Timetable):
    periodic = False
    run_ordering: Sequence[str] = ("execution_date",)

    def __eq__(self, other: Any) -> bool:
        return True if isinstance(other, type(self)) else NotImplemented

    def infer_manual_data_interval(self, *, run_after: DateTime) -> DataInterval:
        return DataInterval.exact(run_after)

    def next_dagrun_info(
        self, *, last_automated_data_interval: DataInterval | None, restriction: TimeRestriction
    ) -> DagRunInfo | None:
        return None


class NullTimetable(_TrivialTimetable):
    description = "Never, external triggers only"
    summary = "None"
    can_be_scheduled = False


class OnceTimetable(_TrivialTimetable):
    description = "Once, as soon as possible"
    summary = "@once"

    def next_dagrun_info(
        self, *, last_automated_data_interval: DataInterval | None, restriction: TimeRestriction
    ) -> DagRunInfo | None:
        due = restriction.earliest
        if last_automated_data_interval is not None or due is None or is_too_late(due, restriction):
            return None
        return DagRunInfo.exact(due)


class ContinuousTimetable(_TrivialTimetable):
    description = "As frequently as possible, but only one run at a time."
    summary = "@continuous"
    active_runs_limit = 1

    def next_dagrun_info(
        self, *, last_automated_data_interval: DataInterval | None, restriction: TimeRestriction
    ) -> DagRunInfo | None:
        if restriction.earliest is None:
            return None
        if last_automated_data_interval is None:
            start, end = restriction.earliest, max(restriction.earliest, now())
        else:
            start, end = last_automated_data_interval.end, now()
        return None if is_too_late(end, restriction) else DagRunInfo.interval(start, end)


class DatasetTriggeredTimetable(_TrivialTimetable):
    description = "Triggered by datasets"

    def __init__(self, datasets: BaseDataset) -> None:
        self.dataset_condition = datasets

    @property
    def summary(self) -> str:
        return "Dataset" if any(self.dataset_condition.iter_datasets()) else "Unresolved DatasetAlias"

    @classmethod
    def deserialize(cls, data: dict[str, Any]) -> Timetable:
        return cls(decode_dataset_condition(data["dataset_condition"]))

    def serialize(self) -> dict[str, Any]:
        return {"dataset_condition": encode_dataset_condition(self.dataset_condition)}

    def data_interval_for_events(self, logical_date: DateTime, events: Collection[Any]) -> DataInterval:
        """Spans the intervals of the runs that made the events. An event that no run made counts with its own time."""
        times = []
        for event in events:
            run = event.source_dag_run
            times += [event.timestamp] if run is None else [run.data_interval_start, run.data_interval_end]
        return DataInterval(min(times, default=logical_date), max(times, default=logical_date))


class DatasetOrTimeSchedule(DatasetTriggeredTimetable):
    def __init__(self, *, timetable: Timetable, datasets: Collection[BaseDataset] | BaseDataset) -> None:
        super().__init__(datasets if isinstance(datasets, BaseDataset) else DatasetAll(*datasets))
        self.timetable = timetable
        self.description = f"Triggered by datasets or {timetable.description}"
        self.periodic = timetable.periodic
        self.active_runs_limit = timetable.active_runs_limit
        self._can_be_scheduled = timetable._can_be_scheduled

    @property
    def summary(self) -> str:
        return f"Dataset or {self.timetable.summary}"

    @classmethod
    def deserialize(cls, data: dict[str, Any]) -> Timetable:
        datasets = decode_dataset_condition(data["dataset_condition"])
        return cls(timetable=decode_timetable(data["timetable"]), datasets=datasets)

    def serialize(self) -> dict[str, Any]:
        return {**super().serialize(), "timetable": encode_timetable(self.timetable)}

    def validate(self) -> None:
        if isinstance(self.timetable, DatasetTriggeredTimetable):
            raise AirflowTimetableInvalid("the timetable of a DatasetOrTimeSchedule cannot have datasets of its own")

    def infer_manual_data_interval(self, *, run_after: DateTime) -> DataInterval:
        return self.timetable.infer_manual_data_interval(run_after=run_after)

    def next_dagrun_info(
        self, *, last_automated_data_interval: DataInterval | None, restriction: TimeRestriction
    ) -> DagRunInfo | None:
        last = last_automated_data_interval
        return self.timetable.next_dagrun_info(last_automated_data_interval=last, restriction=restriction)

    def generate_run_id(self, *, run_type: Any, **kwargs: Any) -> str:
        if run_type == "dataset_triggered":
            return super().generate_run_id(run_type=run_type, **kwargs)
        return self.timetable.generate_run_id(run_type=run_type, **kwargs)


class AssetOrTimeSchedule(Timetable):
    def __init__(self, *_: Any, **__: Any) -> None:
        raise UnsupportedError(f"AssetOrTimeSchedule is not supported: {ONLY_IN_AIRFLOW_3}")
