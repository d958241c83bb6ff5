"""Triggers of deferrable operators. runtime/deferral.py has where each kind is run."""

from __future__ import annotations

import dataclasses
import datetime as dt
import glob
import os
from collections.abc import AsyncIterator
from typing import Any

from . import timezone
from .exceptions import AirflowRescheduleException, TaskDeferralError, TaskDeferralTimeout
from .helpers import attributes, import_string
from .log import LoggingMixin
from .states import TaskInstanceState


class Wait(AirflowRescheduleException):
    """Gives up the slot for a wait that Airflow spends running or deferred, so execution_timeout counts on."""

    def __init__(self, until: dt.datetime, *, watch: Any = None, memo: Any = None, **details: Any) -> None:
        """details are further fields of the try's outcome."""
        super().__init__(until, watch=watch, memo=memo)
        self.details = details


@dataclasses.dataclass
class TriggerEvent:
    payload: Any = None


class BaseTaskEndEvent(TriggerEvent):
    """Ends the task, in place of resuming it."""

    task_instance_state: TaskInstanceState

    def __init__(self, *, xcoms: dict[str, Any] | None = None) -> None:
        super().__init__(self.task_instance_state)
        self.xcoms = xcoms


class TaskSuccessEvent(BaseTaskEndEvent):
    task_instance_state = TaskInstanceState.SUCCESS


class TaskFailedEvent(BaseTaskEndEvent):
    task_instance_state = TaskInstanceState.FAILED


class TaskSkippedEvent(BaseTaskEndEvent):
    task_instance_state = TaskInstanceState.SKIPPED


@dataclasses.dataclass
class StartTriggerArgs:
    trigger_cls: str
    next_method: str
    trigger_kwargs: dict[str, Any] | None = None
    next_kwargs: dict[str, Any] | None = None
    timeout: dt.timedelta | None = None

    def build(self) -> BaseTrigger:
        trigger: BaseTrigger = import_string(self.trigger_cls)(**(self.trigger_kwargs or {}))
        return trigger


class BaseTrigger(LoggingMixin):
    task_instance: Any = None
    trigger_id: int | None = None

    def __init__(self, **_: Any) -> None:
        super().__init__()

    def serialize(self) -> tuple[str, dict[str, Any]]:
        raise NotImplementedError

    def run(self) -> AsyncIterator[TriggerEvent]:
        raise NotImplementedError

    async def cleanup(self) -> None:
        """Runs after the trigger has fired or failed."""


class BaseEventTrigger(BaseTrigger): ...


class DateTimeTrigger(BaseTrigger):
    """A task that defers on this trigger itself waits in the scheduler, and holds no slot."""

    PATH = "airflow.triggers.temporal.DateTimeTrigger"

    def __init__(self, moment: dt.datetime, *, end_from_trigger: bool = False) -> None:
        super().__init__()
        if not isinstance(moment, dt.datetime):
            raise TypeError(f"the moment of a DateTimeTrigger must be a datetime, not {moment!r}")
        if moment.tzinfo is None:
            raise ValueError("the moment of a DateTimeTrigger must have a time zone")
        self.moment = timezone.convert_to_utc(moment)
        self.end_from_trigger = end_from_trigger

    def serialize(self) -> tuple[str, dict[str, Any]]:
        return DateTimeTrigger.PATH, attributes(self, "moment", "end_from_trigger")

    async def run(self) -> AsyncIterator[TriggerEvent]:
        import asyncio

        await asyncio.sleep((self.moment - timezone.utcnow()).total_seconds())
        yield TaskSuccessEvent() if self.end_from_trigger else TriggerEvent(self.moment)


class TimeDeltaTrigger(DateTimeTrigger):
    def __init__(self, delta: dt.timedelta, *, end_from_trigger: bool = False) -> None:
        super().__init__(timezone.utcnow() + delta, end_from_trigger=end_from_trigger)


class OtherDagTrigger(BaseTrigger):
    """Fires when a protocol.Watch may have a verdict. The scheduler sees to that, so that it never runs on a server."""

    # The method that the task goes on with, which looks for itself.
    METHOD = "_baram_look_again"

    def __init__(self, name: str, watch: dict[str, Any]) -> None:
        """name is that of the trigger which Airflow has for the same wait."""
        super().__init__()
        self.stands_for = f"airflow.triggers.external_task.{name}"
        self.watch = watch

    async def run(self) -> AsyncIterator[TriggerEvent]:
        import asyncio

        await asyncio.sleep(1)
        yield TriggerEvent()


class FileTrigger(BaseTrigger):
    def __init__(self, filepath: str, recursive: bool = False, poke_interval: float = 5.0, **_: Any) -> None:
        super().__init__()
        self.filepath = filepath
        self.recursive = recursive
        self.poke_interval = poke_interval

    def serialize(self) -> tuple[str, dict[str, Any]]:
        return "airflow.triggers.file.FileTrigger", attributes(self, "filepath", "recursive", "poke_interval")

    async def run(self) -> AsyncIterator[TriggerEvent]:
        import asyncio

        while not finds_file(self.filepath, self.recursive):
            await asyncio.sleep(self.poke_interval)
        yield TriggerEvent(True)


def finds_file(pattern: str, recursive: bool) -> bool:
    """Tells whether a file matches, or lies in a folder that does."""
    matches = glob.iglob(pattern, recursive=recursive)
    return any(os.path.isfile(path) or any(files for _, _, files in os.walk(path)) for path in matches)


def wait_for(trigger: BaseTrigger, timeout: dt.timedelta | float | None) -> TriggerEvent:
    """Returns the trigger's first event."""
    import asyncio  # Slow to import, and few tasks come here.

    async def first() -> TriggerEvent:
        try:
            async for event in trigger.run():
                return event
            raise TaskDeferralError(f"the trigger {type(trigger).__name__} ended without an event")
        finally:
            await trigger.cleanup()

    async def bounded() -> TriggerEvent:
        seconds = None if timeout is None else timezone.as_timedelta(timeout).total_seconds()
        done, _ = await asyncio.wait([asyncio.create_task(first())], timeout=seconds)
        if not done:
            raise TaskDeferralTimeout(f"the trigger {type(trigger).__name__} did not fire within {seconds:g} s")
        return done.pop().result()

    return asyncio.run(bounded())
