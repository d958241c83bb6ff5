"""One try of a task, with its steps in the order of Airflow 2.11."""

from __future__ import annotations

import contextlib
import json
import logging
import os
import pkgutil
import signal
from collections.abc import Iterator
from typing import Any

from .. import context as contexts
from .. import exceptions, outlets, policies, server, timezone, xcoms
from ..baseoperator import BaseOperator, MappedOperator
from ..operators import python
from ..params import ParamsDict
from ..states import XCOM_RETURN_KEY, TaskInstanceState
from ..triggers import Wait
from . import callbacks, debugger, deferral, failures, listeners, signals
from .time_limit import TimeLimit

_LONGEST_SHOWN_FIELD = 64 << 10

Job = dict[str, Any]
# How a job has ended, as the Go side reads it.
Outcome = dict[str, Any]


def failure(error: BaseException, job: Job) -> Outcome:
    failures.print_traceback(error)
    debugger.post_mortem(error)
    is_final = isinstance(error, exceptions.AirflowFailException | exceptions.AirflowSensorTimeout)
    classes = [name for name in job.get("exceptions") or () if _is_instance(error, name)]
    return {"status": "failed", "error": failures.describe(error), "no_retry": is_final, "exceptions": classes}


def _is_instance(error: BaseException, name: str) -> bool:
    """As in Airflow, a class of a retry policy that cannot be imported matches nothing."""
    try:
        return isinstance(error, pkgutil.resolve_name(name if "." in name else f"builtins.{name}"))
    except Exception as problem:
        logging.getLogger(__name__).warning("The retry_policy names %s, which is not a class here: %s", name, problem)
        return False


