"""Runs one try of a task, on the task SDK's own main(). The SDK's messages tell the Go side how the try ends."""

from __future__ import annotations

import contextlib
import functools
import os
import pwd
from collections.abc import Callable, Iterator
from typing import Any

from airflow.sdk.execution_time import task_runner

from ... import server
from ...runtime import debugger, literals
from .. import deferral, escaping, failures, sensors, supervisor
from ..documents import tasks

# Its name in Airflow 3.1, and since.
_SEND_MAIL = next(
    name for name in ("_send_task_error_email", "_send_error_email_notification") if name in vars(task_runner)
)


def run(job: dict[str, Any], loaded: Callable[[], None]) -> dict[str, Any]:
    """Returns the error that kept the SDK from reporting, if there was one."""
    escaping.begin()
    this = _Try(job, loaded)
    supervisor.ask_to_start()
    steps = {
        "startup": this.startup,
        "parse": this.parse,
        "_execute_task": this.execute,
        _SEND_MAIL: this.send_mail,
        "_run_task_state_change_callbacks": this.call_back,
        "finalize": this.finalize,
        "_defer_task": this.defer,
    }
    if hasattr(task_runner, "_await_input_task"):  # From Airflow 3.3 on.
        steps["_await_input_task"] = this.await_input
    try:
        with _around(steps):
            task_runner.main()
    except SystemExit as exit:
        return {"error": this.error or failures.describe(exit)}
    return {}


@contextlib.contextmanager
def _around(steps: dict[str, Callable[..., Any]]) -> Iterator[None]:
    """Wraps steps of the SDK's runner. A wrapper gets the SDK's own function as its first argument."""
    own = {name: getattr(task_runner, name) for name in steps}
    vars(task_runner).update({name: functools.partial(step, own[name]) for name, step in steps.items()})
    try:
        yield
    finally:
        vars(task_runner).update(own)


class _Try:
    def __init__(self, job: dict[str, Any], loaded: Callable[[], None]) -> None:
        self.job = job
        self.loaded = loaded
        self.error = ""
        self.may_call_back = True

    def startup(self, own: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
        try:
            started = own(*args, **kwargs)
        except SystemExit:
            self.error = f"{self.job['file']} fails to load, or no longer defines this task: the log has the cause"
            raise
        except Exception as error:
            self.error = failures.describe(error)
            raise
        self.loaded()
        return started

    def parse(self, own: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
        ti = own(*args, **kwargs)
        _stay_this_user(ti.task)
        _check_state_backend()
        mapping = tasks.mapping_of(ti.task)
        change = mapping and literals.describe_change(mapping, self.job)
        if change:
            raise RuntimeError(change)
        kind = getattr(ti.task, "operator_class", type(ti.task))
        builds = any(base.__name__ == "PythonVirtualenvOperator" for base in getattr(kind, "__mro__", ()))
        if builds and not self.job["install_packages"]:
            raise RuntimeError("a virtualenv cannot be built, because the setting install_packages is off")
        return ti

    def execute(self, own: Callable[..., Any], context: Any, ti: Any, log: Any) -> Any:
        if not ti._ti_context_from_server.next_method:
            deferral.start_from_trigger(ti.task, context)
            sensors.prepare(ti.task, context, self.job)
        elif "state" in (self.job["event"] or {}):  # Its trigger has made it succeed, and only its callbacks are left.
            return None
        else:
            deferral.resume(ti, self.job)
        return own(context=context, ti=ti, log=log)

    def defer(self, own: Callable[..., Any], deferred: Any, ti: Any, log: Any) -> Any:
        message, state = own(deferred, ti, log)
        if debugger.has_stopped:
            ti.task.execution_timeout = None
        server.call("deferring", data=deferral.plan(message, ti.task, deferral.moment(self.job["started"])))
        return message, state

    def await_input(self, own: Callable[..., Any], *args: Any) -> Any:
        message, state = own(*args)
        until = None if message.timeout is None else deferral.now() + message.timeout
        server.call("deferring", data=deferral.plan_for_input(until))
        return message, state

    def call_back(self, own: Callable[..., Any], task: Any, kind: str, context: Any, log: Any) -> None:
        if self.may_call_back:
            own(task, kind, context, log)
        if kind == "on_execute_callback" and task.execution_timeout:  # The SDK starts its clock next.
            server.call("executing", data=task.execution_timeout.total_seconds())

    def send_mail(self, own: Callable[..., Any], *args: Any) -> None:
        if self.may_call_back:
            own(*args)

    def finalize(self, own: Callable[..., Any], ti: Any, state: Any, context: Any, log: Any, error: Any = None) -> None:
        """A try that was stopped leaves its callbacks and its mail to the server, so that none runs twice."""
        if error:
            debugger.post_mortem(error)
        self.may_call_back = server.call("ending", value=failures.describe(error) if error else "")
        if state == "success" and task_runner.conf.getboolean("state_store", "clear_on_success", fallback=False):
            context["task_state_store"].clear()  # Airflow's API server does this.
        own(ti, state, context, log, error)


def _check_state_backend() -> None:
    """Another backend would run in Airflow's API server, and may hold values that Baram's database does not."""
    own = "airflow.state.metastore.MetastoreBackend"
    if task_runner.conf.get("state_store", "backend", fallback=own) != own:
        raise RuntimeError("Baram keeps task and asset state in its own database: unset [state_store] backend")


def _stay_this_user(task: Any) -> None:
    """Baram has moved to the account already. The SDK would compare names, and start again under sudo."""
    name = task.run_as_user or task_runner.conf.get("core", "default_impersonation", fallback=None)
    if not name:
        return
    if pwd.getpwnam(name).pw_uid != os.geteuid():
        raise RuntimeError(f"the task's run_as_user is now {name!r}, and was another at its upload: push it again")
    task_runner.getuser = lambda: name
