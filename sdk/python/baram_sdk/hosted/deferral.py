"""What Airflow's scheduler and API server do as a task defers or awaits input, and as it goes on."""

from __future__ import annotations

import contextlib
import datetime as dt
import pkgutil
from typing import Any

from pydantic import TypeAdapter

from .exceptions import AirflowTaskTimeout, TaskDeferred

try:
    from airflow.sdk.serde import deserialize, serialize

    _STARTS_FROM_TRIGGERS = True
except ImportError:  # Airflow 3.1 has another format, and executes every task before it defers it.
    from airflow.serialization.serialized_objects import BaseSerialization

    deserialize, serialize = BaseSerialization.deserialize, BaseSerialization.serialize
    _STARTS_FROM_TRIGGERS = False

__all__ = ["build_trigger", "deserialize", "plan", "plan_for_input", "resume", "serialize", "start_from_trigger"]

# The method, and the two errors, by which Airflow tells a task that its trigger has not fired.
_FAIL, _FAILURE, _TIMEOUT = "__fail__", "Trigger failure", "Trigger timeout"
_STANDARD = "airflow.providers.standard.triggers."

# See deferralPlan in the Go package operators.
Plan = dict[str, Any]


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


def now() -> dt.datetime:
    return dt.datetime.now(dt.timezone.utc)


def moment(text: str) -> dt.datetime:
    parsed: dt.datetime = TypeAdapter(dt.datetime).validate_python(text)
    return parsed


def plan_for_input(until: dt.datetime | None) -> Plan:
    return {"awaits_input": True, "until": until and until.isoformat()}


def plan(message: Any, task: Any, started: dt.datetime) -> Plan:
    """Says how the task of a message DeferTask waits. A wait for a time or another DAG needs no Python."""
    limits = [] if message.trigger_timeout is None else [now() + message.trigger_timeout]
    if task.execution_timeout:
        limits.append(started + task.execution_timeout)
    until = min(limits, default=None)
    calls_back = bool(task.on_success_callback)
    usual = {"needs_trigger": True, "until": until and until.isoformat(), "calls_back": calls_back}
    # Arguments that are not understood here are left to the trigger itself, which says what is wrong with them.
    with contextlib.suppress(Exception):
        match message.classpath.removeprefix(_STANDARD):
            case "temporal.DateTimeTrigger":
                return _plan_for_time(_rebuild(message), until, calls_back)
            case "external_task.WorkflowTrigger":
                return {**usual, "watch": _watch_of_sensor(_rebuild(message))}
            case "external_task.DagStateTrigger":
                trigger = _rebuild(message)
                runs = _runs(trigger.dag_id, trigger.run_ids, trigger.execution_dates)
                return {**usual, "watch": runs and {**runs, "allowed_states": _states(trigger.states)}}
            case "hitl.HITLTrigger":  # Before 3.3, Airflow waits for a person with a trigger.
                return plan_for_input(_rebuild(message).timeout_datetime)
    return usual


def _rebuild(message: Any) -> Any:
    return build_trigger(message.classpath, deserialize(message.trigger_kwargs or {}))


def _plan_for_time(trigger: Any, until: dt.datetime | None, calls_back: bool) -> Plan:
    if until and until < trigger.moment:
        return {"until": until.isoformat()}
    if trigger.end_from_trigger:
        return {"until": trigger.moment.isoformat(), "event": {"state": "success"}, "succeeds": not calls_back}
    # As from Airflow's triggerer, the moment arrives as a plain datetime.
    payload = moment(trigger.moment.isoformat()).astimezone(dt.timezone.utc)
    return {"until": trigger.moment.isoformat(), "event": {"payload": serialize(payload)}}


def _states(*lists: Any) -> list[str]:
    return [getattr(state, "value", state) or "none" for states in lists for state in states or ()]


def _runs(dag_id: str, run_ids: list[str] | None, dates: list[dt.datetime] | None) -> dict[str, Any] | None:
    """Returns the part of a protocol.Watch that names runs, if it can name these."""
    if run_ids:
        return {"dag_id": dag_id, "run_id": run_ids[0]} if len(run_ids) == 1 else None
    if dates and all(date.tzinfo for date in dates):
        return {"dag_id": dag_id, "logical_dates": [date.isoformat() for date in dates]}
    return None


def _watch_of_sensor(trigger: Any) -> dict[str, Any] | None:
    """The watch only says when to start the trigger, which then decides. So it may end early, but never late."""
    runs = _runs(trigger.external_dag_id, trigger.run_ids, trigger.logical_dates)
    if not (runs and trigger.allowed_states):
        return None
    allowed, decisive = _states(trigger.allowed_states), _states(trigger.failed_states, trigger.skipped_states)
    if "skipped" in allowed + decisive:  # A watch sees a task that was skipped by a stop of its run as failed.
        decisive.append("failed")
    if trigger.external_task_ids:  # The trigger counts instances, so one of a mapped task can be enough.
        return {**runs, "task_ids": list(trigger.external_task_ids), "failed_states": allowed + decisive}
    return {**runs, "group_id": trigger.external_task_group_id, "allowed_states": allowed, "failed_states": decisive}


def resume(ti: Any, job: dict[str, Any]) -> None:
    """Adds what has ended the wait to the arguments of the method that the task goes on with."""
    stored, event = ti._ti_context_from_server, job["event"] or {}
    if job["awaited_input"]:
        payload = _answer(event)
    elif "payload" in event:
        payload = deserialize(event["payload"])
    else:
        stored.next_method, stored.next_kwargs = _FAIL, serialize(_failure(ti.task, event, moment(job["started"])))
        return
    stored.next_kwargs = serialize({**deserialize(stored.next_kwargs or serialize({})), "event": payload})


def _answer(answer: dict[str, Any]) -> dict[str, Any]:
    if not answer:
        return {"error": "nobody has answered before the response_timeout", "error_type": "timeout"}
    answered_at = moment(answer["responded_at"]).astimezone(dt.timezone.utc)
    return {**answer, "responded_at": answered_at, "timedout": answer["responded_by_user"] is None}


def _failure(task: Any, event: dict[str, Any], started: dt.datetime) -> dict[str, Any]:
    if "failure" in event:
        return {"error": _FAILURE, "traceback": [event["traceback"]]}
    # For a task that starts from its trigger, Airflow makes the execution_timeout that of the trigger.
    if task.execution_timeout and now() >= started + task.execution_timeout and task.start_from_trigger is not True:
        task.on_kill()
        raise AirflowTaskTimeout(f"the task was still deferred at its execution_timeout of {task.execution_timeout}")
    return {"error": _TIMEOUT}
