"""Airflow 2's timetables. They work out dates for a team's own classes, for tasks and for tests.

The scheduler has its own code for the stock classes, and asks Python only about the others: see runtime.schedules.
"""

from ..exceptions import AirflowTimetableInvalid
from .base import DagRunInfo, DataInterval, TimeRestriction, Timetable
from .cron import cron_presets
from .encoding import (
    decode_relativedelta,
    decode_timetable,
    decode_timezone,
    encode_relativedelta,
    encode_timetable,
    encode_timezone,
)
from .events import EventsTimetable
from .periodic import (
    CronDataIntervalTimetable,
    CronTriggerTimetable,
    DeltaDataIntervalTimetable,
    DeltaTriggerTimetable,
    MultipleCronTriggerTimetable,
    _DataIntervalTimetable,
    _TriggerTimetable,
)
from .simple import (
    AssetOrTimeSchedule,
    ContinuousTimetable,
    DatasetOrTimeSchedule,
    DatasetTriggeredTimetable,
    NullTimetable,
    OnceTimetable,
    _TrivialTimetable,
)
from .steps import CronMixin, Delta, DeltaMixin

__all__ = [
    "AirflowTimetableInvalid",
    "AssetOrTimeSchedule",
    "ContinuousTimetable",
    "CronDataIntervalTimetable",
    "CronMixin",
    "CronTriggerTimetable",
    "DagRunInfo",
    "DataInterval",
    "DatasetOrTimeSchedule",
    "DatasetTriggeredTimetable",
    "Delta",
    "DeltaDataIntervalTimetable",
    "DeltaMixin",
    "DeltaTriggerTimetable",
    "EventsTimetable",
    "MultipleCronTriggerTimetable",
    "NullTimetable",
    "OnceTimetable",
    "TimeRestriction",
    "Timetable",
    "_DataIntervalTimetable",
    "_TriggerTimetable",
    "_TrivialTimetable",
    "cron_presets",
    "decode_relativedelta",
    "decode_timetable",
    "decode_timezone",
    "encode_relativedelta",
    "encode_timetable",
    "encode_timezone",
]
