"""Finds the listeners that wait for Airflow's scheduler. Only a task's own process calls listeners here."""

from __future__ import annotations

import inspect
from typing import Any

from airflow.listeners.listener import get_listener_manager

from ..runtime import uploads

_CALLED = ("on_task_instance_", "on_starting", "before_stopping")


def report(result: dict[str, Any], file: str) -> None:
    """Adds to a parse's result. An upload's own listener is refused. An installed one still serves for tasks."""
    for source, hooks in sorted(_uncalled().items()):
        lack = f"Baram calls listeners only for task instances, and not {', '.join(sorted(hooks))}"
        if uploads.is_uploaded(source):
            message = f"{lack}: use a DAG's callbacks or a webhook"
            result["errors"].append({"file": uploads.relative(source), "message": message})
        else:
            result["warnings"].append({"file": file, "message": f"{lack}, of the listener in {source}"})


def _uncalled() -> dict[str, set[str]]:
    """The hooks that are never called, by the file that has them."""
    manager = get_listener_manager().pm
    found: dict[str, set[str]] = {}
    for name, hook in vars(manager.hook).items():
        if not name.startswith(_CALLED):
            for implementation in hook.get_hookimpls():
                found.setdefault(inspect.getfile(inspect.unwrap(implementation.function)), set()).add(name)
    return found
