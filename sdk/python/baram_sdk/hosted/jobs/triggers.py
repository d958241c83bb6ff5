"""Runs the triggers of deferred tasks and of asset watchers, as Airflow's triggerer would."""

from __future__ import annotations

import asyncio
import contextlib
import sys
import threading
from collections.abc import Callable
from typing import Any, NoReturn

import msgspec
from airflow.sdk.api.datamodels._generated import TaskInstance
from airflow.sdk.execution_time import comms, task_runner
from airflow.triggers.base import BaseTaskEndEvent

from ...runtime import triggerer
from .. import deferral, startup, supervisor


class _Signed:
    """A message that tells the Go side which trigger has sent it."""

    def __init__(self, message: Any) -> None:
        self._message = message

    def model_dump(self, **options: Any) -> dict[str, Any]:
        return {**self._message.model_dump(**options), "baram_caller": triggerer.caller.get()}


class _SharedLine:
    """Triggers ask from the loop and from threads. Not every release's own line to the supervisor allows that."""

    def __init__(self, line: Any) -> None:
        self._line = line
        self._lock = threading.Lock()

    def send(self, msg: Any) -> Any:
        with self._lock:
            return self._line.send(msg if isinstance(msg, comms.ResendLoggingFD) else _Signed(msg))

    async def asend(self, msg: Any) -> Any:
        return await asyncio.to_thread(self.send, msg)


class _Triggers:
    """The triggerer.Runtime of Airflow 3."""

    def greeting(self) -> Any:
        return supervisor.greeting()

    def build(self, order: dict[str, Any]) -> Any:
        trigger = deferral.build_trigger(order["class"], deferral.deserialize(order["arguments"] or {}))
        trigger.task_instance = TaskInstance.model_validate(order["instance"])
        trigger.timeout_after = order["until"] and deferral.moment(order["until"])
        trigger.trigger_id = triggerer.caller.get()
        return trigger

    async def prepare(self) -> None:
        with contextlib.suppress(ImportError):  # The releases that have it let a trigger's plain functions await.
            import greenback

            await greenback.ensure_portal()

    def describe(self, event: Any, order: dict[str, Any]) -> dict[str, Any]:
        if isinstance(event, BaseTaskEndEvent):
            return {"state": event.task_instance_state.value, "xcoms": event.xcoms}
        # In Airflow the event leaves the triggerer as msgpack, where a tuple becomes a list.
        payload = msgspec.msgpack.decode(comms._new_encoder().encode(event.model_dump()))["payload"]
        return {"payload": deferral.serialize(payload)}


def run(job: dict[str, Any], loaded: Callable[[], None]) -> NoReturn:
    task_runner.SUPERVISOR_COMMS = _SharedLine(task_runner.SUPERVISOR_COMMS)
    startup.write_record = lambda record: sys.stdout.write(record.decode(errors="replace"))
    triggerer.serve(job, _Triggers())
