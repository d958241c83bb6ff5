"""What a DAG knows of its own schedule."""

from __future__ import annotations

from typing import Any

from .states import NOTSET
from .timetables import DataInterval


class Scheduled:
    """The part of DAG that works out dates."""

    schedule: Any

    @property
    def schedule_interval(self) -> Any:
        return None if self.schedule is NOTSET else self.schedule

    timetable = schedule_interval

    def get_run_data_interval(self, run: Any) -> DataInterval:
        return DataInterval(run.data_interval_start, run.data_interval_end)
