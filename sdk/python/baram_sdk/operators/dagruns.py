"""Operators that start, or wait for, runs of other DAGs."""

from __future__ import annotations

import collections
import datetime as dt
import json
import time
from collections.abc import Callable, Collection, Iterable
from typing import Any

from .. import server, timezone
from ..baseoperator import BaseOperator, Context
from ..exceptions import (
    AirflowException,
    AirflowNotFoundException,
    AirflowRescheduleException,
    AirflowSkipException,
    DagRunAlreadyExists,
    UnsupportedError,
)
from ..helpers import as_list, at_most_one, attributes, make_kwargs_callable
from ..states import DagRunState, TaskInstanceState
from ..triggers import OtherDagTrigger, Wait
from .sensors import CENTURY, StatelessSensor

_ABSENT = "absent"  # The state that the server gives for a run that does not exist.

# How often this process has made each request for a run. The server takes an equal request for a repeat unless told.
_requests_made: collections.Counter[str] = collections.Counter()


def _states(states: Iterable[Any] | None) -> list[str]:
    return [str(state or "none") for state in as_list(states)]


def _is_over(watch: dict[str, Any]) -> bool:
    """Tells whether what is watched is in an allowed state, and raises if it is in a failed or skipped one."""
    verdict = server.call("verdict", watch=watch)
    subject = " ".join(filter(None, [watch["dag_id"], verdict.get("run_id"), verdict.get("task_id")]))
    if verdict["status"] == "failed" and verdict["state"] == _ABSENT:
        raise AirflowException(f"{subject} was deleted: clear this task to start another run")
    if verdict["status"] == "failed":
        raise AirflowException(f"{subject} is in the state {verdict['state']}, which is among failed_states")
    if verdict["status"] == "skipped":
        raise AirflowSkipException(f"{subject} is in the state {verdict['state']}, which is among skipped_states")
    return bool(verdict["status"] == "success")


