"""Enumerations and sentinels. Each member equals, and prints as, the string that the API uses."""

from __future__ import annotations

import enum
from collections.abc import Iterable
from datetime import datetime
from typing import Any

XCOM_RETURN_KEY = "return_value"
MAX_XCOM_SIZE = 16 << 20  # The default of the setting max_xcom_size.


class ArgNotSet:
    """The type of NOTSET, which tells an argument left out from one that is None."""

    def __deepcopy__(self, memo: object) -> ArgNotSet:
        return self


NOTSET: Any = ArgNotSet()
SET_DURING_EXECUTION: Any = ArgNotSet()


def is_arg_set(value: object) -> bool:
    return not isinstance(value, ArgNotSet)


class _Word(str, enum.Enum):
    def __str__(self) -> str:
        return str(self.value)


class TriggerRule(_Word):
    ALL_SUCCESS = "all_success"
    ALL_FAILED = "all_failed"
    ALL_DONE = "all_done"
    ALL_DONE_MIN_ONE_SUCCESS = "all_done_min_one_success"
    ALL_DONE_SETUP_SUCCESS = "all_done_setup_success"
    ALL_SKIPPED = "all_skipped"
    ONE_SUCCESS = "one_success"
    ONE_FAILED = "one_failed"
    ONE_DONE = "one_done"
    NONE_FAILED = "none_failed"
    NONE_FAILED_MIN_ONE_SUCCESS = "none_failed_min_one_success"
    NONE_FAILED_OR_SKIPPED = "none_failed_or_skipped"
    NONE_SKIPPED = "none_skipped"
    ALWAYS = "always"
    DUMMY = "dummy"

    @classmethod
    def all_triggers(cls) -> set[TriggerRule]:
        return set(cls) - {cls.ALL_DONE_MIN_ONE_SUCCESS}  # Only Airflow 3 has that.

    @classmethod
    def is_valid(cls, trigger_rule: str) -> bool:
        return trigger_rule in cls.all_triggers()


class WeightRule(_Word):
    DOWNSTREAM = "downstream"
    UPSTREAM = "upstream"
    ABSOLUTE = "absolute"

    @classmethod
    def all_weight_rules(cls) -> set[str]:
        return set(cls)

    @classmethod
    def is_valid(cls, weight_rule: str) -> bool:
        return weight_rule in cls.all_weight_rules()


class DagRunState(_Word):
    QUEUED = "queued"
    RUNNING = "running"
    SUCCESS = "success"
    FAILED = "failed"


class DagRunType(_Word):
    BACKFILL_JOB = "backfill"
    SCHEDULED = "scheduled"
    MANUAL = "manual"
    DATASET_TRIGGERED = "dataset_triggered"
    ASSET_TRIGGERED = "dataset_triggered"

    def generate_run_id(self, logical_date: datetime) -> str:
        return f"{self}__{logical_date.isoformat()}"

    @staticmethod
    def from_run_id(run_id: str) -> DagRunType:
        return next((kind for kind in DagRunType if run_id and run_id.startswith(f"{kind}__")), DagRunType.MANUAL)


class TaskInstanceState(_Word):
    REMOVED = "removed"
    SCHEDULED = "scheduled"
    QUEUED = "queued"
    RUNNING = "running"
    SUCCESS = "success"
    RESTARTING = "restarting"
    FAILED = "failed"
    UP_FOR_RETRY = "up_for_retry"
    UP_FOR_RESCHEDULE = "up_for_reschedule"
    UPSTREAM_FAILED = "upstream_failed"
    SKIPPED = "skipped"
    DEFERRED = "deferred"
    SHUTDOWN = "shutdown"  # No task has had it since Airflow 2.7.


class State:
    """The states of runs and tasks in one place."""

    NONE = None
    REMOVED = TaskInstanceState.REMOVED
    SCHEDULED = TaskInstanceState.SCHEDULED
    QUEUED = TaskInstanceState.QUEUED
    RUNNING = TaskInstanceState.RUNNING
    SUCCESS = TaskInstanceState.SUCCESS
    RESTARTING = TaskInstanceState.RESTARTING
    FAILED = TaskInstanceState.FAILED
    UP_FOR_RETRY = TaskInstanceState.UP_FOR_RETRY
    UP_FOR_RESCHEDULE = TaskInstanceState.UP_FOR_RESCHEDULE
    UPSTREAM_FAILED = TaskInstanceState.UPSTREAM_FAILED
    SKIPPED = TaskInstanceState.SKIPPED
    DEFERRED = TaskInstanceState.DEFERRED
    SHUTDOWN = TaskInstanceState.SHUTDOWN

    failed_states = frozenset({FAILED, UPSTREAM_FAILED})
    success_states = frozenset({SUCCESS, SKIPPED})
    finished = failed_states | success_states | {REMOVED}
    task_states = (None, *TaskInstanceState)
    unfinished = frozenset(task_states) - finished - {SHUTDOWN}
    terminating_states = frozenset({SHUTDOWN, RESTARTING})
    adoptable_states = frozenset({QUEUED, RUNNING, RESTARTING})
    dag_states = (DagRunState.QUEUED, DagRunState.SUCCESS, DagRunState.RUNNING, DagRunState.FAILED)
    finished_dr_states = frozenset({DagRunState.SUCCESS, DagRunState.FAILED})
    unfinished_dr_states = frozenset({DagRunState.QUEUED, DagRunState.RUNNING})

    # Teams' alerts colour their messages by these.
    state_color: dict[Any, str] = {
        **{None: "lightblue", SCHEDULED: "tan", QUEUED: "gray", RUNNING: "lime", SUCCESS: "green", FAILED: "red"},
        **{RESTARTING: "violet", UP_FOR_RETRY: "gold", UP_FOR_RESCHEDULE: "turquoise", UPSTREAM_FAILED: "orange"},
        **{SKIPPED: "hotpink", REMOVED: "lightgrey", DEFERRED: "mediumpurple", SHUTDOWN: "blue"},
    }

    @classmethod
    def color(cls, state: Any) -> str:
        return cls.state_color.get(state, "white")

    @classmethod
    def color_fg(cls, state: Any) -> str:
        return "white" if cls.color(state) in ("green", "red") else "black"


class WeekDay(enum.IntEnum):
    MONDAY = 1
    TUESDAY = 2
    WEDNESDAY = 3
    THURSDAY = 4
    FRIDAY = 5
    SATURDAY = 6
    SUNDAY = 7

    @classmethod
    def validate_week_day(cls, week_day: str | WeekDay | Iterable[str | WeekDay]) -> set[WeekDay]:
        days = [week_day] if isinstance(week_day, (str, WeekDay)) else week_day
        return {day if isinstance(day, WeekDay) else cls[day.upper()] for day in days}
