"""The class of every sensor, and the sensors for functions, files and times."""

from __future__ import annotations

import dataclasses
import datetime as dt
import glob
import itertools
import os
import random
import time
from collections.abc import Callable, Collection, Mapping
from typing import Any, TypeVar

from .. import timezone
from ..baseoperator import BaseOperator, Context
from ..configuration import conf
from ..connections import FSHook
from ..exceptions import (
    AirflowException,
    AirflowFailException,
    AirflowRescheduleException,
    AirflowSensorTimeout,
    AirflowSkipException,
)
from ..helpers import attributes
from ..states import WeekDay
from .basic import SkipMixin
from .python import call_with_context

T = TypeVar("T")

_CENTURY = dt.timedelta(days=36_500).total_seconds()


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
        self.poke_interval = timezone.as_timedelta(poke_interval).total_seconds()
        if timeout is None:
            timeout = conf.getfloat("sensors", "default_timeout")
        self.timeout = timezone.as_timedelta(timeout).total_seconds()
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
        deadline = (timezone.parse(since).timestamp() if since else time.time()) + self.timeout
        for pokes in itertools.count(assignment.get("round", 1)):
            if outcome := self._baram_poke_with_excuses(context):
                return outcome.xcom_value if isinstance(outcome, PokeReturnValue) else None
            if time.time() >= deadline:
                error = AirflowSensorTimeout(f"the sensor timed out after {self.timeout:g} s")
                raise self._baram_softened(error) if self.soft_fail else error  # never_fail excuses only a poke.
            if frees_slot:
                raise self._baram_pause(context, pokes, deadline)
            time.sleep(max(0, min(self._baram_interval(pokes), deadline - time.time())))

    def resume_execution(self, next_method: str, next_kwargs: dict[str, Any] | None, context: Context) -> Any:
        try:
            return super().resume_execution(next_method, next_kwargs, context)
        except AirflowException as error:
            if self.soft_fail:
                raise self._baram_softened(error) from error
            raise

    def _baram_may_wait_freely(self, context: Context) -> bool:
        """Tells whether the sensor can give up its slot even in poke mode, because it keeps no state."""
        return False

    def _baram_pause(self, context: Context, pokes: int, deadline: float) -> AirflowRescheduleException:
        return AirflowRescheduleException(
            timezone.from_timestamp(min(time.time() + self._baram_interval(pokes), deadline))
        )

    def _baram_poke_with_excuses(self, context: Context) -> Any:
        try:
            return self.poke(context)
        except (AirflowSkipException, AirflowRescheduleException):
            raise
        except (AirflowSensorTimeout, AirflowFailException) as error:
            raise self._baram_softened(error) from None
        except Exception as error:
            if self.silent_fail:
                self.log.exception("The check failed, and silent_fail goes on waiting")
                return False
            if self.never_fail:
                raise self._baram_softened(error) from error
            raise

    def _baram_softened(self, error: Exception) -> Exception:
        soft = self.soft_fail or self.never_fail
        return AirflowSkipException(f"Skipping instead of failing: {error}") if soft else error

    def _baram_interval(self, pokes: int) -> float:
        if not self.exponential_backoff:
            return self.poke_interval
        least = max(self.poke_interval * 2.0 ** min(pokes - 2, 32), 1)
        return min(random.uniform(least, 2 * least), (self.max_wait or dt.timedelta.max).total_seconds())

    def _baram_arguments(self, *names: str) -> dict[str, Any]:
        common = ("poke_interval", "timeout", "soft_fail", "silent_fail", "never_fail", "exponential_backoff")
        return attributes(self, *names, *common, "max_wait", "mode")


