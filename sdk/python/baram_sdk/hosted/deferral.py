"""What Airflow's scheduler and triggerer do with the arguments of a deferral."""

from __future__ import annotations

import pkgutil
from typing import Any

from .exceptions import TaskDeferred

try:
    from airflow.sdk.serde import deserialize, serialize

    _STARTS_FROM_TRIGGERS = True
except ImportError:  # Airflow 3.1 has another format, and executes every task before it defers it.
    from airflow.serialization.serialized_objects import BaseSerialization

    deserialize, serialize = BaseSerialization.deserialize, BaseSerialization.serialize
    _STARTS_FROM_TRIGGERS = False

__all__ = ["build_trigger", "deserialize", "serialize", "start_from_trigger"]


def build_trigger(classpath: str, arguments: dict[str, Any]) -> Any:
    return pkgutil.resolve_name(classpath)(**arguments)


def start_from_trigger(task: Any, context: Any) -> None:
    """Defers a task that asks not to be executed first. Its trigger gets the task's template fields rendered."""
    start = task.start_trigger_args
    if not (_STARTS_FROM_TRIGGERS and task.start_from_trigger is True and start):
        return
    arguments = dict(start.trigger_kwargs or {})
    templated = [name for name in arguments if name in task.template_fields]
    # They are rendered as the task's own fields, so that a run's conf is escaped in those that are code.
    for name in templated:
        setattr(task, name, arguments[name])
    task._do_render_template_fields(task, templated, context, task.get_template_env(), set())
    arguments.update({name: getattr(task, name) for name in templated})
    trigger = build_trigger(start.trigger_cls, arguments)
    raise TaskDeferred(trigger=trigger, method_name=start.next_method, kwargs=start.next_kwargs, timeout=start.timeout)
