"""How a task goes on after it has deferred."""

from __future__ import annotations

import dataclasses
import traceback
from typing import Any

from .. import serde, timezone, triggers
from ..baseoperator import BaseOperator, Context
from ..exceptions import AirflowFailException, AirflowSkipException, TaskDeferred
from . import failures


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
    """Runs the trigger. One that only waits for a time ends this process instead, and leaves the wait to the server."""
    trigger, method, kwargs = deferred.trigger, deferred.method_name, deferred.kwargs or {}
    if type(trigger) in (triggers.DateTimeTrigger, triggers.TimeDeltaTrigger) and deferred.timeout is None:
        method = "" if trigger.end_from_trigger else method
        # Tuples stay tuples only within a tuple.
        memo = {
            "method": method,
            "kwargs": serde.serialize(tuple(kwargs.items())),
            "event": serde.serialize(trigger.moment),
        }
        raise triggers.Wait(trigger.moment, memo=memo)
    context["task"].log.info("Waiting for the trigger %s", type(trigger).__name__)
    trigger.task_instance = context["ti"]
    try:
        event = triggers.wait_for(trigger, deferred.timeout)
    except Exception as error:
        # As in Airflow, the operator hears of it under this name, so that a sensor's soft_fail applies.
        details = {"error": failures.describe(error), "traceback": traceback.format_exception(error)}
        return Resumption("__fail__", details, None)
    if isinstance(event, triggers.BaseTaskEndEvent):
        return _end_as_told(event, context)
    return Resumption(method, kwargs, event.payload)


def _end_as_told(event: triggers.BaseTaskEndEvent, context: Context) -> Resumption:
    for key, value in (event.xcoms or {}).items():
        context["ti"].xcom_push(key, value)
    if event.payload == "skipped":
        raise AirflowSkipException("The trigger has skipped the task.")
    if event.payload == "failed":
        raise AirflowFailException("the trigger has marked the task as failed")
    return Resumption("", {}, None)


def after_wait(memo: Any) -> Resumption | None:
    """Returns how a task goes on whose earlier round has deferred to a time."""
    return Resumption(**serde.deserialize(memo)) if isinstance(memo, dict) else None


def wait_on_if_early(resumption: Resumption, memo: Any) -> None:
    """The server also wakes a task for its execution_timeout, by a clock that may be ahead of this one."""
    if timezone.utcnow() < resumption.event:
        raise triggers.Wait(resumption.event, memo=memo)