class StatelessSensor(BaseSensorOperator):
    """A sensor of Airflow's own, for which deferring and giving up the slot come to the same."""

    def __init__(
        self,
        *,
        deferrable: bool = False,
        start_from_trigger: bool = False,
        end_from_trigger: bool = False,
        trigger_kwargs: dict[str, Any] | None = None,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        self.deferrable = deferrable

    def _baram_may_wait_freely(self, context: Context) -> bool:
        return self._baram_alone(context)

    def _baram_arguments(self, *names: str) -> dict[str, Any]:
        # Without a mode, Go's sensors hold no slot between pokes.
        return {**super()._baram_arguments(*names), "mode": None if self.deferrable else self.mode}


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


class FileSensor(StatelessSensor):
    template_fields: Collection[str] = ("filepath",)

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
        matches = glob.iglob(self.path, recursive=self.recursive)
        return any(os.path.isfile(path) or any(files for _, _, files in os.walk(path)) for path in matches)

    def _baram_native(self) -> tuple[str, dict[str, Any]]:
        return "file_sensor", self._baram_arguments("filepath", "fs_conn_id", "recursive")


class _MomentSensor(StatelessSensor):
    def moment(self, context: Context) -> dt.datetime:
        raise NotImplementedError

    def poke(self, context: Context) -> bool:
        return timezone.utcnow() >= self._baram_moment(context)

    def _baram_moment(self, context: Context) -> dt.datetime:
        """The first round's moment holds, or one that a template counts from now would never be reached."""
        memo = context["ti"].assignment.get("memo") if self._baram_alone(context) else None
        return timezone.parse(memo) if memo else self.moment(context)

    def _baram_pause(self, context: Context, pokes: int, deadline: float) -> AirflowRescheduleException:
        if not self._baram_alone(context):
            return super()._baram_pause(context, pokes, deadline)
        moment = self._baram_moment(context)
        return AirflowRescheduleException(min(moment, timezone.from_timestamp(deadline)), memo=moment.isoformat())


class _Untimed(_MomentSensor):
    """A sensor to which Airflow applies no timeout."""

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.timeout = _CENTURY


def _as_minutes(value: dt.timedelta | int | str) -> dt.timedelta:
    return value if isinstance(value, dt.timedelta) else dt.timedelta(minutes=int(value))


class DateTimeSensor(_MomentSensor):
    template_fields: Collection[str] = ("target_time",)

    def __init__(self, *, target_time: str | dt.datetime, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.target_time = target_time.isoformat() if isinstance(target_time, dt.datetime) else target_time

    def moment(self, context: Context) -> dt.datetime:
        moment: dt.datetime = timezone.as_datetime(self.target_time)
        return moment

    def _baram_native(self) -> tuple[str, dict[str, Any]]:
        return "date_time_sensor", {**self._baram_arguments("target_time"), "mode": None}


class TimeDeltaSensor(_MomentSensor):
    template_fields: Collection[str] = ("delta",)

    def __init__(self, *, delta: dt.timedelta | int | str, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.delta = delta

    def moment(self, context: Context) -> dt.datetime:
        moment: dt.datetime = context["data_interval_end"] + _as_minutes(self.delta)
        return moment

    def _baram_native(self) -> tuple[str, dict[str, Any]] | None:
        if not isinstance(self.delta, dt.timedelta | int):
            return None
        return "time_delta_sensor", {**self._baram_arguments(), "delta": _as_minutes(self.delta), "mode": None}


class TimeSensor(_MomentSensor):
    def __init__(self, *, target_time: dt.time, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.target_time = target_time
        if self.deferrable:
            self.timeout = _CENTURY

    def moment(self, context: Context) -> dt.datetime:
        zone = self.dag.timezone
        return dt.datetime.combine(context["ti"].start_date.astimezone(zone).date(), self.target_time, zone)


class WaitSensor(_Untimed):
    template_fields: Collection[str] = ("time_to_wait",)

    def __init__(self, *, time_to_wait: dt.timedelta | int | str, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.time_to_wait = time_to_wait

    def moment(self, context: Context) -> dt.datetime:
        moment: dt.datetime = context["ti"].start_date + _as_minutes(self.time_to_wait)
        return moment


class DateTimeSensorAsync(_Untimed, DateTimeSensor): ...


class TimeDeltaSensorAsync(_Untimed, TimeDeltaSensor): ...


class TimeSensorAsync(_Untimed, TimeSensor): ...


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
