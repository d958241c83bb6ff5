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
)
from ..helpers import as_list, at_most_one, attributes, make_kwargs_callable
from .sensors import StatelessSensor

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
        moment = logical_date or execution_date
        self.trigger_dag_id = trigger_dag_id
        self.trigger_run_id = trigger_run_id
        self.conf = conf
        self.logical_date = timezone.as_datetime(moment).isoformat() if isinstance(moment, dt.datetime) else moment
        self.reset_dag_run = reset_dag_run
        self.skip_when_already_exists = skip_when_already_exists
        self.wait_for_completion = wait_for_completion
        self.poke_interval = poke_interval
        self.allowed_states = _states(allowed_states or ["success"])
        self.failed_states = _states(["failed"] if failed_states is None else failed_states)
        self.deferrable = deferrable
        self.fail_when_dag_is_paused = fail_when_dag_is_paused

    def execute(self, context: Context) -> None:
        waits_freely = self._baram_alone(context)
        run_id = (waits_freely and context["ti"].assignment.get("memo")) or self._trigger(context)
        watch = {"dag_id": self.trigger_dag_id, "run_id": run_id, **attributes(self, "allowed_states", "failed_states")}
        watch["failed_states"] = [*self.failed_states, _ABSENT]
        while self.wait_for_completion and not _is_over(watch):
            if waits_freely:
                raise AirflowRescheduleException(timezone.utcnow() + dt.timedelta(days=1), watch=watch, memo=run_id)
            time.sleep(self.poke_interval)

    def _trigger(self, context: Context) -> str:
        request = {
            "dag_id": self.trigger_dag_id,
            "run_id": str(self.trigger_run_id or ""),
            "logical_date": timezone.as_datetime(self.logical_date).isoformat() if self.logical_date else None,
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

    def _baram_native(self) -> tuple[str, dict[str, Any]] | None:
        has_plain_arguments = isinstance(self.conf or {}, dict) and isinstance(self.wait_for_completion, bool)
        if not has_plain_arguments or self.fail_when_dag_is_paused:
            return None
        flags = ("reset_dag_run", "skip_when_already_exists", "allowed_states", "failed_states")
        return "trigger_dag_run", attributes(self, *TriggerDagRunOperator.template_fields, *flags)


class ExternalTaskSensor(StatelessSensor):
    template_fields: Collection[str] = (
        "external_dag_id",
        "external_task_id",
        "external_task_ids",
        "external_task_group_id",
    )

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
        poll_interval: float = 2,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        if not at_most_one(external_task_id, external_task_ids, external_task_group_id):
            raise ValueError("give only one of external_task_id, external_task_ids and external_task_group_id")
        if execution_delta is not None and execution_date_fn:
            raise ValueError("give only one of execution_delta and execution_date_fn")
        self.external_dag_id = external_dag_id
        self.external_task_id = external_task_id
        self.external_task_ids = external_task_ids or None
        self.external_task_group_id = external_task_group_id
        self.allowed_states = _states(allowed_states or ["success"])
        self.skipped_states = _states(skipped_states)
        self.failed_states = _states(failed_states)
        self.execution_delta = execution_delta
        self.execution_date_fn = execution_date_fn
        self.check_existence = check_existence
        self.poll_interval = poll_interval

    def _get_dttm_filter(self, context: Context) -> list[dt.datetime]:
        date = context["logical_date"]
        if not self.execution_date_fn:
            return [date - (self.execution_delta or dt.timedelta())]
        rest = {key: value for key, value in context.items() if key not in ("logical_date", "execution_date")}
        return as_list(make_kwargs_callable(self.execution_date_fn)(date, **rest))

    def poke(self, context: Context) -> bool:
        self._watch = {
            "dag_id": self.external_dag_id,
            "logical_dates": [timezone.as_datetime(date).isoformat() for date in self._get_dttm_filter(context)],
            "task_ids": as_list(self.external_task_ids or self.external_task_id or None),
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
            raise self._baram_softened(error) from None

    def _baram_pause(self, context: Context, pokes: int, deadline: float) -> AirflowRescheduleException:
        if not self._baram_alone(context):
            return super()._baram_pause(context, pokes, deadline)
        return AirflowRescheduleException(timezone.from_timestamp(deadline), watch=self._watch)

    def _baram_native(self) -> tuple[str, dict[str, Any]] | None:
        if self.execution_date_fn:
            return None
        names = ("allowed_states", "skipped_states", "failed_states", "execution_delta", "check_existence")
        return "external_task_sensor", {**self._baram_arguments(*self.template_fields, *names), "mode": None}
