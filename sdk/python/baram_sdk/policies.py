"""Cluster policies: the functions of airflow_local_settings, and of packages with an entry point `airflow.policy`."""

from __future__ import annotations

import functools
import importlib.util
import sys
from collections.abc import Callable, Mapping
from importlib.machinery import PathFinder
from typing import Any

__all__ = ["dag_policy", "get_airflow_context_vars", "hookimpl", "pod_mutation_hook", "task_policy"]

LOCAL_SETTINGS = "airflow_local_settings"

# The namespaces that hold policies, in the order in which Airflow asks them. Empty until a DAG file is to be run.
sources: list[Mapping[str, Any]] = []


def hookimpl(function: Any = None, **_: Any) -> Any:
    """Marks a policy or a listener. They are found by their names."""
    return function or (lambda marked: marked)


@functools.cache
def on_machine() -> tuple[list[Any], bool]:
    """Returns the entry points, and whether the import path has local settings. It takes longer than a short task."""
    from importlib.metadata import entry_points

    return list(entry_points(group="airflow.policy")), PathFinder.find_spec(LOCAL_SETTINGS) is not None


def load(folders: list[str]) -> None:
    """Imports the policies. The folders may have local settings too."""
    entry_points, has_local_settings = on_machine()
    if has_local_settings:
        sources.append(_exported(importlib.import_module(LOCAL_SETTINGS)))
    elif spec := PathFinder.find_spec(LOCAL_SETTINGS, folders):
        module = sys.modules[LOCAL_SETTINGS] = importlib.util.module_from_spec(spec)
        assert spec.loader
        spec.loader.exec_module(module)
        sources.append(_exported(module))
    for entry_point in reversed(entry_points):
        plugin = entry_point.load()
        sources.append({name: getattr(plugin, name) for name in dir(plugin)})


def _exported(module: Any) -> dict[str, Any]:
    names = {name: getattr(module, name) for name in getattr(module, "__all__", vars(module))}
    names.setdefault("task_policy", names.get("policy"))  # Its name in Airflow 1.
    return names


def functions(name: str) -> list[Callable[..., Any]]:
    found = (source.get(name) for source in sources)
    # Local settings that import from airflow.settings have this module's own functions.
    return [function for function in found if function and function is not globals().get(name)]


def dag_policy(dag: Any) -> None:
    for policy in functions("dag_policy"):
        policy(dag)


def task_policy(task: Any) -> None:
    for policy in functions("task_policy"):
        policy(task)


def pod_mutation_hook(pod: Any) -> None:
    for policy in functions("pod_mutation_hook"):
        policy(pod)


def get_airflow_context_vars(context: Mapping[str, Any]) -> dict[str, str]:
    answers = (policy(context) for policy in functions("get_airflow_context_vars"))
    return next((answer for answer in answers if answer is not None), {})


def apply(dag: Any) -> None:
    """Lets the policies change or refuse a DAG, as Airflow does each time that it loads one."""
    if not sources:
        return
    dag.resolve_template_files()
    dag_policy(dag)
    for task in dag.tasks:
        task_policy(task)
