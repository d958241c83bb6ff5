"""Runs the triggers of deferred tasks and of asset watchers, as Airflow's triggerer would."""

from __future__ import annotations

import asyncio
import contextlib
import sys
import threading
from collections.abc import Callable
from typing import Any, NoReturn

import msgspec
from airflow.sdk import Asset
from airflow.sdk.api.datamodels._generated import TaskInstance
from airflow.sdk.execution_time import comms, context, task_runner
from airflow.triggers.base import BaseTaskEndEvent

from ...runtime import triggerer
from .. import deferral, startup, supervisor, upload, watchers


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

    def __init__(self, dag_file: str) -> None:
        self.dag_file = dag_file
        self.dags: dict[str, Any] = {}

    def greeting(self) -> Any:
        return supervisor.greeting()

    def build(self, order: dict[str, Any]) -> Any:
        if "watcher" in order:
            return self.build_watcher(order)
        trigger = deferral.build_trigger(order["class"], deferral.deserialize(order["arguments"] or {}))
        trigger.task_instance = TaskInstance.model_validate(order["instance"])
        trigger.timeout_after = order["until"] and deferral.moment(order["until"])
        trigger.trigger_id = triggerer.caller.get()
        return trigger

    def build_watcher(self, order: dict[str, Any]) -> Any:
        if order["dag_id"] not in self.dags:
            bag = upload.dag_bag(self.dag_file)
            self.dags = bag.dags
            if order["dag_id"] not in self.dags:
                raise LookupError(f"{self.dag_file} no longer defines {order['dag_id']}: {bag.import_errors}")
        trigger = watchers.find(self.dags[order["dag_id"]], order["watcher"], order["key"]).build()
        trigger.trigger_id = triggerer.caller.get()
        if hasattr(context, "AssetStateStoreAccessors"):  # From Airflow 3.3 on.
            assets = [Asset(**asset) for asset in order["assets"]]
            trigger.asset_state_store = context.AssetStateStoreAccessors(inlets=assets)
        return trigger

    async def prepare(self) -> None:
        with contextlib.suppress(ImportError):  # The releases that have it let a trigger's plain functions await.
            import greenback

            await greenback.ensure_portal()

    def describe(self, event: Any, order: dict[str, Any]) -> dict[str, Any]:
        if "watcher" in order:
            payload = event.model_dump(mode="json")["payload"]
            return {"from_trigger": True, "payload": payload}
        if isinstance(event, BaseTaskEndEvent):
            return {"state": event.task_instance_state.value, "xcoms": event.xcoms}
        # In Airflow the event leaves the triggerer as msgpack, where a tuple becomes a list.
        payload = msgspec.msgpack.decode(comms._new_encoder().encode(event.model_dump()))["payload"]
        return {"payload": deferral.serialize(payload)}


def run(job: dict[str, Any], loaded: Callable[[], None]) -> NoReturn:
    task_runner.SUPERVISOR_COMMS = _SharedLine(task_runner.SUPERVISOR_COMMS)
    startup.write_record = lambda record: sys.stdout.write(record.decode(errors="replace"))
    triggerer.serve(job, _Triggers(job["file"]))
