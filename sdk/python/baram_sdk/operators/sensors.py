"""The class of every sensor, and the sensors for functions, files and times."""

from __future__ import annotations

import dataclasses
import datetime as dt
import itertools
import math
import os
import random
import time
from collections.abc import Callable, Collection, Mapping
from typing import Any, TypeVar

from .. import sensing, timezone
from ..baseoperator import BaseOperator, Context
from ..configuration import conf
from ..connections import FSHook
from ..exceptions import (
    AirflowException,
    AirflowFailException,
    AirflowRescheduleException,
    AirflowSensorTimeout,
    AirflowSkipException,
    AirflowTaskTimeout,
)
from ..helpers import attributes
from ..states import WeekDay
from ..triggers import DateTimeTrigger, FileTrigger, Wait, finds_file
from .basic import SkipMixin
from .python import call_with_context

T = TypeVar("T")

CENTURY = dt.timedelta(days=36_500).total_seconds()


@dataclasses.dataclass
class PokeReturnValue:
    is_done: bool
    xcom_value: Any = None

    def __bool__(self) -> bool:
        return bool(self.is_done)


def poke_mode_only(cls: T) -> T:
    """Marks a sensor that keeps state between pokes, which a rescheduled one would lose."""
    cls.valid_modes = ("poke",)  # type: ignore[attr-defined]
    return cls


def _seconds(name: str, value: Any) -> float:
    if not (isinstance(value, dt.timedelta) or (isinstance(value, int | float) and value >= 0)):
        raise AirflowException(f"{name} must be a timedelta or a number of seconds that is not negative, not {value!r}")
    return timezone.as_timedelta(value).total_seconds()


