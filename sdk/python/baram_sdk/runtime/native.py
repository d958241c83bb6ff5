"""Decides which tasks Go's own operators can run. They take a task only where the result is sure to be the same."""

from __future__ import annotations

import datetime as dt
import functools
import inspect
import sys
from typing import Any

import jinja2

from .. import log, policies, server, xcoms
from ..baseoperator import BaseOperator
from ..dag import DAG
from ..operators.sensors import BaseSensorOperator
from ..params import ParamsDict
from ..states import NOTSET
from . import listeners, parsing, patches, portable, reads, schedules, uploads

# What runs Python in the task's process.
_HOOKS = {
    **{
        f"on_{event}_callback": f"on_{event}_callback"
        for event in ("execute", "success", "failure", "retry", "skipped")
    },
    "_pre_execute_hook": "pre_execute",
    "_post_execute_hook": "post_execute",
}
# A task that has one of these of its own is not rendered as its class says.
_CLASS_SETTINGS = ("template_fields", "template_ext")


def against_file(seen: reads.Seen, before: patches.Snapshot) -> str | None:
    """Returns why no task of a file can run in Go. Airflow runs the file again for each try, with all its effects."""
    if policies.sources:
        return "a cluster policy or airflow_local_settings applies"
    if xcoms.has_backend():
        return "an XCom backend applies"
    if listeners.loaded:
        return "a listener applies"
    if member := before.first_change():
        return f"its file changes {member}"
    return seen.first()


def _is_public(value: Any) -> bool:
    """Tells whether value can stand in the document as it is, for every viewer to read and any worker to use."""
    return parsing.is_json(value) and not any(_is_local(text) or log.holds_secret(text) for text in _texts(value))


def _is_local(text: str) -> bool:
    """The upload and the interpreter have other paths on another machine."""
    return uploads.root in text or sys.executable in text


def _texts(value: Any) -> list[str]:
    if isinstance(value, dict | list):
        return [text for item in (value.values() if isinstance(value, dict) else value) for text in _texts(item)]
    return [value] if isinstance(value, str) else []


def _is_stock(task: BaseOperator) -> bool:
    return type(task).__module__.startswith("baram_sdk.operators.")


def _is_never_run(task: BaseOperator) -> bool:
    """Airflow's scheduler marks such a task as done by itself, whatever its class or its file does."""
    is_empty = getattr(getattr(task, "operator_class", task), "inherits_from_empty_operator", False)
    return is_empty is True and not (task.on_execute_callback or task.on_success_callback or task.outlets)


@functools.cache
def _methods(kind: type) -> frozenset[str]:
    return frozenset(name for name, _ in inspect.getmembers(kind, inspect.isfunction))


def _has_checks(params: ParamsDict, shared: ParamsDict) -> bool:
    """Tells whether a task has a Param of its own that Airflow checks as the task starts."""
    for name in params:
        param = params.get_param(name)
        dags = shared.get_param(name) if name in shared else None
        if (param.schema or param.value is NOTSET) and not (dags and dags.schema == param.schema):
            return True
    return False


@functools.cache
def _go_accepts(source: str, *, shell: bool) -> bool:
    return bool(server.call("can_render", value=source, shell=shell))


class Chooser:
    def __init__(self, dag: DAG, *, against_file: str | None, has_environment: bool) -> None:
        self.dag = dag
        self.has_environment = has_environment
        self.against_all = against_file or self._against_dag()
        self._covered: dict[tuple[str, bool], bool] = {}

    def choose(self, task: BaseOperator) -> dict[str, Any] | str | None:
        """Returns Go's operator with its arguments. Or else, for a class that Go has, why this task cannot use it."""
        if _is_never_run(task):
            return {"operator": "empty"}
        native = task._baram_native() if _is_stock(task) else None
        if not isinstance(native, tuple):
            return native
        operator, given = native
        arguments = {
            name: value.total_seconds() if isinstance(value, dt.timedelta) else value for name, value in given.items()
        }
        reason = self.against_all or self._against_task(task) or self._against_arguments(task, arguments)
        return reason or {"operator": operator, **arguments}

    def _against_dag(self) -> str | None:
        dag = self.dag
        if type(dag) is not DAG or vars(dag).keys() & _methods(DAG):
            return "its DAG has methods of its own"
        has_own_jinja = dag.jinja_environment_kwargs or dag.template_undefined is not jinja2.StrictUndefined
        if has_own_jinja or dag.render_template_as_native_obj:
            return "its DAG changes how templates are rendered"
        return None

    def _against_task(self, task: BaseOperator) -> str | None:
        for attribute, name in _HOOKS.items():
            if getattr(task, attribute):
                return f"it has {name}"
        kind: Any = type(task)
        if assigned := vars(task).keys() & {*_methods(kind), *_CLASS_SETTINGS}:
            return f"its {min(assigned)} is assigned"
        if task._baram_mapped_group:
            return "it is in a mapped group"
        if task.multiple_outputs:
            return "it has multiple_outputs"
        if _has_checks(task.params, self.dag.params):
            return "it has params of its own, which Airflow checks as it starts"
        if isinstance(task, BaseSensorOperator) and task.execution_timeout and (task.soft_fail or task.never_fail):
            return "its execution_timeout may skip it"
        if task._baram_shell_fields and self.has_environment:
            return "its command expects the programs of requirements.txt"
        return None

    def _against_arguments(self, task: BaseOperator, arguments: dict[str, Any]) -> str | None:
        for name, value in arguments.items():
            if not _is_public(value):
                return f"its {name} holds an object, a secret or a path of this machine"
        for field in task.template_fields:
            if not all(self._renders_alike(task, field, text) for text in _texts(arguments.get(field))):
                return f"the template in its {field} needs Python"
        return None

    def _renders_alike(self, task: BaseOperator, field: str, text: str) -> bool:
        if text.endswith(tuple(task.template_ext)):
            return False
        if "\r" in text:  # Jinja2 rewrites the ends of lines.
            return False
        if "{" not in text:
            return True
        has_params = "params" in text and _is_public({**self.dag.params.dump(), **task.params.dump()})
        if (text, has_params) not in self._covered:
            self._covered[text, has_params] = self._prover(has_params=has_params).covers(text)
        return self._covered[text, has_params] and _go_accepts(text, shell=field in task._baram_shell_fields)

    def _prover(self, *, has_params: bool) -> portable.Prover:
        dag = self.dag
        more = {"params"} if has_params else set()
        if schedules.has_plain_intervals(dag):
            more |= portable.TICKS
        own_names = {*(dag.user_defined_macros or ()), *(dag.user_defined_filters or ())}
        return portable.Prover(more=more, hidden=own_names, gives_text=self._gives_text)

    def _gives_text(self, task_id: str) -> bool:
        """A task that runs other Python may push a date or a tuple, which only Python reads back as one."""
        task = self.dag.task_dict.get(task_id)
        return bool(
            task and _is_stock(task) and isinstance(task._baram_native(), tuple) and not self._against_task(task)
        )