class Try:
    def __init__(self, task: BaseOperator, job: Job) -> None:
        self.job = job
        self.task = task
        self.context = contexts.start(task, job)
        self.ti = self.context["ti"]
        self.limit = TimeLimit(None, None)
        self.is_ended_by_trigger = False
        self.declared_retries = task.retries
        self.declared_outlets = outlets.snapshot(task.outlets)

    def run(self) -> Outcome:
        """Runs the task and then its callbacks, so that those have ended before any task below it starts."""
        signals.on_termination(lambda: server.between_calls(self._stop))
        try:
            self._prepare()
            return self._succeeded(self._work())
        except exceptions.AirflowSkipException as skip:
            return self._skipped(skip)
        except exceptions.AirflowRescheduleException as pause:
            return self._paused(pause)
        except BaseException as error:
            return self._failed(error)

    def _stop(self) -> None:
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
        self.task.on_kill()
        raise exceptions.AirflowTaskTerminated("the task was told to stop")

    def _prepare(self) -> None:
        context = self.context
        if isinstance(self.task, MappedOperator):
            self.task = context["task"] = self.ti.task = self.task.unmap((context, None))
            context["params"] = contexts.merged_params(self.ti)
        else:
            self.task = context["task"] = self.ti.task = self.task.prepare_for_execution()
        contexts.check_params(self.ti)
        task = self.task
        task.params = ParamsDict(context["params"])
        self.limit = TimeLimit(task.execution_timeout, self.job["assignment"].get("deadline"))
        if task.template_fields:
            task.resolve_template_files()
            task.render_template_fields(context)
            server.call("rendered", fields={name: _shown(getattr(task, name)) for name in task.template_fields})
        if policies.sources:
            os.environ.update(contexts.context_to_airflow_vars(context, in_env_var_format=True))

    def _work(self) -> Outcome:
        """Returns the part of the outcome that has the XComs to store."""
        task = self.task
        try:
            value = self._execute()
        except BaseException:
            with contextlib.suppress(Exception):  # The task's own error matters more.
                self._name_instance()
            raise
        self._name_instance()
        if self.is_ended_by_trigger:
            return {}
        stored, lengths = xcoms.of_result(self.ti, value, self.job)
        if self._runs_more_code():
            for key, data in stored.items():
                server.call("put_xcom", key=key, data=data)
            # The scheduler checks the length of what other tasks expand over only in a result.
            stored = {key: data for key, data in stored.items() if key in lengths}
        task.post_execute(self.context, value)
        return {"value": stored.pop(XCOM_RETURN_KEY, None), "xcoms": stored, "lengths": lengths}

    def _runs_more_code(self) -> bool:
        """Tells whether anything follows execute that could pull the task's result, or fail and leave it stored."""
        task = self.task
        has_own_method = getattr(task.post_execute, "__func__", None) is not BaseOperator.post_execute
        return bool(has_own_method or task._post_execute_hook or task.on_success_callback or listeners.loaded)

    def _execute(self) -> Any:
        """Runs execute, and after each deferral the method that goes on. As in Airflow, the hooks run before each."""
        deferred = None
        resumption = deferral.after_wait(self.job["assignment"])
        if resumption:
            with self._within_limit():
                deferral.wait_on_if_early(self.job["assignment"]["memo"])
        else:
            deferred = deferral.at_start(self.task)
        while True:
            if deferred:
                with self._within_limit():
                    resumption = deferral.wait(deferred, self.context)
            if resumption and resumption.is_success:
                self.is_ended_by_trigger = True
                return None
            try:
                return self._step(resumption)
            except exceptions.TaskDeferred as again:
                deferred = again

    def _step(self, resumption: deferral.Resumption | None) -> Any:
        task, context = self.task, self.context
        task.pre_execute(context)
        callbacks.call_each(task.on_execute_callback, context)
        listeners.tell("on_task_instance_running", previous_state=TaskInstanceState.QUEUED, task_instance=self.ti)
        try:
            with self._within_limit():
                result = resumption.call(task, context) if resumption else task.execute(context)
                return python.finish(task.execute, result, context)
        except SystemExit as exit:
            if exit.code:
                raise
            return None

    @contextlib.contextmanager
    def _within_limit(self) -> Iterator[None]:
        try:
            with self.limit.counting():
                yield
        except exceptions.AirflowTaskTimeout:
            self.task.on_kill()
            raise

    def _name_instance(self) -> None:
        if template := self.ti.map_index >= 0 and self.context["map_index_template"]:
            name = self.task.get_template_env().from_string(template).render(self.context)
            self.ti.rendered_map_index = str(name)
            server.call("map_index", value=str(name))

    def _end_in(self, state: TaskInstanceState) -> None:
        ti = self.ti
        ti.state = state
        ti.end_date = timezone.utcnow()
        ti.duration = (ti.end_date - ti.start_date).total_seconds()

    def _succeeded(self, results: Outcome) -> Outcome:
        self._end_in(TaskInstanceState.SUCCESS)
        if not self.job.get("server_calls_on_success"):
            callbacks.call_each(self.task.on_success_callback, self.context)
        if self.is_ended_by_trigger:  # As in Airflow, no listener hears of that, and no outlet gets an event.
            return {"status": "success", "outlets": []}
        outlet_events = outlets.events_of(self.task.outlets, self.context["outlet_events"])
        self._tell_listeners("on_task_instance_success")
        outcome = {"status": "success", **results, "outlet_events": outlet_events}
        if (outlets_now := outlets.changed(self.task.outlets, self.declared_outlets)) is not None:
            outcome["outlets"] = outlets_now
        return outcome

    def _skipped(self, skip: Exception) -> Outcome:
        self._end_in(TaskInstanceState.SKIPPED)
        callbacks.call_each(self.task.on_skipped_callback, self.context)
        callbacks.call_each(self.task.on_success_callback, self.context)  # Airflow 2 does call these too.
        return {"status": "skipped", "error": str(skip)}

    def _paused(self, pause: exceptions.AirflowRescheduleException) -> Outcome:
        outcome: Outcome = {"status": "waiting", "watch": pause.watch, "memo": pause.memo}
        until = timezone.coerce_datetime(pause.reschedule_date)
        # As in Airflow, execution_timeout counts on through a deferral, and starts afresh for a rescheduled task.
        if not isinstance(pause, Wait):
            return {**outcome, "until": until.isoformat(), "rescheduled": True}
        outcome |= pause.details
        if (deadline := self.limit.deadline) and not debugger.has_stopped:
            outcome["deadline"] = deadline.isoformat()
            if deadline < until:
                until, outcome["succeeds"] = deadline, False
        return {**outcome, "until": until.isoformat()}

    def _failed(self, error: BaseException) -> Outcome:
        outcome = failure(error, self.job)
        if self.declared_retries and not self.task.retries:  # Its code has set that, to give up.
            outcome["no_retry"] = True
        will_retry = not outcome["no_retry"] and self.ti.try_number <= self.ti.max_tries
        self._end_in(TaskInstanceState.UP_FOR_RETRY if will_retry else TaskInstanceState.FAILED)
        self.context["exception"] = error
        self._tell_listeners("on_task_instance_failed", error=error)
        functions = self.task.on_retry_callback if will_retry else self.task.on_failure_callback
        if functions and not server.call("is_stopping"):
            with contextlib.suppress(BaseException):  # The task's own error matters more.
                callbacks.call_each(functions, self.context)
                # Up to here the server still runs them, should this process be stopped or lost.
                server.call("claim_callbacks", data=will_retry)
        if will_retry:
            with contextlib.suppress(Exception):
                xcoms.purge_for_retry(self.ti)
        return outcome

    def _tell_listeners(self, event: str, **details: Any) -> None:
        try:
            listeners.tell(event, previous_state=TaskInstanceState.RUNNING, task_instance=self.ti, **details)
        except Exception:
            logging.getLogger(__name__).exception("A listener failed")


def _shown(value: Any) -> Any:
    try:
        text = json.dumps(value, default=str, allow_nan=False)
    except (TypeError, ValueError):
        text = json.dumps(str(value))
    # Not cut short, since half a secret would no longer be masked.
    return json.loads(text) if len(text) <= _LONGEST_SHOWN_FIELD else f"({len(text)} characters, too long to show)"
