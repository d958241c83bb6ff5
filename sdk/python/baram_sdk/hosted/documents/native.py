"""Decides which tasks Go's own operators can run. They take a task only where the result is sure to be the same."""

from __future__ import annotations

import functools
import inspect
import re
import sys
from pathlib import Path
from typing import Any

import jinja2
from airflow.listeners.listener import get_listener_manager
from airflow.providers.standard.operators.bash import BashOperator
from airflow.sdk.bases.xcom import BaseXCom
from airflow.sdk.execution_time import xcom

from ... import log
from ...runtime import uploads
from . import params, policies, purity

# Airflow's process gives a command its settings, and the programs of its virtualenv. These commands can see neither.
_TEXT = r"[\w.,:/=+@%-]"
_NAME = r"\{\{ *(?:ds|ds_nodash|ts|ts_nodash|dag\.dag_id|task\.task_id) *\}\}"
_QUOTED = rf"(?:[^'\"$`\\{{}}\x00-\x1f]|{_NAME})*"
_WORD = rf"(?:{_TEXT}|{_NAME}|'{_QUOTED}'|\"{_QUOTED}\")+"
_COMMAND = rf"(?:echo|true|false|exit|sleep)(?: +{_WORD})*"
_SIMPLE_SCRIPT = re.compile(rf"[ \n]*{_COMMAND}(?: *(?:&&|\|\||;|\n)[ \n]*{_COMMAND})*[ \n]*", re.ASCII)

_BASH_DEFAULTS = inspect.signature(BashOperator.__init__).parameters
_MUST_BE_UNSET = (
    *("env", "cwd", "multiple_outputs", "inlets", "outlets", "email", "retry_policy", "map_index_template"),
    *("on_execute_callback", "on_success_callback", "on_failure_callback", "on_retry_callback", "on_skipped_callback"),
    *("_pre_execute_hook", "_post_execute_hook", "render_template_as_native_obj", "returns_dag_result"),
)
_JINJA_SETTINGS = (
    *("jinja_environment_kwargs", "user_defined_macros", "user_defined_filters", "render_template_as_native_obj"),
)
_POLICIES = ("dag_policy", "task_policy", "get_airflow_context_vars")


def choose(task: Any, file: str) -> dict[str, Any] | str | None:
    """Returns Go's operator with its arguments. Or else, for a class that Go has, why this task cannot use it."""
    if task.inherits_from_empty_operator:
        # Airflow's scheduler marks any other as done, and never runs its file for it.
        if task.on_execute_callback or task.on_success_callback or task.inlets or task.outlets:
            return "it has a callback, an inlet or an outlet"
        return {"operator": "empty"}
    if (task.operator_class if task.is_mapped else type(task)) is not BashOperator:
        return None
    return _against_task(task) or _against_file(file) or _bash(task)


def _bash(task: Any) -> dict[str, Any]:
    return {
        "operator": "bash",
        "bash_command": task.bash_command,
        "skip_on_exit_code": list(task.skip_on_exit_code),
        "do_xcom_push": bool(task.do_xcom_push),
    }


def _against_task(task: Any) -> str | None:
    if task.is_mapped or task.get_closest_mapped_task_group():
        return "it is mapped"
    command = task.bash_command
    if type(command) is not str or command.endswith(tuple(task.template_ext)) or not _SIMPLE_SCRIPT.fullmatch(command):
        return "its command could depend on Airflow's environment or templates"
    if log.holds_secret(command):  # Every viewer can read the document, which would have a mask in its place.
        return "its command holds a secret"
    for name in _MUST_BE_UNSET:
        value = getattr(task, name, None)
        if value or (name in ("env", "cwd") and value is not None):
            return f"it has {name.removeprefix('_').removesuffix('_hook')}"
    for name in ("output_encoding", "output_processor"):
        if getattr(task, name) != _BASH_DEFAULTS[name].default:
            return f"it has {name}"
    codes = task.skip_on_exit_code
    if type(codes) not in (list, tuple) or any(type(code) is not int for code in codes):
        return "its skip_on_exit_code is not a list of numbers"
    if params.own(task) or params.schemas(task.params) != params.schemas(task.dag.params):
        return "it has params of its own, which Airflow checks as it starts"
    own_jinja = any(getattr(task.dag, name) for name in _JINJA_SETTINGS)
    if own_jinja or task.dag.template_undefined is not jinja2.StrictUndefined:
        return "its DAG changes how templates are rendered"
    return None


@functools.cache
def _against_file(file: str) -> str | None:
    """Airflow runs the file again for each try, so all that could come out otherwise then, or reach the try, counts."""
    if impurity := purity.first_impurity(Path(uploads.root, file).read_bytes()):
        return f"its file may give another task at each try: {impurity}"
    if "airflow_local_settings" in sys.modules or any(map(policies.has, _POLICIES)):
        return "a cluster policy or airflow_local_settings applies"
    if xcom.XCom is not BaseXCom:
        return "an XCom backend applies"
    if any(Path(uploads.root, "plugins").rglob("*.py")):
        return "the upload has plugins"
    if get_listener_manager().has_listeners:
        return "a listener applies"
    return None
