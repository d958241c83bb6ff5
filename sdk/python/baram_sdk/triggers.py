"""Triggers of deferrable operators. A trigger runs in its task's own process."""

from __future__ import annotations

import dataclasses
import datetime as dt
from collections.abc import AsyncIterator
from typing import Any

from . import timezone
from .exceptions import TaskDeferralError, TaskDeferralTimeout
from .helpers import import_string
from .log import LoggingMixin


@dataclasses.dataclass
class TriggerEvent:
    payload: Any = None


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

    def __init__(self, moment: dt.datetime, *, end_from_trigger: bool = False) -> None:
        super().__init__()
        self.moment = timezone.convert_to_utc(moment)
        self.end_from_trigger = end_from_trigger

    async def run(self) -> AsyncIterator[TriggerEvent]:
        import asyncio

        await asyncio.sleep((self.moment - timezone.utcnow()).total_seconds())
        yield TriggerEvent(self.moment)


class TimeDeltaTrigger(DateTimeTrigger):
    def __init__(self, delta: dt.timedelta, *, end_from_trigger: bool = False) -> None:
        super().__init__(timezone.utcnow() + delta, end_from_trigger=end_from_trigger)


def wait_for(trigger: BaseTrigger, timeout: dt.timedelta | float | None) -> Any:
    """Returns the payload of the trigger's first event."""
    import asyncio  # Slow to import, and few tasks come here.

    async def first() -> Any:
        try:
            async for event in trigger.run():
                return event.payload
            raise TaskDeferralError(f"the trigger {type(trigger).__name__} ended without an event")
        finally:
            await trigger.cleanup()

    async def bounded() -> Any:
        seconds = None if timeout is None else timezone.as_timedelta(timeout).total_seconds()
        done, _ = await asyncio.wait([asyncio.create_task(first())], timeout=seconds)
        if not done:
            raise TaskDeferralTimeout(f"the trigger {type(trigger).__name__} did not fire within {seconds:g} s")
        return done.pop().result()

    return asyncio.run(bounded())