class TriggerDagRunOperator(BaseOperator):
    template_fields: Collection[str] = (
        "trigger_dag_id",
        "trigger_run_id",
        "logical_date",
        "conf",
        "wait_for_completion",
        "skip_when_already_exists",
    )

    def __init__(
        self,
        *,
        trigger_dag_id: str,
        trigger_run_id: str | None = None,
        conf: Any = None,
        logical_date: str | dt.datetime | None = None,
        execution_date: str | dt.datetime | None = None,
        reset_dag_run: bool = False,
        skip_when_already_exists: bool = False,
        wait_for_completion: bool = False,
        poke_interval: float = 60,
        allowed_states: Iterable[str] | None = None,
        failed_states: Iterable[str] | None = None,
        deferrable: bool = False,
        fail_when_dag_is_paused: bool = False,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        moment = execution_date or logical_date
        if not isinstance(moment, str | dt.datetime | None):
            raise TypeError(f"the logical_date of {self.task_id} must be text or a datetime, not {moment!r}")
        self.trigger_dag_id = trigger_dag_id
        self.trigger_run_id = trigger_run_id
        self.conf = conf
        self.logical_date = moment
        self.reset_dag_run = reset_dag_run
        self.skip_when_already_exists = skip_when_already_exists
        self.wait_for_completion = wait_for_completion
        self.poke_interval = poke_interval
        self.allowed_states = _states(map(DagRunState, allowed_states or ["success"]))
        self.failed_states = _states(map(DagRunState, ["failed"] if failed_states is None else failed_states))
        self.deferrable = deferrable
        self.fail_when_dag_is_paused = fail_when_dag_is_paused

    def execute(self, context: Context) -> None:
        waits_freely = self._baram_alone(context)
        run_id = (waits_freely and context["ti"].assignment.get("memo")) or self._trigger(context)
        if not self.wait_for_completion:
            return
        watch = {"dag_id": self.trigger_dag_id, "run_id": run_id, **attributes(self, "allowed_states", "failed_states")}
        watch["failed_states"] = [*self.failed_states, _ABSENT]
        if self.deferrable:
            self._baram_look_again(context, watch)
            return
        while not _is_over(watch):
            if waits_freely:
                raise Wait(timezone.utcnow() + dt.timedelta(days=1), watch=watch, memo=run_id)
            time.sleep(self.poke_interval)

    def _baram_look_again(self, context: Context, watch: dict[str, Any], event: Any = None) -> None:
        if not _is_over(watch):
            trigger = OtherDagTrigger("DagStateTrigger", watch)
            self.defer(trigger=trigger, method_name=trigger.METHOD, kwargs={"watch": watch})

    def execute_complete(self, context: Context, session: Any = None, event: Any = None) -> None:
        raise UnsupportedError("TriggerDagRunOperator.execute_complete is not supported: call execute, which waits")

    def _trigger(self, context: Context) -> str:
        request = {
            "dag_id": self.trigger_dag_id,
            "run_id": str(self.trigger_run_id or ""),
            "logical_date": self._baram_date(),
            "conf": json.loads(self.conf) if isinstance(self.conf, str) else self.conf or {},
            "reset": self.reset_dag_run,
            "fail_if_paused": self.fail_when_dag_is_paused,
        }
        identity = repr([request[name] for name in ("dag_id", "run_id", "logical_date", "conf")])
        earlier = _requests_made[identity]
        _requests_made[identity] += 1
        try:
            run = server.call("trigger_run", trigger={**request, "earlier": earlier})
        except DagRunAlreadyExists as error:
            if self.skip_when_already_exists:
                raise AirflowSkipException(str(error)) from None
            raise
        self.log.info("Triggered run %s of %s", run["run_id"], self.trigger_dag_id)
        context["ti"].xcom_push("trigger_run_id", run["run_id"])
        date = timezone.parse(run["logical_date"] or run["run_after"])
        context["ti"].xcom_push("trigger_logical_date_iso", date.isoformat())
        return str(run["run_id"])

    def _baram_date(self) -> str | None:
        return timezone.as_datetime(self.logical_date).isoformat() if self.logical_date else None

    def _baram_native(self) -> tuple[str, dict[str, Any]] | str:
        switches = (self.wait_for_completion, self.skip_when_already_exists, self.reset_dag_run)
        if not (isinstance(self.conf or {}, dict) and all(isinstance(switch, bool) for switch in switches)):
            return "its conf or one of its switches is a template"
        if self.fail_when_dag_is_paused:
            return "it has fail_when_dag_is_paused"
        names = (*TriggerDagRunOperator.template_fields, "reset_dag_run", "allowed_states", "failed_states")
        arguments = {**attributes(self, *names), "deferrable": bool(self.deferrable) or None}
        if isinstance(self.logical_date, dt.datetime):
            arguments["logical_date"] = self._baram_date()
        return "trigger_dag_run", arguments


class ExternalTaskSensor(StatelessSensor):
    template_fields: Collection[str] = (
        "external_dag_id",
        "external_task_id",
        "external_task_ids",
        "external_task_group_id",
    )
    _baram_defers_by_setting = True

    def __init__(
        self,
        *,
        external_dag_id: str,
        external_task_id: str | None = None,
        external_task_ids: Collection[str] | None = None,
        external_task_group_id: str | None = None,
        allowed_states: Iterable[str] | None = None,
        skipped_states: Iterable[str] | None = None,
        failed_states: Iterable[str] | None = None,
        execution_delta: dt.timedelta | None = None,
        execution_date_fn: Callable[..., Any] | None = None,
        check_existence: bool = False,
        poll_interval: float = 2.0,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        if not at_most_one(external_task_id, external_task_ids, external_task_group_id):
            raise ValueError("give only one of external_task_id, external_task_ids and external_task_group_id")
        if execution_delta is not None and execution_date_fn:
            raise ValueError("give only one of execution_delta and execution_date_fn")
        self.external_dag_id = external_dag_id
        self.external_task_id = external_task_id
        self.external_task_ids = [external_task_id] if external_task_id else external_task_ids or None
        self.external_task_group_id = external_task_group_id
        self.allowed_states = _states(allowed_states or ["success"])
        self.skipped_states = _states(skipped_states)
        self.failed_states = _states(failed_states)
        self.execution_delta = execution_delta
        self.execution_date_fn = execution_date_fn
        self.check_existence = check_existence
        self.poll_interval = poll_interval
        self._baram_check_states()

    def _baram_check_states(self) -> None:
        states = [*self.allowed_states, *self.skipped_states, *self.failed_states]
        if len(set(states)) < len(states):
            raise AirflowException("a state can be in only one of allowed_states, skipped_states and failed_states")
        watches_tasks = self.external_task_ids or self.external_task_group_id
        known = _states([None, *TaskInstanceState] if watches_tasks else DagRunState)
        if unknown := set(states) - set(known):
            raise ValueError(f"{self.task_id} waits for the state {min(unknown)}, which is none of {', '.join(known)}")

    def _get_dttm_filter(self, context: Context) -> list[dt.datetime]:
        if self.execution_date_fn:
            return as_list(self._handle_execution_date_fn(context))
        return [context["logical_date"] - (self.execution_delta or dt.timedelta())]

    def _handle_execution_date_fn(self, context: Context) -> Any:
        assert self.execution_date_fn
        rest = {key: value for key, value in context.items() if key not in ("logical_date", "execution_date")}
        dates = make_kwargs_callable(self.execution_date_fn)(context["logical_date"], **{**rest, "context": context})
        if dates is None:  # Only an empty list means that there is nothing to wait for.
            raise TypeError(f"the execution_date_fn of {self.task_id} has returned None, not a date or a list of them")
        return dates

    def poke(self, context: Context, session: Any = None) -> bool:
        dates = self._get_dttm_filter(context)
        if not dates:
            return True
        self._watch = {
            "dag_id": self.external_dag_id,
            "logical_dates": [timezone.as_datetime(date).isoformat() for date in dates],
            "task_ids": as_list(self.external_task_ids),
            "must_exist": self.check_existence,
            "group_id": self.external_task_group_id,
            **attributes(self, "allowed_states", "failed_states", "skipped_states"),
        }
        try:
            return _is_over(self._watch)
        except AirflowNotFoundException:
            if self.check_existence:
                raise
            return False
        except AirflowSkipException:
            raise
        except AirflowException as error:
            if self.soft_fail:
                raise self._baram_softened(error) from None
            raise

    def execute(self, context: Context) -> Any:
        return self._baram_look_again(context) if self.deferrable else super().execute(context)

    def _baram_look_again(self, context: Context, event: Any = None) -> Any:
        """As in Airflow, a deferrable sensor does not use the poke of a subclass."""
        if not ExternalTaskSensor.poke(self, context):
            self.defer(trigger=OtherDagTrigger("WorkflowTrigger", self._watch), method_name=OtherDagTrigger.METHOD)
        return self.execute_complete(context, event={"status": "success"})

    def get_count(self, dttm_filter: Any, session: Any, states: Any) -> int:
        raise UnsupportedError("ExternalTaskSensor.get_count is not supported: use DagRun.find")

    def get_external_task_group_task_ids(self, session: Any, dttm_filter: Any) -> Any:
        raise UnsupportedError("ExternalTaskSensor.get_external_task_group_task_ids is not supported: use DagRun.find")

    def _baram_patience(self) -> float:
        return CENTURY if self.deferrable else super()._baram_patience()  # Airflow 2 gives its trigger no timeout.

    def _baram_pause(self, context: Context, pokes: int, deadline: float) -> AirflowRescheduleException:
        if not self._baram_alone(context):
            return super()._baram_pause(context, pokes, deadline)
        return self._baram_wait(timezone.from_timestamp(deadline), watch=self._watch)

    def _baram_native(self) -> tuple[str, dict[str, Any]] | str:
        if self.execution_date_fn:
            return "it has an execution_date_fn"
        if type(self.execution_delta) not in (dt.timedelta, type(None)):
            return "its execution_delta is not a plain timedelta"
        if self.silent_fail:
            return "it has silent_fail"
        target = ("external_dag_id", "external_task_ids", "external_task_group_id", "execution_delta")
        states = ("allowed_states", "skipped_states", "failed_states")
        return "external_task_sensor", self._baram_arguments(*target, *states, "check_existence")
