"""Decides which tasks Go's own operators can run with the same result, so that they need no Python."""

from __future__ import annotations

import copy
import datetime as dt
import functools
import re
from typing import Any

import jinja2

from .. import log, server
from ..baseoperator import BaseOperator
from ..dag import DAG
from . import parsing, uploads

# Go's task and dag have the document's fields, and not those of the Python objects.
_OBJECT_FIELD = re.compile(r"\b(task|dag)\b(?!\.(task_id|dag_id|owner|retries)\b)")
_TAG = re.compile(r"\{[{%].*?[}%]\}", re.DOTALL)


def _is_public(value: Any) -> bool:
    """Tells whether value can stand in the document as it is, for every viewer to read and any worker to use."""
    return parsing.is_json(value) and not any(uploads.root in text or log.holds_secret(text) for text in _texts(value))


def _texts(value: Any) -> list[str]:
    if isinstance(value, dict | list):
        return [text for item in (value.values() if isinstance(value, dict) else value) for text in _texts(item)]
    return [value] if isinstance(value, str) else []


def _is_ours(task: BaseOperator) -> bool:
    return type(task).__module__.startswith("baram_sdk.operators.")


@functools.cache
def _go_renders(source: str, *, shell: bool) -> bool:
    return bool(server.call("can_render", value=source, shell=shell))


class Chooser:
    def __init__(self, dag: DAG, *, has_environment: bool) -> None:
        self.dag = dag
        self.has_environment = has_environment
        self.own_jinja = bool(dag.jinja_environment_kwargs) or dag.template_undefined is not jinja2.StrictUndefined
        # Go's inlet_events takes only a text as its key.
        self.own_names = {*(dag.user_defined_macros or ()), *(dag.user_defined_filters or ()), "inlet_events"}
        # A Python task may push a date or a tuple, which only Python reads back as one.
        self.rich_xcoms = not all(_is_ours(task) and task._baram_native() for task in dag.tasks)

    def choose(self, task: BaseOperator) -> dict[str, Any] | None:
        """Returns the operator and its arguments, or None for a task that must run in Python."""
        hooks = (task.on_execute_callback, task.on_skipped_callback, task._pre_execute_hook, task._post_execute_hook)
        if not (_is_ours(task) and task._baram_native()) or "execute" in vars(task) or any(hooks):
            return None
        task = copy.copy(task)
        task.resolve_template_files()
        operator, arguments = task._baram_native() or ("", {})
        if operator == "empty":
            return {"operator": operator}
        # A command expects the programs of requirements.txt on its path, which only the Python runtime has.
        if task._baram_mapped_group or task.multiple_outputs or (task._baram_shell_fields and self.has_environment):
            return None
        arguments = {
            name: value.total_seconds() if isinstance(value, dt.timedelta) else value
            for name, value in arguments.items()
        }
        if not _is_public(arguments):
            return None
        for name in task.template_fields:
            if not all(self._renders_alike(task, name, text) for text in _texts(arguments.get(name))):
                return None
        return {"operator": operator, **arguments}

    def _renders_alike(self, task: BaseOperator, field: str, text: str) -> bool:
        if self.own_jinja or text.endswith(tuple(task.template_ext)):
            return False
        tags = " ".join(_TAG.findall(text))
        if "{" not in text:
            return not self.dag.render_template_as_native_obj or field != "conf"
        words = set(re.findall(r"\w+", tags))
        if words & self.own_names or _OBJECT_FIELD.search(tags) or (self.rich_xcoms and "xcom_pull" in words):
            return False
        if "params" in words and not _is_public({**self.dag.params.dump(), **task.params.dump()}):
            return False
        return _go_renders(text, shell=field in task._baram_shell_fields)
