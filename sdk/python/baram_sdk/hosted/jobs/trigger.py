"""Runs the trigger that a task has deferred on, as Airflow's triggerer would, and says how the task goes on."""

from __future__ import annotations

import asyncio
import contextlib
import datetime as dt
import signal
import threading
import traceback
from collections.abc import Callable
from typing import Any

import msgspec
import structlog
from airflow.providers.standard.triggers.temporal import DateTimeTrigger
from airflow.sdk.execution_time import comms, task_runner
from airflow.triggers.base import BaseTaskEndEvent, TaskSuccessEvent, TriggerEvent
from pydantic import TypeAdapter

from .. import deferral, supervisor

# The method, and the two errors, by which Airflow tells a task that its trigger has not fired.
_FAIL, _FAILURE, _TIMEOUT = "__fail__", "Trigger failure", "Trigger timeout"

_log = structlog.get_logger(logger_name="trigger")


class _SharedLine:
    """A trigger asks from its loop and from threads. Not every release's own line to the supervisor allows that."""

    def __init__(self, line: Any) -> None:
        self._line = line
        self._lock = threading.Lock()

    def send(self, msg: Any) -> Any:
        with self._lock:
            return self._line.send(msg)

    async def asend(self, msg: Any) -> Any:
        return await asyncio.to_thread(self.send, msg)


def run(job: dict[str, Any], loaded: Callable[[], None]) -> dict[str, Any]:
    """Returns a tasksdk.Resumption."""
    deferred = job["deferral"]
    instance = supervisor.startup_details().ti
    task_runner.SUPERVISOR_COMMS = _SharedLine(task_runner.SUPERVISOR_COMMS)
    timeout = TypeAdapter(dt.timedelta | None).validate_python(deferred["trigger_timeout"])
    deadline = None if timeout is None else dt.datetime.now(dt.timezone.utc) + timeout
    try:
        trigger = deferral.build_trigger(deferred["classpath"], deferral.deserialize(deferred["trigger_kwargs"] or {}))
        loaded()
        if type(trigger) is DateTimeTrigger:
            return _wait_in_scheduler(trigger, deadline, deferred)
        trigger.task_instance, trigger.timeout_after = instance, deadline
        event = asyncio.run(_first_event(trigger, timeout))
        return _after(event, deferred) if event else _resume(_FAIL, {"error": _TIMEOUT})
    except Exception as error:
        return _resume(_FAIL, {"error": _FAILURE, "traceback": traceback.format_exception(error)})


def _wait_in_scheduler(trigger: Any, deadline: dt.datetime | None, deferred: dict[str, Any]) -> dict[str, Any]:
    """What a wait for a time ends in is known beforehand, so it needs neither a process nor a slot."""
    if deadline and deadline < trigger.moment:
        return {**_resume(_FAIL, {"error": _TIMEOUT}), "until": deadline.isoformat()}
    event = TaskSuccessEvent() if trigger.end_from_trigger else TriggerEvent(trigger.moment)
    return {**_after(event, deferred), "until": trigger.moment.isoformat()}


async def _first_event(trigger: Any, timeout: dt.timedelta | None) -> Any:
    """Returns None if the time runs out."""
    firing = asyncio.create_task(_fire(trigger))
    stopped = asyncio.Event()
    asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, stopped.set)
    waits = [firing, asyncio.create_task(stopped.wait())]
    seconds = None if timeout is None else timeout.total_seconds()
    try:
        await asyncio.wait(waits, timeout=seconds, return_when=asyncio.FIRST_COMPLETED)
        if firing.done():
            return firing.result()
        firing.cancel()
        await asyncio.wait([firing])
        if stopped.is_set() and hasattr(trigger, "on_kill"):
            await trigger.on_kill()
        return None
    finally:
        with contextlib.suppress(Exception):
            await trigger.cleanup()


async def _fire(trigger: Any) -> Any:
    with contextlib.suppress(ImportError):  # The releases that have it let a trigger's plain functions await.
        import greenback

        await greenback.ensure_portal()
    _log.info(f"Waiting for the trigger {type(trigger).__name__}")
    async for event in trigger.run():
        return event
    raise RuntimeError(f"the trigger {type(trigger).__name__} ended without an event")


def _after(event: Any, deferred: dict[str, Any]) -> dict[str, Any]:
    if isinstance(event, BaseTaskEndEvent):
        return {"state": event.task_instance_state.value, "xcoms": event.xcoms}
    # In Airflow the event leaves the triggerer as msgpack, where a tuple becomes a list.
    payload = msgspec.msgpack.decode(comms._new_encoder().encode(event.model_dump()))["payload"]
    arguments = deferral.deserialize(deferred["next_kwargs"] or {})
    return _resume(deferred["next_method"], {**arguments, "event": payload})


def _resume(method: str, arguments: dict[str, Any]) -> dict[str, Any]:
    return {"next_method": method, "next_kwargs": deferral.serialize(arguments)}