class BaseSensorOperator(BaseOperator, SkipMixin):
    valid_modes: Collection[str] = ("poke", "reschedule")

    def __init__(
        self,
        *,
        poke_interval: dt.timedelta | float = 60,
        timeout: dt.timedelta | float | None = None,
        mode: str = "poke",
        soft_fail: bool = False,
        silent_fail: bool = False,
        never_fail: bool = False,
        exponential_backoff: bool = False,
        max_wait: dt.timedelta | float | None = None,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        if mode not in self.valid_modes:
            raise AirflowException(f"the mode of {self.task_id} must be {' or '.join(self.valid_modes)}, not {mode!r}")
        if soft_fail is True and never_fail is True:
            raise ValueError(f"{self.task_id} can have only one of soft_fail and never_fail")
        self.poke_interval = _seconds("poke_interval", poke_interval)
        if timeout is None:
            timeout = conf.getfloat("sensors", "default_timeout")
        self.timeout = _seconds("timeout", timeout)
        self.mode = mode
        self.soft_fail = soft_fail
        self.silent_fail = silent_fail
        self.never_fail = never_fail
        self.exponential_backoff = exponential_backoff
        self.max_wait = timezone.as_timedelta(max_wait) if max_wait else None

    @property
    def reschedule(self) -> bool:
        return self.mode == "reschedule"

    def poke(self, context: Context) -> bool | PokeReturnValue:
        raise NotImplementedError(f"{type(self).__name__} has no poke method")

    def execute(self, context: Context) -> Any:
        assignment = getattr(context.get("ti"), "assignment", {})
        frees_slot = self.reschedule or self._baram_may_wait_freely(context)
        # As in Airflow, the tries of a rescheduled sensor share its timeout, and in poke mode each has its own.
        since = assignment.get("first_start_date" if self.reschedule else "start_date") if frees_slot else None
        may_yield = not frees_slot and sensing.may_yield(self, context)
        if may_yield:
            sensing.tell(True)
            since = assignment["start_date"] if assignment["round"] > 1 else None
        deadline = (timezone.parse(since).timestamp() if since else time.time()) + self._baram_patience()
        for pokes in itertools.count(assignment.get("round", 1)):
            if outcome := self._baram_poke_with_excuses(context):
                if may_yield:
                    sensing.tell(False)
                return outcome.xcom_value if isinstance(outcome, PokeReturnValue) else None
            if time.time() >= deadline:
                error = self._baram_timeout_error()
                raise self._baram_softened(error) if self.soft_fail else error  # never_fail excuses only a poke.
            if frees_slot:
                raise self._baram_pause(context, pokes, deadline)
            seconds = max(0, min(self._baram_interval(pokes), deadline - time.time()))
            if not may_yield:
                time.sleep(seconds)
            elif (left := sensing.rest(seconds)) is not None:
                raise Wait(timezone.from_timestamp(time.time() + left))

    def resume_execution(self, next_method: str, next_kwargs: dict[str, Any] | None, context: Context) -> Any:
        try:
            return super().resume_execution(next_method, next_kwargs, context)
        except AirflowException as error:
            if self.soft_fail:
                raise self._baram_softened(error) from error
            raise

    def _baram_patience(self) -> float:
        """Returns the seconds until the last poke. Airflow looks at the timeout only after one, so that comes later."""
        if self.exponential_backoff or not self.poke_interval:
            return self.timeout
        return math.ceil(round(self.timeout / self.poke_interval, 6)) * self.poke_interval

    def _baram_timeout_error(self) -> Exception:
        return AirflowSensorTimeout(f"Sensor has timed out, since its timeout of {self.timeout:g} s has passed")

    def _baram_may_wait_freely(self, context: Context) -> bool:
        """Tells whether the sensor can give up its slot even in poke mode, because it keeps no state."""
        return False

    def _baram_pause(self, context: Context, pokes: int, deadline: float) -> AirflowRescheduleException:
        next_poke = min(time.time() + self._baram_interval(pokes), deadline)
        return self._baram_wait(timezone.from_timestamp(next_poke))

    def _baram_wait(self, until: dt.datetime, **details: Any) -> AirflowRescheduleException:
        return (AirflowRescheduleException if self.reschedule else Wait)(until, **details)

    def _baram_poke_with_excuses(self, context: Context) -> Any:
        try:
            return self.poke(context)
        except (AirflowSkipException, AirflowRescheduleException):
            raise
        except (AirflowSensorTimeout, AirflowTaskTimeout, AirflowFailException) as error:
            raise self._baram_softened(error) from None
        except Exception as error:
            if self.silent_fail:
                self.log.exception("The check failed, and silent_fail goes on waiting")
                return False
            if self.never_fail:
                raise self._baram_softened(error) from error
            raise

    def _baram_softened(self, error: BaseException) -> BaseException:
        soft = self.soft_fail or self.never_fail
        return AirflowSkipException(f"Skipping instead of failing: {error}") if soft else error

    def _baram_interval(self, pokes: int) -> float:
        if not self.exponential_backoff:
            return self.poke_interval
        least = max(self.poke_interval * 2.0 ** min(pokes - 2, 32), 1)
        return min(random.uniform(least, 2 * least), (self.max_wait or dt.timedelta.max).total_seconds())

    def _baram_arguments(self, *names: str) -> dict[str, Any]:
        common = ("poke_interval", "soft_fail", "silent_fail", "never_fail", "exponential_backoff", "max_wait", "mode")
        return {**attributes(self, *names, *common), "timeout": self._baram_patience()}


class StatelessSensor(BaseSensorOperator):
    """A sensor of Airflow's own, which keeps nothing between pokes, and so need not keep its slot."""

    _baram_defers_by_setting = False
    _baram_always_defers = False

    def __init__(
        self,
        *,
        deferrable: bool | None = None,
        start_from_trigger: bool = False,
        end_from_trigger: bool = False,
        trigger_kwargs: dict[str, Any] | None = None,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        if deferrable is None:
            deferrable = self._baram_defers_by_setting and conf.getboolean("operators", "default_deferrable")
        self.deferrable = deferrable
        self.end_from_trigger = end_from_trigger
        if deferrable:
            self.mode = "poke"

    @property
    def _baram_defers(self) -> bool:
        return self._baram_always_defers or bool(self.deferrable)

    def execute_complete(self, context: Context, event: Any = None) -> None:
        """A subclass may defer to it."""

    def _baram_may_wait_freely(self, context: Context) -> bool:
        return self._baram_alone(context)

    def _baram_arguments(self, *names: str) -> dict[str, Any]:
        # Without a mode, Go's sensors keep the times of poke mode, and hold no slot between pokes.
        mode = "reschedule" if self.reschedule else None
        return {**super()._baram_arguments(*names), "mode": mode, "deferrable": self._baram_defers or None}


class PythonSensor(BaseSensorOperator):
    template_fields: Collection[str] = ("templates_dict", "op_args", "op_kwargs")

    def __init__(
        self,
        *,
        python_callable: Callable[..., Any],
        op_args: Collection[Any] | None = None,
        op_kwargs: Mapping[str, Any] | None = None,
        templates_dict: dict[str, Any] | None = None,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        self.python_callable = python_callable
        self.op_args = op_args or ()
        self.op_kwargs = op_kwargs or {}
        self.templates_dict = templates_dict

    def poke(self, context: Context) -> bool | PokeReturnValue:
        outcome = call_with_context(self, context)
        return outcome if isinstance(outcome, PokeReturnValue) else bool(outcome)


class PunctualPythonSensor(PythonSensor):
    """The python_sensor of a YAML DAG, whose last poke is at its timeout."""

    def _baram_patience(self) -> float:
        return self.timeout


class FileSensor(StatelessSensor):
    template_fields: Collection[str] = ("filepath",)
    _baram_defers_by_setting = True

    def __init__(
        self, *, filepath: str, fs_conn_id: str = "fs_default", recursive: bool = False, **kwargs: Any
    ) -> None:
        super().__init__(**kwargs)
        self.filepath = filepath
        self.fs_conn_id = fs_conn_id
        self.recursive = recursive

    @property
    def path(self) -> str:
        return os.path.join(FSHook(self.fs_conn_id).get_path(), self.filepath)

    def poke(self, context: Context) -> bool:
        return finds_file(self.path, self.recursive)

    def execute(self, context: Context) -> Any:
        if not self.deferrable:
            return super().execute(context)
        if not self.poke(context):
            trigger = FileTrigger(self.path, self.recursive, self.poke_interval)
            self.defer(trigger=trigger, method_name="execute_complete", timeout=dt.timedelta(seconds=self.timeout))
        return None

    def _baram_native(self) -> tuple[str, dict[str, Any]] | str:
        if self.deferrable:
            return "it defers on a trigger"
        return "file_sensor", {**self._baram_arguments("filepath", "fs_conn_id", "recursive"), "mode": self.mode}


class _MomentSensor(StatelessSensor):
    def execute(self, context: Context) -> Any:
        if not self._baram_defers:
            return super().execute(context)
        trigger = DateTimeTrigger(self._baram_moment(context), end_from_trigger=self.end_from_trigger)
        timeout = dt.timedelta(seconds=self.timeout) if self.timeout < CENTURY else None
        self.defer(trigger=trigger, method_name="execute_complete", timeout=timeout)

    def moment(self, context: Context) -> dt.datetime:
        raise NotImplementedError

    def poke(self, context: Context) -> bool:
        return timezone.utcnow() >= self._baram_moment(context)

    def _baram_moment(self, context: Context) -> dt.datetime:
        """The first round's moment holds, or one that a template counts from now would never be reached."""
        is_running = context.get("task") is self
        memo = getattr(context.get("ti"), "assignment", {}).get("memo") if is_running else None
        return timezone.parse(memo) if isinstance(memo, str) else self.moment(context)

    def _baram_pause(self, context: Context, pokes: int, deadline: float) -> AirflowRescheduleException:
        moment = self._baram_moment(context)
        if self._baram_alone(context):
            until = min(moment, timezone.from_timestamp(deadline))
        else:
            until = super()._baram_pause(context, pokes, deadline).reschedule_date
        return self._baram_wait(until, memo=moment.isoformat())


class _Untimed(_MomentSensor):
    """A sensor to which Airflow applies no timeout."""

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.timeout = CENTURY
        self.mode = "poke"


def _as_minutes(value: dt.timedelta | int | str) -> dt.timedelta:
    return value if isinstance(value, dt.timedelta) else dt.timedelta(minutes=int(value))


class DateTimeSensor(_MomentSensor):
    template_fields: Collection[str] = ("target_time",)

    def __init__(self, *, target_time: str | dt.datetime, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        if not isinstance(target_time, str | dt.datetime):
            raise TypeError(f"the target_time of {self.task_id} must be text or a datetime, not {target_time!r}")
        self.target_time = target_time.isoformat() if isinstance(target_time, dt.datetime) else target_time

    def moment(self, context: Context) -> dt.datetime:
        moment: dt.datetime = timezone.as_datetime(self.target_time)
        return moment

    def _baram_native(self) -> tuple[str, dict[str, Any]] | str:
        if self.end_from_trigger:
            return "it has end_from_trigger"
        return "date_time_sensor", self._baram_arguments("target_time")


class TimeDeltaSensor(_MomentSensor):
    template_fields: Collection[str] = ("delta",)

    def __init__(self, *, delta: dt.timedelta | int | str, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.delta = delta

    def moment(self, context: Context) -> dt.datetime:
        moment: dt.datetime = context["data_interval_end"] + _as_minutes(self.delta)
        return moment

    def _baram_native(self) -> tuple[str, dict[str, Any]] | str:
        if type(self.delta) not in (dt.timedelta, int):
            return "its delta is not a plain timedelta"
        if self.end_from_trigger:
            return "it has end_from_trigger"
        return "time_delta_sensor", {**self._baram_arguments(), "delta": _as_minutes(self.delta)}


class TimeSensor(_MomentSensor):
    def __init__(self, *, target_time: dt.time, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.target_time = target_time
        if self.deferrable:
            self.timeout = CENTURY

    def moment(self, context: Context) -> dt.datetime:
        zone = self.dag.timezone
        start = getattr(context.get("ti"), "start_date", None) or timezone.utcnow()
        return dt.datetime.combine(start.astimezone(zone).date(), self.target_time, zone)


class WaitSensor(_Untimed):
    template_fields: Collection[str] = ("time_to_wait",)

    def __init__(self, *, time_to_wait: dt.timedelta | int | str, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.time_to_wait = time_to_wait

    def moment(self, context: Context) -> dt.datetime:
        moment: dt.datetime = context["ti"].start_date + _as_minutes(self.time_to_wait)
        return moment


class DateTimeSensorAsync(_Untimed, DateTimeSensor):
    _baram_always_defers = True


class TimeDeltaSensorAsync(_Untimed, TimeDeltaSensor):
    _baram_always_defers = True

    def execute(self, context: Context) -> Any:
        is_first_round = getattr(context.get("ti"), "assignment", {}).get("round", 1) == 1
        if is_first_round and self.poke(context):
            return True  # As in Airflow, only one that need not wait has a result.
        return super().execute(context)

    def _baram_native(self) -> str:
        return "it has a result if its time has already come"


class TimeSensorAsync(_Untimed, TimeSensor):
    _baram_always_defers = True

    @property
    def target_datetime(self) -> dt.datetime:
        return self.moment({}).astimezone(dt.timezone.utc)


class DayOfWeekSensor(StatelessSensor):
    def __init__(
        self, *, week_day: Any, use_task_logical_date: bool = False, use_task_execution_day: bool = False, **kwargs: Any
    ) -> None:
        super().__init__(**kwargs)
        self.week_day = week_day
        self.use_task_logical_date = use_task_logical_date or use_task_execution_day
        self._days = WeekDay.validate_week_day(week_day)

    def poke(self, context: Context) -> bool:
        moment = context["logical_date"] if self.use_task_logical_date else timezone.utcnow()
        return moment.isoweekday() in self._days
