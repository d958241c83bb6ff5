"""How a task defers, what its trigger is given in the process that runs it, and how the task goes on."""

from __future__ import annotations

import dataclasses
import datetime as dt
import traceback
from collections.abc import Mapping
from typing import Any

from .. import active, serde, server, timezone, triggers
from ..baseoperator import BaseOperator, Context
from ..exceptions import AirflowException, AirflowFailException, AirflowSkipException, TaskDeferred
from ..helpers import import_string
from ..taskinstance import TaskInstance
from . import failures, loading

# Airflow's word for the method of a task whose trigger has failed or timed out. A sensor's soft_fail applies to it.
_FAIL = "__fail__"
_NEVER = dt.datetime(9999, 1, 1, tzinfo=dt.timezone.utc)


@dataclasses.dataclass
class Resumption:
    """The method to call once a trigger has fired. Without one, the task has succeeded."""

    method: str
    kwargs: Any  # A dict, or its items.
    event: Any

    @property
    def is_success(self) -> bool:
        return not self.method

    def call(self, task: BaseOperator, context: Context) -> Any:
        if self.method == _FAIL and self.kwargs.get("traceback"):
            task.log.error("The trigger has failed:\n%s", self.kwargs["traceback"].rstrip())
        return task.resume_execution(self.method, {**dict(self.kwargs), "event": self.event}, context)


def at_start(task: BaseOperator) -> TaskDeferred | None:
    """Returns the deferral that takes the place of execute, in a task with start_from_trigger."""
    arguments = task.start_trigger_args
    if not (task.start_from_trigger and arguments):
        return None
    return TaskDeferred(
        trigger=arguments.build(),
        method_name=arguments.next_method,
        kwargs=arguments.next_kwargs,
        timeout=arguments.timeout,
    )


def wait(deferred: TaskDeferred, context: Context) -> Resumption:
    """Ends this process, and leaves the wait to the server. A team's own test has no server, and runs the trigger."""
    if server.channel is None:
        return _run_here(deferred, context)
    trigger, calls_back = deferred.trigger, bool(context["task"].on_success_callback)
    memo = {"method": deferred.method_name, "kwargs": _pack(*(deferred.kwargs or {}).items())}
    until = _NEVER
    if deferred.timeout is not None:
        timeout = timezone.as_timedelta(deferred.timeout)
        until = timezone.utcnow() + timeout
        memo["timeout"] = f"the trigger {type(trigger).__name__} did not fire within {timeout.total_seconds():g} s"

    if type(trigger) is triggers.OtherDagTrigger:
        raise triggers.Wait(until, memo=memo, watch=trigger.watch, deferred_on=trigger.stands_for)
    if type(trigger) not in (triggers.DateTimeTrigger, triggers.TimeDeltaTrigger):
        raise triggers.Wait(until, memo=memo, runs={**_describe(trigger), "calls_back": calls_back})
    if until < trigger.moment:
        raise triggers.Wait(until, memo=memo, deferred_on=triggers.DateTimeTrigger.PATH)
    memo["event"] = serde.serialize(trigger.moment)
    if trigger.end_from_trigger:
        memo["method"] = ""
    succeeds = trigger.end_from_trigger and not calls_back
    raise triggers.Wait(trigger.moment, memo=memo, deferred_on=triggers.DateTimeTrigger.PATH, succeeds=succeeds)


def _describe(trigger: Any) -> dict[str, Any]:
    try:
        classpath, arguments = trigger.serialize()
    except NotImplementedError:
        raise AirflowException(
            f"the trigger {type(trigger).__name__} runs in another process, so it needs a serialize method"
        ) from None
    return {"class": classpath, "arguments": _pack(*arguments.items())}


def _pack(*values: Any) -> Any:
    """Returns values as JSON data. Tuples stay tuples only within a tuple, which is why there is one around them."""
    return serde.serialize(_storable(values))


def _storable(value: Any) -> Any:
    """As in Airflow 2, what cannot be stored becomes its text."""
    if isinstance(value, Mapping):
        return {key: _storable(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        items = [_storable(item) for item in value]
        return items if isinstance(value, list) else tuple(items)
    try:
        serde.serialize(value)
    except TypeError:
        return str(value)
    return value


def after_wait(assignment: Mapping[str, Any]) -> Resumption | None:
    """Returns how a task goes on whose earlier round has deferred."""
    memo, event = assignment.get("memo"), assignment.get("event") or {}
    if not isinstance(memo, dict):
        return None
    kwargs = serde.deserialize(memo["kwargs"])
    if "event" in memo:
        return Resumption(memo["method"], kwargs, serde.deserialize(memo["event"]))
    if "payload" in event:
        return Resumption(memo["method"], kwargs, serde.deserialize(event["payload"])[0])
    if "state" in event:  # The trigger has made the task succeed, and only its callbacks are left.
        return Resumption("", {}, None)
    if "failure" in event:
        return Resumption(_FAIL, {"error": event["failure"], "traceback": event["traceback"]}, None)
    if memo["method"] == triggers.OtherDagTrigger.METHOD:
        return Resumption(memo["method"], kwargs, None)
    return Resumption(_FAIL, {"error": memo.get("timeout", "the task's execution_timeout has passed")}, None)


def wait_on_if_early(memo: dict[str, Any]) -> None:
    """The server also wakes a task for its execution_timeout, by a clock that may be ahead of this one."""
    moment = serde.deserialize(memo.get("event"))
    if moment and timezone.utcnow() < moment:
        raise triggers.Wait(moment, memo=memo, deferred_on=triggers.DateTimeTrigger.PATH)


def _run_here(deferred: TaskDeferred, context: Context) -> Resumption:
    trigger = deferred.trigger
    trigger.task_instance = context["ti"]
    try:
        event = triggers.wait_for(trigger, deferred.timeout)
    except Exception as error:
        details = {"error": failures.describe(error), "traceback": "".join(traceback.format_exception(error))}
        return Resumption(_FAIL, details, None)
    if not isinstance(event, triggers.BaseTaskEndEvent):
        return Resumption(deferred.method_name, deferred.kwargs or {}, event.payload)
    for key, value in (event.xcoms or {}).items():
        context["ti"].xcom_push(key, value)
    if event.payload == "skipped":
        raise AirflowSkipException("The trigger has skipped the task.")
    if event.payload == "failed":
        raise AirflowFailException("the trigger has marked the task as failed")
    return Resumption("", {}, None)


def _answer_for_database(trigger: Any) -> None:
    """A provider's trigger cancels its job if its task is no longer deferred. Older releases ask that in SQL."""
    query = getattr(trigger, "get_task_instance", None)
    if not (query and query.__module__.startswith("airflow.providers.")):
        return
    ti = trigger.task_instance

    def get_task_instance(session: Any = None) -> TaskInstance:
        stored = TaskInstance.get_task_instance(ti.dag_id, ti.run_id, ti.task_id, ti.map_index)
        if stored is None:
            raise AirflowException(f"task {ti.task_id} in run {ti.run_id} of {ti.dag_id} has been deleted")
        return stored

    trigger.get_task_instance = get_task_instance


class Triggers:
    """The triggerer.Runtime of Airflow 2 files."""

    def __init__(self, dag_file: str) -> None:
        self.dag_file = dag_file
        self.has_run_file = False
        loading.load_hooks()

    def greeting(self) -> Any:
        return {}

    def build(self, order: dict[str, Any]) -> Any:
        if order["class"].startswith(loading.MODULE_PREFIX) and not self.has_run_file:
            loading.run_file(self.dag_file)
            self.has_run_file = True
        trigger = import_string(order["class"])(**dict(serde.deserialize(order["arguments"])))
        trigger.task_instance = TaskInstance._baram_deferred(order["instance"])
        active.deferred_instance.set(trigger.task_instance)
        _answer_for_database(trigger)
        return trigger

    async def prepare(self) -> None:
        """Airflow 2 prepares nothing."""

    def describe(self, event: Any, order: dict[str, Any]) -> dict[str, Any]:
        if not isinstance(event, triggers.BaseTaskEndEvent):
            return {"payload": _pack(event.payload)}
        ti = active.deferred_instance.get()
        for key, value in (event.xcoms or {}).items():
            ti.xcom_push(key, value)
        return {"state": str(event.task_instance_state)}
